; A release writes back and waits before its store. An acquire waits and invalidates after its load.
; stage: code
; target: gfx942 gfx1201
define i32 @f(ptr addrspace(1) %p) {
  store atomic i32 1, ptr addrspace(1) %p release, align 4
  %r = load atomic i32, ptr addrspace(1) %p acquire, align 4
  ret i32 %r
}
