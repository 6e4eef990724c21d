; Loads and stores join past each other, and the first update of a dword is never stored.
; stage: order
define void @f(ptr addrspace(5) %p, i32 %k) {
  %q = getelementptr inbounds i32, ptr addrspace(5) %p, i32 1
  %a = load i32, ptr addrspace(5) %p
  %x = mul i32 %a, %k
  store i32 %x, ptr addrspace(5) %p
  %b = load i32, ptr addrspace(5) %q
  %y = mul i32 %b, %k
  store i32 %y, ptr addrspace(5) %q
  %c = load i32, ptr addrspace(5) %p
  %z = add i32 %c, %y
  store i32 %z, ptr addrspace(5) %p
  ret void
}
