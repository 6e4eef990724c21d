; The lane's number times -1 and times 255, and a clock that does not run backwards.
; gives: 1 255 509
define amdgpu_kernel void @dots_and_clocks(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %before = call i64 @llvm.readcyclecounter()
  %signed = call i32 @llvm.amdgcn.sdot4(i32 %lane, i32 255, i32 0, i1 false)
  %sum = call i32 @llvm.amdgcn.sudot4(i1 true, i32 %lane, i1 false, i32 255, i32 %signed, i1 false)
  %after = call i64 @llvm.readcyclecounter()
  %steady = call i64 @llvm.readsteadycounter()
  %ticks = icmp ugt i64 %after, %before
  %runs = icmp ne i64 %steady, 0
  %both = and i1 %ticks, %runs
  %one = zext i1 %both to i32
  %result = add i32 %sum, %one
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
