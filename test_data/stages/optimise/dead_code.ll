; A load that nothing reads goes, unless it is volatile.
; stage: order
define void @f(ptr addrspace(3) %p) {
  %unread = load i64, ptr addrspace(3) %p
  %kept = load volatile i32, ptr addrspace(3) %p
  %unused = mul i32 %kept, %kept
  ret void
}
