; A 64-bit integer becomes a double by halves, with one rounding.
; stage: order
define double @f(i64 %x) {
  %r = sitofp i64 %x to double
  ret double %r
}
