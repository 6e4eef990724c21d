; Each element is 16 terms of 2 * 3 on top of the lane's number, and then the rows change places.
; gives: 112 113 114 115 116 117 118 119 120 121 122 123 124 125 126 127 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111
define amdgpu_kernel void @matrix_product(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = uitofp i32 %lane to float
  %first = insertelement <8 x float> zeroinitializer, float %start, i32 5
  %sum = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<8 x half> splat (half 2.0), <8 x half> splat (half 3.0), <8 x float> %first)
  %element = extractelement <8 x float> %sum, i32 5
  %whole = fptosi float %element to i32
  %result = call i32 @llvm.amdgcn.permlanex16(i32 0, i32 %whole, i32 1985229328, i32 -19088744, i1 false, i1 false)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

@shared = internal addrspace(3) global [4 x i32] poison

; Each lane reads what its neighbour stored before the barrier's two halves.
; gives: 10 0 30 20
define amdgpu_kernel void @split_barrier(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  %tens = mul i32 %lane, 10
  store i32 %tens, ptr addrspace(3) %own
  call void @llvm.amdgcn.s.wait.dscnt(i16 0)
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  %neighbour = xor i32 %lane, 1
  %other = getelementptr i32, ptr addrspace(3) @shared, i32 %neighbour
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %result = load i32, ptr addrspace(3) %other
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; The lane's number as an fp8, times 2 on top of 1, from the lane that is three away.
; gives: 7 5 3 1
define amdgpu_kernel void @narrow_floats(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %number = uitofp i32 %lane to float
  %bytes = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float 0.0, float %number, i32 0, i1 true)
  %dot = call float @llvm.amdgcn.dot4.f32.fp8.bf8(i32 %bytes, i32 1073741824, float 1.0)
  %whole = fptosi float %dot to i32
  %source = xor i32 %lane, 3
  %result = call i32 @llvm.amdgcn.permlane16.var(i32 0, i32 %whole, i32 %source, i1 false, i1 false)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 1
define amdgpu_kernel void @wave_id(ptr addrspace(1) %out) {
  %wave = call i32 @llvm.amdgcn.wave.id()
  call void @put(ptr addrspace(1) %out, i32 %wave)
  ret void
}

; The scalar unit computes floats that are the same in all lanes: floor(max(-2.5 * 3 + 20, 3)) = 12.
; gives: 12 13
define amdgpu_kernel void @scalar_floats(ptr addrspace(1) %out) #0 {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %zero = uitofp i32 %group to float
  %a = fadd float %zero, 2.5
  %b = fsub float 5.5, %a
  %negated = fneg float %a
  %fused = call float @llvm.fma(float %negated, float %b, float 20.0)
  %larger = call float @llvm.maxnum(float %fused, float %b)
  %whole = call float @llvm.floor(float %larger)
  %integer = fptosi float %whole to i32
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = add i32 %integer, %lane
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
