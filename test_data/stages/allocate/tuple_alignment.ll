; A pair that arrives in v1 and v2 moves to an even register where tuples must be aligned.
; stage: code
; target: gfx942 gfx1100
define void @f(i32 %x, ptr addrspace(1) %p) {
  store i32 %x, ptr addrspace(1) %p
  ret void
}
