; On RDNA, a run of loads is announced as a clause.
; stage: code
; target: gfx1100
define i32 @f(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i64 16
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  %r = xor i32 %a, %b
  ret i32 %r
}
