; What keeps an alloca in memory. These tests allow 32 bytes, or 16 with an index.
define void @stored() {
  %slot = alloca ptr addrspace(5), addrspace(5)
  store ptr addrspace(5) %slot, ptr addrspace(5) %slot
  ret void
}

define void @volatile() {
  %slot = alloca i32, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %slot
  ret void
}

define void @overrun() {
  %slot = alloca i32, addrspace(5)
  store i64 0, ptr addrspace(5) %slot
  ret void
}

define void @large() {
  %slot = alloca [33 x i8], addrspace(5)
  ret void
}

define void @large_and_indexed(i32 %i) {
  %array = alloca [5 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store i32 0, ptr addrspace(5) %element
  ret void
}

define void @unoptimised() noinline optnone {
  %slot = alloca i32, addrspace(5)
  ret void
}
