; on gfx908 gfx90a
; A scalar offset counts bytes of the whole wave, and flat_scratch leads to the same memory.
s_add_u32 flat_scratch_lo, s6, s9
s_addc_u32 flat_scratch_hi, s7, 0
s_add_u32 s0, s0, s9
s_addc_u32 s1, s1, 0
s_movk_i32 s10, 0x200
buffer_store_dword v0, off, s[0:3], s10 offset:4
v_mov_b32 v2, 12
buffer_load_dword v3, v2, s[0:3], 0 offen ; v3 = 0, 1, 2
scratch_load_dword v4, v2, off ; v4 = 0, 1, 2

; on gfx908 gfx90a
buffer_store_dword v0, off, s[0:3], 0 ; fault: does not lead to this wave's share

; on gfx908 gfx90a
v_mov_b32 v2, 0
scratch_store_dword v2, v0, off ; fault: flat_scratch that does not lead

; on gfx908 gfx90a
v_cmp_eq_u32 vcc, 1, v0
v_cndmask_b32 v2, 1.0, 2.0, vcc
v_rcp_f32 v2, v2
v_mac_f32 v2, v2, v2 ; v2 = 2.0, 0.75
global_store_dwordx3 v1, v[2:4], s[4:5]
v_mov_b32 v2, 0 ; needs 1: overwrites the data

; on gfx950
v_mov_b32 v2, 0xf0
v_mov_b32 v3, 0xcc
v_mov_b32 v4, 0xaa
v_bitop3_b32 v5, v2, v3, v4 bitop3:0x6c ; v5 = 0x6c
v_cvt_pk_bf16_f32 v5, 1.0, -2.0 ; v5 = 0xc000_3f80
v_cvt_pk_f16_f32 v5, 1.0, -2.0 ; v5 = 0xc000_3c00
v_cvt_f32_fp8 v5, 0x7e ; v5 = 448.0
v_mov_b32 v6, 0x7fc00000
v_maximum3_f32 v5, 1.0, v6, 2.0 ; v5 = 0x7fc0_0000

; on gfx950
v_mov_b32 v2, v0
v_add_u32 v3, 0x100, v0
v_permlane32_swap_b32 v2, v3 ; needs 2: lanes are swapped in a VGPR
s_nop 0 ; v2@31 = 31, 0x100; v3@31 = 63, 0x120

; on gfx950
v_cmpx_eq_u32 vcc, v0, v0
v_permlane16_swap_b32 v2, v3 ; needs 4: lanes are swapped after

; on gfx950
v_lshlrev_b32 v2, 1, v0
ds_write_b16 v2, v0
v_and_b32 v2, 15, v0
v_lshlrev_b32 v2, 3, v2
ds_read_b64_tr_b16 v[4:5], v2 ; v4 = 0x10_0000, 0x11_0001; v5 = 0x30_0020

; on gfx950
v_mov_b32 v2, 0x48403870
v_cvt_scalef32_f32_fp8 v3, v2, 4.0 op_sel:[0,1,0] ; v3 = 8.0
v_cvt_scalef32_pk_f16_fp8 v3, v2, 0.5 op_sel:[1,0,0] ; v3 = 0x4000_3c00
v_cvt_scalef32_pk_f32_fp4 v[4:5], v2, 2.0 ; v4 = 0.0; v5 = 12.0
v_cvt_scalef32_pk_fp8_f32 v2, 2.0, -4.0, 2.0 op_sel:[0,0,0,1] ; v2 = 0xc038_3870
v_cvt_scalef32_pk_fp4_f32 v2, 4.0, -1.0, 0.5 op_sel:[0,0,1,0] ; v2 = 0xc038_c770
v_cvt_scalef32_pk_fp4_f16 v2, v3, 1.0
v_mov_b32 v4, v2 ; needs 1: partial
s_nop 0 ; v4 = 0xc038_c742
