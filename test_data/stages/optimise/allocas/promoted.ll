; An alloca becomes registers, with a block parameter where two stores meet.
; stage: order
define i32 @f(i32 %x, ptr addrspace(3) %p) {
entry:
  %slot = alloca i32, addrspace(5)
  store i32 7, ptr addrspace(5) %slot
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %done, label %read
read:
  %loaded = load i32, ptr addrspace(3) %p
  store i32 %loaded, ptr addrspace(5) %slot
  br label %done
done:
  %r = load i32, ptr addrspace(5) %slot
  ret i32 %r
}
