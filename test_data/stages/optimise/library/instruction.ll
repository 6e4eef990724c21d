; A library call becomes an instruction, unless it is `nobuiltin`.
; stage: code
declare hidden float @_Z5floorf(float)

define float @known(float %x) {
  %r = tail call float @_Z5floorf(float %x)
  ret float %r
}

define float @forbidden(float %x) {
  %r = tail call float @_Z5floorf(float %x) nobuiltin
  ret float %r
}
