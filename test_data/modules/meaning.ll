; == denormals, as LLVM 23 asks for them
; gfx942 has: denorm_mode_32 0 .. denorm_mode_16_64 3
define amdgpu_kernel void @f() denormal_fpenv(float: preservesign) { ret void }

; == denormals of every type
; gfx942 has: denorm_mode_32 0 .. denorm_mode_16_64 0
define amdgpu_kernel void @f() denormal_fpenv(preservesign) { ret void }

; == one compute unit for a workgroup
; gfx1100 gfx1201 has: .amdhsa_workgroup_processor_mode 0
define amdgpu_kernel void @f() "target-features"="+cumode" { ret void }

; == two by default
; gfx1100 has: .amdhsa_workgroup_processor_mode 1
; gfx1100:cumode+ has: .amdhsa_workgroup_processor_mode 0
define amdgpu_kernel void @f() nounwind { ret void }

; == limits of the grid
; gfx942 has: .max_num_workgroups_x: 8 .. .max_num_workgroups_z: 2
define amdgpu_kernel void @f() "amdgpu-max-num-workgroups"="8,4,2" { ret void }

; == hints
; gfx942 has: s_endpgm
define amdgpu_kernel void @f() cold uwtable "frame-pointer"="all" "of-a-front-end" "amdgpu-unroll-threshold"="9" { ret void }

; == an unknown keyword
; gfx942 refuses: the attribute `newfangled` is not known
define amdgpu_kernel void @f() newfangled { ret void }

; == a keyword that asks for other code
; gfx942 refuses: the attribute `naked`
define void @f() naked { ret void }

; == an unknown string for AMDGPU
; gfx942 refuses: the attribute `amdgpu-newfangled`
define amdgpu_kernel void @f() "amdgpu-newfangled"="1" { ret void }

; == a feature that changes the memory model
; gfx942 refuses: the target feature `+tgsplit`
define amdgpu_kernel void @f() "target-features"="+dpp,+tgsplit" { ret void }

; == metadata that shapes the output
; gfx942 refuses: the metadata `!kcfi_type`
define void @f() !kcfi_type !{i32 1} { ret void }

; == a parameter in a register of its own
; gfx942 refuses: `nest`
define void @f(ptr nest %chain) { ret void }

; == an unknown module flag for AMDGPU
; gfx942 refuses: the module flag `amdgpu.newfangled`
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdgpu.newfangled", i32 1}

; == sections
; gfx942 has: .section .. code_here .. f:
; gfx942 has: .section .. data_here .. placed:
@placed = addrspace(1) global i32 1, section "data_here"
define void @f() section "code_here" { ret void }

; == a tail call that must be one
; gfx942 gfx1201 lacks: s_swappc_b64
define i32 @f(i32 %a) {
  %r = musttail call i32 @f(i32 %a)
  ret i32 %r
}

; == and one that cannot be
; gfx942 refuses: `musttail` call cannot be made a jump
define i32 @f(i32 %a, i1 %more) {
  br i1 %more, label %again, label %done
again:
  %r = musttail call i32 @f(i32 %a, i1 false)
  ret i32 %r
done:
  ret i32 0
}

; == tail calls turned off
; gfx942 has: s_swappc_b64
define void @f() "disable-tail-calls"="true" {
  tail call void @f()
  ret void
}

; == a call that must not be made
; gfx942 refuses: `@never` is called, and is marked `dontcall-error`
declare void @never() "dontcall-error"="out of range"
define void @f() {
  call void @never()
  ret void
}

; == packed arithmetic turned off
; gfx942 lacks: v_pk_
define <2 x float> @f(<2 x float> %a, <2 x float> %b) "target-features"="-packed-fp32-ops" {
  %r = fmul <2 x float> %a, %b
  ret <2 x float> %r
}

; == a register that the processor lacks
; gfx942 refuses: has no `s104`
; gfx1100 has: s_setpc_b64
define void @f() {
  call void asm sideeffect "", "~{s104}"()
  ret void
}

; == `bound_ctrl:0` sets the bit only before gfx11
; gfx942 has: bound_ctrl:1
; gfx1100 gfx1201 lacks: bound_ctrl
define i32 @f(i32 %a) {
  %r = call i32 asm "v_mov_b32_dpp $0, $1 row_shr:1 bound_ctrl:0", "=v,v"(i32 %a)
  ret i32 %r
}

; == metadata as an argument
; gfx942 refuses: `llvm.amdgcn.reloc.constant` is not supported
define i32 @f() {
  %r = call i32 @llvm.amdgcn.reloc.constant(metadata !{!"name"})
  %s = add i32 %r, 1
  ret i32 %s
}

; == an intrinsic with a signature that it cannot have
; gfx942 refuses: llvm.stepvector .. llvm.vector.reduce.newfangled .. llvm.masked.scatter .. buffer.atomic.add
define void @f() {
  call void @llvm.stepvector()
  ret void
}
define void @g() {
  call void @llvm.vector.reduce.newfangled({} poison)
  ret void
}
define void @h() {
  call void @llvm.masked.scatter(<2 x half> poison, {} poison, i1 true)
  ret void
}
define void @i() {
  call <4 x i32> @llvm.amdgcn.raw.buffer.atomic.add(i32 1, <4 x i32> poison, i32 0, i32 0, i32 0)
  ret void
}

; == each kernel has its own CU mode
; gfx1100 has: processor_mode 0 .. processor_mode 1 .. processor_mode 1
; gfx1100:cumode+ has: processor_mode 0 .. processor_mode 1 .. processor_mode 0
define amdgpu_kernel void @a() "target-features"="+cumode" { ret void }
define amdgpu_kernel void @b() "target-features"="-cumode" { ret void }
define amdgpu_kernel void @c() { ret void }

; == a module has one mode of XNACK
; gfx942 refuses: this function and an earlier one disagree on `xnack`
define amdgpu_kernel void @any() "target-cpu"="gfx942" { ret void }
define amdgpu_kernel void @a() "target-features"="-xnack" { ret void }
define amdgpu_kernel void @b() "target-features"="+xnack" { ret void }

; == sections from a pragma
; gfx942 has: .section .. set_here .. set:
; gfx942 has: .section .. zero_here .. zero:
; gfx942 has: .section .. fixed_here .. fixed:
@set = addrspace(1) global i32 1 #0
@zero = addrspace(1) global i32 0 #0
@fixed = addrspace(4) constant i32 2 #0
attributes #0 = { "bss-section"="zero_here" "data-section"="set_here" "rodata-section"="fixed_here" }

; == constants with and without pointers in one section
; gfx942 has: table .. plain: .. pointer:
@plain = addrspace(1) constant i32 1, section "table"
@pointer = addrspace(1) constant ptr addrspace(1) @plain, section "table"

; == attributes of variables and declarations
; gfx942 refuses: `newfangled` .. `returns_twice`
@v = addrspace(1) global i32 1 #0
declare void @f() returns_twice
attributes #0 = { newfangled }

; == what only a body elsewhere must heed
; gfx942 has: s_endpgm
declare void @f() sspstrong
define amdgpu_kernel void @k() prefalign(16) { ret void }

; == a narrow result passes through a tail call as it is
; gfx942 gfx1201 lacks: s_swappc_b64
define zeroext i1 @f(i32 %a) {
  %r = musttail call zeroext i1 @f(i32 %a)
  ret i1 %r
}
define signext i8 @g(i32 %a) {
  %r = musttail call signext i8 @g(i32 %a)
  ret i8 %r
}
