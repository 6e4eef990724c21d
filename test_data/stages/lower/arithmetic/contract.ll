; A product and a sum are fused only where both allow it.
; stage: order
define float @fused(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %r = fadd contract float %product, %c
  ret float %r
}

define float @apart(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %r = fadd contract float %product, %c
  ret float %r
}
