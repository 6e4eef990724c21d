; A cycle with two entries gets a header that dispatches to them, and no block is copied.
; stage: order
define void @f(i1 %start, i1 %again) {
entry:
  br i1 %start, label %one, label %two
one:
  store volatile i32 1, ptr addrspace(3) null
  br label %two
two:
  store volatile i32 2, ptr addrspace(3) null
  br i1 %again, label %one, label %done
done:
  ret void
}
