; A constant divisor becomes a multiplication, or a shift.
; stage: order
define i32 @by_seven(i32 %x) {
  %r = udiv i32 %x, 7
  ret i32 %r
}

define i32 @by_eight(i32 %x) {
  %r = sdiv i32 %x, 8
  ret i32 %r
}
