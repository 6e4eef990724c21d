; Calls the functions of `callees.ll`, some of them from only the odd lanes. Each work-item stores
; seven results.
target triple = "amdgcn-amd-amdhsa"

declare hidden signext i8 @narrow(i1 zeroext, i8 signext, i16 zeroext, <3 x i8>, <3 x half>)
declare hidden { i64, float } @spread(i32 inreg, <30 x i32>, i64, ptr addrspace(5) byval([3 x i32]), i16)
declare hidden <36 x i32> @large(i32)
declare hidden void @through_memory(ptr addrspace(5) sret(i32), ptr addrspace(5) byref(i32))
declare hidden i32 @variadic(i32, ...)
declare hidden i32 @tramples(i32)

define hidden i32 @call_back(i32 %x) {
  %r = mul i32 %x, 100
  ret i32 %r
}

define amdgpu_kernel void @calls(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,256" {
entry:
  %array = alloca [3 x i32], addrspace(5)
  %slot = alloca i32, addrspace(5)
  ; An object cannot know what its callees in another need, so this claims it.
  call void asm sideeffect "", "~{v63},~{a63},~{s90}"()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  %r0.narrow = call signext i8 @narrow(i1 zeroext %odd, i8 signext -5, i16 zeroext 300, <3 x i8> <i8 0, i8 0, i8 2>, <3 x half> <half 0.0, half 0.0, half 4.0>)
  %r0 = sext i8 %r0.narrow to i32

  store [3 x i32] [i32 1, i32 2, i32 3], ptr addrspace(5) %array
  %many = insertelement <30 x i32> zeroinitializer, i32 %lane, i32 29
  %pair = call { i64, float } @spread(i32 inreg 10, <30 x i32> %many, i64 30064771077, ptr addrspace(5) byval([3 x i32]) %array, i16 -9)
  %first = extractvalue { i64, float } %pair, 0
  %halves = bitcast i64 %first to <2 x i32>
  %r1 = call i32 @llvm.vector.reduce.add(<2 x i32> %halves)
  %second = extractvalue { i64, float } %pair, 1
  %r2 = fptosi float %second to i32

  %vector = call <36 x i32> @large(i32 %lane)
  %r3 = call i32 @llvm.vector.reduce.add(<36 x i32> %vector)

  %third = getelementptr i32, ptr addrspace(5) %array, i32 2
  call void @through_memory(ptr addrspace(5) sret(i32) %slot, ptr addrspace(5) byref(i32) %third)
  %r4 = load i32, ptr addrspace(5) %slot
  %r5 = call i32 (i32, ...) @variadic(i32 %lane, i32 20, double 300.5)
  br i1 %odd, label %some, label %done
some:
  %trampled = call i32 @tramples(i32 %lane)
  br label %done
done:
  %r6 = phi i32 [ -1, %entry ], [ %trampled, %some ]
  %v0 = insertvalue [7 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [7 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [7 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [7 x i32] %v2, i32 %r3, 3
  %v4 = insertvalue [7 x i32] %v3, i32 %r4, 4
  %v5 = insertvalue [7 x i32] %v4, i32 %r5, 5
  %v6 = insertvalue [7 x i32] %v5, i32 %r6, 6
  %at = getelementptr [7 x i32], ptr addrspace(1) %out, i32 %lane
  store [7 x i32] %v6, ptr addrspace(1) %at
  ret void
}
