; The product of the counter becomes a counter of its own.
; stage: order
define void @f(ptr addrspace(3) %p, i32 %stride, i32 inreg %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %product = mul i32 %i, %stride
  store volatile i32 %product, ptr addrspace(3) %p
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
