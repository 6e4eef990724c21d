; A kernel loads its arguments by dwords, and cuts the narrow ones out.
; stage: order
define amdgpu_kernel void @k(i8 %unused, i16 %narrow, ptr addrspace(3) %out) {
  store i16 %narrow, ptr addrspace(3) %out
  ret void
}
