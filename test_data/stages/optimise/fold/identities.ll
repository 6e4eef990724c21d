; An operation that changes nothing goes.
; stage: order
define i32 @f(i32 %x, i32 %y) {
  %zero = xor i32 %y, %y
  %same = or i32 %x, %zero
  %inverse = xor i32 %same, -1
  %r = xor i32 %inverse, -1
  ret i32 %r
}
