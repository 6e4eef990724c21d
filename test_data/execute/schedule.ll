; Each kernel loads more than a small budget holds, overwrites it, and only then uses it. A load that
; sank to its reader would see the new values.

@shared = internal addrspace(3) global [4 x [48 x i32]] poison, align 16
@global = addrspace(1) global [4 x [48 x i32]] zeroinitializer, align 16

; Another lane writes what this one has read.
; gives: 2352 2256 2544 2448
define amdgpu_kernel void @across_barriers(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %next = xor i32 %lane, 1
  %own = getelementptr [48 x i32], ptr addrspace(3) @shared, i32 %lane
  %other = getelementptr [48 x i32], ptr addrspace(3) @shared, i32 %next
  %one = insertelement <1 x i32> poison, i32 %lane, i32 0
  %lanes = shufflevector <1 x i32> %one, <1 x i32> poison, <48 x i32> zeroinitializer
  %steps = call <48 x i32> @llvm.stepvector.v48i32()
  %row = add <48 x i32> %lanes, %steps
  store <48 x i32> %row, ptr addrspace(3) %own, align 16
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %old = load <48 x i32>, ptr addrspace(3) %other, align 16
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  store <48 x i32> splat (i32 2), ptr addrspace(3) %own, align 16
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %last = getelementptr i32, ptr addrspace(3) %other, i32 47
  %new = load <1 x i32>, ptr addrspace(3) %last
  %factors = shufflevector <1 x i32> %new, <1 x i32> poison, <48 x i32> zeroinitializer
  %terms = mul <48 x i32> %old, %factors
  %result = call i32 @llvm.vector.reduce.add.v48i32(<48 x i32> %terms)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The lane itself does.
; gives: 2256 2352 2448 2544
define amdgpu_kernel void @across_stores(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  ; The same row, by an address that does not show it.
  %next = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %own = getelementptr [48 x i32], ptr addrspace(1) @global, i32 %lane
  %other = getelementptr [48 x i32], ptr addrspace(1) @global, i32 %next
  %one = insertelement <1 x i32> poison, i32 %lane, i32 0
  %lanes = shufflevector <1 x i32> %one, <1 x i32> poison, <48 x i32> zeroinitializer
  %steps = call <48 x i32> @llvm.stepvector.v48i32()
  %row = add <48 x i32> %lanes, %steps
  store <48 x i32> %row, ptr addrspace(1) %own, align 16
  %old = load <48 x i32>, ptr addrspace(1) %other, align 16
  store <48 x i32> splat (i32 2), ptr addrspace(1) %own, align 16
  %last = getelementptr i32, ptr addrspace(1) %other, i32 47
  %new = load <1 x i32>, ptr addrspace(1) %last
  %factors = shufflevector <1 x i32> %new, <1 x i32> poison, <48 x i32> zeroinitializer
  %terms = mul <48 x i32> %old, %factors
  %result = call i32 @llvm.vector.reduce.add.v48i32(<48 x i32> %terms)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; A directive cannot put the stores first.
; gives: 2256 2352 2448 2544
define amdgpu_kernel void @against_directives(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  ; The same row, by an address that does not show it.
  %next = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %own = getelementptr [48 x i32], ptr addrspace(3) @shared, i32 %lane
  %other = getelementptr [48 x i32], ptr addrspace(3) @shared, i32 %next
  %one = insertelement <1 x i32> poison, i32 %lane, i32 0
  %lanes = shufflevector <1 x i32> %one, <1 x i32> poison, <48 x i32> zeroinitializer
  %steps = call <48 x i32> @llvm.stepvector.v48i32()
  %row = add <48 x i32> %lanes, %steps
  store <48 x i32> %row, ptr addrspace(3) %own, align 16
  call void @llvm.amdgcn.sched.barrier(i32 2047)
  %old = load <48 x i32>, ptr addrspace(3) %other, align 16
  call void @llvm.amdgcn.sched.barrier(i32 2047)
  store <48 x i32> splat (i32 2), ptr addrspace(3) %own, align 16
  call void @llvm.amdgcn.sched.barrier(i32 2047)
  %last = getelementptr i32, ptr addrspace(3) %other, i32 47
  %new = load <1 x i32>, ptr addrspace(3) %last
  %factors = shufflevector <1 x i32> %new, <1 x i32> poison, <48 x i32> zeroinitializer
  %terms = mul <48 x i32> %old, %factors
  %result = call i32 @llvm.vector.reduce.add.v48i32(<48 x i32> %terms)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  call void @llvm.amdgcn.sched.group.barrier(i32 512, i32 100, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 256, i32 100, i32 0)
  ret void
}

; SCC lives across the barrier, up to a change of the rounding mode that the product must not pass.
; 16777215 times 3 is 50331645, which rounds to nearest as 50331644, and upward as 50331648.
; gives: 50331660 50331660
define amdgpu_kernel void @mode_changes_after_a_barrier(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store volatile float 16777215.0, ptr addrspace(1) %at
  %x = load float, ptr addrspace(1) %at
  call void @llvm.amdgcn.sched.barrier(i32 2047)
  %product = fmul float %x, 3.0
  %is_first = icmp eq i32 %group, 0
  %seven = select i1 %is_first, i32 7, i32 %group
  call void @llvm.amdgcn.s.barrier()
  call void @llvm.amdgcn.s.setreg(i32 2049, i32 1)
  %nine = select i1 %is_first, i32 9, i32 %group
  %whole = fptoui float %product to i32
  %both = add i32 %seven, %nine
  %sum = add i32 %whole, %both
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; The same up to a branch, which must stay last.
; gives: 7 8
define amdgpu_kernel void @branch_after_a_barrier(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store volatile i32 %lane, ptr addrspace(1) %at
  %x = load i32, ptr addrspace(1) %at
  call void @llvm.amdgcn.sched.barrier(i32 2047)
  %square = mul i32 %x, %x
  %is_first = icmp eq i32 %group, 0
  %seven = select i1 %is_first, i32 7, i32 %group
  call void @llvm.amdgcn.s.barrier()
  br i1 %is_first, label %first, label %end
first:
  %sum = add i32 %square, %seven
  call void @put(ptr addrspace(1) %out, i32 %sum)
  br label %end
end:
  ret void
}
