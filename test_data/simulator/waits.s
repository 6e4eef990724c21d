; Vector memory answers in order, stores included.
global_load_dword v2, v1, s[4:5]
global_load_dword v3, v1, s[4:5]
s_nop 0
global_store_dword v1, v0, s[4:5]
s_waitcnt vmcnt(2)
v_mov_b32 v4, v2
v_mov_b32 v4, v3                    ; finding: read while pending on vmcnt (v3)
v_mov_b32 v3, 0                     ; finding: overwritten while pending on vmcnt
s_waitcnt vmcnt(1)
v_mov_b32 v4, v3

; One load may overwrite another's target, but not in LDS.
global_load_dword v2, v1, s[4:5]
global_load_dword v2, v1, s[4:5]
ds_read_b32 v3, v1
ds_read_b32 v3, v1                  ; finding: overwritten while pending on lgkmcnt

; Cache maintenance does not count.
global_load_dword v2, v1, s[4:5]
buffer_inv sc1
s_waitcnt vmcnt(1)
v_mov_b32 v4, v2                    ; finding: pending on vmcnt

; LDS answers in order, unless something else shares its counter.
ds_read_b32 v2, v1
ds_read_b32 v3, v1
s_waitcnt lgkmcnt(1)
v_mov_b32 v4, v2
s_load_dword s6, s[4:5], 0
s_waitcnt lgkmcnt(1)
v_mov_b32 v4, v3                    ; finding: pending on lgkmcnt (v3)

s_load_dword s6, s[4:5], 0
s_load_dword s7, s[4:5], 4
s_waitcnt lgkmcnt(1)
s_mov_b32 s8, s6                    ; finding: pending on lgkmcnt (s6)

; A flat access needs zero on both counters.
v_mov_b64 v[4:5], s[4:5]
flat_load_dword v2, v[4:5]
global_load_dword v3, v1, s[4:5]
s_waitcnt vmcnt(1) lgkmcnt(0)
v_mov_b32 v6, v2                    ; finding: pending on vmcnt
flat_load_dword v2, v[4:5]          ; finding: overwritten while pending on vmcnt
s_waitcnt vmcnt(0)
v_mov_b32 v6, v2                    ; finding: pending on lgkmcnt

global_load_lds_dword v1, s[4:5]
ds_read_b32 v2, v1 offset:256
ds_read_b32 v3, v1                  ; finding: a load to it is pending
s_waitcnt vmcnt(0)
ds_read_b32 v4, v1

s_load_dword s6, s[4:5], 8
global_store_dword v1, v0, s[4:5] offset:12
global_store_dword v1, v0, s[4:5]   ; finding: may overtake a scalar load

s_store_dword s4, s[4:5], 0
s_endpgm                            ; finding: s_dcache_wb

s_store_dword s4, s[4:5], 0
s_dcache_wb
