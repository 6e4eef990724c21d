; The copy becomes a load, and the load's error is at the copy.
define i32 @f(ptr addrspace(2) %region) {
  %slot = alloca i32, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %slot, ptr addrspace(2) %region, i32 4, i1 false)
  %r = load i32, ptr addrspace(5) %slot
  ret i32 %r
}
