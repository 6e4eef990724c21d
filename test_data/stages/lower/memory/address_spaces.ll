; Each address space has its instructions, and a uniform load of constants is scalar.
; stage: code
define void @f(ptr %flat, ptr addrspace(1) %global, ptr addrspace(3) %local, ptr addrspace(5) %private, ptr addrspace(4) inreg %constant) {
  %x = load i32, ptr addrspace(4) %constant
  store i32 %x, ptr %flat
  store i32 %x, ptr addrspace(1) %global
  store i32 %x, ptr addrspace(3) %local
  store i32 %x, ptr addrspace(5) %private
  ret void
}
