; The accumulators do not fit in 16 VGPRs, so they are loaded to AGPRs, updated there and stored from there.
; stage: code
define amdgpu_kernel void @k(ptr addrspace(3) %p, i32 %count) "amdgpu-num-vgpr"="56" "amdgpu-agpr-alloc"="96" {
entry:
  %start = load <16 x float>, ptr addrspace(3) %p
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %next, %loop ]
  %tile = phi <16 x float> [ %start, %entry ], [ %sum, %loop ]
  %x = uitofp i32 %left to float
  %sum = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float %x, float %x, <16 x float> %tile, i32 0, i32 0, i32 0)
  %next = sub i32 %left, 1
  %again = icmp ne i32 %next, 0
  br i1 %again, label %loop, label %exit
exit:
  store <16 x float> %sum, ptr addrspace(3) %p
  ret void
}
