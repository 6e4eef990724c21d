; A value that is uniform inside a loop differs between the lanes that left at different times.
; gives: 0 10 20 30 40
define amdgpu_kernel void @leaves_late(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %tens = mul i32 %turn, 10
  %next = add i32 %turn, 1
  %again = icmp ult i32 %turn, %lane
  br i1 %again, label %loop, label %done
done:
  call void @put(ptr addrspace(1) %out, i32 %tens)
  ret void
}

; So does a boolean, and one that a phi picks by the way out.
; gives: 2 3 2 1 1
define amdgpu_kernel void @booleans_leave(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %turn to i1
  %last = icmp eq i32 %turn, 3
  br i1 %last, label %done, label %latch
latch:
  %next = add i32 %turn, 1
  %again = icmp ult i32 %turn, %lane
  br i1 %again, label %loop, label %done
done:
  %found = phi i1 [ false, %loop ], [ true, %latch ]
  %low = zext i1 %odd to i32
  %high = select i1 %found, i32 2, i32 0
  %both = or i32 %low, %high
  call void @put(ptr addrspace(1) %out, i32 %both)
  ret void
}

; A cycle with two entries.
; gives: 15 12 13 22
define amdgpu_kernel void @irreducible(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %add, label %double
add:
  %x = phi i32 [ %lane, %entry ], [ %doubled, %double ]
  %added = add i32 %x, 1
  %small = icmp ult i32 %added, 10
  br i1 %small, label %double, label %done
double:
  %y = phi i32 [ %lane, %entry ], [ %added, %add ]
  %doubled = mul i32 %y, 2
  br label %add
done:
  %result = add i32 %added, %lane
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; The lanes that stay in the loop swap two values; those that leave must keep theirs.
; gives: 12 21 12 21
define amdgpu_kernel void @swaps(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %zero = lshr i32 %lane, 4
  %one = add i32 %zero, 1
  %two = add i32 %zero, 2
  br label %loop
loop:
  %a = phi i32 [ %one, %entry ], [ %b, %loop ]
  %b = phi i32 [ %two, %entry ], [ %a, %loop ]
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %turn, 1
  %again = icmp ult i32 %turn, %lane
  br i1 %again, label %loop, label %done
done:
  %tens = mul i32 %a, 10
  %result = add i32 %tens, %b
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 9 5 5 5 9 6 9 7 8
define amdgpu_kernel void @switches(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %key = trunc i32 %lane to i8
  switch i8 %key, label %done [
    i8 1, label %five  i8 2, label %five  i8 3, label %five  i8 5, label %six
    i8 7, label %seven  i8 8, label %eight  i8 -1, label %endless  i8 100, label %never
  ]
five: br label %done
six: br label %done
seven: br label %done
eight: br label %done
endless: br label %endless
never: unreachable
done:
  %result = phi i32 [ 9, %entry ], [ 5, %five ], [ 6, %six ], [ 7, %seven ], [ 8, %eight ]
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
