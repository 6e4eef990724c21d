; Vectors of halves are computed, and carried round a loop, two to a register.
; gives: 43 87 175
define amdgpu_kernel void @packed(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi <2 x half> [ <half 1.0, half 2.0>, %entry ], [ %y, %loop ]
  %fused = call <2 x half> @llvm.fma(<2 x half> %x, <2 x half> splat (half 2.0), <2 x half> <half 1.0, half 0.0>)
  %y = fadd <2 x half> %fused, <half 0.0, half 0.0>
  %next = add i32 %turn, 1
  %again = icmp ult i32 %turn, %lane
  br i1 %again, label %loop, label %done
done:
  %weighted = fmul <2 x half> %y, <half 1.0, half 10.0>
  %total = call half @llvm.vector.reduce.fadd(half 0.0, <2 x half> %weighted)
  %result = fptosi half %total to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
