// The program that docs/cmake.md builds: it scales some numbers on the GPU, and adds them up.

#include <cstdio>

#include <hip/hip_runtime.h>

constexpr int count = 4;

template <typename T> __global__ void scale(T *values, T factor) {
  values[threadIdx.x] *= factor;
}

template __global__ void scale(int *, int);

__global__ void total(const float *values, float *sum) {
  atomicAdd(sum, fabsf(values[threadIdx.x]));
}

int main() {
  // The last is the sum.
  float host[count + 1] = {1, -2, 3, -4, 0};
  float *device = nullptr;
  hipError_t status = hipMalloc(&device, sizeof host);
  if (status == hipSuccess) {
    status = hipMemcpy(device, host, sizeof host, hipMemcpyHostToDevice);
  }
  if (status == hipSuccess) {
    scale<<<1, count>>>(device, 2.0f);
    total<<<1, count>>>(device, device + count);
    status = hipMemcpy(host, device, sizeof host, hipMemcpyDeviceToHost);
  }
  if (status != hipSuccess) {
    std::fprintf(stderr, "%s\n", hipGetErrorString(status));
    return 1;
  }
  std::printf("%g\n", host[count]);
}
