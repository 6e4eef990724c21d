; An SGPR that vector arithmetic writes is not ready at once to be an address.
; stage: code
define amdgpu_kernel void @k() {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %lane)
  %base = zext i32 %first to i64
  %p = inttoptr i64 %base to ptr addrspace(1)
  store i32 %lane, ptr addrspace(1) %p
  ret void
}
