; An alloca stays in memory if its address is stored, or its function is `optnone`.
; stage: order
define void @escapes(ptr addrspace(3) %p) {
  %slot = alloca i32, addrspace(5)
  store i32 7, ptr addrspace(5) %slot
  store ptr addrspace(5) %slot, ptr addrspace(3) %p
  ret void
}

define void @unoptimised() noinline optnone {
  %slot = alloca i32, addrspace(5)
  store i32 7, ptr addrspace(5) %slot
  ret void
}
