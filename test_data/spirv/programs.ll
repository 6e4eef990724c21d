; Functions of three numbers that `cargo xtask conformance` runs on an OpenCL device and on the host.

define i64 @extensions(i64 %a, i64 %b, i64 %c) {
  %a32 = trunc i64 %a to i32
  %a24 = trunc i32 %a32 to i24
  %zero = zext i24 %a24 to i32
  %b4 = trunc i64 %b to i4
  %b24 = sext i4 %b4 to i24
  %sum = add i24 %a24, %b24
  %sum48 = sext i24 %sum to i48
  %c48 = trunc i64 %c to i48
  %product = mul i48 %sum48, %c48
  %signed = sext i48 %product to i64
  %zero64 = zext i32 %zero to i64
  %r = xor i64 %signed, %zero64
  ret i64 %r
}

define i64 @bitcasts(i64 %a, i64 %b, i64 %c) {
  %a48 = trunc i64 %a to i48
  %bytes = bitcast i48 %a48 to <6 x i8>
  %more = add <6 x i8> %bytes, splat (i8 77)
  %triples = bitcast <6 x i8> %more to <2 x i24>
  %negated = sub <2 x i24> zeroinitializer, %triples
  %nibbles = bitcast <2 x i24> %negated to <12 x i4>
  %squares = mul <12 x i4> %nibbles, %nibbles
  %shorts = bitcast <12 x i4> %squares to <3 x i16>
  %all = bitcast <3 x i16> %shorts to i48
  %r = zext i48 %all to i64
  ret i64 %r
}

define i64 @blocks(i64 %a, i64 %b, i64 %c) {
  %memory = alloca [32 x i64], align 8
  %byte = trunc i64 %c to i8
  call void @llvm.memset.p0.i64(ptr align 8 %memory, i8 %byte, i64 256, i1 false)
  store i64 %a, ptr %memory
  %second = getelementptr i64, ptr %memory, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %memory, i64 5, i1 false)
  %to_offset = and i64 %b, 7
  %from_offset = and i64 %c, 7
  %size = and i64 %a, 15
  %to = getelementptr i8, ptr %memory, i64 %to_offset
  %from = getelementptr i8, ptr %memory, i64 %from_offset
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
  call void @llvm.memset.p0.i64(ptr %from, i8 1, i64 %to_offset, i1 false)
  %low = load i64, ptr %memory
  %high = load i64, ptr %second
  %last = getelementptr [32 x i64], ptr %memory, i64 0, i64 31
  %end = load i64, ptr %last
  %both = sub i64 %low, %high
  %r = xor i64 %both, %end
  ret i64 %r
}

define i64 @pointers(i64 %a, i64 %b, i64 %c) {
entry:
  %number = alloca i64
  %pair = alloca { float, i32 }, align 8
  %slot = alloca ptr
  store i64 %a, ptr %number
  store i64 %b, ptr %pair
  %is_odd = trunc i64 %c to i1
  %chosen = select i1 %is_odd, ptr %number, ptr %pair
  store ptr %chosen, ptr %slot
  %is_number = icmp eq ptr %chosen, %number
  br i1 %is_number, label %load, label %done
load:
  %loaded = load ptr, ptr %slot
  %upper = getelementptr i16, ptr %loaded, i4 2
  br label %done
done:
  %merged = phi ptr [ %upper, %load ], [ %pair, %entry ]
  %word = load i32, ptr %merged
  %r = zext i32 %word to i64
  ret i64 %r
}

define i64 @atomics(i64 %a, i64 %b, i64 %c) {
  %cell = alloca i64
  store atomic i64 %a, ptr %cell release, align 8
  %1 = atomicrmw nand ptr %cell, i64 %b monotonic
  %2 = atomicrmw udec_wrap ptr %cell, i64 %c monotonic
  %3 = atomicrmw uinc_wrap ptr %cell, i64 %b seq_cst
  %4 = atomicrmw usub_cond ptr %cell, i64 %a monotonic
  %5 = atomicrmw min ptr %cell, i64 %c monotonic
  %6 = cmpxchg ptr %cell, i64 %c, i64 %b acq_rel monotonic
  %swapped = extractvalue { i64, i1 } %6, 1
  %last = load atomic i64, ptr %cell acquire, align 8
  %other = xor i64 %last, %5
  %r = select i1 %swapped, i64 %other, i64 %4
  ret i64 %r
}

define i64 @float_classes(i64 %a, i64 %b, i64 %c) {
  %x = bitcast i64 %a to double
  %y = bitcast i64 %b to double
  %some = call i1 @llvm.is.fpclass.f64(double %x, i32 341)
  %others = call i1 @llvm.is.fpclass.f64(double %y, i32 682)
  %least = call double @llvm.minimum.f64(double %x, double %y)
  %is_nan = fcmp uno double %least, 0.0
  %bits = bitcast double %least to i64
  %number = select i1 %is_nan, i64 5, i64 %bits
  %first = zext i1 %some to i64
  %second = select i1 %others, i64 2, i64 0
  %order = call i8 @llvm.scmp.i8.i64(i64 %a, i64 %c)
  %third = sext i8 %order to i64
  %flags = or i64 %first, %second
  %sum = add i64 %number, %flags
  %r = xor i64 %sum, %third
  ret i64 %r
}

; host.c defines these for the host.
declare i64 @_Z11bit_reversem(i64)
declare i64 @_Z15bitfield_insertmmjj(i64, i64, i32, i32)
declare i64 @_Z23bitfield_extract_signedmjj(i64, i32, i32)
declare i64 @_Z25bitfield_extract_unsignedmjj(i64, i32, i32)

define i64 @bit_fields(i64 %a, i64 %b, i64 %c) {
  %b32 = trunc i64 %b to i32
  %c32 = trunc i64 %c to i32
  %count = urem i32 %b32, 65
  %places = sub i32 65, %count
  %offset = urem i32 %c32, %places
  %reversed = call i64 @_Z11bit_reversem(i64 %c)
  %inserted = call i64 @_Z15bitfield_insertmmjj(i64 %reversed, i64 %a, i32 %offset, i32 %count)
  %signed = call i64 @_Z23bitfield_extract_signedmjj(i64 %a, i32 %offset, i32 %count)
  %unsigned = call i64 @_Z25bitfield_extract_unsignedmjj(i64 %a, i32 %offset, i32 %count)
  %fields = add i64 %signed, %unsigned
  %r = xor i64 %inserted, %fields
  ret i64 %r
}
