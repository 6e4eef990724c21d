; Kernels that speak the runtime's protocols themselves, with no device libraries.

; A workgroup is one wave here, and takes the packet of its own number.
define internal i64 @hostcall(i32 %service, i64 %a, i64 %b, i64 %c, i64 %d) convergent {
entry:
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %slot = getelementptr i8, ptr addrspace(4) %hidden, i64 80
  %buffer = load ptr addrspace(1), ptr addrspace(4) %slot
  %headers = load ptr addrspace(1), ptr addrspace(1) %buffer
  %payloads.at = getelementptr i8, ptr addrspace(1) %buffer, i64 8
  %payloads = load ptr addrspace(1), ptr addrspace(1) %payloads.at
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %words = getelementptr [64 x [8 x i64]], ptr addrspace(1) %payloads, i32 %group, i32 %lane
  %part.0 = insertelement <4 x i64> poison, i64 %a, i32 0
  %part.1 = insertelement <4 x i64> %part.0, i64 %b, i32 1
  %part.2 = insertelement <4 x i64> %part.1, i64 %c, i32 2
  %request = insertelement <4 x i64> %part.2, i64 %d, i32 3
  store <4 x i64> %request, ptr addrspace(1) %words, align 8
  %lanes.at = getelementptr {i64, i64, i32, i32}, ptr addrspace(1) %headers, i32 %group, i32 1
  %next.at = getelementptr i8, ptr addrspace(1) %lanes.at, i64 -8
  %service.at = getelementptr i8, ptr addrspace(1) %lanes.at, i64 8
  %control = getelementptr i8, ptr addrspace(1) %lanes.at, i64 12
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  store i64 0, ptr addrspace(1) %next.at
  store i64 %lanes, ptr addrspace(1) %lanes.at
  store i32 %service, ptr addrspace(1) %service.at
  store i32 1, ptr addrspace(1) %control
  %index = zext i32 %group to i64
  %link = or i64 %index, 65536
  %ready = getelementptr i8, ptr addrspace(1) %buffer, i64 32
  store atomic i64 %link, ptr addrspace(1) %ready release, align 8
  br label %wait
wait:
  %flag = load atomic i32, ptr addrspace(1) %control acquire, align 4
  %is.answered = icmp eq i32 %flag, 0
  br i1 %is.answered, label %done, label %wait
done:
  %answer = load i64, ptr addrspace(1) %words
  ret i64 %answer
}

; Prints in two pieces, and gives what `printf` does.
define internal i64 @print(i64 %stream, i64 %format, i64 %argument) convergent {
  %open = call i64 @hostcall(i32 2, i64 33, i64 %stream, i64 0, i64 0)
  %last = or i64 %open, 66
  %count = call i64 @hostcall(i32 2, i64 %last, i64 %format, i64 %argument, i64 0)
  ret i64 %count
}

define internal i64 @global_id() {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 2
  %id = add i32 %first, %lane
  %wide = zext i32 %id to i64
  ret i64 %wide
}

@line = internal addrspace(4) constant [8 x i8] c"id %2d\0A\00"
@complaint = internal addrspace(4) constant [8 x i8] c"bad %d\0A\00"

define amdgpu_kernel void @greet(ptr addrspace(1) %counts) {
  %id = call i64 @global_id()
  %format = load i64, ptr addrspace(4) @line, align 1
  %count = call i64 @print(i64 0, i64 %format, i64 %id)
  %at = getelementptr i64, ptr addrspace(1) %counts, i64 %id
  store i64 %count, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @complain(i32 %traps) {
  %format = load i64, ptr addrspace(4) @line, align 1
  call i64 @print(i64 0, i64 %format, i64 1)
  %complaint = load i64, ptr addrspace(4) @complaint, align 1
  call i64 @print(i64 1, i64 %complaint, i64 7)
  %goes.on = icmp eq i32 %traps, 0
  br i1 %goes.on, label %done, label %trap
trap:
  call void @llvm.trap()
  unreachable
done:
  ret void
}

define amdgpu_kernel void @call(i32 %service, i64 %a, i64 %b) {
  call i64 @hostcall(i32 %service, i64 %a, i64 %b, i64 0, i64 0)
  ret void
}

; Each work-item passes its id through a block, which it frees `frees` times before it reads it.
define amdgpu_kernel void @allocate(ptr addrspace(1) %out, i64 %size, i64 %offset, i32 %frees) {
entry:
  %id = call i64 @global_id()
  %address = call i64 @hostcall(i32 3, i64 0, i64 %size, i64 0, i64 0)
  %block = inttoptr i64 %address to ptr addrspace(1)
  %place = getelementptr i8, ptr addrspace(1) %block, i64 %offset
  store volatile i64 %id, ptr addrspace(1) %place
  br label %loop
loop:
  %left = phi i32 [%frees, %entry], [%fewer, %free]
  %is.done = icmp eq i32 %left, 0
  br i1 %is.done, label %read, label %free
free:
  call i64 @hostcall(i32 3, i64 %address, i64 0, i64 0, i64 0)
  %fewer = sub i32 %left, 1
  br label %loop
read:
  %value = load volatile i64, ptr addrspace(1) %place
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %value, ptr addrspace(1) %at
  call i64 @hostcall(i32 3, i64 %address, i64 0, i64 0, i64 0)
  ret void
}

declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.ballot.i64(i1)
declare void @llvm.trap()
