// Small and large blocks, which later workgroups get again once they are freed.
#include <hip/hip_runtime.h>

extern "C" __global__ void reuse(int *sum) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int count = threadIdx.x == 7 ? 2000 : 1 + id % 3;
  volatile int *block = static_cast<int *>(malloc(count * sizeof(int)));
  volatile long *boxed = new long(id);
  // The optimiser would remove an allocation whose address it can follow.
  asm volatile("" : : "v"(block), "v"(boxed) : "memory");
  block[count - 1] = id;
  atomicAdd(sum, block[count - 1] + int(*boxed));
  free(const_cast<int *>(block));
  delete boxed;
}
