; Figures that rest on an unknown callee are marked.
declare hidden void @elsewhere()

define amdgpu_kernel void @k() {
  call void @elsewhere()
  ret void
}
