; Each lane keeps the top of its own stack in a slot of the frame.
; stage: order
define void @f(i32 %count) {
  %array = alloca i32, i32 %count, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %array
  ret void
}
