; 64 instantiations of one template with a long signature, whose dots overlap, and a kernel that spills.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

.macro descriptor name, vgprs, stack=0
	.section .rodata,"a",@progbits
	.p2align 6
	.amdhsa_kernel \name
		.amdhsa_private_segment_fixed_size \stack
		.amdhsa_next_free_vgpr \vgprs
		.amdhsa_next_free_sgpr 40
		.amdhsa_accum_offset \vgprs
	.end_amdhsa_kernel
.endm

.macro entry name
	.text
	.globl \name
	.p2align 8
\name:
.endm

.macro instantiation name, vgprs
	entry \name
	s_mov_b32 s32, 0
	s_getpc_b64 s[16:17]
	s_add_u32 s16, s16, load_tile@rel32@lo+4
	s_addc_u32 s17, s17, load_tile@rel32@hi+12
	s_swappc_b64 s[30:31], s[16:17]
	s_endpgm
	descriptor \name, \vgprs
.endm

	.type load_tile,@function
load_tile:
	v_mov_b32 v0, 0
	s_setpc_b64 s[30:31]

; lib::detail::multiply<lib::detail::default_tile_configuration, ROWS, COLUMNS>(float const*, ...)
.macro multiply rows, columns
	instantiation _ZN3lib6detail8multiplyINS0_26default_tile_configurationELj\rows\()ELj\columns\()EEEvPKfS4_Pfmmmm, \columns
.endm

.irp rows, 1, 2, 3, 4, 5, 6, 7, 8
.irp columns, 8, 16, 24, 32, 64, 96, 112, 128
	multiply \rows, \columns
.endr
.endr

	entry spilling
	v_mov_b32 v1, 1
	scratch_store_dword off, v1, off
	scratch_load_dword v2, off, off
	s_waitcnt vmcnt(0)
	s_endpgm
	descriptor spilling, 8, 4
