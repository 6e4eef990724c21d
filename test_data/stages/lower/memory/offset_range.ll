; A constant goes into the instruction only as far as the target's offset field reaches.
; stage: code
; target: gfx942 gfx1201
define void @f(ptr addrspace(1) %p, i32 %x) {
  %near = getelementptr i8, ptr addrspace(1) %p, i64 -4096
  store i32 %x, ptr addrspace(1) %near
  %far = getelementptr i8, ptr addrspace(1) %p, i64 4100
  store i32 %x, ptr addrspace(1) %far
  ret void
}
