; An atomic addition is one instruction, which returns the old value only if that is read.
; stage: code
define i32 @f(ptr addrspace(1) %p, i32 %x) {
  %unread = atomicrmw add ptr addrspace(1) %p, i32 %x syncscope("agent") monotonic
  %r = atomicrmw add ptr addrspace(1) %p, i32 %x syncscope("agent") monotonic
  ret i32 %r
}
