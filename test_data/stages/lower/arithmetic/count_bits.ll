; The zeros of 64 bits are counted in each half.
; stage: order
define i64 @f(i64 %x) {
  %r = call i64 @llvm.ctlz(i64 %x, i1 false)
  ret i64 %r
}
