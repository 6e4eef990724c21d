; A function has its figures and their explanation.
define amdgpu_kernel void @$0k() {
  call void asm sideeffect "", "~{v99}"()
  ret void
}
