; A nest of bitwise operations is one instruction.
; stage: select
define i32 @f(i32 %mask, i32 %a, i32 %b) {
  %inverse = xor i32 %mask, -1
  %from_a = and i32 %a, %mask
  %from_b = and i32 %b, %inverse
  %r = or i32 %from_a, %from_b
  ret i32 %r
}
