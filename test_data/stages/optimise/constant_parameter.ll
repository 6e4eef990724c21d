; A block parameter that a loop never changes goes.
; stage: optimise
define i32 @f(i32 %x) {
entry:
  br label %loop
loop:
  %same = phi i32 [ %x, %entry ], [ %same, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %same
  %again = icmp ult i32 %more, 100
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
