; A byte or a half is read where it lies, in the way that each target has.
; stage: select
; target: gfx942 gfx1100
define float @half(<2 x half> %pair) {
  %high = extractelement <2 x half> %pair, i32 1
  %r = fpext half %high to float
  ret float %r
}

define i32 @byte(i32 %a, i32 %b) {
  %top = ashr i32 %a, 24
  %r = sub i32 %b, %top
  ret i32 %r
}
