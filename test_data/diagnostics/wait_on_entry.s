; A function needs its wait on entry only if a caller leaves a load pending.
.type patient,@function
patient:
  s_call_b64 s[30:31], safe
  s_endpgm
.type hasty,@function
hasty:
  global_load_dword v0, v1, s[0:1]
  s_call_b64 s[30:31], unsafe
  s_endpgm
.type safe,@function
safe:
  v_add_f32 v0, v0, v0
  s_setpc_b64 s[30:31]
.type unsafe,@function
unsafe:
  v_add_f32 v0, v0, v0
  s_setpc_b64 s[30:31]
