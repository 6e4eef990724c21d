; A kernel for each optional pass, named after it, whose code that pass changes.

@table = addrspace(1) global [12 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6, i32 5, i32 3, i32 5, i32 8], align 16

define float @_Z4fabsf(float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  ret float %size
}

; The slot becomes a register.
; gives: 7 8 9 10
define amdgpu_kernel void @promote_allocas(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = alloca i32, addrspace(5)
  store i32 %lane, ptr addrspace(5) %slot
  %back = load i32, ptr addrspace(5) %slot
  %result = add i32 %back, 7
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The call becomes a modifier.
; gives: 2 1 0 1
define amdgpu_kernel void @fold_library_calls(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %shifted = sub i32 %lane, 2
  %x = sitofp i32 %shifted to float
  %size = call float @_Z4fabsf(float %x)
  %result = fptosi float %size to i32
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The loop never changes %step.
; gives: 6 6 12 18
define amdgpu_kernel void @constant_params(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %step = phi i32 [6, %0], [%step, %loop]
  %sum = phi i32 [0, %0], [%result, %loop]
  %count = phi i32 [0, %0], [%next, %loop]
  %result = add i32 %sum, %step
  %next = add i32 %count, 1
  %again = icmp ult i32 %next, %lane
  br i1 %again, label %loop, label %done
done:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; Only the low half of the square is read.
; gives: 9 1 16 1
define amdgpu_kernel void @narrow(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) @table, i32 %lane
  %x = load i32, ptr addrspace(1) %from
  %wide = zext i32 %x to i64
  %square = mul i64 %wide, %wide
  %result = trunc i64 %square to i32
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The branch skips one instruction.
; gives: 0 8 2 24
define amdgpu_kernel void @if_convert(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %then, label %join
then:
  %scaled = shl i32 %lane, 3
  br label %join
join:
  %result = phi i32 [%scaled, %then], [%lane, %0]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; One element of four is read.
; gives: 4 1 5 9
define amdgpu_kernel void @trim_loads(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) @table, i32 %lane
  %four = load <4 x i32>, ptr addrspace(1) %from, align 4
  %result = extractelement <4 x i32> %four, i32 2
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The second load takes the value of the first.
; gives: 9 1 16 1
define amdgpu_kernel void @share_loads(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %entry = getelementptr i32, ptr addrspace(1) @table, i32 %lane
  %a = load i32, ptr addrspace(1) %entry
  %b = load i32, ptr addrspace(1) %entry
  %result = mul i32 %a, %b
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The first store is overwritten.
; gives: 0 1 2 3
define amdgpu_kernel void @dead_stores(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 77, ptr addrspace(1) %at
  store i32 %lane, ptr addrspace(1) %at
  ret void
}

; The loads are neighbours.
; gives: 2 -3 3 -4
define amdgpu_kernel void @merge_accesses(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr i32, ptr addrspace(1) @table, i32 %lane
  %second = getelementptr inbounds i32, ptr addrspace(1) %first, i32 1
  %a = load i32, ptr addrspace(1) %first
  %b = load i32, ptr addrspace(1) %second
  %result = sub i32 %a, %b
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The square is the same in every iteration.
; gives: 0 1 0 9
define amdgpu_kernel void @move_code(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %sum = phi i32 [0, %0], [%result, %loop]
  %count = phi i32 [0, %0], [%next, %loop]
  %square = mul i32 %lane, %lane
  %result = xor i32 %sum, %square
  %next = add i32 %count, 1
  %again = icmp ult i32 %next, %lane
  br i1 %again, label %loop, label %done
done:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; As written, all 128 terms are live before the first is added.
; gives: 20928 20928 20928 20928
define amdgpu_kernel void @schedule_pressure(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) @table, i32 %lane
  %x = load <1 x i32>, ptr addrspace(1) %from
  %same = shufflevector <1 x i32> %x, <1 x i32> poison, <128 x i32> zeroinitializer
  %steps = call <128 x i32> @llvm.stepvector.v128i32()
  %masks = add <128 x i32> %steps, splat (i32 100)
  %terms = xor <128 x i32> %same, %masks
  %result = call i32 @llvm.vector.reduce.add.v128i32(<128 x i32> %terms)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The offsets do not all fit, and each is one addition from the lane's number.
; gives: 6768 7056 7344 7632
define amdgpu_kernel void @rematerialise(ptr addrspace(1) %out) #0 "amdgpu-num-vgpr"="16" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %one = insertelement <1 x i32> poison, i32 %lane, i32 0
  %lanes = shufflevector <1 x i32> %one, <1 x i32> poison, <48 x i32> zeroinitializer
  %steps = call <48 x i32> @llvm.stepvector.v48i32()
  %offsets = add <48 x i32> %lanes, %steps
  br label %loop
loop:
  %i = phi <1 x i32> [ <i32 1>, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %result, %loop ]
  %factors = shufflevector <1 x i32> %i, <1 x i32> poison, <48 x i32> zeroinitializer
  %terms = mul <48 x i32> %offsets, %factors
  %part = call i32 @llvm.vector.reduce.add.v48i32(<48 x i32> %terms)
  %result = add i32 %sum, %part
  %next = add <1 x i32> %i, <i32 1>
  %count = extractelement <1 x i32> %i, i32 0
  %again = icmp ult i32 %count, 3
  br i1 %again, label %loop, label %exit
exit:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The second load need not wait for the first.
; gives: 30 5 73 3
define amdgpu_kernel void @schedule_latency(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr i32, ptr addrspace(1) @table, i32 %lane
  %a = load i32, ptr addrspace(1) %first
  %square = mul i32 %a, %a
  %odd = or i32 %square, 1
  %product = mul i32 %odd, %a
  %second = getelementptr i64, ptr addrspace(1) @table, i32 %lane
  %b = load i32, ptr addrspace(1) %second
  %result = add i32 %product, %b
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The product and the sum do not depend on each other.
; gives: 10 -8 10 2
define amdgpu_kernel void @dual_issue(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) @table, i32 %lane
  %four = load <4 x i32>, ptr addrspace(1) %from, align 4
  %floats = uitofp <4 x i32> %four to <4 x float>
  %a = extractelement <4 x float> %floats, i32 0
  %b = extractelement <4 x float> %floats, i32 1
  %c = extractelement <4 x float> %floats, i32 2
  %d = extractelement <4 x float> %floats, i32 3
  %product = fmul float %a, %c
  %sum = fadd float %b, %d
  %difference = fsub float %product, %sum
  %result = fptosi float %difference to i32
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

define internal i32 @overwrites_what_it_may(i32 %x) {
  call void asm sideeffect "v_mov_b32 v39, 0", "~{v39}"()
  ret i32 %x
}

; More values live through the call than the convention keeps, and none has to be spilled.
; gives: 56 57 58 59
define amdgpu_kernel void @callee_footprints(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %one = insertelement <1 x i32> poison, i32 %lane, i32 0
  %lanes = shufflevector <1 x i32> %one, <1 x i32> poison, <57 x i32> zeroinitializer
  %steps = call <57 x i32> @llvm.stepvector.v57i32()
  %sums = add <57 x i32> %lanes, %steps
  %memory = alloca <57 x i32>, addrspace(5)
  store volatile <57 x i32> %sums, ptr addrspace(5) %memory
  %kept = load volatile <57 x i32>, ptr addrspace(5) %memory
  %zero = call i32 @overwrites_what_it_may(i32 0)
  %first = insertelement <57 x i32> poison, i32 %zero, i32 0
  %zeros = shufflevector <57 x i32> %first, <57 x i32> poison, <57 x i32> zeroinitializer
  %added = add <57 x i32> %kept, %zeros
  %flipped = xor <57 x i32> %added, %zeros
  %lowered = sub <57 x i32> %flipped, %zeros
  %result = call i32 @llvm.vector.reduce.umax.v57i32(<57 x i32> %lowered)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The two arrays are never alive together, while the third is alive beside both.
; gives: 111 114 117 120
define amdgpu_kernel void @share_slots(ptr addrspace(1) %out) #0 {
  %first = alloca [80 x i32], addrspace(5)
  %second = alloca [80 x i32], addrspace(5)
  %third = alloca [80 x i32], addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %in.first = getelementptr i32, ptr addrspace(5) %first, i32 %lane
  %in.second = getelementptr i32, ptr addrspace(5) %second, i32 %lane
  %in.third = getelementptr i32, ptr addrspace(5) %third, i32 %lane
  %x = add i32 %lane, 1
  %y = add i32 %lane, 10
  %z = add i32 %lane, 100
  call void @llvm.lifetime.start(ptr addrspace(5) %first)
  store volatile i32 %x, ptr addrspace(5) %in.first
  call void @llvm.lifetime.start(ptr addrspace(5) %third)
  store volatile i32 %z, ptr addrspace(5) %in.third
  %a = load volatile i32, ptr addrspace(5) %in.first
  call void @llvm.lifetime.end(ptr addrspace(5) %first)
  call void @llvm.lifetime.start(ptr addrspace(5) %second)
  store volatile i32 %y, ptr addrspace(5) %in.second
  %b = load volatile i32, ptr addrspace(5) %in.second
  %c = load volatile i32, ptr addrspace(5) %in.third
  %ab = add i32 %a, %b
  %result = add i32 %ab, %c
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; Lanes leave after 1, 1, 2 and 3 iterations, and each adds its last product to the sum of all.
; gives: 0 2000000006 -589934560 -179869099
define amdgpu_kernel void @reduce_strength(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %factor = add i32 %lane, 1000000002
  br label %loop
loop:
  %sum = phi i32 [0, %0], [%total, %loop]
  %count = phi i32 [0, %0], [%next, %loop]
  %index = add i32 %count, %lane
  %product = mul i32 %index, %factor
  %total = add i32 %sum, %product
  %next = add i32 %count, 1
  %again = icmp ult i32 %next, %lane
  br i1 %again, label %loop, label %done
done:
  %result = add i32 %total, %product
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; A load of a dead array gives poison. It must not stand for one of the array that now has its bytes,
; even where scopes tell the two apart.
; gives: 222 222 222 222
define amdgpu_kernel void @load_of_a_dead_slot(ptr addrspace(1) %out) #0 {
  %dead = alloca [100 x i32], addrspace(5)
  %alive = alloca [100 x i32], addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %zero = lshr i32 %lane, 4
  call void @llvm.lifetime.start(ptr addrspace(5) %dead)
  %in.dead = getelementptr i32, ptr addrspace(5) %dead, i32 %zero
  store volatile i32 111, ptr addrspace(5) %in.dead
  call void @llvm.lifetime.end(ptr addrspace(5) %dead)
  call void @llvm.lifetime.start(ptr addrspace(5) %alive)
  %speculated = load i32, ptr addrspace(5) %dead, !alias.scope !900
  %in.alive = getelementptr i32, ptr addrspace(5) %alive, i32 %zero
  store i32 222, ptr addrspace(5) %in.alive, !noalias !900
  %stored = load i32, ptr addrspace(5) %alive
  call void @llvm.lifetime.end(ptr addrspace(5) %alive)
  %never = icmp eq i32 %lane, 7
  %result = select i1 %never, i32 %speculated, i32 %stored
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

; The same through a flat pointer.
; gives: 222 222 222 222
define amdgpu_kernel void @flat_load_of_a_dead_slot(ptr addrspace(1) %out) #0 {
  %dead = alloca [100 x i32], addrspace(5)
  %alive = alloca [100 x i32], addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %zero = lshr i32 %lane, 4
  call void @llvm.lifetime.start(ptr addrspace(5) %dead)
  %in.dead = getelementptr i32, ptr addrspace(5) %dead, i32 %zero
  store volatile i32 111, ptr addrspace(5) %in.dead
  call void @llvm.lifetime.end(ptr addrspace(5) %dead)
  call void @llvm.lifetime.start(ptr addrspace(5) %alive)
  %flat = addrspacecast ptr addrspace(5) %dead to ptr
  %speculated = load i32, ptr %flat, !alias.scope !900
  %in.alive = getelementptr i32, ptr addrspace(5) %alive, i32 %zero
  store i32 222, ptr addrspace(5) %in.alive, !noalias !900
  %stored = load i32, ptr addrspace(5) %alive
  call void @llvm.lifetime.end(ptr addrspace(5) %alive)
  %never = icmp eq i32 %lane, 7
  %result = select i1 %never, i32 %speculated, i32 %stored
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}

!900 = !{!901}
!901 = distinct !{!901, !902}
!902 = distinct !{!902}
