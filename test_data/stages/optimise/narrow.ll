; 64-bit arithmetic of which one half is read is done in 32 bits.
; stage: optimise
define i32 @low_half(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  %r = trunc i64 %sum to i32
  ret i32 %r
}

define i32 @high_half(i32 %a, i32 %b) {
  %wide_a = zext i32 %a to i64
  %wide_b = zext i32 %b to i64
  %product = mul i64 %wide_a, %wide_b
  %high = lshr i64 %product, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}
