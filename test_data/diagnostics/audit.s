; Each finding of the audit is a warning at its own line.
.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
.type k,@function
k:
  global_load_dword v0, v1, s[0:1]
  v_rcp_f32 v2, v0
  v_pk_add_f32 v[4:5], v[2:3], v[2:3] op_sel:[0,1]
  s_endpgm
