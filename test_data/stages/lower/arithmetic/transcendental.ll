; The hardware's logarithm takes no denormals, so one is scaled up first.
; stage: order
define float @f(float %x) {
  %r = call float @llvm.log2(float %x)
  ret float %r
}
