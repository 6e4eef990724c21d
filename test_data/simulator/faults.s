global_load_dword v2, v1, s[4:5] offset:260 ; fault: 4 bytes at offset 512 of argument 0, which has 512

global_store_byte v1, v0, s[4:5] offset:261 ; fault: wave 0, lane 63

global_load_dword v2, v1, s[4:5] offset:-4  ; fault: offset -4 of argument 0

; A buffer lies across a 4 GiB boundary, so a lost carry shows.
s_add_u32 s4, s4, 256
s_load_dword s6, s[4:5], 0                  ; fault: out of bounds

; The vector offset is unsigned.
v_mov_b32 v2, -4
global_load_dword v2, v2, s[4:5] offset:4   ; fault: out of bounds

; The arguments are readable up to 64 bytes.
s_load_dword s6, s[0:1], 60
s_load_dword s7, s[0:1], 64                 ; fault: offset 64 of the kernel arguments

s_load_dwordx2 s[6:7], s[4:5], 508          ; fault: 8 bytes at offset 508

global_store_byte v0, v0, s[0:1]            ; fault: a store to the kernel arguments, which is read-only

v_mov_b64 v[2:3], 0
flat_load_dword v2, v[2:3]                  ; fault: nothing is mapped at 0x0

ds_read_b32 v2, v1 offset:772               ; fault: offset 1024 of LDS

scratch_store_dword v1, v0, off             ; fault: stack overflow: 4 bytes at offset 64

; A scratch address does not wrap.
v_mov_b32 v2, -4
scratch_load_dword v2, v2, off offset:4     ; fault: stack overflow

global_atomic_add v0, v0, s[4:5]            ; fault: not aligned

v_mov_b32 v32, 0                            ; fault: v32 is beyond

v_accvgpr_write_b32 a8, 0                   ; fault: a8 is beyond

s_mov_b32 s25, 0
s_mov_b32 s26, 0                            ; fault: s26 is beyond

s_trap 2                                    ; fault: trap 2

s_branch -1                                 ; fault: runaway loop

s_setpc_b64 s[4:5]                          ; fault: where there is no code

s_sethalt 1                                 ; fault: does not execute
