; Each diagnostic is expected on the line that its comment is on.

define double @no_such_instruction(double %x) {
  %r = call double @llvm.sin(double %x) ; error: `llvm.sin` on `double` is not supported
  ret double %r
}

define i32 @region(ptr addrspace(2) %p) {
  %r = load i32, ptr addrspace(2) %p ; error: a pointer into address space 2 is not supported
  ret i32 %r
}

define i128 @wide_atomic(ptr addrspace(1) %p) {
  %r = load atomic i128, ptr addrspace(1) %p monotonic, align 16 ; error: an atomic access of more than 64 bits is not supported
  ret i128 %r
}

define void @huge_value(ptr addrspace(1) %p) {
  %r = load [5000 x i8], ptr addrspace(1) %p ; error: a value of type `[5000 x i8]`, with more than 4096 parts, is not supported
  ret void
}

define void @huge_frame() { ; error: the stack frame needs 200000 bytes per lane, and gfx942 allows 131056
  %a = alloca [200000 x i8], addrspace(5)
  store volatile i8 0, ptr addrspace(5) %a
  ret void
}

define void @bad_assembly() {
  call void asm sideeffect "s_branch nowhere", ""() ; error: in inline assembly: this statement has no label `nowhere`
  ret void
}

define i32 @misused_list(...) {
  %list = alloca ptr, addrspace(5)
  %early = va_arg ptr addrspace(5) %list, i32 ; warning: this `va_list` is used before `va_start`
  call void @llvm.va_start(ptr addrspace(5) %list)
  %fine = va_arg ptr addrspace(5) %list, i32
  call void @llvm.va_end(ptr addrspace(5) %list)
  %late = va_arg ptr addrspace(5) %list, i32 ; warning: this `va_list` is used after `va_end`
  ret i32 %late
}

define amdgpu_kernel void @too_few_waves() "amdgpu-waves-per-eu"="1,2" { ; warning: `amdgpu-waves-per-eu` cannot be met: a workgroup of 1024 needs 4 waves per SIMD
  ret void
}

define void @too_few_registers() "amdgpu-num-vgpr"="4" { ; warning: `amdgpu-num-vgpr` cannot be met: the function is given 48 registers
  ret void
}

define void @load_of_another_target(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 16, i32 0, i32 0) ; error: gfx942 has no instruction for `llvm.amdgcn.global.load.lds`
  ret void
}

define void @barrier_of_another_target() {
  call void @llvm.amdgcn.s.barrier.wait(i16 -1) ; error: gfx942 has no instruction for `llvm.amdgcn.s.barrier.wait`
  ret void
}

define i32 @pattern_of_another_target(i32 %x) {
  %r = call i32 @llvm.amdgcn.mov.dpp(i32 %x, i32 353, i32 15, i32 15, i1 false) ; error: gfx942 has no lane pattern 0x161 for `llvm.amdgcn.mov.dpp`
  ret i32 %r
}
