; Neighbouring loads join, and so do neighbouring stores.
; stage: order
define void @f(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i64 1
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  store i32 %b, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(1) %q
  ret void
}
