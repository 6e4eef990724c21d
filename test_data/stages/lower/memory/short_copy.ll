; A short `memcpy` is unrolled into the widest accesses.
; stage: order
define void @f(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.memcpy(ptr addrspace(1) align 4 %to, ptr addrspace(1) align 4 %from, i64 20, i1 false)
  ret void
}
