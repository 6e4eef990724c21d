@rows = addrspace(1) global [2 x [4 x i32]] [[4 x i32] [i32 1, i32 2, i32 3, i32 4], [4 x i32] [i32 10, i32 20, i32 30, i32 40]]

; Odd and even lanes have different resources, and the last two read past the end of theirs.
; gives: 1 20 3 40 0 0
define amdgpu_kernel void @differing_resources(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %which = and i32 %lane, 1
  %row = getelementptr [4 x i32], ptr addrspace(1) @rows, i32 %which
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %row, i16 0, i64 16, i32 822243328)
  %offset = shl i32 %lane, 2
  %result = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %resource, i32 %offset, i32 0, i32 0)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 100 101 102
define amdgpu_kernel void @stores_and_atomics(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 12, i32 822243328)
  %offset = shl i32 %lane, 2
  call void @llvm.amdgcn.raw.ptr.buffer.store(i32 %lane, ptr addrspace(8) %resource, i32 %offset, i32 0, i32 0)
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.swap(i32 100, ptr addrspace(8) %resource, i32 %offset, i32 0, i32 0)
  %older = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add(i32 %old, ptr addrspace(8) %resource, i32 %offset, i32 0, i32 0)
  ret void
}
