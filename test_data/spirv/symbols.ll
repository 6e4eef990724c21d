; Variables, linkage, and types that SPIR-V cannot lay out as LLVM does.
target triple = "spirv64-unknown-unknown"

%packed = type <{ i8, i32 }>

@table = addrspace(1) global { ptr addrspace(1), ptr addrspace(4), i64 } {
  ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @later, i64 4),
  ptr addrspace(4) addrspacecast (ptr addrspace(1) @byte to ptr addrspace(4)),
  i64 ptrtoint (ptr addrspace(1) @later to i64) }
@pointer = addrspace(1) global ptr addrspace(1) @byte
@pointers = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @byte, ptr addrspace(1) null]
@later = internal addrspace(1) global [2 x i32] [i32 1, i32 undef]
@byte = addrspace(1) global i8 3
@odd = private addrspace(2) constant { i1, i24, <5 x i16> } { i1 true, i24 -2, <5 x i16> splat (i16 9) }
@floats = addrspace(2) constant { half, float, double } { half 0xH7C00, float 0x7FF8000000000000, double 4.940660e-324 }
@packed = addrspace(2) constant %packed <{ i8 1, i32 2 }>
@large = addrspace(1) global [100000 x i32] zeroinitializer
@tile = internal addrspace(3) global [16 x float] poison
@elsewhere = external addrspace(1) global i32
@__spirv_BuiltInWorkgroupId = external addrspace(7) constant <3 x i64>
@llvm.used = appending addrspace(1) global [1 x ptr] [ptr @shared], section "llvm.metadata"

declare spir_func void @make(ptr sret({ i64, i1 }))
declare spir_func signext i8 @imported(ptr byval(%packed), i4 zeroext)

define linkonce_odr spir_func ptr addrspace(1) @shared(ptr %out, <5 x float> %v) {
  %sum = call float @llvm.vector.reduce.fadd.v5f32(float 0.0, <5 x float> %v)
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %sum)
  %fraction = extractvalue { float, i32 } %parts, 0
  %old = atomicrmw fadd ptr addrspace(3) @tile, float %fraction syncscope("workgroup") monotonic
  fence syncscope("device") acquire
  ret ptr addrspace(1) getelementptr ([100000 x i32], ptr addrspace(1) @large, i64 0, i64 99999)
}

define spir_kernel void @"odd \22name\22"(ptr addrspace(1) noalias %out, i1 %flag) {
  %result = alloca { i64, i1 }
  %argument = alloca %packed
  call spir_func void @make(ptr sret({ i64, i1 }) %result)
  %end = call spir_func ptr addrspace(1) @shared(ptr %result, <5 x float> splat (float 2.0))
  %odd = load { i1, i24, <5 x i16> }, ptr addrspace(2) @odd
  %either = select i1 %flag, { i1, i24, <5 x i16> } %odd, { i1, i24, <5 x i16> } zeroinitializer
  store { i1, i24, <5 x i16> } %either, ptr addrspace(1) %out
  %group = load <3 x i64>, ptr addrspace(7) @__spirv_BuiltInWorkgroupId
  store <3 x i64> %group, ptr addrspace(1) %out
  %byte = call spir_func signext i8 @imported(ptr byval(%packed) %argument, i4 zeroext -1)
  store i8 %byte, ptr addrspace(1) @elsewhere
  %swapped = atomicrmw xchg ptr addrspace(1) @table, ptr addrspace(1) %end seq_cst
  ret void
}
