; Where the scalar unit has floats, uniform ones take no VGPR.
; stage: select
; target: gfx1100 gfx1201
define float @f(float inreg %a, float inreg %b, float %x) {
  %product = fmul float %a, %b
  %fused = call float @llvm.fma(float %a, float %a, float %product)
  %r = fadd float %fused, %x
  ret float %r
}
