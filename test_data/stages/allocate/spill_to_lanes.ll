; SGPRs are spilled to the lanes of a VGPR.
; stage: code
define amdgpu_kernel void @k() "amdgpu-num-sgpr"="30" {
  %kept = call <8 x i32> asm sideeffect "s_nop 1", "=s"()
  %other = call i64 asm sideeffect "s_nop 2", "=s"()
  %crowd = call <16 x i32> asm sideeffect "s_nop 3", "=s"()
  call void asm sideeffect "s_nop 4", "s"(<8 x i32> %kept)
  call void asm sideeffect "s_nop 5", "s"(i64 %other)
  ret void
}
