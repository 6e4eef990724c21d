; A mask of bits that are known to be clear goes, and so does the sign of a shift.
; stage: order
define i32 @f(i32 %x) {
  %high = lshr i32 %x, 24
  %byte = and i32 %high, 255
  %r = ashr i32 %byte, 1
  ret i32 %r
}
