; Arithmetic leaves a loop that does not change it.
; stage: order
define i32 @f(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %step = mul i32 %a, %b
  %more = add i32 %sum, %step
  %again = icmp ult i32 %more, 100
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
