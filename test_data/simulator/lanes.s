; Lane reads and writes ignore EXEC.
s_mov_b64 exec, 12
v_readfirstlane_b32 s6, v1          ; s6 = 8
v_readlane_b32 s6, v1, 40           ; s6 = 160
v_writelane_b32 v1, s6, 0           ; v1 = 160, 4
s_mov_b64 exec, 0
v_readfirstlane_b32 s6, v1          ; s6 = 160

v_mbcnt_lo_u32_b32 v2, 5, 0         ; v2 = 0, 1, 1, 2
v_mbcnt_hi_u32_b32 v2, -1, v2       ; v2@31 = 2, 2, 3
v_accvgpr_write_b32 a7, v1
v_swap_b32 v0, v1                   ; v0 = 0, 4; v1 = 0, 1
v_accvgpr_read_b32 v2, a7           ; v2 = 0, 4

; DPP. A lane with no source keeps its value, or with bound_ctrl reads zero.
v_mov_b32 v2, -1                                                    ; v2 = -1
v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf           ; v2@15 = 14, -1, 16
v_mov_b32_dpp v2, v0 row_shl:1 row_mask:0xf bank_mask:0xf bound_ctrl:1 ; v2@14 = 15, 0, 17
v_mov_b32_dpp v2, v0 quad_perm:[3,2,1,0] row_mask:0x1 bank_mask:0x1 ; v2 = 3, 2, 1, 0, 5
v_add_u32_dpp v2, v0, v1 row_bcast:15 row_mask:0xa bank_mask:0xf    ; v2@31 = 139, 33
v_mov_b32_dpp v2, v0 wave_ror:1 row_mask:0xf bank_mask:0xf          ; v2 = 63, 0
s_mov_b64 exec, 6
v_mov_b32_dpp v2, v1 row_shr:1 row_mask:0xf bank_mask:0xf           ; v2 = 63, 0, 4, 2

ds_bpermute_b32 v2, v1, v0 offset:8                 ; v2@61 = 63, 0, 1
ds_permute_b32 v2, v1, v0 offset:8                  ; v2 = 62, 63, 0
ds_swizzle_b32 v2, v0 offset:swizzle(SWAP,16)       ; v2@31 = 15, 48
ds_swizzle_b32 v2, v0 offset:swizzle(QUAD_PERM,1,1,3,0) ; v2@4 = 5, 5, 7, 4
s_mov_b64 exec, 3
ds_bpermute_b32 v2, v1, v0 offset:4                 ; v2 = 1, 0

; on gfx950
v_mov_b32 v2, 7
v_mov_b32 v3, 8
v_mov_b32 v4, 9
s_nop 1
v_permlane16_swap_b32 v2, v3 ; v2@15 = 7, 8; v3@15 = 7, 8
s_mov_b64 exec, 1
v_permlane32_swap_b32 v0, v4 ; v4 = 9, 9
v_permlane32_swap_b32 v0, v4 bound_ctrl:1 ; v4 = 0, 9
v_permlane32_swap_b32 v0, v4 fi:1 ; v4 = 32, 9
