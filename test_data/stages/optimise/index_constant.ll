; The constant in an index goes to the offset, unless the sum can wrap.
; stage: order
define void @cannot_wrap(ptr addrspace(1) %p, i32 %i) {
  %next = add nsw i32 %i, 3
  %at = getelementptr i8, ptr addrspace(1) %p, i32 %next
  store i8 0, ptr addrspace(1) %at
  ret void
}

define void @can_wrap(ptr addrspace(1) %p, i32 %i) {
  %next = add i32 %i, 3
  %at = getelementptr i8, ptr addrspace(1) %p, i32 %next
  store i8 0, ptr addrspace(1) %at
  ret void
}
