; A shift and its reverse are a mask, or a sign extension.
; stage: order
define i32 @mask(i32 %x) {
  %down = lshr i32 %x, 4
  %r = shl i32 %down, 4
  ret i32 %r
}

define i32 @extension(i32 %x) {
  %up = shl i32 %x, 24
  %r = ashr i32 %up, 24
  ret i32 %r
}
