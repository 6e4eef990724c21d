; Halves are loaded and stored as dwords, and distant accesses as pairs.
; stage: code
define void @halves(ptr addrspace(3) %p, ptr addrspace(3) %to) {
  %q = getelementptr inbounds i16, ptr addrspace(3) %p, i32 1
  %a = load i16, ptr addrspace(3) %p, align 4
  %b = load i16, ptr addrspace(3) %q
  %next = getelementptr inbounds i16, ptr addrspace(3) %to, i32 1
  store i16 %a, ptr addrspace(3) %to, align 4
  store i16 %b, ptr addrspace(3) %next
  ret void
}

define void @strided(ptr addrspace(3) %p, ptr addrspace(3) %to) {
  %q = getelementptr inbounds i8, ptr addrspace(3) %p, i32 4096
  %a = load i64, ptr addrspace(3) %p
  %b = load i64, ptr addrspace(3) %q
  %next = getelementptr inbounds i8, ptr addrspace(3) %to, i32 64
  store i64 %b, ptr addrspace(3) %to
  store i64 %a, ptr addrspace(3) %next
  ret void
}
