; `a` and `b` have the same bytes. `c` has no start, and `d` is still alive when the loop comes round.
; stage: lower
define void @f(i1 inreg %again) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  %c = alloca i32, addrspace(5)
  %d = alloca i32, addrspace(5)
  br label %loop
loop:
  call void @llvm.lifetime.start(ptr addrspace(5) %a)
  store volatile i32 1, ptr addrspace(5) %a
  call void @llvm.lifetime.end(ptr addrspace(5) %a)
  call void @llvm.lifetime.start(ptr addrspace(5) %b)
  store volatile i32 2, ptr addrspace(5) %b
  call void @llvm.lifetime.end(ptr addrspace(5) %b)
  store volatile i32 3, ptr addrspace(5) %c
  call void @llvm.lifetime.end(ptr addrspace(5) %c)
  call void @llvm.lifetime.start(ptr addrspace(5) %d)
  store volatile i32 4, ptr addrspace(5) %d
  br i1 %again, label %loop, label %done
done:
  ret void
}
