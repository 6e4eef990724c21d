; A square is always a product. Other whole powers are with fast-math flags.
; stage: order
declare float @_Z3powff(float, float)

define float @square(float %x) {
  %r = call float @_Z3powff(float %x, float 2.0)
  ret float %r
}

define float @fifth(float %x) {
  %r = call afn nnan ninf float @_Z3powff(float %x, float 5.0)
  ret float %r
}
