; Waves of one workgroup that share LDS.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [256 x i32] poison
@flag = internal addrspace(3) global i32 poison

; run: 1 x 128
; out: 64 65
define amdgpu_kernel void @exchange(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = xor i32 %id, 64
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %value = load i32, ptr addrspace(3) %theirs
  store i32 %value, ptr addrspace(1) %result
  ret void
}

; The values are those that a barrier would give.
; run: 1 x 128
; race: reads byte 0 of LDS, which wave 0 writes, with no barrier between them
define amdgpu_kernel void @store_runs_first(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %column = and i32 %id, 63
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %column
  %fills = icmp ult i32 %id, 64
  br i1 %fills, label %fill, label %use
fill:
  store i32 %id, ptr addrspace(3) %slot
  br label %done
use:
  %value = load i32, ptr addrspace(3) %slot
  store i32 %value, ptr addrspace(1) %result
  br label %done
done:
  ret void
}

; run: 1 x 128
; race: writes byte 0 of LDS, which wave 0 reads
; uninitialised: element 0 of argument 0 (`out`) depends on byte 0 of LDS
define amdgpu_kernel void @load_runs_first(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %column = and i32 %id, 63
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %column
  %fills = icmp uge i32 %id, 64
  br i1 %fills, label %fill, label %use
fill:
  store i32 %id, ptr addrspace(3) %slot
  br label %done
use:
  %value = load i32, ptr addrspace(3) %slot
  store i32 %value, ptr addrspace(1) %result
  br label %done
done:
  ret void
}

; On gfx908, every barrier gets a wait.
; run: 1 x 128
; except: gfx908
; wait: still pending at the barrier
define amdgpu_kernel void @barrier_without_fence(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  call void @llvm.amdgcn.s.barrier()
  %other = xor i32 %id, 64
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %value = load i32, ptr addrspace(3) %theirs
  store i32 %value, ptr addrspace(1) %result
  ret void
}

; No other wave counts on the store.
; run: 1 x 128
; out: 0 1
define amdgpu_kernel void @own_store_pending(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store volatile i32 %id, ptr addrspace(3) %mine
  call void @llvm.amdgcn.s.barrier()
  %value = load volatile i32, ptr addrspace(3) %mine
  store i32 %value, ptr addrspace(1) %result
  ret void
}

; run: 1 x 128
; race: of LDS, which wave 0
define amdgpu_kernel void @reused_too_soon(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = xor i32 %id, 64
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %value = load i32, ptr addrspace(3) %theirs
  store i32 %value, ptr addrspace(1) %result
  store volatile i32 -1, ptr addrspace(3) %mine
  ret void
}

; run: 1 x 128
; out: 5 5
define amdgpu_kernel void @all_store_the_same(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store volatile i32 5, ptr addrspace(3) @tile
  %value = load volatile i32, ptr addrspace(3) @tile
  store i32 %value, ptr addrspace(1) %result
  ret void
}

; run: 1 x 128
; out: 1090600960
define amdgpu_kernel void @neighbouring_bytes(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %low = and i32 %id, 63
  %half = lshr i32 %id, 6
  %even = shl i32 %low, 1
  %place = or i32 %even, %half
  %byte = getelementptr i8, ptr addrspace(3) @tile, i32 %place
  %narrow = trunc i32 %id to i8
  store i8 %narrow, ptr addrspace(3) %byte
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(3) @tile
  store i32 %value, ptr addrspace(1) %result
  ret void
}

; run: 1 x 128
; out: 32 32 32 32 0
define amdgpu_kernel void @histogram(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 0, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %bin = and i32 %id, 3
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %bin
  %old = atomicrmw add ptr addrspace(3) %slot, i32 1 syncscope("workgroup") monotonic
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %count = load i32, ptr addrspace(3) %mine
  store i32 %count, ptr addrspace(1) %result
  ret void
}

; run: 1 x 128
; race: atomically updates byte 0 of LDS, which wave 0 writes
define amdgpu_kernel void @histogram_cleared_too_late(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 0, ptr addrspace(3) %mine
  %bin = and i32 %id, 3
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %bin
  %old = atomicrmw add ptr addrspace(3) %slot, i32 1 syncscope("workgroup") monotonic
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %count = load i32, ptr addrspace(3) %mine
  store i32 %count, ptr addrspace(1) %result
  ret void
}

; run: 1 x 128
; race: atomically updates byte 0 of LDS, which wave 0 writes
define amdgpu_kernel void @counter_cleared_too_late(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %leads = icmp eq i32 %id, 0
  br i1 %leads, label %clear, label %draw
clear:
  store i32 0, ptr addrspace(3) @flag
  br label %draw
draw:
  %ticket = atomicrmw add ptr addrspace(3) @flag, i32 1 syncscope("workgroup") monotonic
  store i32 %ticket, ptr addrspace(1) %result
  ret void
}

; run: 1 x 128
; out: 5 5
define amdgpu_kernel void @same_store_after_a_barrier(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %leads = icmp eq i32 %id, 0
  br i1 %leads, label %first, label %meet
first:
  store volatile i32 5, ptr addrspace(3) @tile
  br label %meet
meet:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %leads, label %again, label %use
again:
  store volatile i32 5, ptr addrspace(3) @tile
  br label %use
use:
  %value = load volatile i32, ptr addrspace(3) @tile
  store i32 %value, ptr addrspace(1) %result
  ret void
}

; The loop starts with a plain load.
; run: 1 x 128
; out: 0
define amdgpu_kernel void @compare_and_swap_loop(ptr addrspace(1) %out, ptr addrspace(1) %state) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 -1, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %old = atomicrmw nand ptr addrspace(3) @tile, i32 -1 syncscope("workgroup") monotonic
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(3) @tile
  %flipped = xor i32 %value, -1
  store i32 %flipped, ptr addrspace(1) %result
  ret void
}

; run: 1 x 128
; out: 7
define amdgpu_kernel void @flag_set_first(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 0, ptr addrspace(3) @flag
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %sends = icmp eq i32 %id, 0
  br i1 %sends, label %send, label %choose
send:
  store i32 7, ptr addrspace(3) @tile
  store atomic i32 1, ptr addrspace(3) @flag syncscope("workgroup") release, align 4
  br label %choose
choose:
  %receives = icmp eq i32 %id, 64
  br i1 %receives, label %poll, label %done
poll:
  %seen = load atomic i32, ptr addrspace(3) @flag syncscope("workgroup") acquire, align 4
  %waits = icmp eq i32 %seen, 0
  br i1 %waits, label %poll, label %receive
receive:
  %value = load i32, ptr addrspace(3) @tile
  store i32 %value, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; run: 1 x 128
; out: 7
define amdgpu_kernel void @flag_set_last(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 0, ptr addrspace(3) @flag
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %sends = icmp eq i32 %id, 64
  br i1 %sends, label %send, label %choose
send:
  store i32 7, ptr addrspace(3) @tile
  store atomic i32 1, ptr addrspace(3) @flag syncscope("workgroup") release, align 4
  br label %choose
choose:
  %receives = icmp eq i32 %id, 0
  br i1 %receives, label %poll, label %done
poll:
  %seen = load atomic i32, ptr addrspace(3) @flag syncscope("workgroup") acquire, align 4
  %waits = icmp eq i32 %seen, 0
  br i1 %waits, label %poll, label %receive
receive:
  %value = load i32, ptr addrspace(3) @tile
  store i32 %value, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; run: 1 x 128
; barrier: some waves of the workgroup end without reaching this barrier
define amdgpu_kernel void @half_reach_the_barrier(ptr addrspace(1) %out, ptr addrspace(1) %state) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %stays = icmp ult i32 %id, 64
  br i1 %stays, label %meet, label %done
meet:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br label %done
done:
  store i32 %id, ptr addrspace(1) %result
  ret void
}
