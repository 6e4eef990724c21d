; Fields that are always accessed alike keep their types, through a flat pointer too.
define void @f(ptr addrspace(1) %p, half %x) {
  %pair = alloca { ptr addrspace(1), half }, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %pair to ptr
  %second = getelementptr i8, ptr %flat, i32 8
  store ptr addrspace(1) %p, ptr addrspace(5) %pair
  store half %x, ptr %second
  %q = load ptr addrspace(1), ptr %flat
  %y = load half, ptr %second
  store half %y, ptr addrspace(1) %q
  ret void
}
