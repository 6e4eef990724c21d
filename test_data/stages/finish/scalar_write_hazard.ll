; On gfx12, a function's write to an SGPR is waited for before it is read.
; stage: code
; target: gfx1201
define i32 @f(i32 inreg %uniform, i32 %x) {
  %square = mul i32 %uniform, %uniform
  %r = xor i32 %square, %x
  ret i32 %r
}
