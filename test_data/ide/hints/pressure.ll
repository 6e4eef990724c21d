; Each line with code has the most registers that are live in it.
define float @f(ptr addrspace(1) %p) {
  %all = load <4 x float>, ptr addrspace(1) %p
  %sum = call float @llvm.vector.reduce.fadd(float -0.0, <4 x float> %all)
  %r = fmul float %sum, %sum
  ret float %r
}
