; An FMA widens both halves of a dword itself.
; stage: select
define float @f(<2 x half> %pair, float %x) {
  %wide = fpext <2 x half> %pair to <2 x float>
  %low = extractelement <2 x float> %wide, i32 0
  %high = extractelement <2 x float> %wide, i32 1
  %product = fmul float %low, %x
  %r = call float @llvm.fma(float %high, float %x, float %product)
  ret float %r
}

; And it rounds a float into the high half of a dword.
define <2 x half> @narrow(<2 x float> %x) {
  %r = fptrunc <2 x float> %x to <2 x half>
  ret <2 x half> %r
}
