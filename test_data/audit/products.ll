; Products of each length that every CDNA processor has, fed by and feeding other instructions.
define amdgpu_kernel void @products(ptr addrspace(1) %data, i32 %trips) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = uitofp i32 %lane to float
  %at = getelementptr <16 x float>, ptr addrspace(1) %data, i32 %lane
  %start = load <16 x float>, ptr addrspace(1) %at
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <16 x float> [ %start, %entry ], [ %large, %loop ]
  %part = shufflevector <16 x float> %sum, <16 x float> poison, <4 x i32> <i32 2, i32 3, i32 4, i32 5>
  %small = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %part, i32 0, i32 0, i32 0)
  %middle = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %a, <4 x float> %small, i32 0, i32 0, i32 0)
  store volatile <4 x float> %middle, ptr addrspace(1) %data
  %halves = fptrunc <4 x float> %middle to <4 x half>
  %large = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %halves, <4 x half> %halves, <16 x float> %sum, i32 0, i32 0, i32 0)
  %next = add i32 %trip, 1
  %is_done = icmp eq i32 %next, %trips
  br i1 %is_done, label %exit, label %loop
exit:
  store <16 x float> %large, ptr addrspace(1) %at
  ret void
}
