; on gfx1030 gfx1030:wavefrontsize64+
; `flat_scratch` is two hardware registers.
s_add_u32 s6, s6, s9
s_addc_u32 s7, s7, 0
s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s6
s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s7
s_add_u32 s0, s0, s9
s_addc_u32 s1, s1, 0
buffer_store_dword v0, off, s[0:3], 0 offset:12
v_mov_b32 v2, 12
scratch_load_dword v3, v2, off ; v3 = 0, 1, 2

; on gfx1030
v_mov_b32 v2, 0
scratch_store_dword v2, v0, off ; fault: flat_scratch that does not lead

; on gfx1030
; A 16-bit result keeps the high half, unless SDWA says otherwise.
v_mov_b32 v2, 0x12345678
v_add_f16 v2, 1.0, 1.0 ; v2 = 0x1234_4000
v_add_nc_u16 v2, 3, 4 ; v2 = 0x1234_0007
v_add_nc_u16 v2, 3, 5 op_sel:[0,0,1] ; v2 = 0x8_0007
v_mov_b32_sdwa v3, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 ; v3 = 0x800

; on gfx1030
; `lgkmcnt` has six bits, and stores are not on `vmcnt`.
global_load_dword v2, v1, s[4:5]
global_store_dword v1, v0, s[4:5] offset:256
s_waitcnt vmcnt(1)
v_mov_b32 v3, v2 ; finding: pending on vmcnt
ds_read_b32 v4, v1
s_waitcnt vmcnt(0) lgkmcnt(16)
v_mov_b32 v3, v4 ; finding: pending on lgkmcnt

; on gfx1030 gfx1030:wavefrontsize64+
; Arithmetic is interlocked.
s_inst_prefetch 1
v_rcp_f32 v2, v0
v_mov_b32 v3, v2
v_cmpx_eq_u32 v0, v0
v_permlane16_b32 v4, v3, 0, 0

; on gfx1030
global_atomic_fmax v1, v0, s[4:5]
s_denorm_mode 15 ; needs 3: s_denorm_mode follows

; on gfx1030
global_atomic_fmax v1, v0, s[4:5]
v_mov_b32 v2, 0
s_denorm_mode 15
