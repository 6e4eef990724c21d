// A kernel whose scratch is set by its header.
#include "tile.h"

kernel void gather(global int *data) {
  int words[WORDS * SCALE];
  for (int i = 0; i < WORDS * SCALE; i++) ((volatile int *)words)[i] = data[i];
  data[__builtin_amdgcn_workitem_id_x()] = pick(words, data[0]);
}
