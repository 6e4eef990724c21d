; gives: 40 41
define amdgpu_kernel void @other_files(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %kept = call i32 asm "v_accvgpr_write_b32 $0, $1", "=a,v"(i32 %lane)
  %moved = call i32 asm "v_accvgpr_read_b32 $0, $1", "=v,a"(i32 %kept)
  %result = call i32 asm "v_add_u32 $0, m0, $1", "=v,v,{m0}"(i32 %moved, i32 40)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Adds a product of all ones to the accumulator three times. Each has 16 terms.
; gives: 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111
define amdgpu_kernel void @matrix_product(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = uitofp i32 %lane to float
  %first = insertelement <4 x float> zeroinitializer, float %start, i32 2
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <4 x float> [ %first, %entry ], [ %more, %loop ]
  %more = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> splat (half 1.0), <4 x half> splat (half 1.0), <4 x float> %sum, i32 0, i32 0, i32 0)
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  %element = extractelement <4 x float> %more, i32 2
  %result = fptosi float %element to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 100 96 92
define amdgpu_kernel void @dot_product(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %bytes = mul i32 %lane, 16843009
  %result = call i32 @llvm.amdgcn.sdot4(i32 %bytes, i32 -1, i32 100, i1 false)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

@pairs = addrspace(1) global [2 x <2 x float>] [<2 x float> <float 2.0, float 3.0>, <2 x float> <float 5.0, float 7.0>]

; Every source is a high half, so commuting them cannot avoid gfx950's erratum.
; gives: 12 56
define amdgpu_kernel void @high_halves(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <2 x float>, ptr addrspace(1) @pairs, i32 %lane
  %pair = load <2 x float>, ptr addrspace(1) %at
  %high = shufflevector <2 x float> %pair, <2 x float> poison, <2 x i32> <i32 1, i32 1>
  %sums = call <2 x float> @llvm.fma(<2 x float> %high, <2 x float> %high, <2 x float> %high)
  store volatile <2 x float> %sums, ptr addrspace(1) %at
  %sum = extractelement <2 x float> %sums, i32 0
  %result = fptosi float %sum to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Four accumulators do not fit in 16 VGPRs. Each gains the product of lane 0's factor and its own.
; gives: 12 24 36 48
define amdgpu_kernel void @use_agprs(ptr addrspace(1) %out) "amdgpu-num-vgpr"="56" "amdgpu-agpr-alloc"="96" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %count = add i32 %lane, 1
  %x = uitofp i32 %count to float
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi <4 x float> [ zeroinitializer, %entry ], [ %a1, %loop ]
  %b = phi <4 x float> [ zeroinitializer, %entry ], [ %b1, %loop ]
  %c = phi <4 x float> [ zeroinitializer, %entry ], [ %c1, %loop ]
  %d = phi <4 x float> [ zeroinitializer, %entry ], [ %d1, %loop ]
  %a1 = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %x, float %x, <4 x float> %a, i32 0, i32 0, i32 0)
  %b1 = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %x, float %x, <4 x float> %b, i32 0, i32 0, i32 0)
  %c1 = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %x, float %x, <4 x float> %c, i32 0, i32 0, i32 0)
  %d1 = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %x, float %x, <4 x float> %d, i32 0, i32 0, i32 0)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  %ab = fadd <4 x float> %a1, %b1
  %cd = fadd <4 x float> %c1, %d1
  %all = fadd <4 x float> %ab, %cd
  %first = extractelement <4 x float> %all, i32 0
  %result = fptosi float %first to i32
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; A literal reaches an accumulator through a VGPR, and the only one that assembly leaves is that of the id.
; gives: 1000 1001 1002 1003
define amdgpu_kernel void @literal_beside_the_id(ptr addrspace(1) %out) "amdgpu-num-vgpr"="60" "amdgpu-agpr-alloc"="96" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %sum = phi <16 x float> [ splat (float 1000.0), %entry ], [ %more, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %more = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float 0.0, float 0.0, <16 x float> %sum, i32 0, i32 0, i32 0)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  %element = extractelement <16 x float> %more, i32 0
  %thousand = fptosi float %element to i32
  %result = add i32 %lane, %thousand
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  call void asm sideeffect "", "~{v[1:15]},~{v[16:23]}"()
  ret void
}

; Its result is 2 * %x more than %tile. On gfx908 both pass through AGPRs, and none survives a call.
define hidden <4 x float> @add_product(<4 x float> %tile, float %x) #0 {
  %sum = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 2.0, float %x, <4 x float> %tile, i32 0, i32 0, i32 0)
  ret <4 x float> %sum
}

; gives: 0 5 10 15
define amdgpu_kernel void @products_around_a_call(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %lane to float
  %first = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 1.0, float %x, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %second = call <4 x float> @add_product(<4 x float> %first, float %x)
  %third = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 1.0, float %x, <4 x float> %first, i32 0, i32 0, i32 0)
  %both = fadd <4 x float> %second, %third
  %element = extractelement <4 x float> %both, i32 0
  %result = fptosi float %element to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
