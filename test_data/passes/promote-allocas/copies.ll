; A copy's end that stays in memory becomes one load or store.
define void @f(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) align 4 %from, i32 4, i1 false)
  call void @llvm.memmove(ptr addrspace(5) %b, ptr addrspace(5) %a, i32 4, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %to, ptr addrspace(5) %b, i32 3, i1 false)
  ret void
}
