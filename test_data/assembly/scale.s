// out[i] = 4 * in[i] + 10 + table[2], written as a person would: macros, repeats, named registers.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.set ARGS, 0
	.set VALUE, 2
DOUBLINGS = 2

.macro wait counter=lgkmcnt, count=0
	s_waitcnt \counter(\count)
.endm

.macro address pair:req, symbol
	s_getpc_b64 s[\pair:\pair+1]
	s_add_u32 s[\pair], s[\pair], \symbol@rel32@lo+4
	s_addc_u32 s[\pair + 1], s[\pair + 1], \symbol@rel32@hi+12
.endm

	.text
	.globl scale
	.p2align 8
	.type scale,@function
scale:
	s_load_dwordx4 s[4:7], s[ARGS:ARGS+1], 0
	v_lshlrev_b32 v4, (1 << 1), v0   /* bytes,
	                                    not elements */
	address 8, table
	s_load_dword s10, s[8:9], 2 * 4
	wait
	global_load_dword v[VALUE], v4, s[4:5] offset:VALUE-2
	wait counter=vmcnt
	.rept DOUBLINGS
	v_add_u32 v[VALUE], v[VALUE], v[VALUE]
	.endr
	s_mov_b32 s11, END - table - 7
1:	v_add_u32 v[VALUE], 2, v[VALUE]
	s_sub_u32 s11, s11, 1
	s_cmp_lg_u32 s11, 0
	s_cbranch_scc1 1b
	.ifdef MISSING
	this is never read
	.elseif DOUBLINGS > 1
	s_call_b64 s[30:31], add_s10
	.else
	.error "too few"
	.endif
	global_store_dword v4, v[VALUE], s[6:7]
	s_endpgm
.Lend:
	.size scale, .Lend - scale

add_s10:
	v_add_u32 v[VALUE], s10, v[VALUE]
	s_setpc_b64 s[30:31]

	.section .rodata,"a",@progbits
table:
	.irp n, 1, 2, 3
	.long \n * 100
	.endr
END:
	.p2align 6
	.amdhsa_kernel scale
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_kernarg_size 16
		.amdhsa_next_free_vgpr max(totalnumvgprs(0, .amdgcn.next_free_vgpr), 1)
		.amdhsa_next_free_sgpr or(LATER, 0) - extrasgprs(1, 0, 1)
		.amdhsa_accum_offset alignto(.amdgcn.next_free_vgpr, 4)
	.end_amdhsa_kernel
	.set LATER, 34 + occupancy(8, 8, 512, 8, 8, 40, 128)

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: scale
    .symbol: scale.kd
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 38
    .vgpr_count: 5
    .max_flat_workgroup_size: 256
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
...
	.end_amdgpu_metadata
