; Accesses that one instruction does together.

@tile = internal addrspace(3) global [8192 x i32] poison, align 16
@bytes = addrspace(1) global [12 x i8] c"\01\02\03\FC\05\06\07\08\09\0A\0B\0C"

; Offsets in units of 64 dwords, and a pair that comes in descending order.
; gives: 1234 2345
define amdgpu_kernel void @strided_dwords(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %p0 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 256
  %v0 = add i32 %lane, 1
  store i32 %v0, ptr addrspace(3) %p0
  %p1 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 20480
  %v1 = add i32 %lane, 2
  store i32 %v1, ptr addrspace(3) %p1
  %p2 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 1024
  %v2 = add i32 %lane, 3
  store i32 %v2, ptr addrspace(3) %p2
  %p3 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 16
  %v3 = add i32 %lane, 4
  store i32 %v3, ptr addrspace(3) %p3
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %a0 = load i32, ptr addrspace(3) %p0
  %a1 = load i32, ptr addrspace(3) %p1
  %a2 = load i32, ptr addrspace(3) %p2
  %a3 = load i32, ptr addrspace(3) %p3
  %t1 = mul i32 %a0, 10
  %s1 = add i32 %t1, %a1
  %t2 = mul i32 %s1, 10
  %s2 = add i32 %t2, %a2
  %t3 = mul i32 %s2, 10
  %result = add i32 %t3, %a3
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Two pairs share a new base.
; gives: 1234 2345
define amdgpu_kernel void @far_dwords(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %p0 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 9040
  %v0 = add i32 %lane, 1
  store i32 %v0, ptr addrspace(3) %p0
  %p1 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 9312
  %v1 = add i32 %lane, 2
  store i32 %v1, ptr addrspace(3) %p1
  %p2 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 9584
  %v2 = add i32 %lane, 3
  store i32 %v2, ptr addrspace(3) %p2
  %p3 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 9856
  %v3 = add i32 %lane, 4
  store i32 %v3, ptr addrspace(3) %p3
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %a0 = load i32, ptr addrspace(3) %p0
  %a1 = load i32, ptr addrspace(3) %p1
  %a2 = load i32, ptr addrspace(3) %p2
  %a3 = load i32, ptr addrspace(3) %p3
  %t1 = mul i32 %a0, 10
  %s1 = add i32 %t1, %a1
  %t2 = mul i32 %s1, 10
  %s2 = add i32 %t2, %a2
  %t3 = mul i32 %s2, 10
  %result = add i32 %t3, %a3
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Both forms of a pair of 64-bit halves.
; gives: 2468 3579
define amdgpu_kernel void @paired_quadwords(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr i64, ptr addrspace(3) @tile, i32 %lane
  %seed = zext i32 %lane to i64
  %p0 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 16
  %v0 = add i64 %seed, 4294967297
  store i64 %v0, ptr addrspace(3) %p0
  %p1 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 144
  %v1 = add i64 %seed, 8589934594
  store i64 %v1, ptr addrspace(3) %p1
  %p2 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 4096
  %v2 = add i64 %seed, 12884901891
  store i64 %v2, ptr addrspace(3) %p2
  %p3 = getelementptr inbounds i8, ptr addrspace(3) %row, i32 12288
  %v3 = add i64 %seed, 17179869188
  store i64 %v3, ptr addrspace(3) %p3
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %a0 = load i64, ptr addrspace(3) %p0
  %a1 = load i64, ptr addrspace(3) %p1
  %a2 = load i64, ptr addrspace(3) %p2
  %a3 = load i64, ptr addrspace(3) %p3
  %t1 = mul i64 %a0, 10
  %s1 = add i64 %t1, %a1
  %t2 = mul i64 %s1, 10
  %s2 = add i64 %t2, %a2
  %t3 = mul i64 %s2, 10
  %s3 = add i64 %t3, %a3
  %high = lshr i64 %s3, 32
  %both = add i64 %s3, %high
  %result = trunc i64 %both to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Halves are stored, and loaded, a dword or two at a time. Their registers have more bits set.
; gives: 4289 5289
define amdgpu_kernel void @halves(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr i64, ptr addrspace(3) @tile, i32 %lane
  %p1 = getelementptr inbounds i16, ptr addrspace(3) %row, i32 1
  %p2 = getelementptr inbounds i16, ptr addrspace(3) %row, i32 2
  %p3 = getelementptr inbounds i16, ptr addrspace(3) %row, i32 3
  %dirty = add i32 %lane, 458756
  %first = trunc i32 %dirty to i16
  store i16 %first, ptr addrspace(3) %row, align 8
  store i16 3, ptr addrspace(3) %p1
  store i16 -2, ptr addrspace(3) %p2, align 4
  store i16 9, ptr addrspace(3) %p3
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %a = load i16, ptr addrspace(3) %row, align 8
  %b = load i16, ptr addrspace(3) %p1
  %c = load i16, ptr addrspace(3) %p2, align 4
  %d = load i16, ptr addrspace(3) %p3
  %wa = zext i16 %a to i32
  %wb = zext i16 %b to i32
  %wc = sext i16 %c to i32
  %wd = zext i16 %d to i32
  %thousands = mul i32 %wa, 1000
  %hundreds = mul i32 %wb, 100
  %tens = mul i32 %wc, 10
  %upper = add i32 %thousands, %hundreds
  %lower = add i32 %tens, %wd
  %result = add i32 %upper, %lower
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; Four bytes at any address are one load, and so are two dwords.
; gives: 134678023 151521036
define amdgpu_kernel void @unaligned_bytes(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p0 = getelementptr i8, ptr addrspace(1) @bytes, i32 %lane
  %p1 = getelementptr inbounds i8, ptr addrspace(1) %p0, i32 1
  %p2 = getelementptr inbounds i8, ptr addrspace(1) %p0, i32 2
  %p3 = getelementptr inbounds i8, ptr addrspace(1) %p0, i32 3
  %p4 = getelementptr inbounds i8, ptr addrspace(1) %p0, i32 4
  %a = load i8, ptr addrspace(1) %p0
  %d = load i8, ptr addrspace(1) %p3
  %b = load i8, ptr addrspace(1) %p1
  %c = load i8, ptr addrspace(1) %p2
  %rest = load i32, ptr addrspace(1) %p4, align 1
  %ab = add i8 %a, %b
  %cd = add i8 %c, %d
  %sum = add i8 %ab, %cd
  %wide = sext i8 %sum to i32
  %result = add i32 %rest, %wide
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; The loads pass the stores of their neighbours.
; gives: 6 15
define amdgpu_kernel void @updated_in_scratch(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %sums = alloca [128 x i32], align 16, addrspace(5)
  %p1 = getelementptr inbounds i32, ptr addrspace(5) %sums, i32 1
  store volatile <2 x i32> <i32 2, i32 5>, ptr addrspace(5) %sums
  %a = load i32, ptr addrspace(5) %sums, align 16
  %tripled_a = mul i32 %a, 3
  store i32 %tripled_a, ptr addrspace(5) %sums, align 16
  %b = load i32, ptr addrspace(5) %p1
  %tripled_b = mul i32 %b, 3
  store i32 %tripled_b, ptr addrspace(5) %p1
  %own = getelementptr i32, ptr addrspace(5) %sums, i32 %lane
  %result = load i32, ptr addrspace(5) %own
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; An addition that cannot wrap goes to the offset of a buffer load, whatever its other term.
; gives: 5 6
define amdgpu_kernel void @buffer_offset(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) @bytes, i16 0, i64 12, i32 822243328)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store volatile i32 %lane, ptr addrspace(1) %at
  %unknown = load volatile i32, ptr addrspace(1) %at
  %offset = add nuw i32 %unknown, 4
  %byte = call i8 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %resource, i32 %offset, i32 0, i32 0)
  %result = zext i8 %byte to i32
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
