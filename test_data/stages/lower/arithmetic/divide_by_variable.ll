; A quotient is estimated from a float's reciprocal, and corrected twice.
; stage: order
define i32 @f(i32 %a, i32 %b) {
  %r = udiv i32 %a, %b
  ret i32 %r
}
