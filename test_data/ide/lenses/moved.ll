; An arrow shows the last edit that moved any figure, in callers too.
; edit: v55 => v99
; edit: i32 1 => i32 2
define void @leaf() {
  call void asm sideeffect "", "~{v55}"()
  store i32 1, ptr addrspace(3) null
  ret void
}

define amdgpu_kernel void @k() {
  call void @leaf()
  ret void
}
