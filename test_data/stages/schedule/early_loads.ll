; A later load is issued before the wave waits for the first.
; stage: select
define float @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load float, ptr addrspace(1) %p
  %square = fmul float %a, %a
  %b = load float, ptr addrspace(1) %q
  %r = fadd float %square, %b
  ret float %r
}
