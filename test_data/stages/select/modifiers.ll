; A negation and a magnitude are modifiers of the instruction that reads them.
; stage: select
define float @f(float %a, float %b) {
  %negative = fneg float %a
  %size = call float @llvm.fabs(float %b)
  %r = fmul float %negative, %size
  ret float %r
}
