; Scalar loads return in any order, so while one shares LDS's counter only a full wait is safe.
; stage: code
; target: gfx942 gfx1201
define float @f(ptr addrspace(3) %p, ptr addrspace(4) inreg %q) {
  %a = load float, ptr addrspace(3) %p
  %b = load float, ptr addrspace(4) %q
  %square = fmul float %a, %a
  %r = fadd float %square, %b
  ret float %r
}
