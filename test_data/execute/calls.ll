define internal i32 @fibonacci(i32 %n) #0 {
entry:
  %small = icmp ult i32 %n, 2
  br i1 %small, label %done, label %more
more:
  %a = sub i32 %n, 1
  %b = sub i32 %n, 2
  %x = call i32 @fibonacci(i32 %a)
  %y = call i32 @fibonacci(i32 %b)
  %sum = add i32 %x, %y
  ret i32 %sum
done:
  ret i32 %n
}

; gives: 0 1 1 2 3 5 8 13
define amdgpu_kernel void @recursion(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @fibonacci(i32 %lane)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

define i32 @negate(i32 %x) #0 { %r = sub i32 0, %x  ret i32 %r }
define i32 @next_fibonacci(i32 %x) #0 {
  %n = add i32 %x, 1
  %r = tail call i32 @fibonacci(i32 %n)
  ret i32 %r
}
@table = addrspace(1) constant [2 x ptr] [ptr @negate, ptr @next_fibonacci]

; gives: 0 1 -2 3 -4 8
define amdgpu_kernel void @pointers(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %which = and i32 %lane, 1
  %cell = getelementptr ptr, ptr addrspace(1) @table, i32 %which
  %target = load ptr, ptr addrspace(1) %cell
  %result = call i32 %target(i32 %lane)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; 2,000 of these frames would overflow the stack.
define internal i32 @count_down(i32 inreg %n, i32 %sum) #0 {
entry:
  %buffer = alloca [100 x i32], addrspace(5)
  store volatile i32 %n, ptr addrspace(5) %buffer
  %stop = icmp eq i32 %n, 0
  br i1 %stop, label %done, label %more
more:
  %less = sub i32 %n, 1
  %more.sum = add i32 %sum, 2
  %r = musttail call i32 @count_down(i32 inreg %less, i32 %more.sum)
  ret i32 %r
done:
  ret i32 %sum
}

; gives: 4000 4001
define amdgpu_kernel void @tail_calls(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @count_down(i32 inreg 2000, i32 %lane)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Arguments on the stack, a copy by value, a realigned frame, and a result in memory.
define internal <40 x i32> @crowded(<40 x i32> %many, ptr addrspace(5) byval(i64) %copy) #0 {
  %aligned = alloca i32, align 256, addrspace(5)
  %address = ptrtoint ptr addrspace(5) %aligned to i32
  %misalignment = and i32 %address, 255
  %low = load i32, ptr addrspace(5) %copy
  store volatile i32 0, ptr addrspace(5) %copy
  %negated = call i32 @negate(i32 %low)
  %last = extractelement <40 x i32> %many, i32 39
  %sum = add i32 %last, %negated
  %total = add i32 %sum, %misalignment
  %result = insertelement <40 x i32> %many, i32 %total, i32 35
  ret <40 x i32> %result
}

; gives: 100 101 102
define amdgpu_kernel void @on_the_stack(ptr addrspace(1) %out) #0 {
  %original = alloca i64, addrspace(5)
  store i64 7, ptr addrspace(5) %original
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %hundred = add i32 %lane, 100
  %many = insertelement <40 x i32> zeroinitializer, i32 %hundred, i32 39
  %back = call <40 x i32> @crowded(<40 x i32> %many, ptr addrspace(5) byval(i64) %original)
  %total = extractelement <40 x i32> %back, i32 35
  %kept = load volatile i32, ptr addrspace(5) %original
  %result = add i32 %total, %kept
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

define internal i32 @variadic(i32 %scale, ...) #0 {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start(ptr addrspace(5) %list)
  %first = va_arg ptr addrspace(5) %list, i32
  %second = va_arg ptr addrspace(5) %list, double
  call void @llvm.va_end(ptr addrspace(5) %list)
  %whole = fptosi double %second to i32
  %scaled = mul i32 %first, %scale
  %r = add i32 %scaled, %whole
  ret i32 %r
}

; gives: 5 8 11
define amdgpu_kernel void @variadics(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 (i32, ...) @variadic(i32 3, i32 %lane, double 5.5)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; The lanes that free their array go first. The others' must still survive a call after that.
; gives: 0 2 0 5
define amdgpu_kernel void @dynamic_allocas(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %mark = call ptr addrspace(5) @llvm.stacksave()
  %count = add i32 %lane, 1
  %array = alloca i32, i32 %count, addrspace(5)
  store volatile i32 %lane, ptr addrspace(5) %array
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %keeps, label %frees
frees:
  call void @llvm.stackrestore(ptr addrspace(5) %mark)
  br label %done
keeps:
  %noise = call i32 @fibonacci(i32 %lane)
  %kept = load volatile i32, ptr addrspace(5) %array
  %sum = add i32 %kept, %noise
  br label %done
done:
  %result = phi i32 [ 0, %frees ], [ %sum, %keeps ]
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

define float @divide_in_any_mode(float %a, float %b) "denormal-fp-math"="dynamic,dynamic" {
  %quotient = fdiv float %a, %b
  ret float %quotient
}

; The refinement passes through denormals, which the kernel flushes. Its mode is then put back.
; gives: 333702865
define amdgpu_kernel void @dynamic_denormals(ptr addrspace(1) %out) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %quotient = call float @divide_in_any_mode(float bitcast (i32 211578017 to float), float bitcast (i32 942650828 to float))
  %tiny = fmul float %quotient, 0x3D70000000000000
  %bits = bitcast float %quotient to i32
  %flushed = bitcast float %tiny to i32
  %result = add i32 %bits, %flushed
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

define float @root_in_any_mode(float %a) "denormal-fp-math"="dynamic,dynamic" {
  %root = call float @llvm.sqrt(float %a)
  ret float %root
}

; The square of this root misses the operand by a denormal.
; gives: 664910890
define amdgpu_kernel void @dynamic_root(ptr addrspace(1) %out) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %root = call float @root_in_any_mode(float bitcast (i32 265051245 to float))
  %result = bitcast float %root to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
