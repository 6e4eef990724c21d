; A branch round a cheap instruction becomes a select.
; stage: order
define i32 @f(i32 %x) {
entry:
  %is_small = icmp ult i32 %x, 10
  br i1 %is_small, label %triple, label %done
triple:
  %more = mul i32 %x, 3
  br label %done
done:
  %r = phi i32 [ %x, %entry ], [ %more, %triple ]
  ret i32 %r
}
