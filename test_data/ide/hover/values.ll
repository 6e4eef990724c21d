; A value has its type, and whether all lanes agree on it. A label has nothing.
define amdgpu_kernel void @k(i32 %$0size, ptr addrspace(3) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %sum = add i32 %$0lane, %size
  br label %$0done
done:
  store i32 %sum, ptr addrspace(3) %out
  ret void
}
