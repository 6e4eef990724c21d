; Loads do not join across a store that may overwrite one.
; stage: order
define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %other) {
  %q = getelementptr i32, ptr addrspace(1) %p, i64 1
  %a = load i32, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(1) %other
  %b = load i32, ptr addrspace(1) %q
  ret i32 %b
}
