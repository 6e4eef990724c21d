; The stored pointer becomes a direct call, and a function that no pass changes is shown as it was.
; stage: rewrite
define i32 @callee(i32 %x) {
  ret i32 %x
}

define i32 @caller(i32 %x) {
  %slot = alloca ptr, addrspace(5)
  store ptr @callee, ptr addrspace(5) %slot
  %pointer = load ptr, ptr addrspace(5) %slot
  %result = call i32 %pointer(i32 %x)
  ret i32 %result
}
