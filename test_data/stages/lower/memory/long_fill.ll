; A long `memset` is a loop of wide stores.
; stage: order
define void @f(ptr addrspace(3) %to) {
  call void @llvm.memset(ptr addrspace(3) align 16 %to, i8 1, i32 4096, i1 false)
  ret void
}
