; Halves are widened by the FMA that reads them. One is a denormal.
; gives: -1063256064 -1275068416 -1065877504
define amdgpu_kernel void @mixed_fma(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x40003C00, i32 u0xC2000001, i32 u0x3800C400>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0x40400000, i32 u0x33800000, i32 u0xBE800000>, i32 %lane
  %pair = bitcast i32 %a to <2 x half>
  %wide = fpext <2 x half> %pair to <2 x float>
  %low = extractelement <2 x float> %wide, i32 0
  %high = extractelement <2 x float> %wide, i32 1
  %x = bitcast i32 %b to float
  %size = call float @llvm.fabs(float %high)
  %negated = fneg float %size
  %y = call float @llvm.fma(float %negated, float %x, float %low)
  %r = bitcast float %y to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; A product of zero keeps its sign.
; gives: 0 -2147483648 -1086324736
define amdgpu_kernel void @mixed_product(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x00000000, i32 u0x80000000, i32 u0x42000000>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0x40400000, i32 u0x40400000, i32 u0xBE800000>, i32 %lane
  %pair = bitcast i32 %a to <2 x half>
  %wide = fpext <2 x half> %pair to <2 x float>
  %low = extractelement <2 x float> %wide, i32 0
  %high = extractelement <2 x float> %wide, i32 1
  %x = bitcast i32 %b to float
  %y = fmul float %high, %x
  %r = bitcast float %y to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; So does a difference.
; gives: -2147483648 0 1090519040
define amdgpu_kernel void @mixed_difference(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x00008000, i32 u0x00000000, i32 u0x42003C00>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0x80000000, i32 u0x80000000, i32 u0x41200000>, i32 %lane
  %pair = bitcast i32 %a to <2 x half>
  %wide = fpext <2 x half> %pair to <2 x float>
  %low = extractelement <2 x float> %wide, i32 0
  %high = extractelement <2 x float> %wide, i32 1
  %x = bitcast i32 %b to float
  %less = fsub float %x, %high
  %y = fadd float %low, %less
  %r = bitcast float %y to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; A high half is widened where it is.
; gives: -2147483648 864026624 -8388608
define amdgpu_kernel void @high_half(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x80001234, i32 u0x00011234, i32 u0xFC001234>, i32 %lane
  %pair = bitcast i32 %a to <2 x half>
  %wide = fpext <2 x half> %pair to <2 x float>
  %low = extractelement <2 x float> %wide, i32 0
  %high = extractelement <2 x float> %wide, i32 1
  %r = bitcast float %high to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; Ties go to even, and the largest float to infinity.
; gives: -1082048640 -2147467390 163712
define amdgpu_kernel void @two_to_bfloat(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x3F808000, i32 u0x3F818000, i32 u0x7F7FFFFF>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0xBF808001, i32 u0x80000000, i32 u0x00018000>, i32 %lane
  %first = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %first, i32 %b, i32 1
  %wide = bitcast <2 x i32> %both to <2 x float>
  %narrow = fptrunc <2 x float> %wide to <2 x bfloat>
  %r = bitcast <2 x bfloat> %narrow to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; The same for halves, down to their denormals.
; gives: -1140769792 -2147468286 162816
define amdgpu_kernel void @two_to_half(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x3F801000, i32 u0x3F803000, i32 u0x477FF000>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0xBF801001, i32 u0x80000000, i32 u0x33C00000>, i32 %lane
  %first = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %first, i32 %b, i32 1
  %wide = bitcast <2 x i32> %both to <2 x float>
  %narrow = fptrunc <2 x float> %wide to <2 x half>
  %r = bitcast <2 x half> %narrow to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; The shift of a rounded float is moved past the choice of a NaN.
; gives: 16258 32767 49024
define amdgpu_kernel void @rounded_by_hand(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x3F818000, i32 u0xFFFFFFFF, i32 u0xBF808000>, i32 %lane
  %x = bitcast i32 %a to float
  %is_nan = fcmp uno float %x, 0.0
  %kept = lshr i32 %a, 16
  %odd = and i32 %kept, 1
  %biased = add i32 %a, 32767
  %sum = add i32 %biased, %odd
  %rounded = lshr i32 %sum, 16
  %r = select i1 %is_nan, i32 32767, i32 %rounded
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; Each half saturates by itself.
; gives: 602592 16777202 98303
define amdgpu_kernel void @saturated_shorts(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x00098AD0, i32 u0x7FF00005, i32 u0xFFFF8000>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0x00042710, i32 u0xFF000007, i32 u0x00018000>, i32 %lane
  %x = bitcast i32 %a to <2 x i16>
  %y = bitcast i32 %b to <2 x i16>
  %less = call <2 x i16> @llvm.ssub.sat(<2 x i16> %x, <2 x i16> %y)
  %least = call <2 x i16> @llvm.smin(<2 x i16> %less, <2 x i16> %y)
  %sum = call <2 x i16> @llvm.uadd.sat(<2 x i16> %x, <2 x i16> %y)
  %z = xor <2 x i16> %least, %sum
  %r = bitcast <2 x i16> %z to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; Nothing carries or shifts from one half into the other.
; gives: 719856 52428823 -65536
define amdgpu_kernel void @wrapped_shorts(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x00098AD0, i32 u0x7FF00005, i32 u0xFFFF8000>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0x00042710, i32 u0xFF000007, i32 u0x00018000>, i32 %lane
  %x = bitcast i32 %a to <2 x i16>
  %y = bitcast i32 %b to <2 x i16>
  %sum = add <2 x i16> %x, %y
  %product = mul <2 x i16> %sum, %x
  %up = shl <2 x i16> %y, <i16 1, i16 3>
  %less = sub <2 x i16> %product, %up
  %z = ashr <2 x i16> %less, <i16 1, i16 3>
  %r = bitcast <2 x i16> %z to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; A byte saturates at the top of a dword.
; gives: 360640 2146435326 -131072
define amdgpu_kernel void @saturated_bytes(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x00098AD0, i32 u0x7FF00005, i32 u0xFFFF8000>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0x00042710, i32 u0xFF000007, i32 u0x00018000>, i32 %lane
  %x = bitcast i32 %a to <4 x i8>
  %y = bitcast i32 %b to <4 x i8>
  %z = call <4 x i8> @llvm.ssub.sat(<4 x i8> %x, <4 x i8> %y)
  %r = bitcast <4 x i8> %z to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; A NaN is passed over, even one that signals.
; gives: 1073759232 -1140833792 -1006584832
define amdgpu_kernel void @larger_halves(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x3C007C01, i32 u0xC0004200, i32 u0x7E00BC00>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0x40004400, i32 u0xBC004000, i32 u0xC400FD00>, i32 %lane
  %x = bitcast i32 %a to <2 x half>
  %y = bitcast i32 %b to <2 x half>
  %z = call <2 x half> @llvm.maximumnum(<2 x half> %x, <2 x half> %y)
  %r = bitcast <2 x half> %z to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; Bytes and halves are read where they are, with or without their signs.
; gives: -4194923 4161665 -98427
define amdgpu_kernel void @bytes_in_place(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x1280FF34, i32 u0xFE7F0180, i32 u0x00FF80FF>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0x8001FF02, i32 u0x7FFF0003, i32 u0xFFFF8004>, i32 %lane
  %bytes = bitcast i32 %a to <4 x i8>
  %second = extractelement <4 x i8> %bytes, i32 1
  %third = extractelement <4 x i8> %bytes, i32 2
  %fourth = extractelement <4 x i8> %bytes, i32 3
  %signed = sext i8 %third to i32
  %high = lshr i32 %b, 16
  %product = mul i32 %signed, %high
  %unsigned = zext i8 %second to i32
  %less = sub i32 %product, %unsigned
  %short = trunc i32 %b to i16
  %x = uitofp i8 %fourth to float
  %y = sitofp i16 %short to float
  %sum = fadd float %x, %y
  %whole = fptosi float %sum to i32
  %r = add i32 %less, %whole
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; An integer of 16 bits is rounded once.
; gives: 1744893952 2080401410 48128
define amdgpu_kernel void @shorts_to_halves(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x08018000, i32 u0xFFFF0803, i32 u0x0000FFFF>, i32 %lane
  %shorts = bitcast i32 %a to <2 x i16>
  %low = extractelement <2 x i16> %shorts, i32 0
  %high = extractelement <2 x i16> %shorts, i32 1
  %x = sitofp i16 %low to half
  %y = uitofp i16 %high to half
  %first = insertelement <2 x half> poison, half %x, i32 0
  %both = insertelement <2 x half> %first, half %y, i32 1
  %r = bitcast <2 x half> %both to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; The extreme dot products of bytes still suit a multiplication of 24 bits.
; gives: 8388608 -8323072 260
define amdgpu_kernel void @dot_times_scale(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x80808080, i32 u0x7F7F7F7F, i32 u0x01020304>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0x80808080, i32 u0x80808080, i32 u0xFF01FF01>, i32 %lane
  %once = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 0, i1 false)
  %twice = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 %once, i1 false)
  %bits = and i32 %b, 63
  %scale = or i32 %bits, 64
  %r = mul i32 %twice, %scale
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; Inline assembly updates a tied operand in place, unless that is read again.
; gives: 85 234 65
define amdgpu_kernel void @tied_in_place(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 u0x00000005, i32 u0x00000009, i32 u0x00000001>, i32 %lane
  %b = extractelement <3 x i32> <i32 u0x00000003, i32 u0x00000004, i32 u0x00000007>, i32 %lane
  %x = call i32 asm "v_mad_u32_u24 $0, $0, $1, $2", "=&v,v,v,0"(i32 %b, i32 %a, i32 %a)
  %y = call i32 asm "v_mad_u32_u24 $0, $0, $1, $0", "=v,v,0"(i32 %b, i32 %x)
  %r = add i32 %y, %a
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; An extended dword equals a wide value only if the high half of that is its sign.
; gives: 9 12 9 12
define amdgpu_kernel void @extended_and_shared(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <4 x i32> <i32 u0xFFFFFFFB, i32 u0xFFFFFFFB, i32 u0x00000007, i32 u0x00000007>, i32 %lane
  %b = extractelement <4 x i32> <i32 u0xFFFFFFFF, i32 u0x00000000, i32 u0x00000000, i32 u0x00000001>, i32 %lane
  %first = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %first, i32 %b, i32 1
  %wide = bitcast <2 x i32> %both to <1 x i64>
  %shared = shufflevector <1 x i64> %wide, <1 x i64> poison, <2 x i32> zeroinitializer
  %extended = sext <2 x i32> %both to <2 x i64>
  %same = icmp eq <2 x i64> %shared, %extended
  %other = icmp ne <2 x i64> %extended, %shared
  %all = shufflevector <2 x i1> %same, <2 x i1> %other, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %bits = bitcast <4 x i1> %all to i4
  %r = zext i4 %bits to i32
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; An integer operation takes its operand from the lane before. The first lane takes zero.
; gives: 0 4 10
define amdgpu_kernel void @from_the_lane_before(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = extractelement <3 x i32> <i32 -4, i32 3, i32 9>, i32 %lane
  %before = call i32 @llvm.amdgcn.update.dpp(i32 poison, i32 %a, i32 273, i32 15, i32 15, i1 true)
  %larger = call i32 @llvm.smax(i32 %before, i32 %a)
  %other = call i32 @llvm.amdgcn.update.dpp(i32 poison, i32 %lane, i32 273, i32 15, i32 15, i1 true)
  %mixed = xor i32 %other, %larger
  %r = add i32 %mixed, %lane
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; A uniform absolute value, and a division that starts from one.
; gives: 15 15
define amdgpu_kernel void @uniform_absolute(ptr addrspace(1) %out) #0 {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = sub i32 %group, 20
  %y = add i32 %group, 4
  %size = call i32 @llvm.abs(i32 %x, i1 false)
  %quotient = sdiv i32 %x, %y
  %r = add i32 %size, %quotient
  call void @put(ptr addrspace(1) %out, i32 %r)
  ret void
}

; Each lane adds 1 and 2 to the halves of a dword, and then to the same bits as two `bfloat`s:
; 0x4000_3c00 are 2 and 1/128, so the sums are 4 and 1 + 1/128. A maximum passes over a NaN.
; gives: 1082146689 1082146689
define amdgpu_kernel void @float_atomics(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 0, ptr addrspace(1) %at
  %a = atomicrmw fadd ptr addrspace(1) %at, <2 x half> <half 1.0, half 2.0> syncscope("agent") seq_cst, !amdgpu.no.fine.grained.memory !{}
  %b = atomicrmw fadd ptr addrspace(1) %at, <2 x bfloat> <bfloat 1.0, bfloat 2.0> syncscope("agent") seq_cst, !amdgpu.no.fine.grained.memory !{}
  %c = atomicrmw fmax ptr addrspace(1) %at, float 0x7FF8000000000000 syncscope("agent") seq_cst, !amdgpu.no.fine.grained.memory !{}
  %d = atomicrmw fmax ptr addrspace(1) %at, float -8.0 syncscope("agent") seq_cst, !amdgpu.no.fine.grained.memory !{}
  %e = atomicrmw fmin ptr addrspace(1) %at, float 8.0 syncscope("agent") seq_cst, !amdgpu.no.fine.grained.memory !{}
  ret void
}

; Both floats overflow while the mode says to saturate, and are joined after it has been put back.
; gives: 2080340991 2080340991
define amdgpu_kernel void @rounded_where_it_is_written(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %large = add i32 %lane, 1000000
  %a = uitofp i32 %large to float
  %b = fadd float %a, %a
  call void @llvm.amdgcn.s.setreg(i32 1473, i32 1)
  %x = fptrunc float %a to half
  %y = fptrunc float %b to half
  call void @llvm.amdgcn.s.setreg(i32 1473, i32 0)
  %low = insertelement <2 x half> poison, half %x, i32 0
  %both = insertelement <2 x half> %low, half %y, i32 1
  %bits = bitcast <2 x half> %both to i32
  call void @put(ptr addrspace(1) %out, i32 %bits)
  ret void
}

; Rounding downward leaves 0 positive, and makes 2049 into 2048 in the other lane.
; gives: 0 1744857088
define amdgpu_kernel void @rounded_downward(ptr addrspace(1) %out) #0 {
  call void @llvm.amdgcn.s.setreg(i32 6145, i32 10)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %n = mul i32 %lane, 2049
  %m = mul i32 %lane, 2048
  %a = uitofp i32 %n to float
  %b = uitofp i32 %m to float
  %x = fptrunc float %a to half
  %y = fptrunc float %b to half
  %low = insertelement <2 x half> poison, half %x, i32 0
  %both = insertelement <2 x half> %low, half %y, i32 1
  %bits = bitcast <2 x half> %both to i32
  call void @put(ptr addrspace(1) %out, i32 %bits)
  ret void
}

; Sums of products of parts are dot products, where the target has one for their signs.
; gives: -4879 3500 -6145 -7435
define amdgpu_kernel void @dot_signed_bytes(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %scaled = mul i32 %lane, u0x3b9ac9ff
  %a = add i32 %scaled, u0x80ff7f01
  %b = mul i32 %a, u0x01000193
  %a.parts = bitcast i32 %a to <4 x i8>
  %b.parts = bitcast i32 %b to <4 x i8>
  %a.wide = sext <4 x i8> %a.parts to <4 x i32>
  %b.wide = sext <4 x i8> %b.parts to <4 x i32>
  %products = mul <4 x i32> %a.wide, %b.wide
  %sum = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  %result = add i32 %sum, %lane
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 46065 94892 85503 124149
define amdgpu_kernel void @dot_unsigned_bytes(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %scaled = mul i32 %lane, u0x3b9ac9ff
  %a = add i32 %scaled, u0x80ff7f01
  %b = mul i32 %a, u0x01000193
  %a.parts = bitcast i32 %a to <4 x i8>
  %b.parts = bitcast i32 %b to <4 x i8>
  %a.wide = zext <4 x i8> %a.parts to <4 x i32>
  %b.wide = zext <4 x i8> %b.parts to <4 x i32>
  %products = mul <4 x i32> %a.wide, %b.wide
  %sum = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  %result = add i32 %sum, %lane
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: 27889 -21332 9983 -4107
define amdgpu_kernel void @dot_mixed_bytes(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %scaled = mul i32 %lane, u0x3b9ac9ff
  %a = add i32 %scaled, u0x80ff7f01
  %b = mul i32 %a, u0x01000193
  %a.parts = bitcast i32 %a to <4 x i8>
  %b.parts = bitcast i32 %b to <4 x i8>
  %a.wide = sext <4 x i8> %a.parts to <4 x i32>
  %b.wide = zext <4 x i8> %b.parts to <4 x i32>
  %products = mul <4 x i32> %a.wide, %b.wide
  %sum = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  %result = add i32 %sum, %lane
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: -304874401 10511041 4877969 -321744489
define amdgpu_kernel void @dot_signed_halves(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %scaled = mul i32 %lane, u0x3b9ac9ff
  %a = add i32 %scaled, u0x80ff7f01
  %b = mul i32 %a, u0x01000193
  %a.parts = bitcast i32 %a to <2 x i16>
  %b.parts = bitcast i32 %b to <2 x i16>
  %a.wide = sext <2 x i16> %a.parts to <2 x i32>
  %b.wide = sext <2 x i16> %b.parts to <2 x i32>
  %products = mul <2 x i32> %a.wide, %b.wide
  %sum = call i32 @llvm.vector.reduce.add(<2 x i32> %products)
  %result = add i32 %sum, %lane
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}

; gives: -2146894753 -317037887 -972394863 -512126569
define amdgpu_kernel void @dot_unsigned_halves(ptr addrspace(1) %out) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %scaled = mul i32 %lane, u0x3b9ac9ff
  %a = add i32 %scaled, u0x80ff7f01
  %b = mul i32 %a, u0x01000193
  %a.parts = bitcast i32 %a to <2 x i16>
  %b.parts = bitcast i32 %b to <2 x i16>
  %a.wide = zext <2 x i16> %a.parts to <2 x i32>
  %b.wide = zext <2 x i16> %b.parts to <2 x i32>
  %products = mul <2 x i32> %a.wide, %b.wide
  %sum = call i32 @llvm.vector.reduce.add(<2 x i32> %products)
  %result = add i32 %sum, %lane
  call void @put(ptr addrspace(1) %out, i32 %result)
  ret void
}
