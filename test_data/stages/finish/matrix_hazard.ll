; A matrix product's result is read only after its passes.
; stage: code
define float @f(<4 x float> %sum, <4 x half> %a) {
  %product = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %sum, i32 0, i32 0, i32 0)
  %first = extractelement <4 x float> %product, i32 0
  %r = fmul float %first, %first
  ret float %r
}
