@first = internal addrspace(3) global [8 x i32] poison
@second = internal addrspace(3) global i64 poison
@dynamic = external addrspace(3) global [0 x i32]
@text = internal addrspace(4) constant [9 x i8] c"abcdefgh\00"
@inside = addrspace(1) global ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @text, i32 2)

define internal i32 @through_lds(i32 %lane) #0 {
  %own = getelementptr i32, ptr addrspace(3) @first, i32 %lane
  store i32 %lane, ptr addrspace(3) %own
  store i32 50, ptr addrspace(3) @dynamic
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = xor i32 %lane, 1
  %theirs = getelementptr i32, ptr addrspace(3) @first, i32 %other
  %r = load i32, ptr addrspace(3) %theirs
  ret i32 %r
}

; gives: 1 0 3 2
define amdgpu_kernel void @lds_in_a_callee(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @through_lds(i32 %lane)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; The same callee finds its variables elsewhere.
; gives: 751 750
define amdgpu_kernel void @lds_in_both(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  store volatile i64 700, ptr addrspace(3) @second
  %swapped = call i32 @through_lds(i32 %lane)
  %own = load volatile i32, ptr addrspace(3) @second
  %late = load volatile i32, ptr addrspace(3) @dynamic
  %sum = add i32 %own, %late
  %result = add i32 %sum, %swapped
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 99 100 101
define amdgpu_kernel void @relocated_initialiser(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = load ptr addrspace(4), ptr addrspace(1) @inside
  %at = getelementptr i8, ptr addrspace(4) %start, i32 %lane
  %letter = load i8, ptr addrspace(4) %at
  %result = zext i8 %letter to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; One flat pointer leads to private memory in even lanes and to LDS in odd ones.
; gives: 10 21 12 23
define amdgpu_kernel void @flat(ptr addrspace(1) %out) #0 {
  %slot = alloca i32, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = getelementptr i32, ptr addrspace(3) @first, i32 %lane
  store i32 10, ptr addrspace(5) %slot
  store i32 20, ptr addrspace(3) %cell
  %private = addrspacecast ptr addrspace(5) %slot to ptr
  %shared = addrspacecast ptr addrspace(3) %cell to ptr
  %odd = trunc i32 %lane to i1
  %pointer = select i1 %odd, ptr %shared, ptr %private
  %value = load i32, ptr %pointer
  %result = add i32 %value, %lane
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Lane n moves the 37 bytes from 2 on to n, over themselves, and then reads byte 36.
; gives: 7 3 2 1 0
define amdgpu_kernel void @overlapping_move(ptr addrspace(1) %out) #0 {
  %buffer = alloca [48 x i8], addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %length = add i32 %lane, 44
  call void @llvm.memset(ptr addrspace(5) %buffer, i8 7, i32 %length, i1 false)
  %marks = getelementptr i8, ptr addrspace(5) %buffer, i32 34
  store <4 x i8> <i8 0, i8 1, i8 2, i8 3>, ptr addrspace(5) %marks, align 1
  %from = getelementptr i8, ptr addrspace(5) %buffer, i32 2
  %to = getelementptr i8, ptr addrspace(5) %buffer, i32 %lane
  %count = sub i32 %length, %lane
  %fewer = sub i32 %count, 7
  call void @llvm.memmove(ptr addrspace(5) %to, ptr addrspace(5) %from, i32 %fewer, i1 false)
  %probe = getelementptr i8, ptr addrspace(5) %buffer, i32 36
  %byte = load i8, ptr addrspace(5) %probe
  %result = zext i8 %byte to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Odd widths are packed bit by bit.
; gives: 1065 1066 1067
define amdgpu_kernel void @packed_elements(ptr addrspace(1) %out) #0 {
  %slot = alloca <7 x i5>, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  store volatile <7 x i5> <i5 9, i5 10, i5 11, i5 0, i5 0, i5 1, i5 1>, ptr addrspace(5) %slot
  %all = load volatile <7 x i5>, ptr addrspace(5) %slot
  %own = extractelement <7 x i5> %all, i32 %lane
  %bits = bitcast <7 x i5> %all to i35
  %top = lshr i35 %bits, 20
  %high = trunc i35 %top to i32
  %low = zext i5 %own to i32
  %result = add i32 %high, %low
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; A vector of pointers, gathered under a mask.
; gives: 196 197
define amdgpu_kernel void @gather(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %indices = insertelement <3 x i32> <i32 0, i32 1, i32 1000000>, i32 %lane, i32 0
  %pointers = getelementptr i8, ptr addrspace(4) @text, <3 x i32> %indices
  %letters = call <3 x i8> @llvm.masked.gather(<3 x ptr addrspace(4)> %pointers, <3 x i1> <i1 1, i1 1, i1 0>, <3 x i8> splat (i8 1))
  %wide = zext <3 x i8> %letters to <3 x i32>
  %result = call i32 @llvm.vector.reduce.add(<3 x i32> %wide)
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; The argument arrives in registers.
; gives: 6 6
define amdgpu_kernel void @preloaded(ptr addrspace(1) inreg %out) #0 {
  call void @put(ptr addrspace(1) %out, i32 6)
  ret void
}
