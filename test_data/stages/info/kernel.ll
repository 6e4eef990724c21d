; A kernel's inputs, mode, budget and arguments follow from its header and the intrinsics that it calls.
; stage: info
define amdgpu_kernel void @k(i8 %small, ptr addrspace(1) %out) "amdgpu-no-implicitarg-ptr" "amdgpu-flat-work-group-size"="1,256" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %lane, ptr addrspace(1) %out
  ret void
}
