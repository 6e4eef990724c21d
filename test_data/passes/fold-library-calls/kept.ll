; What keeps a call a call.
declare float @_Z4sqrtf(float)
declare float @_Z4sqrtfi(float, i32)

define float @marked(float %x) {
  %r = call float @_Z4sqrtf(float %x) nobuiltin
  ret float %r
}

define float @in_a_marked_function(float %x) "no-builtin-sqrt" {
  %r = call float @_Z4sqrtf(float %x)
  ret float %r
}

define float @other_arguments(float %x) {
  %r = call float @_Z4sqrtfi(float %x, i32 1)
  ret float %r
}
