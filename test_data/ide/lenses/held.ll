; While a function has errors, it and its callers keep their last figures.
; edit: sideeffect => oops
; edit: oops => sideeffect
define void @leaf() {
  call void asm sideeffect "", "~{v55}"()
  ret void
}

define amdgpu_kernel void @k() {
  call void @leaf()
  ret void
}

define amdgpu_kernel void @bystander() {
  ret void
}
