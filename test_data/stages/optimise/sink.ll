; Arithmetic sinks to the block that reads it.
; stage: order
define void @f(i32 %x, ptr addrspace(3) %p) {
entry:
  %triple = mul i32 %x, 3
  %is_small = icmp ult i32 %x, 10
  br i1 %is_small, label %write, label %done
write:
  store i32 %triple, ptr addrspace(3) %p
  br label %done
done:
  ret void
}
