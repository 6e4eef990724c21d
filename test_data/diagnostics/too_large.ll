; Values and frames have limits.
define void @huge_value(ptr addrspace(1) %p) {
  %r = load [5000 x i8], ptr addrspace(1) %p
  ret void
}

define void @huge_frame() {
  %a = alloca [200000 x i8], addrspace(5)
  store volatile i8 0, ptr addrspace(5) %a
  ret void
}
