; In assembly, labels and symbols are found, but not in comments.
.set count, 4
f:
  s_mov_b32 s0, $0count
.Lagain:
  s_sub_u32 s0, s0, 1 ; count down
  s_cbranch_scc0 $0.Lagain
  s_endpgm
