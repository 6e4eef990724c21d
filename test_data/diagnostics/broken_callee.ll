; A function's error is not repeated on its callers.
define void @broken() {
  oops
}

define amdgpu_kernel void @k() {
  call void @broken()
  ret void
}
