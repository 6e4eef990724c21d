; Two neighbouring instructions are issued as one, in waves of 32 only.
; stage: code
; target: gfx1100 gfx1100:wavefrontsize64+
define [2 x float] @f(float %a, float %b, float %c, float %d) {
  %x = fmul float %a, %c
  %y = fadd float %b, %d
  %first = insertvalue [2 x float] poison, float %x, 0
  %r = insertvalue [2 x float] %first, float %y, 1
  ret [2 x float] %r
}
