; A call becomes the intrinsic that does the same, an exponential only with a fast-math flag.
declare float @_Z4fminff(float, float)
declare float @__ocml_exp_f32(float)

define float @f(float %x) {
  %least = call nnan float @_Z4fminff(float %x, float 1.0)
  %fast = call afn float @__ocml_exp_f32(float %least)
  %exact = call float @__ocml_exp_f32(float %fast)
  ret float %exact
}
