; A struct that is read back as something else is taken apart.
define i64 @f({ ptr addrspace(3), i16, i16 } %x) {
  %slot = alloca i64, addrspace(5)
  store { ptr addrspace(3), i16, i16 } %x, ptr addrspace(5) %slot
  %r = load i64, ptr addrspace(5) %slot
  ret i64 %r
}
