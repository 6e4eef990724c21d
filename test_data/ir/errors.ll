; Each line that has an error ends with a part of its message. Functions named `sound*` must survive.

%loop = type { %loop }
%holed = type { %absent } ; error: no type named `%absent`
@endless = external global %loop ; error: in `%loop`: the type `%loop` contains itself
@short = addrspace(1) global [2 x i8] [i8 1] ; error: must have 2 members
@filled = addrspace(3) global i32 1 ; error: LDS cannot be initialised
@narrow = addrspace(1) global i32 ptrtoint (ptr @sound_first to i32) ; error: nor a 64-bit address
@dangling = addrspace(1) global ptr @nowhere ; error: neither defined nor declared
@fine = addrspace(1) global i32 0
module asm "s_nop 0" ; error: module-level inline assembly

define void @sound_first() { ret void }

define i32 @several_faults(i32 %a) {
  %b = ad i32 %a, 1 ; error: no instruction named `ad`
  %c = add i32 %b, %b
  %d = add i64 %a, 1 ; error: `%a` has the type `i32`, not `i64`
  %c = add i32 1, 1 ; error: already names a value
  %e = fadd float 1.0e99, 1.0 ; error: that `float` can hold
  %f = load i32, i32* null ; error: typed pointers
  %g = load i32, ptr null, align 3 ; error: power of two
  %h = store i32 0, ptr null ; error: no result to name
  fence syncscope("galaxy") acquire ; error: no synchronisation scope
  call void @sound_first() #7 ; error: `#7` is missing
  %i = add i32 %missing, 1 ; error: no value named `%missing`
  br label %nowhere ; error: no block named `%nowhere`
}

define void @types(float %f, ptr %p, <2 x i32> %v, i32 %n) {
  add float %f, %f ; error: expected integer operands
  trunc i32 %n to i64 ; error: cannot turn `i32` into `i64`
  bitcast ptr %p to i64 ; error: cannot turn `ptr` into `i64`
  select <2 x i1> poison, i32 1, i32 2 ; error: one for each element
  shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4> ; error: neither vector has
  insertelement <2 x i32> %v, i8 0, i32 0 ; error: the element has the type `i8`
  getelementptr { i8 }, ptr %p, i32 0, i32 %n ; error: a struct's index
  alloca i32 ; error: needs `addrspace(5)`
  load i32, i32 %n ; error: expected a pointer
  load atomic i24, ptr %p monotonic, align 4 ; error: power of two of bytes
  store atomic i32 0, ptr %p acquire, align 4 ; error: cannot be `acquire`
  atomicrmw add ptr %p, float %f monotonic ; error: suits the operation
  call float @llvm.fma.f32(float %f) ; error: takes 3 arguments
  call i32 @llvm.smax.i32(i32 1, i64 1) ; error: cannot have `i64` as argument 2
  call i32 @llvm.amdgcn.ds.swizzle(i32 0, i32 %n) ; error: must be a constant
  call { i32, i8 } @llvm.sadd.with.overflow.i32(i32 1, i32 1) ; error: as its result
  call void asm "", "=v"() ; error: constraints do not match
  ret i32 0 ; error: the returned value has the type `i32`
}

define void @control(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  %x = add i32 %x, 1 ; error: not defined on every path
  br label %join
join:
  %few = phi i32 [ 0, %entry ] ; error: one entry for each edge
  %early = phi i32 [ %x, %entry ], [ %x, %left ] ; error: not defined on every path
  %y = add i32 %x, 1 ; error: not defined on every path
  %late = phi i32 [ 0, %entry ], [ 0, %left ] ; error: phis come first
  switch i8 0, label %out [ i8 1, label %out i8 1, label %out ] ; error: distinct integer constants
out:
  br label %entry ; error: branch to the entry block
}

define void @symbols() {
  call void @undeclared() ; error: neither defined nor declared
  store i32 0, ptr @fine ; error: in address space 1, not 0
  store i8 0, ptr addrspace(1) @short ; error: its definition has errors
  ret void
}

define void @falls_through() {
  fence acquire
next: ; error: the block to end
  ret void
}

define amdgpu_kernel i32 @returns() { ret i32 0 } ; error: a kernel returns `void`
define amdgpu_ps void @shader() { ret void } ; error: calling convention `amdgpu_ps`

define void @unfinished() {
  %a = add i32 1, ; error: the definition ends here
declare void @after_unfinished()

define void @open_string() {
  call void asm "never closed ; error: never closed
  ret void
}

define void @sound_last() {
  call void @after_unfinished()
  call void @unfinished()
  ret void
}
stray ; error: expected a new function
