; gfx908 adds floats to a buffer, but cannot return the old value.
; target: gfx908
define void @unused(ptr addrspace(8) inreg %buffer, float %x) {
  %old = call float @llvm.amdgcn.raw.ptr.buffer.atomic.fadd(float %x, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  ret void
}

define float @used(ptr addrspace(8) inreg %buffer, float %x) {
  %old = call float @llvm.amdgcn.raw.ptr.buffer.atomic.fadd(float %x, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  ret float %old
}
