// Runs the kernel `run` of a SPIR-V module on an OpenCL device, and the function `compute` that is
// linked in here on the host. Prints each result that differs, and then how many were compared.
//
//     host MODULE.spv RESULTS_PER_ITEM

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Each item has three operands of up to eight lanes.
enum { ITEMS = 512, OPERANDS = 24 };

void compute(const uint64_t *operands, uint64_t *results);

// OpenCL's built-ins that programs.ll calls, a bit at a time, under their mangled names.
uint64_t bit_reverse(uint64_t) __asm__("_Z11bit_reversem");
uint64_t insert(uint64_t, uint64_t, unsigned, unsigned) __asm__("_Z15bitfield_insertmmjj");
uint64_t extract(uint64_t, unsigned, unsigned) __asm__("_Z25bitfield_extract_unsignedmjj");
uint64_t extract_signed(uint64_t, unsigned, unsigned) __asm__("_Z23bitfield_extract_signedmjj");

static uint64_t copy_bit(uint64_t to, unsigned to_bit, uint64_t from, unsigned from_bit) {
  return (to & ~(UINT64_C(1) << to_bit)) | (from >> from_bit & 1) << to_bit;
}

uint64_t bit_reverse(uint64_t value) {
  uint64_t reversed = 0;
  for (unsigned bit = 0; bit < 64; bit++)
    reversed = copy_bit(reversed, bit, value, 63 - bit);
  return reversed;
}

uint64_t insert(uint64_t base, uint64_t field, unsigned offset, unsigned count) {
  for (unsigned bit = 0; bit < count; bit++)
    base = copy_bit(base, offset + bit, field, bit);
  return base;
}

uint64_t extract(uint64_t base, unsigned offset, unsigned count) {
  uint64_t field = 0;
  for (unsigned bit = 0; bit < count; bit++)
    field = copy_bit(field, bit, base, offset + bit);
  return field;
}

uint64_t extract_signed(uint64_t base, unsigned offset, unsigned count) {
  uint64_t field = extract(base, offset, count);
  for (unsigned bit = count; count > 0 && bit < 64; bit++)
    field = copy_bit(field, bit, field, count - 1);
  return field;
}

static void check(cl_int status, const char *step) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "cannot %s: error %d\n", step, status);
    exit(1);
  }
}

// Half of them are at the edge of some width, or of a class of doubles.
static uint64_t operand(void) {
  static const int edges[] = {0, 1, 3, 4, 7, 8, 15, 23, 24, 31, 32, 47, 48, 52, 63};
  static uint64_t state = 1;
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  uint64_t edge = (UINT64_C(1) << edges[state % (sizeof edges / sizeof *edges)]) - (state >> 20 & 1);
  return state >> 30 & 1 ? state : state >> 31 & 1 ? edge : -edge;
}

static cl_program build(cl_context context, cl_device_id device, const char *path) {
  static char bytes[1 << 24];
  FILE *file = fopen(path, "rb");
  check(file ? CL_SUCCESS : CL_INVALID_VALUE, "open the module");
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  cl_int status;
  cl_program program = clCreateProgramWithIL(context, bytes, size, &status);
  check(status, "read the module");
  status = clBuildProgram(program, 1, &device, "", NULL, NULL);
  if (status != CL_SUCCESS &&
      !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof bytes, bytes, NULL))
    fputs(bytes, stderr);
  check(status, "build the module");
  return program;
}

int main(int count, char **arguments) {
  check(count == 3 ? CL_SUCCESS : CL_INVALID_VALUE, "read the arguments");
  size_t results = strtoul(arguments[2], NULL, 10), items = ITEMS, group = 1;
  size_t size = ITEMS * results * sizeof(uint64_t);
  static uint64_t operands[ITEMS * OPERANDS];
  uint64_t *device_results = calloc(1, size), *host_results = calloc(results, sizeof(uint64_t));
  for (size_t at = 0; at < ITEMS * OPERANDS; at++)
    operands[at] = operand();

  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "make a context");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status, "make a queue");
  cl_kernel kernel = clCreateKernel(build(context, device, arguments[1]), "run", &status);
  check(status, "find the kernel");
  cl_mem buffers[] = {
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof operands, operands, NULL),
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, device_results, NULL),
  };
  for (cl_uint at = 0; at < 2; at++)
    check(clSetKernelArg(kernel, at, sizeof(cl_mem), &buffers[at]), "pass a buffer");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL), "launch");
  check(clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, size, device_results, 0, NULL, NULL),
        "read the results");

  for (size_t item = 0; item < ITEMS; item++) {
    compute(operands + item * OPERANDS, host_results);
    for (size_t at = 0; at < results; at++)
      if (device_results[item * results + at] != host_results[at])
        printf("%zu is %#" PRIx64 ", not %#" PRIx64 ", in item %zu\n", at,
               device_results[item * results + at], host_results[at], item);
  }
  printf("%zu\n", ITEMS * results);
  return 0;
}
