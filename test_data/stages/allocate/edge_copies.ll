; Two parameters that trade places are swapped on the loop's edge.
; stage: code
define i32 @f(i32 inreg %a, i32 inreg %b) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %y, %loop ]
  %y = phi i32 [ %b, %entry ], [ %x, %loop ]
  %again = icmp ult i32 %x, %y
  br i1 %again, label %loop, label %done
done:
  ret i32 %x
}
