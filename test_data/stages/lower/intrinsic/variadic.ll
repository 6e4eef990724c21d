; A `va_list` is a flat pointer into the caller's buffer, which arrives as a last argument.
; stage: order
define i32 @f(...) {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start(ptr addrspace(5) %list)
  %r = va_arg ptr addrspace(5) %list, i32
  ret i32 %r
}
