; Scalar loads ignore the low two bits of the address.
s_load_dwordx2 s[6:7], s[4:5], 7            ; s6 = 101; s7 = 102
s_mov_b32 s8, 16
s_load_dword s6, s[4:5], s8 offset:-4       ; s6 = 103

; Narrow accesses. With SRAM ECC a d16 load clears the other half.
global_load_sbyte v2, v1, s[4:5] offset:108         ; v2 = 127, -128
global_load_sbyte_d16_hi v2, v1, s[4:5] offset:108  ; v2 = 0x007f0000, 0xff800000
global_store_short_d16_hi v1, v2, s[4:5] offset:1
global_load_dword v2, v1, s[4:5]                    ; v2 = 0x7f64, 0xff8065

; Atomics take the lanes in order.
v_mov_b32 v2, 0
global_atomic_add v3, v2, v0, s[4:5] sc0            ; v3 = 100, 100, 101, 103
v_mov_b32 v4, 7
v_mov_b32 v5, 102
global_atomic_cmpswap v1, v[4:5], s[4:5]
global_load_dword v3, v1, s[4:5]                    ; v3 = 2116, 101, 7, 103
ds_write_b32 v2, v2
ds_inc_rtn_u32 v3, v2, v4                           ; v3@6 = 6, 7, 0
ds_cmpst_rtn_b32 v3, v2, v2, v5                     ; v3 = 0, 102
v_mov_b32 v4, -1
ds_min_rtn_i32 v3, v2, v4                           ; v3 = 102, -1
ds_append v3                                        ; v3 = -1, -1
ds_read_b32 v3, v2                                  ; v3 = 63

; Pairs in LDS, and a negative base with a positive offset.
ds_write2st64_b32 v1, v0, v1 offset0:0 offset1:1
v_subrev_u32 v2, 4, v1
ds_read2_b32 v[2:3], v2 offset0:1 offset1:65        ; v2 = 0, 1; v3 = 0, 4
s_mov_b32 m0, 512
s_nop 0
global_load_lds_dword v1, s[4:5] offset:4
s_waitcnt vmcnt(0)
ds_read_addtid_b32 v2 offset:4                      ; v2 = 101, 102

; The apertures lead to LDS and to each lane's own scratch.
s_mov_b32 s6, 8
scratch_store_dword off, v0, s6 offset:4
v_mov_b64 v[2:3], src_private_base
flat_load_dword v4, v[2:3] offset:12                ; v4 = 0, 1, 2
v_mov_b64 v[2:3], src_shared_base
v_mov_b32 v2, v1
flat_store_dword v[2:3], v1
ds_read_b32 v4, v1                                  ; v4 = 0, 4, 8

; Beyond a buffer's range, each dword loads as zero and is not stored.
s_mov_b32 s6, 12
s_mov_b32 s7, 0x20000
buffer_load_dwordx2 v[2:3], v1, s[4:7], 0 offen     ; v2 = 100, 101, 102, 0; v3 = 101, 102, 0
s_buffer_load_dwordx4 s[8:11], s[4:7], 0            ; s10 = 102; s11 = 0
buffer_store_dword v0, v1, s[4:7], 0 offen
global_load_dword v2, v1, s[4:5]                    ; v2 = 0, 1, 2, 103

; A stale scalar load is good enough for the first guess of a compare-and-swap.
v_mov_b32 v2, 0
global_store_dword v2, v2, s[4:5]
s_waitcnt 0
s_load_dword s6, s[4:5], 0
s_waitcnt 0
v_mov_b32 v4, 1
v_mov_b32 v5, s6
global_atomic_cmpswap v2, v[4:5], s[4:5]
