; Accesses that overlap or share a dword work on dwords.
define i16 @f(float %x, i8 %byte) {
  %bytes = alloca [8 x i8], addrspace(5)
  %at3 = getelementptr i8, ptr addrspace(5) %bytes, i32 3
  %at4 = getelementptr i8, ptr addrspace(5) %bytes, i32 4
  store float %x, ptr addrspace(5) %bytes
  store i8 %byte, ptr addrspace(5) %at4
  %r = load i16, ptr addrspace(5) %at3, align 1
  ret i16 %r
}
