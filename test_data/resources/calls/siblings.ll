; Two callees of one function share their stack, and each may set the most of another register file.
; symbols: num_agpr private_seg_size
define internal void @deep() {
  %array = alloca [256 x i8], addrspace(5)
  call void asm sideeffect "", "v,~{a7}"(ptr addrspace(5) %array)
  ret void
}

define internal void @wide() {
  %array = alloca [64 x i8], addrspace(5)
  call void asm sideeffect "", "v,~{v55}"(ptr addrspace(5) %array)
  ret void
}

define amdgpu_kernel void @k() {
  call void @deep()
  call void @wide()
  ret void
}
