; 64-bit values that are extensions of 32 bits are multiplied and compared as such.
; stage: order
define i64 @product(i32 %a, i32 %b) {
  %wide_a = sext i32 %a to i64
  %wide_b = sext i32 %b to i64
  %r = mul i64 %wide_a, %wide_b
  ret i64 %r
}

define i1 @comparison(i32 %a, i32 %b) {
  %wide_a = zext i32 %a to i64
  %wide_b = zext i32 %b to i64
  %r = icmp slt i64 %wide_a, %wide_b
  ret i1 %r
}
