// Needs no ROCm. It is compiled twice, once with MAIN, and linked with runtime.cpp.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1) : x(x), y(1), z(1) {}
};
extern "C" int printf(const char *, ...);
extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = nullptr);
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

static __device__ int counter;
static __global__ void plain(int *out) { *out = counter; }
template <int N> __global__ void shared_by_both(int *out) { *out = N; }
template __global__ void shared_by_both<2>(int *);

inline int next() {
  static int count = printf("first use\n");
  return ++count;
}

struct Early {
  Early();
  virtual ~Early() { printf("destroys %d\n", next()); }
};
static Early early;

// Enough text for a function to be a part of its own.
#define TIMES_8(x) x x x x x x x x
#define BULK int unused = 0; TIMES_8(TIMES_8(TIMES_8(TIMES_8(unused++;))))

#ifndef MAIN
Early::Early() { printf("constructs %d\n", next()); }
void fail() { BULK throw 7; }
const void *launch() {
  plain<<<1, 1>>>(nullptr);
  shared_by_both<1><<<1, 1>>>(nullptr);
  return &counter;
}
#else
void fail();
const void *launch();

extern "C" const char *name_of(const void *);

int main() {
  printf("names the variable %s\n", name_of(launch()));
  shared_by_both<1><<<1, 1>>>(nullptr);
  try {
    fail();
  } catch (int thrown) {
    printf("catches %d after %d\n", thrown, next());
  }
}
#endif
