; The hardware's approximations, an element at a time where its intrinsic takes no vector.
declare <2 x float> @_Z12native_rsqrtDv2_f(<2 x float>)
declare <2 x float> @_Z6sincosDv2_fPS_(<2 x float>, ptr)

define <2 x float> @f(<2 x float> %x, ptr %cosine) {
  %root = call <2 x float> @_Z12native_rsqrtDv2_f(<2 x float> %x)
  %sine = call afn <2 x float> @_Z6sincosDv2_fPS_(<2 x float> %root, ptr %cosine)
  ret <2 x float> %sine
}
