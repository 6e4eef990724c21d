; gfx950 does any two bitwise operations at once.
; stage: code
; target: gfx950
define i32 @f(i32 %a, i32 %b, i32 %c) {
  %either = or i32 %a, %b
  %r = xor i32 %either, %c
  ret i32 %r
}
