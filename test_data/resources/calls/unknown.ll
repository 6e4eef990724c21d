; A callee with no code here is assumed to take its caller's whole budget.
; symbols: num_vgpr has_dyn_sized_stack
declare hidden void @elsewhere()

define internal void @via() {
  call void @elsewhere()
  ret void
}

define amdgpu_kernel void @k() {
  call void @via()
  ret void
}
