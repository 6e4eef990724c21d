; Independent work goes between a slow instruction and its reader.
; stage: select
; target: gfx1100
define float @f(float %a, float %b) {
  %inverse = call float @llvm.amdgcn.rcp(float %a)
  %twice = fadd float %inverse, %inverse
  %independent = fmul float %b, %b
  %r = fsub float %twice, %independent
  ret float %r
}
