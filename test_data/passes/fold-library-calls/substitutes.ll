; In a kernel, calls become cheaper calls that the module has.
declare float @_Z3sinf(float)
declare float @_Z3cosf(float)
declare float @_Z6sincosfPf(float, ptr)
declare float @_Z3powff(float, float)
declare float @_Z4pownfi(float, i32)

define amdgpu_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %cosine = call float @_Z3cosf(float %x)
  %power = call float @_Z3powff(float %cosine, float -7.0)
  %sine = call float @_Z3sinf(float %x)
  %r = fadd float %power, %sine
  store float %r, ptr addrspace(1) %out
  ret void
}

define float @not_a_kernel(float %x) {
  %r = call float @_Z3powff(float %x, float -7.0)
  ret float %r
}
