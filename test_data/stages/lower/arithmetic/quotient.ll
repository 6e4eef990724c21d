; A quotient of floats is correctly rounded, unless `afn` allows a reciprocal.
; stage: order
define float @exact(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}

define float @approximate(float %a, float %b) {
  %r = fdiv afn float %a, %b
  ret float %r
}
