; A counter that only its product read goes with it.
; stage: order
define void @f(ptr addrspace(3) %p, i32 %first, i32 %step, i32 %stride) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %product = mul i32 %i, %stride
  store volatile i32 %product, ptr addrspace(3) %p
  %next = add i32 %i, %step
  %again = icmp ne i32 %product, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}
