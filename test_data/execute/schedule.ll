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
