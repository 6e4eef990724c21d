; A kernel is told of the code that its figures cannot account for.
declare hidden void @elsewhere()

define amdgpu_kernel void @by_name() {
  call void @elsewhere()
  ret void
}

define amdgpu_kernel void @by_pointer(ptr %f) {
  call void %f()
  ret void
}
