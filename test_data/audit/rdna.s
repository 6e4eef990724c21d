; on gfx1100
v_rcp_f32 v2, v0
s_nop 15
v_mov_b32 v3, v2                    ; trans-result

; on gfx1100
; Memory, a second transcendental or six VALUs leave time enough.
v_rcp_f32 v2, v0
ds_store_b32 v1, v0
v_rcp_f32 v3, v2
v_rcp_f32 v4, v0
v_rcp_f32 v5, v0
.rept 6
v_mov_b32 v6, v3
.endr
v_mov_b32 v6, v5

; on gfx1100 gfx1201
v_cmpx_eq_u32 v0, v0
v_nop
v_permlane16_b32 v2, v0, 0, 0       ; cmpx-permlane
v_permlane16_b32 v2, v0, 0, 0

; on gfx1100:wavefrontsize64+
v_mov_b32 v2, 0
s_mov_b64 exec, -1
v_mov_b32 v3, 0
v_add_f32 v4, v2, v3                ; partial-forwarding

; on gfx1100:wavefrontsize64+
v_cndmask_b32 v2, 0, 1, s[8:9]
s_mov_b64 s[8:9], 0
s_mov_b32 s10, s8                   ; mask-write

; on gfx1201
; A pair is at risk only once a VALU has read one of its registers, on any path.
s_mov_b32 s7, 0
s_cbranch_scc0 .Ljoin
v_mov_b32 v2, s7
.Ljoin:
s_mov_b32 s6, 0
s_mov_b32 s8, s6                    ; sgpr-write
s_mov_b32 s6, 0
s_load_b32 s9, s[4:5], 0
v_mov_b32 v2, s6

; on gfx1201
v_cndmask_b32 v2, 0, v0, vcc_lo
v_cmp_eq_u32 vcc_lo, 0, v0
v_cndmask_b32 v2, 0, v0, vcc_lo     ; sgpr-write

; on gfx1201
; An SALU does wait for a VALU's result.
v_mov_b32 v2, s6
v_readfirstlane_b32 s6, v0
s_mov_b32 s8, s6
v_mov_b32 v2, s6

; on gfx1151 gfx1201
v_rcp_f32 v2, v0
v_mov_b32 v3, v2

; on gfx1250
v_rcp_f32 v2, v0
v_mov_b32 v3, v2                    ; trans-result
v_rcp_f32 v2, v0
v_mov_b32 v0, 0                     ; trans-source

; on gfx1010
global_load_dword v2, v1, s[4:5]
s_mov_b32 s4, 0                     ; vmem-scalar-write
s_waitcnt_depctr 0xffe3
s_mov_b32 s5, 0

; on gfx1010
s_load_dword s6, s[4:5], 0
v_readfirstlane_b32 s4, v0          ; smem-vector-write
s_mov_b32 null, 0
v_readfirstlane_b32 s5, v0

; on gfx1010
s_mov_b32 s4, exec_lo
v_cmpx_eq_u32 v0, v1                ; exec-read-cmpx

; on gfx1010
ds_write_b32 v1, v0
s_cbranch_scc0 .Lnext
.Lnext:
global_store_dword v1, v0, s[4:5]   ; lds-branch-vmem

; on gfx1030
; RDNA 2 has none of those.
ds_write_b32 v1, v0
s_cbranch_scc0 .Lnext
.Lnext:
global_store_dword v1, v0, s[4:5]
s_mov_b32 s4, exec_lo
v_cmpx_eq_u32 v0, v1

; on gfx1010 gfx1030
global_atomic_fmax v1, v0, s[4:5]
s_denorm_mode 0                     ; needs 3: atomic-denorm-mode

; on gfx1201
v_mov_b32 v2, s6
s_mov_b32 s6, 0
s_swappc_b64 s[30:31], s[4:5]       ; sgpr-write

; on gfx1010
image_sample_d v0, [v1, v3, v5, v7, v9, v11], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D
buffer_load_dword v2, off, s[12:15], 0 offset:4 ; needs 1: nsa-buffer

; on gfx1201
; One `ds_nop` does not clear the record of SGPRs that were read, and four do.
v_mov_b32 v0, s4
ds_nop
s_mov_b32 s4, 1
v_mov_b32 v1, s4                    ; sgpr-write
ds_nop
ds_nop
ds_nop
ds_nop
s_mov_b32 s4, 2
v_mov_b32 v1, s4

; on gfx1201
; An image access lets a write settle.
v_mov_b32 v0, s4
s_mov_b32 s4, 1
image_load v2, v3, s[8:15] dmask:1 dim:SQ_RSRC_IMG_1D
v_mov_b32 v1, s4
