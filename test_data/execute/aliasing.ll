; Loads and stores that must see each other, although their addresses look different.

@zero = addrspace(1) global i32 0
@words = addrspace(1) global [16 x i32] zeroinitializer, align 16
@same_words = alias [16 x i32], ptr addrspace(1) @words
@shared = internal addrspace(3) global [16 x i32] poison, align 16
@dynamic = external addrspace(3) global [0 x i32]
@same_dynamic = external addrspace(3) global [0 x i32]

; An alias is not another object.
; gives: 5 5
define amdgpu_kernel void @through_an_alias(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) @words, i32 %lane
  %q = getelementptr i32, ptr addrspace(1) @same_words, i32 %lane
  store i32 1, ptr addrspace(1) %p
  store i32 5, ptr addrspace(1) %q
  %result = load i32, ptr addrspace(1) %p
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Nor is a second array in dynamic LDS.
; gives: 5 5
define amdgpu_kernel void @dynamic_arrays(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(3) @dynamic, i32 %lane
  %q = getelementptr i32, ptr addrspace(3) @same_dynamic, i32 %lane
  store i32 1, ptr addrspace(3) %p
  store i32 5, ptr addrspace(3) %q
  %result = load i32, ptr addrspace(3) %p
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; A flat pointer reaches LDS, and the load through it keeps the first store alive.
; gives: 12 12
define amdgpu_kernel void @through_a_flat_pointer(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %zero = load volatile i32, ptr addrspace(1) @zero
  %p = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  %q = getelementptr i32, ptr %flat, i32 %zero
  store i32 3, ptr addrspace(3) %p
  %old = load i32, ptr %q
  store i32 4, ptr addrspace(3) %p
  store i32 9, ptr %q
  %new = load i32, ptr addrspace(3) %p
  %result = add i32 %old, %new
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; A byte changes the dword that holds it, and a later byte is cut from a stored dword.
; gives: 1835 1835
define amdgpu_kernel void @partly_overwritten(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  %second = getelementptr inbounds i8, ptr addrspace(3) %p, i32 1
  store i32 513, ptr addrspace(3) %p
  %old = load i8, ptr addrspace(3) %second
  store i8 7, ptr addrspace(3) %second
  %new = load i32, ptr addrspace(3) %p
  %wide = zext i8 %old to i32
  %scaled = mul i32 %wide, 21
  %result = add i32 %new, %scaled
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; After a barrier, a lane sees what its neighbour stored.
; gives: 11 10 13 12
define amdgpu_kernel void @written_by_another_lane(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  %other = xor i32 %lane, 1
  %theirs = getelementptr i32, ptr addrspace(3) @shared, i32 %other
  store i32 0, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mine = add i32 %lane, 10
  store i32 %mine, ptr addrspace(3) %theirs
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %result = load i32, ptr addrspace(3) %own
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Each lane stores only next to what it loads, and `wave.barrier` alone orders that.
; gives: 0 6 6 6
define amdgpu_kernel void @across_a_wave_barrier(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  %next = getelementptr inbounds i32, ptr addrspace(3) %own, i32 1
  store i32 0, ptr addrspace(3) %own
  call void @llvm.amdgcn.wave.barrier()
  store i32 6, ptr addrspace(3) %next
  call void @llvm.amdgcn.wave.barrier()
  %result = load i32, ptr addrspace(3) %own
  call void @llvm.amdgcn.wave.barrier()
  store i32 8, ptr addrspace(3) %next
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Only odd lanes overwrite it.
; gives: 1 2 1 2
define amdgpu_kernel void @stored_on_one_path(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  store i32 1, ptr addrspace(3) %p
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %odd, label %join
odd:
  store i32 2, ptr addrspace(3) %p
  br label %join
join:
  %result = load i32, ptr addrspace(3) %p
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Each lane leaves the loop with the value of its own last turn.
; gives: 3 9 27
define amdgpu_kernel void @updated_in_a_loop(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  store i32 1, ptr addrspace(3) %p
  br label %loop
loop:
  %count = phi i32 [0, %0], [%next, %loop]
  %old = load i32, ptr addrspace(3) %p
  %new = mul i32 %old, 3
  store i32 %new, ptr addrspace(3) %p
  %next = add i32 %count, 1
  %again = icmp ult i32 %count, %lane
  br i1 %again, label %loop, label %done
done:
  %result = load i32, ptr addrspace(3) %p
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; A callee writes it, and then an atomic operation does.
; gives: 48 48
define amdgpu_kernel void @written_by_a_call_and_an_atomic(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 1, ptr addrspace(1) %p
  call void @put(ptr addrspace(1) %out, i32 6)
  %called = load i32, ptr addrspace(1) %p
  %old = atomicrmw add ptr addrspace(1) %p, i32 2 monotonic
  %added = load i32, ptr addrspace(1) %p
  %result = mul i32 %called, %added
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Two fields are loaded as one dword. The type of the first says nothing of a store to the second.
; gives: 21 21
define amdgpu_kernel void @beside_a_typed_field(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %zero = load volatile i32, ptr addrspace(1) @zero
  %p = getelementptr [2 x i32], ptr addrspace(3) @shared, i32 %lane
  store volatile <2 x i32> <i32 1, i32 196610>, ptr addrspace(3) %p, align 8
  %first = getelementptr inbounds i8, ptr addrspace(3) %p, i32 4
  %second = getelementptr inbounds i8, ptr addrspace(3) %p, i32 6
  %again = getelementptr i16, ptr addrspace(3) %second, i32 %zero
  %before = load i32, ptr addrspace(3) %p, align 8
  store i16 7, ptr addrspace(3) %again, !tbaa !5
  %a = load i16, ptr addrspace(3) %first, align 4, !tbaa !4
  %b = load i16, ptr addrspace(3) %second, !tbaa !5
  store i16 11, ptr addrspace(3) %again, !tbaa !5
  %c = load i16, ptr addrspace(3) %second, !tbaa !5
  %ab = add i16 %a, %b
  %abc = add i16 %ab, %c
  %wide = zext i16 %abc to i32
  %result = add i32 %wide, %before
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"short", !1, i64 0}
!3 = !{!"pair", !2, i64 0, !2, i64 2}
!4 = !{!3, !2, i64 0}
!5 = !{!3, !2, i64 2}

@exchanged = internal addrspace(3) global [64 x i32] poison, align 16

; A fence that needs no instruction still lets each lane see its neighbour's first store.
; gives: 11 10
define amdgpu_kernel void @wavefront_fences(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %other = xor i32 %lane, 1
  %mine = getelementptr i32, ptr addrspace(3) @exchanged, i32 %lane
  %theirs = getelementptr i32, ptr addrspace(3) @exchanged, i32 %other
  %first = add i32 %lane, 10
  store i32 %first, ptr addrspace(3) %mine
  fence syncscope("wavefront") acq_rel
  %seen = load i32, ptr addrspace(3) %theirs
  fence syncscope("wavefront") acq_rel
  store i32 0, ptr addrspace(3) %mine
  call void @put(ptr addrspace(1) %out, i32 %seen)
  ret void
}

; The slot after a lane's own is read after a fence, though an earlier load could take it along.
; gives: 21 20
define amdgpu_kernel void @no_join_across_a_wavefront_fence(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %other = xor i32 %lane, 1
  %mine = getelementptr [2 x i32], ptr addrspace(3) @exchanged, i32 %lane
  %next = getelementptr i32, ptr addrspace(3) %mine, i32 1
  %theirs = getelementptr [2 x i32], ptr addrspace(3) @exchanged, i32 %other, i32 1
  store i32 0, ptr addrspace(3) %mine
  call void @llvm.amdgcn.wave.barrier()
  %given = add i32 %lane, 20
  store i32 %given, ptr addrspace(3) %theirs
  %zero = load i32, ptr addrspace(3) %mine
  fence syncscope("wavefront") seq_cst
  %taken = load i32, ptr addrspace(3) %next
  %sum = add i32 %zero, %taken
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; An `int` is read before its bytes become a `float`, and again after they are an `int` once more.
; gives: 16 16
define amdgpu_kernel void @bytes_change_their_type(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %zero = call i32 @llvm.amdgcn.workgroup.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %same = getelementptr i32, ptr addrspace(1) %at, i32 %zero
  store i32 7, ptr addrspace(1) %at, !tbaa !902
  %before = load i32, ptr addrspace(1) %same, !tbaa !902
  store float 1.0, ptr addrspace(1) %at, !tbaa !904
  store i32 9, ptr addrspace(1) %same, !tbaa !902
  %after = load i32, ptr addrspace(1) %at, !tbaa !902
  %sum = add i32 %before, %after
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

!900 = !{!"root"}
!901 = !{!"int", !900, i64 0}
!902 = !{!901, !901, i64 0}
!903 = !{!"float", !900, i64 0}
!904 = !{!903, !903, i64 0}
