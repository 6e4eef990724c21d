; A call at 0 has an exact value, and with `fast` so has any other.
; stage: order
declare float @_Z3cosf(float)

define [2 x float] @f() {
  %exact = call float @_Z3cosf(float 0.0)
  %fast = call fast float @_Z3cosf(float 2.0)
  %first = insertvalue [2 x float] poison, float %exact, 0
  %r = insertvalue [2 x float] %first, float %fast, 1
  ret [2 x float] %r
}
