; A store to LDS is complete before the barrier that its fence stands at.
; stage: code
; target: gfx942 gfx1201
define amdgpu_kernel void @k() {
  store i32 1, ptr addrspace(3) null
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  ret void
}
