; A switch becomes branches, and a phi a block's parameter.
; stage: order
define i32 @f(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 1, label %one
                               i32 5, label %five ]
one:
  store i32 1, ptr addrspace(3) null
  br label %done
five:
  store i32 5, ptr addrspace(3) null
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ 10, %one ], [ 50, %five ]
  ret i32 %r
}
