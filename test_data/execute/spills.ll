; Assembly overwrites every register of a starved kernel, so that all that lives across it is spilled.

; The spilled SGPRs need a VGPR, and the only one that assembly leaves is that of the work-item id.
; gives: 7 8 9 10
define amdgpu_kernel void @lanes_beside_the_id(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %seven = call i32 asm sideeffect "s_mov_b32 $0, 7", "=s"()
  call void asm sideeffect "", "~{v[1:15]},~{s[0:15]},~{s[16:23]}"()
  %result = add i32 %lane, %seven
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; Parameters that change places cannot share a slot, in either bank and at either width.
; gives: 2143 1234 2143 1234
define amdgpu_kernel void @swapped_parameters(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %one = call i32 asm sideeffect "s_mov_b32 $0, 1", "=s"()
  %two = call i32 asm sideeffect "s_mov_b32 $0, 2", "=s"()
  %three = call i32 asm sideeffect "v_mov_b32 $0, 3", "=v"()
  %four = call i32 asm sideeffect "v_mov_b32 $0, 4", "=v"()
  %wide.three = zext i32 %three to i64
  %wide.four = zext i32 %four to i64
  br label %loop
loop:
  %a = phi i32 [ %two, %entry ], [ %b, %loop ]
  %b = phi i32 [ %one, %entry ], [ %a, %loop ]
  %c = phi i64 [ %wide.four, %entry ], [ %d, %loop ]
  %d = phi i64 [ %wide.three, %entry ], [ %c, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void asm sideeffect "", "~{v[0:15]},~{s[0:15]},~{s[16:23]}"()
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %lane
  br i1 %again, label %loop, label %done
done:
  %narrow.c = trunc i64 %c to i32
  %narrow.d = trunc i64 %d to i32
  %thousands = mul i32 %a, 1000
  %hundreds = mul i32 %b, 100
  %tens = mul i32 %narrow.c, 10
  %high = add i32 %thousands, %hundreds
  %low = add i32 %tens, %narrow.d
  %result = add i32 %high, %low
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The parameters outnumber the registers. The back edge writes their slots, which the lanes that leave
; the loop still need. %first is an argument that outlives its parameter.
; gives: 260 580 900 1220
define amdgpu_kernel void @slots_of_the_lanes_that_leave(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 asm sideeffect "v_mov_b32 $0, 5", "=v"()
  %inserted = insertelement <32 x i32> poison, i32 %first, i32 0
  %firsts = shufflevector <32 x i32> %inserted, <32 x i32> poison, <32 x i32> zeroinitializer
  br label %loop
loop:
  %sums = phi <32 x i32> [ %firsts, %entry ], [ %more, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %more = add <32 x i32> %sums, splat (i32 10)
  call void asm sideeffect "", "~{v[0:15]}"()
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %lane
  br i1 %again, label %loop, label %done
done:
  %total = call i32 @llvm.vector.reduce.add.v32i32(<32 x i32> %sums)
  %hundred = mul i32 %first, 20
  %result = add i32 %total, %hundred
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
