; A `va_list` is for use between its start and its end.
define i32 @f(...) {
  %list = alloca ptr, addrspace(5)
  %early = va_arg ptr addrspace(5) %list, i32
  call void @llvm.va_start(ptr addrspace(5) %list)
  %fine = va_arg ptr addrspace(5) %list, i32
  call void @llvm.va_end(ptr addrspace(5) %list)
  %late = va_arg ptr addrspace(5) %list, i32
  ret i32 %late
}
