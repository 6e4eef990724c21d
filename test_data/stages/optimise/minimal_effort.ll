; At `-O0` constants are still folded, but neighbouring stores stay apart.
; stage: order
; effort: minimal
define void @f(ptr addrspace(1) %p) {
  %six = mul i32 2, 3
  %q = getelementptr i32, ptr addrspace(1) %p, i64 1
  store i32 %six, ptr addrspace(1) %p
  store i32 %six, ptr addrspace(1) %q
  ret void
}
