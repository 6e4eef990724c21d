; A kernel's uniform load of global memory is scalar only until it may have written there.
; stage: code
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %before = load i32, ptr addrspace(1) %in
  store i32 %before, ptr addrspace(1) %out
  %after = load i32, ptr addrspace(1) %in
  store i32 %after, ptr addrspace(3) null
  ret void
}
