; Each operand of inline assembly goes where its constraint says.
; stage: code
define i32 @f(i32 %x) {
  %r = call i32 asm "v_add3_u32 $0, $1, $2, $3", "=&v,v,{s20},i"(i32 %x, i32 1000, i32 7)
  ret i32 %r
}
