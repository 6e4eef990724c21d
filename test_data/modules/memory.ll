; == any memory adds integers
; gfx90a gfx942 gfx1100 gfx1201 lacks: cmpswap
define void @f(ptr addrspace(1) %p, i32 %v) {
  atomicrmw add ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; == memory that may be across PCIe does little else
; gfx90a gfx942 gfx1100 gfx1201 has: cmpswap
define void @f(ptr addrspace(1) %p, i32 %v) {
  atomicrmw or ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; == within the agent, newer processors cope with it
; gfx90a gfx1100 has: cmpswap
; gfx942 gfx1201 lacks: cmpswap
define void @f(ptr addrspace(1) %p, i32 %v) {
  atomicrmw or ptr addrspace(1) %p, i32 %v syncscope("agent") monotonic
  ret void
}

; == local memory does every integer operation
; gfx90a gfx942 gfx1100 gfx1201 lacks: cmpswap
define void @f(ptr addrspace(1) %p, i32 %v) {
  atomicrmw umin ptr addrspace(1) %p, i32 %v monotonic, !amdgpu.no.remote.memory !{}
  ret void
}

; == floats are not added in the host's memory
; gfx90a gfx942 gfx1100 gfx1201 has: cmpswap
define void @f(ptr addrspace(1) %p, float %v) {
  atomicrmw fadd ptr addrspace(1) %p, float %v monotonic
  ret void
}

; == gfx90a would flush denormals
; gfx90a has: cmpswap
; gfx942 gfx1100 gfx1201 lacks: cmpswap
define void @f(ptr addrspace(1) %p, float %v) {
  atomicrmw fadd ptr addrspace(1) %p, float %v monotonic, !amdgpu.no.fine.grained.memory !{}
  ret void
}

; == a volatile buffer access is complete before the next
; gfx942 has: buffer_store .. vmcnt(0) .. buffer_store
; gfx1100 has: buffer_store .. s_waitcnt_vscnt .. buffer_store
; gfx1201 has: buffer_store .. s_wait_storecnt 0 .. buffer_store
define amdgpu_kernel void @k(ptr addrspace(8) %r) {
  call void @llvm.amdgcn.raw.ptr.buffer.store(i32 1, ptr addrspace(8) %r, i32 0, i32 0, i32 -2147483648)
  call void @llvm.amdgcn.raw.ptr.buffer.store(i32 2, ptr addrspace(8) %r, i32 4, i32 0, i32 0)
  ret void
}

; == a store through a resource that is no pointer may write anywhere
; gfx942 gfx1201 has: buffer_store .. global_load
define amdgpu_kernel void @k(<4 x i32> %r, ptr addrspace(1) %p, ptr addrspace(1) %out) {
  call void @llvm.amdgcn.raw.buffer.store(i32 1, <4 x i32> %r, i32 0, i32 0, i32 0)
  %seen = load i32, ptr addrspace(1) %p
  store i32 %seen, ptr addrspace(1) %out
  ret void
}

; == a buffer load writes nothing
; gfx942 gfx1201 lacks: global_load
define amdgpu_kernel void @k(ptr addrspace(8) %r, ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %first = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %r, i32 0, i32 0, i32 0)
  %second = load i32, ptr addrspace(1) %p
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; == waiting for a mark leaves later loads in flight
; gfx942 gfx950 has: offset:4 .. offset:8 .. vmcnt(2) .. ds_read .. vmcnt(0) .. ds_read
define amdgpu_kernel void @k(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 4, i32 0)
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 8, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.wait.asyncmark(i16 1)
  load volatile i32, ptr addrspace(3) %to
  call void @llvm.amdgcn.wait.asyncmark(i16 0)
  load volatile i32, ptr addrspace(3) %to
  ret void
}

; == marks are counted around a loop
; gfx950 has: .LBB0_ .. global_load_lds .. vmcnt(1) .. ds_read
define amdgpu_kernel void @k(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.wait.asyncmark(i16 1)
  load volatile i32, ptr addrspace(3) %to
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
