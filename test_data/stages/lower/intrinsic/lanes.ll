; A ballot is a comparison's mask in the active lanes, and a wide value crosses lanes by dwords.
; stage: code
define i64 @ballot(i32 %x) {
  %is_zero = icmp eq i32 %x, 0
  %r = call i64 @llvm.amdgcn.ballot(i1 %is_zero)
  ret i64 %r
}

define double @third_lane(double %x) {
  %r = call double @llvm.amdgcn.readlane(double %x, i32 2)
  ret double %r
}
