; A pointer reaches the functions whose address is taken, even through an alias, but not by `llvm.used`.
; symbols: num_vgpr
@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
@table = addrspace(1) global [2 x ptr] [ptr @alias, ptr @by_pointer]
@alias = alias void (), ptr @listed

define void @kept() {
  call void asm sideeffect "", "~{v119}"()
  ret void
}

define void @listed() {
  call void asm sideeffect "", "~{v99}"()
  ret void
}

define amdgpu_kernel void @by_pointer(ptr %f) {
  call void %f()
  ret void
}

define amdgpu_kernel void @by_alias() {
  call void @alias()
  ret void
}
