; The arguments beyond v30 arrive on the stack.
; stage: code
define i32 @f([30 x i32] %unused, i32 %last_in_register, i32 %first_on_stack) {
  %r = sub i32 %last_in_register, %first_on_stack
  ret i32 %r
}
