; Inline assembly updates a dying operand in place.
; stage: code
define i32 @f(i32 %sum, i32 %x) {
  %once = call i32 asm "v_add_u32 $0, $0, $1", "=v,v,0"(i32 %x, i32 %sum)
  %twice = call i32 asm "v_add_u32 $0, $0, $1", "=v,v,0"(i32 %x, i32 %once)
  ret i32 %twice
}
