// HIP's printf, with strings on either side of a word's end, a format that is no constant, and an assertion.
#include <hip/hip_runtime.h>

extern "C" __global__ void print(const int *in, const char *format) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  printf("%d: %s|%s|%5.2f|%lld|%c\n", id, "seven77", "eight888", in[id] / 4.0f, in[id] * (1ll << 40), 'a' + id);
  if (id == 3)
    printf(format, -6, in[id]);
}

extern "C" __global__ void insist(const int *in) {
  assert(in[threadIdx.x] < 3);
}
