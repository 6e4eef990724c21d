; A value that outlives a call goes to a register that callees save, which the frame saves in turn.
; stage: code
declare hidden void @callee()

define i32 @f(i32 %x) {
  call void @callee()
  ret i32 %x
}
