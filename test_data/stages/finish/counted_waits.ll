; Vector loads return in order, so each use waits only for its own.
; stage: code
; target: gfx942 gfx1201
define float @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load float, ptr addrspace(1) %p
  %b = load float, ptr addrspace(1) %q
  %square = fmul float %a, %a
  %fourth = fmul float %square, %square
  %eighth = fmul float %fourth, %fourth
  %sixteenth = fmul float %eighth, %eighth
  %r = fadd float %sixteenth, %b
  ret float %r
}
