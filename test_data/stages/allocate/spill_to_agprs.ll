; A VGPR is spilled to an AGPR, if the budget has one.
; stage: code
define amdgpu_kernel void @k() "amdgpu-num-vgpr"="10" "amdgpu-agpr-alloc"="4,4" {
  %kept = call i64 asm sideeffect "s_nop 1", "=v"()
  %crowd = call <16 x i32> asm sideeffect "s_nop 2", "=v"()
  call void asm sideeffect "s_nop 3", "v"(i64 %kept)
  ret void
}
