; Vector memory answers in order, stores included.
global_load_dword v2, v1, s[4:5]
global_load_dword v3, v1, s[4:5]
s_nop 0
global_store_dword v1, v0, s[4:5]
s_waitcnt vmcnt(2)
v_mov_b32 v4, v2
v_mov_b32 v4, v3                    ; read-before-wait

; on gfx1100
; RDNA counts stores apart.
global_load_b32 v2, v1, s[4:5]
global_store_b32 v1, v0, s[4:5]
s_waitcnt vmcnt(1)
v_mov_b32 v3, v2                    ; read-before-wait

; One wait cures every use of a load, so only the first is told.
ds_read_b32 v2, v1
v_mov_b32 v3, v2                    ; read-before-wait
v_mov_b32 v4, v2

; A wait on one path does nothing for another.
ds_read_b32 v2, v1
s_cbranch_scc0 .Lother
v_mov_b32 v3, v2                    ; read-before-wait
s_endpgm
.Lother:
v_mov_b32 v4, v2                    ; read-before-wait

; A long branch may form its distance in a register.
ds_read_b32 v2, v1
s_getpc_b64 s[6:7]
s_add_i32 s8, 16, 4
s_add_u32 s6, s6, s8
s_addc_u32 s7, s7, 0
s_setpc_b64 s[6:7]
s_endpgm
v_mov_b32 v3, v2                    ; read-before-wait

; A load may overwrite the result of one that answers before it.
global_load_dword v2, v1, s[4:5]
global_load_dword v2, v1, s[4:5]
ds_read_u16_d16 v3, v1
ds_read_u16_d16_hi v3, v1
ds_read_b32 v2, v1                  ; write-before-wait

; on gfx1201
global_load_b32 v2, v1, s[4:5]
global_load_b32 v2, v1, s[4:5]      ; write-before-wait

; on gfx1201
; The arms of an `if` write different lanes. What is loaded before it, or after it, has them all.
global_load_b32 v3, v1, s[4:5]
s_and_saveexec_b32 s0, vcc_lo
s_xor_b32 s0, exec_lo, s0
global_load_b32 v2, v1, s[4:5]
global_load_b32 v5, v1, s[4:5]
s_and_not1_saveexec_b32 s1, s0
global_load_b32 v2, v1, s[4:5]
global_load_b32 v3, v1, s[4:5]      ; write-before-wait
s_or_b32 exec_lo, exec_lo, s1
global_load_b32 v5, v1, s[4:5]      ; write-before-wait

; Scalar memory answers in any order, and does not disturb that of LDS.
ds_read_b32 v2, v1
s_load_dword s6, s[4:5], 0
ds_read_b32 v3, v1
s_load_dword s7, s[4:5], 4
s_waitcnt lgkmcnt(1)
v_mov_b32 v4, v2
s_mov_b32 s8, s6                    ; read-before-wait

; A flat access needs zero on both counters.
flat_load_dword v2, v[4:5]
global_load_dword v3, v1, s[4:5]
s_waitcnt vmcnt(1) lgkmcnt(0)
v_mov_b32 v6, v2                    ; read-before-wait

; A full counter stalls issue, so the oldest access is done.
ds_read_b32 v2, v1
ds_read_b32 v3, v1
.rept 14
ds_write_b32 v1, v0
.endr
v_mov_b32 v4, v2
v_mov_b32 v4, v3                    ; read-before-wait

buffer_load_dword v2, v1, s[4:7], 0 offen
buffer_load_dword v3, v1, s[4:7], 0 offen
.rept 62
buffer_load_dword v4, v1, s[4:7], 0 offen
.endr
v_mov_b32 v5, v2
v_mov_b32 v5, v3                    ; read-before-wait

; The count must hold on the path that has the fewest accesses.
global_load_dword v2, v1, s[4:5]
s_cbranch_execz .Lskip
global_load_dword v3, v1, s[4:5]
.Lskip:
s_waitcnt vmcnt(1)
v_mov_b32 v4, v2                    ; read-before-wait

; A load reaches the next trip of a loop.
.Lloop:
v_mov_b32 v3, v2                    ; read-before-wait
global_load_dword v2, v1, s[4:5]
s_cbranch_scc1 .Lloop

; A long branch is followed.
global_load_dword v2, v1, s[4:5]
s_getpc_b64 s[6:7]
.Lfrom:
s_add_u32 s6, s6, (.Lto-.Lfrom)&4294967295
s_addc_u32 s7, s7, (.Lto-.Lfrom)>>32
s_setpc_b64 s[6:7]
s_waitcnt vmcnt(0)
.Lto:
v_mov_b32 v3, v2                    ; read-before-wait

; Code that only a computed jump reaches is audited too.
s_setpc_b64 s[6:7]
s_load_dword s6, s[4:5], 0
s_mov_b32 s7, s6                    ; read-before-wait

; A callee waits for everything, but the call needs its own address. A trap does not return.
global_load_dword v2, v1, s[4:5]
s_load_dwordx2 s[6:7], s[4:5], 0
s_swappc_b64 s[30:31], s[6:7]       ; read-before-wait
global_load_dword v3, v2, s[4:5]
s_trap 2
v_mov_b32 v4, v3

; on gfx942 gfx1100 gfx1201
; called
v_mov_b32 v0, v1                    ; wait-on-entry
s_setpc_b64 s[30:31]

; called
s_waitcnt vmcnt(0) lgkmcnt(0)
global_load_dword v0, v[0:1], off
s_setpc_b64 s[30:31]                ; wait-before-return

; called
; A tail call leaves the wait to its callee.
s_waitcnt vmcnt(0) lgkmcnt(0)
global_load_dword v0, v[0:1], off
s_setpc_b64 s[4:5]

global_load_lds_dword v1, s[4:5]
s_barrier
ds_read_b32 v3, v1                  ; lds-before-wait

; on gfx900 gfx908
ds_write_b32 v1, v0
s_barrier                           ; barrier-before-wait

; on gfx908:xnack- gfx90a gfx1030
ds_write_b32 v1, v0
s_barrier

; One buffer may be read while the next is loading.
global_load_lds_dword v1, s[4:5]
global_load_lds_dword v2, s[4:5]
s_waitcnt vmcnt(1)
ds_read_b32 v3, v1

s_store_dword s4, s[4:5], 0
s_cbranch_scc0 .Lend
s_dcache_wb
.Lend:
s_endpgm                            ; scalar-store-write-back

s_store_dword s4, s[4:5], 0 glc
s_endpgm

; on gfx1201
; Scalar memory has a counter of its own, and an invalidation counts as a load.
s_load_b32 s6, s[4:5], 0
global_load_b32 v5, v1, s[4:5]
global_inv scope:SCOPE_SE
s_wait_loadcnt_dscnt 0x100
v_mov_b32 v4, v5
s_mov_b32 s7, s6                    ; read-before-wait

; on gfx1201
; So have samples.
image_sample v2, v0, s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_1D
s_wait_loadcnt 0
v_mov_b32 v3, v2                    ; read-before-wait

; on gfx1030
; A sample and a load may answer in either order.
image_sample v2, v0, s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_1D
global_load_dword v2, v1, s[4:5]    ; write-before-wait

; on gfx1250
; A VGPR of another bank is another register.
global_load_b32 v2, v1, s[4:5]
s_set_vgpr_msb 1
v_mov_b32 v3, v2
s_set_vgpr_msb 0x100
v_mov_b32 v3, v2                    ; read-before-wait
