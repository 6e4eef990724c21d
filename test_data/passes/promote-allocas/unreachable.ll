; A block that nothing reaches loses its accesses too, and a phi has an entry for each edge.
define i32 @f(i32 %x) {
entry:
  %slot = alloca i32, addrspace(5)
  switch i32 %x, label %set [ i32 0, label %done i32 1, label %done ]
set:
  store i32 7, ptr addrspace(5) %slot
  br label %done
dead:
  store i32 %own, ptr addrspace(5) %slot
  %own = load i32, ptr addrspace(5) %slot
  br label %done
done:
  %r = load i32, ptr addrspace(5) %slot
  ret i32 %r
}
