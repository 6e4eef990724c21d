// OpenCL's printf, with vectors and a format that the metadata must escape.
kernel void print(global const int *in) {
  int x = in[get_global_id(0)];
  printf("%s: %d %.1f %v3hld %.1v2hlf %#v4hhx\n", "x", x, x / 2.0f, (int3)(x, 1, 2), (float2)(x, 0.5f), (uchar4)(x));
}
