; Volatile stores keep their order, though the second is ready first.
; stage: code
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %lds) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %x = load i32, ptr addrspace(1) %at
  call void @llvm.amdgcn.sched.barrier(i32 2047)
  store volatile i32 %x, ptr addrspace(3) %lds
  store volatile i32 1, ptr addrspace(1) %out
  ret void
}
