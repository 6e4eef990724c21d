; Vector loads return in order, so each use waits only for its own.
; stage: code
; target: gfx942 gfx1201
define float @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load float, ptr addrspace(1) %p
  %b = load float, ptr addrspace(1) %q
  %square = fmul float %a, %a
  %r = fadd float %square, %b
  ret float %r
}
