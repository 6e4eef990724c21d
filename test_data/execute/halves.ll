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

@table = internal addrspace(3) global [256 x i16] poison

; Two halves are loaded into one register, whose reader could also fold their `or` in.
; gives: 6619137 6553856 6750723 6685442
define amdgpu_kernel void @loaded_in_place(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i16, ptr addrspace(3) @table, i32 %lane
  %own.far = getelementptr i16, ptr addrspace(3) %own, i32 100
  %small = trunc i32 %lane to i16
  %large = add i16 %small, 100
  store i16 %small, ptr addrspace(3) %own
  store i16 %large, ptr addrspace(3) %own.far
  fence syncscope("workgroup") acq_rel
  %neighbour = xor i32 %lane, 1
  %near = getelementptr i16, ptr addrspace(3) @table, i32 %neighbour
  %far = getelementptr i16, ptr addrspace(3) %near, i32 100
  %a = load i16, ptr addrspace(3) %near
  %b = load i16, ptr addrspace(3) %far
  %low = zext i16 %a to i32
  %wide = zext i16 %b to i32
  %high = shl i32 %wide, 16
  %joined = or i32 %high, %low
  %mark = shl i32 %lane, 8
  %result = or i32 %joined, %mark
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
