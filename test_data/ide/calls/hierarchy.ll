; The function is that named at the cursor, or else that around it.
declare hidden void @leaf()

define void @middle() {
  call void @$0leaf()
  call void @leaf()
  $0ret void
}

define amdgpu_kernel void @k() {
  call void @middle()
  ret void
}
