; With `afn`, a sine is the hardware's, which counts in turns.
; stage: order
declare float @__ocml_sin_f32(float)

define float @f(float %x) {
  %r = call afn float @__ocml_sin_f32(float %x)
  ret float %r
}
