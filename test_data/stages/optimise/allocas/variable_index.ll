; A small array with a variable index becomes selects.
; stage: order
define i32 @f(<3 x i32> %values, i32 %index) {
  %array = alloca [3 x i32], align 16, addrspace(5)
  store <3 x i32> %values, ptr addrspace(5) %array
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %r = load i32, ptr addrspace(5) %element
  ret i32 %r
}
