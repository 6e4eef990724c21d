; The native engine refuses a target that rewave only reads, once for the whole module.
; target: gfx906
define amdgpu_kernel void @k() {
  call void @f()
  ret void
}

define void @f() {
  ret void
}
