; The byte that an intrinsic chooses is shifted down to where the instruction reads it.
; stage: order
define float @f(i32 %bytes) {
  %r = call float @llvm.amdgcn.cvt.f32.fp8(i32 %bytes, i32 2)
  ret float %r
}
