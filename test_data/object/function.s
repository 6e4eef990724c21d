	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.amdhsa_code_object_version 6

	.section .text,"ax",@progbits
	.p2align 2
	.type f,@function
f:
.LBB0_0:
	s_mov_b32 s0, "a b"@rel32@lo+0
	s_cbranch_scc0 .LBB0_0
	.long 0xffffffff
.Lfunc_end0:
	.size f, .Lfunc_end0-f
	.set .Lf.num_vgpr, max(2, 40)
	.set .Lf.num_agpr, 0
	.set .Lf.numbered_sgpr, 0
	.set .Lf.num_named_barrier, 0
	.set .Lf.private_seg_size, 16+32
	.set .Lf.uses_vcc, or(0, 1)
	.set .Lf.uses_flat_scratch, 0
	.set .Lf.has_dyn_sized_stack, 0
	.set .Lf.has_recursion, 0
	.set .Lf.has_indirect_call, 0

	.globl "a b"
	.protected "a b"

	.p2alignl 6, 0xbf800000
	.fill 256, 4, 0xbf800000

	.section .AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0

	.amdgpu_metadata
---
amdhsa.kernels: []
amdhsa.target: amdgcn-amd-amdhsa--gfx942
amdhsa.version:
  - 1
  - 2
...
	.end_amdgpu_metadata
