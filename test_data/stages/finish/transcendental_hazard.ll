; Each family has its own cure for reading a transcendental result too soon.
; stage: code
; target: gfx942 gfx1100 gfx1201
define float @f(float %x) {
  %inverse = call float @llvm.amdgcn.rcp(float %x)
  %r = fmul float %inverse, %inverse
  ret float %r
}
