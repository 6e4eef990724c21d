; An element at a variable index is chosen by selects.
; stage: order
define float @f(<3 x float> %v, i32 %index) {
  %r = extractelement <3 x float> %v, i32 %index
  ret float %r
}
