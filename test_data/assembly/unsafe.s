; Each kernel but `sound` declares less than it needs.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.file 1 "unsafe.hip"

.macro call callee
	s_getpc_b64 s[16:17]
	s_add_u32 s16, s16, \callee@rel32@lo+4
	s_addc_u32 s17, s17, \callee@rel32@hi+12
	s_swappc_b64 s[30:31], s[16:17]
.endm

.macro kernel name, callee, vgprs, stack=0
	.text
	.globl \name
	.p2align 8
\name:
	.loc 1 20 1
	s_mov_b32 s32, 0
	call \callee
	s_endpgm
	.section .rodata,"a",@progbits
	.p2align 6
	.amdhsa_kernel \name
		.amdhsa_private_segment_fixed_size \stack
		.amdhsa_next_free_vgpr \vgprs
		.amdhsa_next_free_sgpr 40
		.amdhsa_accum_offset \vgprs
	.end_amdhsa_kernel
.endm

	.type wide,@function
wide:
	.loc 1 3 5 ; unsafe.hip:3:5 @[ outer.h:9:2 ]
	v_mov_b32 v99, 0
	v_mov_b32 v98, 1
.Louter:
.Linner:
	.loc 1 4 5
	v_add_u32 v0, v99, v98
	s_cbranch_vccnz .Linner
	s_cbranch_scc1 .Louter
	s_setpc_b64 s[30:31]

	.type deep,@function
deep:
	s_addk_i32 s32, 64
	call wide
	s_addk_i32 s32, -64
	s_setpc_b64 s[30:31]

	.type again,@function
again:
	call again
	s_setpc_b64 s[30:31]

	kernel sound, deep, 104, 64
	kernel few_registers, deep, 48, 64
	kernel little_stack, deep, 104, 16
	kernel fixed_stack, again, 8
	kernel too_wide, wide, 136
