target triple = "spirv64"

@self = addrspace(1) global ptr addrspace(1) @self ; SPIR-V cannot express an initialiser that leads back to its own variable, as this one does through `@self`
@private = global i32 0 ; SPIR-V cannot express a variable in address space 0 outside a function
@other = alias void (), ptr @fine ; SPIR-V cannot express an alias

define void @fine() {
  call void @even()
  ret void
}
define void @even() {
  call void @odd()
  ret void
}
define void @odd() {
  call void @even() ; SPIR-V cannot express recursion: this call of `@even` leads back to `@odd`
  ret void
}
define i32 @amdgpu() {
  %id = call i32 @llvm.amdgcn.workitem.id.x() ; SPIR-V cannot express the AMDGPU intrinsic `llvm.amdgcn.workitem.id.x`
  ret i32 %id
}
define void @indirect(ptr %callee) {
  call void %callee() ; SPIR-V cannot express a call through a pointer
  ret void
}
define ptr @address() {
  ret ptr @fine ; SPIR-V cannot express the address of the function `@fine`
}
define void @mismatch() {
  call void @fine(i32 1) ; SPIR-V cannot express a call that does not match the type of `@fine`
  ret void
}
define void @variadic(...) { ; SPIR-V cannot express a variadic function
  ret void
}
define void @wide(ptr %at) {
  store i128 1, ptr %at ; SPIR-V cannot express `i128`: integers end at 64 bits
  ret void
}
define void @dynamic(i32 %count) {
  %array = alloca i8, i32 %count ; SPIR-V cannot express an `alloca` whose size is not a constant
  ret void
}
define void @constant(ptr addrspace(2) %at) {
  %generic = addrspacecast ptr addrspace(2) %at to ptr addrspace(4) ; SPIR-V cannot express a cast from UniformConstant to Generic memory
  ret void
}
define void @assembly() {
  call void asm sideeffect "nop", ""() ; inline assembly needs the extension `SPV_INTEL_inline_assembly`, which was not asked for
  ret void
}
define void @built_in() {
  %sine = call double @_Z3sinf(float 1.0) ; this call does not have a type that OpenCL's `sin` has
  ret void
}
define void @stack() {
  %slot = alloca i32, addrspace(5) ; on spirv64 an `alloca` is in address space 0
  ret void
}

declare double @_Z3sinf(float)

define void @jump() {
  musttail call void @stack() ; SPIR-V cannot express a `musttail` call
  ret void
}
declare void @never() "dontcall-error"
define void @forbidden() {
  call void @never() ; `@never` is called, and is marked `dontcall-error`
  ret void
}
