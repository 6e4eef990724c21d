; Two kernels that count values into bins. One keeps its bins in LDS. The other calls a recursive
; function, so its stack has no bound that a compiler could know.
target triple = "amdgcn-amd-amdhsa"

@bins = internal addrspace(3) global [6144 x i32] poison

define amdgpu_kernel void @histogram(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @bins, i32 %id
  store i32 0, ptr addrspace(3) %own
  call void @synchronise()
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %id
  %byte = load i8, ptr addrspace(1) %from
  %value = zext i8 %byte to i32
  %bin = getelementptr i32, ptr addrspace(3) @bins, i32 %value
  %old = atomicrmw add ptr addrspace(3) %bin, i32 1 syncscope("workgroup") monotonic
  call void @synchronise()
  %count = load i32, ptr addrspace(3) %own
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %count, ptr addrspace(1) %to
  ret void
}

define internal void @synchronise() #0 {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define amdgpu_kernel void @count_digits(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %value = load i32, ptr addrspace(1) %from
  %digits = call i32 @_Z6digitsj(i32 %value)
  %bin = getelementptr i32, ptr addrspace(1) %out, i32 %digits
  %old = atomicrmw add ptr addrspace(1) %bin, i32 1 syncscope("agent") monotonic
  ret void
}

define internal i32 @_Z6digitsj(i32 %value) #0 {
entry:
  %is.small = icmp ult i32 %value, 10
  br i1 %is.small, label %small, label %large
small:
  ret i32 1
large:
  %tenth = udiv i32 %value, 10
  %rest = call i32 @_Z6digitsj(i32 %tenth)
  %digits = add i32 %rest, 1
  ret i32 %digits
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" "target-cpu"="gfx942" }
