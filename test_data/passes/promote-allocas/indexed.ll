; An index that is not a constant becomes comparisons and selects.
define i32 @f(i32 %x, i64 %i) {
  %array = alloca [2 x i32], addrspace(5)
  call void @llvm.memset(ptr addrspace(5) %array, i8 0, i32 8, i1 false)
  %element = getelementptr i32, ptr addrspace(5) %array, i64 %i
  store i32 %x, ptr addrspace(5) %element
  %r = load i32, ptr addrspace(5) %array
  ret i32 %r
}
