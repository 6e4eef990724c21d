; An instruction that cannot be read is placed on its line.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.text
.type f,@function
f:
  v_no_such_thing v0, v1
  v_add_f32 v0, v1
  s_setpc_b64 s[30:31]
