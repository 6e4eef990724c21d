; A value that a dominator has computed is not computed again.
; stage: lower
define void @f(i32 %a, i32 %b, ptr addrspace(3) %p) {
entry:
  %first = mul i32 %a, %b
  %is_zero = icmp eq i32 %first, 0
  br i1 %is_zero, label %done, label %write
write:
  %second = mul i32 %a, %b
  store i32 %second, ptr addrspace(3) %p
  br label %done
done:
  ret void
}
