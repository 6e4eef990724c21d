; At a divergent branch, the lanes that skip a block wait in a mask.
; stage: code
define void @f(i32 %x, ptr addrspace(3) %p) {
entry:
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %done, label %write
write:
  store i32 1, ptr addrspace(3) %p
  br label %done
done:
  ret void
}
