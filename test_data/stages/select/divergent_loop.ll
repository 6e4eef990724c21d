; Adds up the first `lane` elements of an array: a loop that lanes leave at different times.
; stage: select
define amdgpu_kernel void @prefix(ptr addrspace(1) %out, ptr addrspace(4) %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %index = zext i32 %i to i64
  %from = getelementptr float, ptr addrspace(4) %in, i64 %index
  %x = load float, ptr addrspace(4) %from
  %more = fadd float %sum, %x
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %lane
  br i1 %again, label %loop, label %done
done:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %lane
  store float %more, ptr addrspace(1) %to
  ret void
}

attributes #0 = { "amdgpu-no-implicitarg-ptr" "amdgpu-flat-work-group-size"="1,256" }
