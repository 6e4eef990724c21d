; A matrix product updates its accumulator in place.
; stage: code
define <4 x float> @f(<4 x float> %sum, <4 x half> %a, <4 x half> %b) {
  %r = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %b, <4 x float> %sum, i32 0, i32 0, i32 0)
  ret <4 x float> %r
}
