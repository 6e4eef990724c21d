; Nothing moves across `sched.barrier`.
; stage: select
define float @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load float, ptr addrspace(1) %p
  %square = fmul float %a, %a
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %b = load float, ptr addrspace(1) %q
  %r = fadd float %square, %b
  ret float %r
}
