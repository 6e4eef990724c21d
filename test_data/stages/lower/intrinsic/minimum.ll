; `llvm.minimum` gives NaN for a NaN, which the instruction does not.
; stage: order
define float @f(float %a, float %b) {
  %r = call float @llvm.minimum(float %a, float %b)
  ret float %r
}
