; Workgroups, and waves of one, that share global memory.
target triple = "amdgcn-amd-amdhsa"

@total = addrspace(1) global [2 x i32] zeroinitializer
@tickets = internal addrspace(3) global i32 poison

; run: 2 x 64
; race: workgroup [1, 0, 0] writes element 0 of argument 0 (`out`), which workgroup [0, 0, 0] writes, and nothing orders the two
define amdgpu_kernel void @overwrite(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %group, ptr addrspace(1) %result
  ret void
}

; run: 100 x 64
; out: 0 1 2
define amdgpu_kernel void @all_store_the_same(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %result
  ret void
}

; The value is that of workgroups which run one after another.
; run: 100 x 1
; out: 100
; race: element 0 of argument 0
define amdgpu_kernel void @count_without_atomics(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %old = load i32, ptr addrspace(1) %slot
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %slot
  ret void
}

; run: 2 x 1
; race: writes element 1 of argument 1 (`state`), which workgroup [0, 0, 0] reads
define amdgpu_kernel void @read_a_later_workgroup(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr i32, ptr addrspace(1) %state, i32 %group
  %next = getelementptr i32, ptr addrspace(1) %own, i32 1
  %value = load i32, ptr addrspace(1) %next
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; run: 2 x 1
; race: byte 4 of `total`
define amdgpu_kernel void @variable(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %group, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @total, i32 4)
  ret void
}

; run: 100 x 1
; out: 50462976
define amdgpu_kernel void @neighbouring_bytes(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %byte = getelementptr i8, ptr addrspace(1) %out, i32 %group
  %narrow = trunc i32 %group to i8
  store i8 %narrow, ptr addrspace(1) %byte
  ret void
}

; run: 100 x 128
; out: 12800
define amdgpu_kernel void @count(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %old = atomicrmw add ptr addrspace(1) %out, i32 1 syncscope("agent") monotonic
  ret void
}

; The loop starts with a plain load.
; run: 3 x 1
; out: -1
define amdgpu_kernel void @compare_and_swap_loop(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %old = atomicrmw nand ptr addrspace(1) %out, i32 -1 syncscope("agent") monotonic
  ret void
}

; run: 2 x 128
; out: 7 7
define amdgpu_kernel void @wait_for_an_earlier(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %sends = icmp eq i32 %group, 0
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %id
  %flag = getelementptr i32, ptr addrspace(1) %state, i32 1000
  %leads = icmp eq i32 %id, 0
  br i1 %sends, label %fill, label %listen
fill:
  store i32 7, ptr addrspace(1) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %leads, label %send, label %done
send:
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  br label %done
listen:
  br i1 %leads, label %poll, label %receive
poll:
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %waits = icmp eq i32 %seen, 0
  br i1 %waits, label %poll, label %receive
receive:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(1) %slot
  store i32 %value, ptr addrspace(1) %result
  br label %done
done:
  ret void
}

; run: 2 x 128
; out: 7 7
define amdgpu_kernel void @wait_for_a_later(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %sends = icmp eq i32 %group, 1
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %id
  %flag = getelementptr i32, ptr addrspace(1) %state, i32 1000
  %leads = icmp eq i32 %id, 0
  br i1 %sends, label %fill, label %listen
fill:
  store i32 7, ptr addrspace(1) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %leads, label %send, label %done
send:
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  br label %done
listen:
  br i1 %leads, label %poll, label %receive
poll:
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %waits = icmp eq i32 %seen, 0
  br i1 %waits, label %poll, label %receive
receive:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(1) %slot
  store i32 %value, ptr addrspace(1) %result
  br label %done
done:
  ret void
}

; run: 2 x 128
; race: no acquire fence follows the handover
define amdgpu_kernel void @no_acquire(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %sends = icmp eq i32 %group, 0
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %id
  %flag = getelementptr i32, ptr addrspace(1) %state, i32 1000
  %leads = icmp eq i32 %id, 0
  br i1 %sends, label %fill, label %listen
fill:
  store i32 7, ptr addrspace(1) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %leads, label %send, label %done
send:
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  br label %done
listen:
  br i1 %leads, label %poll, label %receive
poll:
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  %waits = icmp eq i32 %seen, 0
  br i1 %waits, label %poll, label %receive
receive:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(1) %slot
  store i32 %value, ptr addrspace(1) %result
  br label %done
done:
  ret void
}

; run: 100 x 1
; out: 4950
define amdgpu_kernel void @last_one_sums(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %group
  store i32 %group, ptr addrspace(1) %slot
  %counter = getelementptr i32, ptr addrspace(1) %state, i32 1000
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 syncscope("agent") acq_rel
  %is_last = icmp eq i32 %ticket, 99
  br i1 %is_last, label %sum, label %done
sum:
  %index = phi i32 [0, %entry], [%next, %sum]
  %total = phi i32 [0, %entry], [%more, %sum]
  %place = getelementptr i32, ptr addrspace(1) %state, i32 %index
  %part = load i32, ptr addrspace(1) %place
  %more = add i32 %total, %part
  %next = add i32 %index, 1
  %goes_on = icmp ult i32 %next, 100
  br i1 %goes_on, label %sum, label %finish
finish:
  store i32 %more, ptr addrspace(1) %out
  store i32 0, ptr addrspace(1) %counter
  br label %done
done:
  ret void
}

; run: 100 x 1
; race: hands over without a release fence
define amdgpu_kernel void @no_release(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %group
  store i32 %group, ptr addrspace(1) %slot
  %counter = getelementptr i32, ptr addrspace(1) %state, i32 1000
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 syncscope("agent") acquire
  %is_last = icmp eq i32 %ticket, 99
  br i1 %is_last, label %sum, label %done
sum:
  %index = phi i32 [0, %entry], [%next, %sum]
  %total = phi i32 [0, %entry], [%more, %sum]
  %place = getelementptr i32, ptr addrspace(1) %state, i32 %index
  %part = load i32, ptr addrspace(1) %place
  %more = add i32 %total, %part
  %next = add i32 %index, 1
  %goes_on = icmp ult i32 %next, 100
  br i1 %goes_on, label %sum, label %finish
finish:
  store i32 %more, ptr addrspace(1) %out
  store i32 0, ptr addrspace(1) %counter
  br label %done
done:
  ret void
}

; run: 100 x 1
; out: 100
define amdgpu_kernel void @lock(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  br label %try
try:
  %pair = cmpxchg ptr addrspace(1) %state, i32 0, i32 1 syncscope("agent") acquire acquire
  %holds = extractvalue {i32, i1} %pair, 1
  br i1 %holds, label %inside, label %try
inside:
  %old = load i32, ptr addrspace(1) %slot
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %slot
  store atomic i32 0, ptr addrspace(1) %state syncscope("agent") release, align 4
  ret void
}

; run: 100 x 1
; out: 99 98
define amdgpu_kernel void @grid_barrier(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %group
  store i32 %group, ptr addrspace(1) %slot
  %counter = getelementptr i32, ptr addrspace(1) %state, i32 1000
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 syncscope("agent") release
  br label %poll
poll:
  %arrived = load atomic i32, ptr addrspace(1) %counter syncscope("agent") acquire, align 4
  %waits = icmp ult i32 %arrived, 100
  br i1 %waits, label %poll, label %go
go:
  %mirror = sub i32 99, %group
  %theirs = getelementptr i32, ptr addrspace(1) %state, i32 %mirror
  %value = load i32, ptr addrspace(1) %theirs
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %group
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; run: 1 x 128
; out: 64 65
define amdgpu_kernel void @waves_exchange(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %id
  store i32 %id, ptr addrspace(1) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = xor i32 %id, 64
  %theirs = getelementptr i32, ptr addrspace(1) %state, i32 %other
  %value = load i32, ptr addrspace(1) %theirs
  store i32 %value, ptr addrspace(1) %result
  ret void
}

; run: 1 x 128
; race: of argument 1 (`state`), which wave 0
; race: with no barrier between them
define amdgpu_kernel void @waves_exchange_without_barrier(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %id
  store i32 %id, ptr addrspace(1) %slot
  %other = xor i32 %id, 64
  %theirs = getelementptr i32, ptr addrspace(1) %state, i32 %other
  %value = load i32, ptr addrspace(1) %theirs
  store i32 %value, ptr addrspace(1) %result
  ret void
}

; run: 1 x 128
; out: 1 1
define amdgpu_kernel void @spare_waves_load(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %column = and i32 %id, 31
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %column
  %old = load i32, ptr addrspace(1) %slot
  %new = call i32 asm sideeffect "v_or_b32 $0, 1, $1", "=v,v"(i32 %old)
  %stores = icmp ult i32 %id, 32
  br i1 %stores, label %store, label %spare
store:
  store i32 %new, ptr addrspace(1) %slot
  br label %done
spare:
  br label %done
done:
  ret void
}

; run: 1 x 128
; race: of argument 0 (`out`), which wave 0 writes
define amdgpu_kernel void @other_waves_use_the_load(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %column = and i32 %id, 31
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %column
  %old = load i32, ptr addrspace(1) %slot
  %new = call i32 asm sideeffect "v_or_b32 $0, 1, $1", "=v,v"(i32 %old)
  %stores = icmp ult i32 %id, 32
  br i1 %stores, label %store, label %spare
store:
  store i32 %new, ptr addrspace(1) %slot
  br label %done
spare:
  %copy = getelementptr i32, ptr addrspace(1) %state, i32 %id
  store i32 %new, ptr addrspace(1) %copy
  br label %done
done:
  ret void
}

; run: 2 x 128
; race: which workgroup [0, 0, 0] reads
define amdgpu_kernel void @read_by_all_then_written(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %id
  %flipped = and i32 %id, 1
  %shared = getelementptr i32, ptr addrspace(1) %state, i32 %flipped
  %value = load i32, ptr addrspace(1) %shared
  %both = add i32 %value, %id
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %writes = icmp eq i32 %group, 1
  br i1 %writes, label %write, label %done
write:
  store i32 %both, ptr addrspace(1) %slot
  br label %done
done:
  call void asm sideeffect "", "v"(i32 %value)
  ret void
}

; run: 1 x 128
; out: 7
define amdgpu_kernel void @waves_meet_by_a_flag(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %flag = getelementptr i32, ptr addrspace(1) %state, i32 1000
  switch i32 %id, label %done [i32 64, label %send
                               i32 0, label %poll]
send:
  store i32 7, ptr addrspace(1) %state
  store atomic i32 1, ptr addrspace(1) %flag syncscope("workgroup") release, align 4
  br label %done
poll:
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("workgroup") acquire, align 4
  %waits = icmp eq i32 %seen, 0
  br i1 %waits, label %poll, label %receive
receive:
  %value = load i32, ptr addrspace(1) %state
  store i32 %value, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; run: 1 x 128
; race: atomically updates element 0 of argument 1 (`state`), which wave 0 writes
define amdgpu_kernel void @counter_cleared_too_late(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %leads = icmp eq i32 %id, 0
  br i1 %leads, label %clear, label %draw
clear:
  store i32 0, ptr addrspace(1) %state
  br label %draw
draw:
  %ticket = atomicrmw add ptr addrspace(1) %state, i32 1 syncscope("agent") monotonic
  store i32 %ticket, ptr addrspace(1) %result
  ret void
}

; run: 1 x 128
; race: of argument 1 (`state`), which wave 0
define amdgpu_kernel void @tickets_order_nothing_later(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 0, ptr addrspace(3) @tickets
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %ticket = atomicrmw add ptr addrspace(3) @tickets, i32 1 syncscope("workgroup") monotonic
  %folded = and i32 %ticket, 31
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %folded
  store i32 %id, ptr addrspace(1) %slot
  ret void
}

; run: 1 x 128
; out: 3
define amdgpu_kernel void @last_wave_reads(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 0, ptr addrspace(3) @tickets
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %slot = getelementptr i32, ptr addrspace(1) %state, i32 %id
  store i32 %id, ptr addrspace(1) %slot
  %ticket = atomicrmw add ptr addrspace(3) @tickets, i32 1 syncscope("workgroup") acq_rel
  %is_last = icmp eq i32 %ticket, 127
  br i1 %is_last, label %read, label %done
read:
  %index = sub i32 130, %ticket
  %theirs = getelementptr i32, ptr addrspace(1) %state, i32 %index
  %value = load volatile i32, ptr addrspace(1) %theirs
  store i32 %value, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; run: 8 x 1
; out: 600
define amdgpu_kernel void @poll_while_working(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  br label %work
work:
  %round = phi i32 [0, %entry], [%next, %work]
  %next = add i32 %round, 1
  %abort = load atomic i32, ptr addrspace(1) %state syncscope("agent") monotonic, align 4
  %limit = sub i32 600, %abort
  %goes_on = icmp ult i32 %next, %limit
  br i1 %goes_on, label %work, label %done
done:
  store i32 %next, ptr addrspace(1) %out
  ret void
}

; run: 100 x 1
; out: 99
define amdgpu_kernel void @wait_for_many(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr i32, ptr addrspace(1) %state, i32 %group
  %gathers = icmp eq i32 %group, 0
  br i1 %gathers, label %poll, label %arrive
arrive:
  store atomic i32 1, ptr addrspace(1) %own syncscope("agent") release, align 4
  br label %done
poll:
  %index = phi i32 [0, %entry], [%next, %poll], [0, %check]
  %total = phi i32 [0, %entry], [%more, %poll], [0, %check]
  %flag = getelementptr i32, ptr addrspace(1) %state, i32 %index
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %more = add i32 %total, %seen
  %next = add i32 %index, 1
  %goes_on = icmp ult i32 %next, 100
  br i1 %goes_on, label %poll, label %check
check:
  %waits = icmp ult i32 %more, 99
  br i1 %waits, label %poll, label %finish
finish:
  store i32 %more, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; run: 3 x 1
; fault: deadlock: 3 resident workgroups
define amdgpu_kernel void @wait_for_nobody(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  br label %poll
poll:
  %seen = load atomic i32, ptr addrspace(1) %state syncscope("agent") acquire, align 4
  %waits = icmp eq i32 %seen, 0
  br i1 %waits, label %poll, label %done
done:
  ret void
}

; run: 100 x 64
; fault: at element 1024 of argument 0 (`out`)
; fault: workgroup [25, 0, 0], wave 0, lane 24
define amdgpu_kernel void @past_the_end(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 40
  %index = add i32 %first, %id
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 1, ptr addrspace(1) %slot
  ret void
}
