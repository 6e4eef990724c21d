; A sum of floats is taken in order, from its start value.
; stage: order
define float @f(float %start, <3 x float> %v) {
  %r = call float @llvm.vector.reduce.fadd(float %start, <3 x float> %v)
  ret float %r
}
