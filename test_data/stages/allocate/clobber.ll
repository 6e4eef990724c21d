; A value leaves a register that inline assembly overwrites.
; stage: vgprs
define i32 @f(i32 %x) {
  call void asm sideeffect "", "~{v0}"()
  ret i32 %x
}
