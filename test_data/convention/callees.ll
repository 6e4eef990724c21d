; Functions that between them use the whole calling convention. `callers.ll` calls them.
target triple = "amdgcn-amd-amdhsa"

declare hidden i32 @call_back(i32)

define hidden signext i8 @narrow(i1 zeroext %flag, i8 signext %a, i16 zeroext %b, <3 x i8> %bytes, <3 x half> %halves) {
  %byte = extractelement <3 x i8> %bytes, i32 2
  %half = extractelement <3 x half> %halves, i32 2
  %whole = fptosi half %half to i8
  %short = trunc i16 %b to i8
  %picked = select i1 %flag, i8 %a, i8 %short
  %sum = add i8 %byte, %whole
  %r = sub i8 %picked, %sum
  ret i8 %r
}

; `%split` lies half in v30 and half on the stack.
define hidden { i64, float } @spread(i32 inreg %scale, <30 x i32> %many, i64 %split, ptr addrspace(5) byval([3 x i32]) %copy, i16 %last) {
  %at = getelementptr i32, ptr addrspace(5) %copy, i32 2
  %third = load i32, ptr addrspace(5) %at
  store volatile i32 0, ptr addrspace(5) %at
  %element = extractelement <30 x i32> %many, i32 29
  %product = mul i32 %element, %scale
  %sum = add i32 %product, %third
  %wide = zext i32 %sum to i64
  %first = add i64 %split, %wide
  %second = sitofp i16 %last to float
  %one = insertvalue { i64, float } poison, i64 %first, 0
  %both = insertvalue { i64, float } %one, float %second, 1
  ret { i64, float } %both
}

define hidden <36 x i32> @large(i32 %x) {
  %r = insertelement <36 x i32> splat (i32 3), i32 %x, i32 35
  ret <36 x i32> %r
}

define hidden void @through_memory(ptr addrspace(5) sret(i32) %result, ptr addrspace(5) byref(i32) %argument) {
  %x = load i32, ptr addrspace(5) %argument
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %field = getelementptr i8, ptr addrspace(4) %packet, i32 12
  %grid = load i32, ptr addrspace(4) %field
  %partial = add i32 %x, %id
  %sum = add i32 %partial, %grid
  store i32 %sum, ptr addrspace(5) %result
  ret void
}

define hidden i32 @variadic(i32 %first, ...) {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start(ptr addrspace(5) %list)
  %cursor = load ptr, ptr addrspace(5) %list
  %a = load i32, ptr %cursor, align 4
  %next = getelementptr i8, ptr %cursor, i32 4
  %b = load double, ptr %next, align 4
  call void @llvm.va_end(ptr addrspace(5) %list)
  %whole = fptosi double %b to i32
  %partial = add i32 %first, %a
  %sum = add i32 %partial, %whole
  ret i32 %sum
}

; Keeps values across a call back into the other compiler's code, and overwrites registers of
; every kind.
define hidden i32 @tramples(i32 %x) {
  %aligned = alloca i32, align 64, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %aligned
  call void asm sideeffect "v_mov_b32 v40, 0\0Av_mov_b32 v41, 0\0Av_mov_b32 v1, 0\0As_mov_b32 s35, 0\0As_mov_b64 s[48:49], 0", "~{v40},~{v41},~{v1},~{s35},~{s48},~{s49}"()
  %y = call i32 @call_back(i32 %x)
  %kept = load volatile i32, ptr addrspace(5) %aligned
  %partial = add i32 %y, %x
  %r = add i32 %partial, %kept
  ret i32 %r
}
