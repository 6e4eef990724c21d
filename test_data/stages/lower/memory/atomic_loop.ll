; What the hardware cannot do atomically is a loop of compare-and-swap.
; stage: order
define i32 @f(ptr addrspace(3) %p, i32 %x) {
  %r = atomicrmw nand ptr addrspace(3) %p, i32 %x monotonic
  ret i32 %r
}
