; Under a tight budget, a wide value is used up before the next is loaded.
; stage: select
define amdgpu_kernel void @k() "amdgpu-num-vgpr"="8" {
  %a = load volatile <4 x i32>, ptr addrspace(3) null
  %b = load volatile <4 x i32>, ptr addrspace(3) null
  %c = load volatile <4 x i32>, ptr addrspace(3) null
  %d = load volatile <4 x i32>, ptr addrspace(3) null
  %x = call i32 @llvm.vector.reduce.umax(<4 x i32> %a)
  store volatile <4 x i32> %b, ptr addrspace(3) null
  store volatile <4 x i32> %c, ptr addrspace(3) null
  store volatile <4 x i32> %d, ptr addrspace(3) null
  store volatile i32 %x, ptr addrspace(3) null
  ret void
}
