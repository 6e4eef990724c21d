; A variable that a loop changes gets a phi. One that is dead where its stores meet gets none.
define i32 @f(i32 %n) {
entry:
  %sum = alloca i32, addrspace(5)
  %step = alloca i32, addrspace(5)
  call void @llvm.lifetime.start(ptr addrspace(5) %sum)
  store i32 0, ptr addrspace(5) %sum
  br label %loop
loop:
  store i32 3, ptr addrspace(5) %step
  %old = load i32, ptr addrspace(5) %sum
  %by = load i32, ptr addrspace(5) %step
  %new = add i32 %old, %by
  store i32 %new, ptr addrspace(5) %sum
  %again = icmp ult i32 %new, %n
  br i1 %again, label %loop, label %done
done:
  %r = load i32, ptr addrspace(5) %sum
  ret i32 %r
}
