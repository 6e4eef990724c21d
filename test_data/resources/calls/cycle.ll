; No symbol of a cycle names another, so an assembler can evaluate them all.
; symbols: num_vgpr private_seg_size has_recursion
define internal void @ping() {
  call void asm sideeffect "", "~{v55}"()
  call void @pong()
  ret void
}

define internal void @pong() {
  call void @ping()
  ret void
}

define amdgpu_kernel void @k() {
  call void @pong()
  ret void
}
