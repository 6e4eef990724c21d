; In a kernel, `sin` and `cos` of one value become one call of `sincos`, with a slot of scratch.
target triple = "amdgcn-amd-amdhsa"

define float @_Z3sinf(float %x) {
  ret float %x
}

define float @_Z3cosf(float %x) {
  ret float %x
}

define float @_Z6sincosfPU3AS5f(float %x, ptr addrspace(5) %cosine) {
  store float %x, ptr addrspace(5) %cosine
  ret float %x
}

define amdgpu_kernel void @k(float %x, ptr addrspace(1) %out) {
  %sine = call float @_Z3sinf(float %x)
  %cosine = call float @_Z3cosf(float %x)
  %r = fdiv float %sine, %cosine
  store float %r, ptr addrspace(1) %out
  ret void
}
