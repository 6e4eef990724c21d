; Constants are folded, and gathered across a chain.
; stage: order
define i32 @f(i32 %x) {
  %six = mul i32 2, 3
  %more = add i32 %six, %x
  %less = sub i32 %more, 2
  %r = mul i32 %less, 8
  ret i32 %r
}
