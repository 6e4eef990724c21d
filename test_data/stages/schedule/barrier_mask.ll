; The mask lets loads from LDS pass, and no others.
; stage: select
define float @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(3) %shared) {
  %a = load float, ptr addrspace(1) %p
  %square = fmul float %a, %a
  call void @llvm.amdgcn.sched.barrier(i32 256)
  %b = load float, ptr addrspace(1) %q
  %c = load float, ptr addrspace(3) %shared
  %sum = fadd float %square, %b
  %r = fadd float %sum, %c
  ret float %r
}
