; Faults of the module's symbols, outside any body.
@a = alias i8, ptr @b
@b = alias i8, ptr @a
@outside = alias i8, ptr @declared
declare void @declared()
declare void @declared()
@lds = addrspace(3) global i8 poison
@pointer = addrspace(1) global ptr addrspacecast (ptr addrspace(3) @lds to ptr)
@placed = addrspace(1) global i8 1, section "mine"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] zeroinitializer
