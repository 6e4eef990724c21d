; Arithmetic on uniform values is scalar, and on divergent ones vector.
; stage: select
define i32 @f(i32 inreg %uniform, i32 %divergent) {
  %square = mul i32 %uniform, %uniform
  %r = sub i32 %square, %divergent
  ret i32 %r
}
