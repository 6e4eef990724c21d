// Stands in for HIP's runtime, and prints what a program registers and launches.
struct dim3 { unsigned x, y, z; };
extern "C" int printf(const char *, ...);

static struct { const void *handle; const char *name; } known[16];
static int count;

extern "C" const char *name_of(const void *handle) {
  for (int index = 0; index < count; index++)
    if (known[index].handle == handle) return known[index].name;
  return "that is unknown";
}

extern "C" {
void *__hipRegisterFatBinary(const char **wrapper) {
  printf("registers %.24s, at %lu\n", wrapper[1], (unsigned long)wrapper[1] % 4096);
  return wrapper;
}
void __hipUnregisterFatBinary(void *) { printf("unregisters\n"); }
int __hipRegisterFunction(void *, void *handle, const char *name, char *, int, void *, void *, void *, void *, void *) {
  known[count++] = {handle, name};
  return printf("registers %s\n", name);
}
void __hipRegisterVar(void *, void *shadow, const char *name, char *, int, unsigned long, int, int) {
  known[count++] = {shadow, name};
}
int __hipPushCallConfiguration(dim3, dim3, unsigned long, void *) { return 0; }
int __hipPopCallConfiguration(dim3 *, dim3 *, unsigned long *, void **) { return 0; }
int hipLaunchKernel(const void *handle, dim3, dim3, void **, unsigned long, void *) {
  return printf("launches the kernel %s\n", name_of(handle));
}
}
