; An access of seven bytes is cut into sizes that the hardware has.
; stage: order
define void @f(ptr addrspace(1) %p, i56 %x) {
  store i56 %x, ptr addrspace(1) %p, align 8
  ret void
}
