; Along a chain of calls, registers are the most of any function and frames add up.
; symbols: num_vgpr private_seg_size
define internal void @leaf() {
  %array = alloca [64 x i8], addrspace(5)
  call void asm sideeffect "", "v,~{v55}"(ptr addrspace(5) %array)
  ret void
}

define internal void @middle() {
  %array = alloca [128 x i8], addrspace(5)
  call void asm sideeffect "", "v"(ptr addrspace(5) %array)
  call void @leaf()
  ret void
}

define amdgpu_kernel void @k() {
  call void @middle()
  ret void
}
