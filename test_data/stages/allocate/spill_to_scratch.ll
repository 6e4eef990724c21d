; With a budget of 16 VGPRs, a tuple waits in scratch while another fills them.
; stage: code
define amdgpu_kernel void @k() "amdgpu-num-vgpr"="8" {
  %kept = call <4 x i32> asm sideeffect "s_nop 1", "=v"()
  %crowd = call <16 x i32> asm sideeffect "s_nop 2", "=v"()
  call void asm sideeffect "s_nop 3", "v"(<4 x i32> %kept)
  ret void
}
