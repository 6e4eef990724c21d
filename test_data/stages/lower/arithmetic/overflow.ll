; Signed overflow is found by comparing the sum with an operand.
; stage: order
define i1 @f(i32 %a, i32 %b) {
  %both = call { i32, i1 } @llvm.sadd.with.overflow(i32 %a, i32 %b)
  %r = extractvalue { i32, i1 } %both, 1
  ret i1 %r
}
