; The lines that store and reload a spilled value are marked.
define amdgpu_kernel void @k() "amdgpu-num-vgpr"="8" {
  %a = load volatile <8 x i32>, ptr addrspace(3) null
  %b = load volatile <8 x i32>, ptr addrspace(3) null
  store volatile <8 x i32> %b, ptr addrspace(3) null
  store volatile <8 x i32> %a, ptr addrspace(3) null
  ret void
}
