; Wrapping, clamping and carries.
v_add_u32 v2, -2, v0                        ; v2 = -2, -1, 0
v_add_u32 v2, -2, v0 clamp                  ; v2 = -2, -1, -1
v_sub_co_u32 v2, vcc, 1, v0                 ; v2 = 1, 0, -1; vcc_lo = -4
v_subbrev_co_u32 v2, vcc, 2, v0, vcc        ; v2 = -2, -1, -1, 0; vcc_lo = 7
v_mad_u64_u32 v[2:3], s[6:7], -1, v0, -1    ; v2 = -1, -2, -3; v3 = -1, 0, 1; s6 = -2
v_mul_i32_i24 v2, 0x1ffffff, v0             ; v2 = 0, -1, -2
v_med3_i32 v2, v0, 2, 1                     ; v2 = 1, 1, 2, 2

; Shift amounts wrap.
v_lshlrev_b32 v2, 33, v0                    ; v2 = 0, 2
v_alignbit_b32 v2, 1, 0, v1                 ; v2 = 0, 0x10000000
v_bfe_i32 v2, 6, 1, v0                      ; v2 = 0, -1, -1, 3
v_lshl_add_u64 v[2:3], 1, v0, 0             ; v2 = 1, 2, 4, 8, 16, 1

; A comparison writes zero for inactive lanes, and other results leave them alone.
v_mov_b32 v2, 7
s_mov_b64 exec, 5
s_mov_b64 vcc, -1
v_cmp_le_u32 vcc, 0, v0                     ; vcc_lo = 5; vcc_hi = 0
v_cndmask_b32 v2, 0, v1, vcc                ; v2 = 0, 7, 8, 7
v_cmpx_eq_u32 vcc, 2, v0
s_mov_b32 s6, exec_lo                       ; s6 = 4

; Short 16-bit instructions clear the upper half; those with op_sel keep the other one.
v_mov_b32 v2, -1
v_add_u16 v2, 1, v0                         ; v2 = 1, 2
v_mad_u16 v2, v2, 3, 1 op_sel:[0,0,0,1]     ; v2 = 0x40001, 0x70002
v_mad_u16 v2, v2, 1, 1 op_sel:[1,0,0,0]     ; v2 = 0x40005, 0x70008
v_mad_legacy_u16 v2, v2, 1, 0               ; v2 = 5, 8

; Packed operations. An inline constant fills only the low half.
v_mov_b32 v2, 0x0005fffe
v_pk_add_u16 v3, v2, 3                                  ; v3 = 0x00050001
v_pk_add_u16 v3, v2, 3 op_sel_hi:[1,0] clamp            ; v3 = 0x0008ffff
v_pk_sub_i16 v3, 0, v2 op_sel:[0,1] op_sel_hi:[0,0]     ; v3 = 0x0002fffb
v_pk_mov_b32 v[4:5], v[0:1], v[2:3] op_sel:[1,0]        ; v4 = 0, 4; v5 = 0x0005fffe
v_dot2_i32_i16 v3, v2, v2, 1                            ; v3 = 30
v_dot4_u32_u8 v3, v2, v2, 0                             ; v3 = 129566
v_dot8c_i32_i4 v3, v2, v2                               ; v3 = 129598

; Bytes.
v_mov_b32 v2, 0x81020384
v_mov_b32 v3, 0x0c0a0d04
v_perm_b32 v4, v2, 0, v3                    ; v4 = 0x0000ff84
v_sad_u8 v4, v2, 0, 1                       ; v4 = 267
v_mov_b32_sdwa v3, sext(v2) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_3 ; v3 = 0xff810d04
v_mov_b32_sdwa v3, v2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_0           ; v3 = 0xffff8400
v_add_u32_sdwa v3, v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_1 src1_sel:BYTE_2 ; v3 = 5
