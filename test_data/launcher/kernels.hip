// Needs no ROCm. Each kernel writes a number that comes from the source, the headers and the flags.
#include <shared.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

#if __has_include("optional.h")
#include "optional.h"
#else
#define OPTIONAL 0
#endif
#ifdef __HIP_DEVICE_COMPILE__
#include "device.h"
#else
#define DEVICE 0
#endif

// Enough text for a kernel to be a part of its own, all of which the optimiser removes.
#define TIMES_8(x) x x x x x x x x
#define BULK int unused = 0; TIMES_8(TIMES_8(TIMES_8(TIMES_8(unused++;))))

struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

static __device__ int counter = 5;
static __shared__ int tile[4];

// With a name like those of the libraries, each part gets a copy of it.
extern "C" __attribute__((noinline)) __device__ int __through_lds(int x) {
  ((volatile int *)tile)[1] = x;
  return tile[1] + SHARED;
}

extern "C" __global__ void first(int *out) { BULK out[0] = __through_lds(100) + FLAG; }
extern "C" __global__ void second(int *out) { BULK out[0] = __through_lds(200) + OPTIONAL + DEVICE; }
extern "C" __global__ void writes(int *out) { BULK out[0] = counter++ + WRAPPED; }
extern "C" __global__ void reads(int *out) { BULK out[0] = counter; }

int on_the_host() { return 300 + SHARED; }
