; In a kernel, a third root calls `cbrt` and a whole power `pown`, if the module has them.
declare hidden float @_Z5rootnfi(float, i32)
declare hidden float @_Z4cbrtf(float)
declare hidden float @_Z3powff(float, float)
declare hidden float @_Z4pownfi(float, i32)

define amdgpu_kernel void @k(float %x, ptr addrspace(1) %out) {
  %root = call float @_Z5rootnfi(float %x, i32 3)
  %power = call float @_Z3powff(float %root, float 17.0)
  store float %power, ptr addrspace(1) %out
  ret void
}

define float @not_a_kernel(float %x) {
  %root = call float @_Z5rootnfi(float %x, i32 3)
  ret float %root
}
