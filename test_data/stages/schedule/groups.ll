; The groups ask for a load, one vector instruction, and then the other load.
; stage: select
define float @f(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  %a = load float, ptr addrspace(3) %p
  %b = load float, ptr addrspace(3) %q
  %square = fmul float %a, %a
  %r = fsub float %square, %b
  call void @llvm.amdgcn.sched.group.barrier(i32 256, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 2, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 256, i32 1, i32 0)
  ret float %r
}
