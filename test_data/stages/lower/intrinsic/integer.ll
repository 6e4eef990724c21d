; Generic intrinsics on integers become the few operations that the hardware has.
; stage: order
define i32 @magnitude(i32 %x) {
  %r = call i32 @llvm.abs(i32 %x, i1 false)
  ret i32 %r
}

define i32 @rotation(i32 %x) {
  %r = call i32 @llvm.fshl(i32 %x, i32 %x, i32 5)
  ret i32 %r
}
