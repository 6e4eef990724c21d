; A comparison of a choice between constants is that choice's condition, or its inverse.
; stage: order
define i32 @f(i32 %a, i32 %b) {
  %is_less = icmp ult i32 %a, %b
  %flag = zext i1 %is_less to i32
  %is_clear = icmp eq i32 %flag, 0
  %r = select i1 %is_clear, i32 %a, i32 %b
  ret i32 %r
}
