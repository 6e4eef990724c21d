; What cannot be compiled is named, on its own function alone.
define double @no_such_instruction(double %x) {
  %r = call double @llvm.sin(double %x)
  ret double %r
}

define i32 @region(ptr addrspace(2) %p) {
  %r = load i32, ptr addrspace(2) %p
  ret i32 %r
}

define i128 @wide_atomic(ptr addrspace(1) %p) {
  %r = load atomic i128, ptr addrspace(1) %p monotonic, align 16
  ret i128 %r
}

define void @fine() {
  ret void
}
