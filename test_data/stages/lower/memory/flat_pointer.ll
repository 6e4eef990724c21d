; A pointer into LDS becomes flat by its aperture, and null stays null.
; stage: order
define ptr @f(ptr addrspace(3) %p) {
  %r = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %r
}
