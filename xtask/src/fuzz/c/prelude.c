typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef __int128 i128;
typedef unsigned __int128 u128;
typedef _Float16 f16;
typedef float f32;
typedef double f64;
#define I(bits) _BitInt(bits)
#define U(bits) unsigned _BitInt(bits)
#define V(element, length) __typeof__(element __attribute__((ext_vector_type(length))))
#define BITS __builtin_bit_cast
#define CONVERT __builtin_convertvector
#define MIX(value) h = (h << 5 | h >> 27) + (u32)(value)

// Each lane has four words of `shared`, four of `out` and then a word for its result.
static inline __attribute__((always_inline)) u32 body(u32 x, u32 u, const u32 *in, u32 *out, u32 *shared);

#ifdef __AMDGPU__
#define LANE __builtin_amdgcn_workitem_id_x()
#define EXTERN extern
#define GLOBAL __attribute__((address_space(1)))
static __attribute__((address_space(3), loader_uninitialized)) u32 lds[4 * LANES];

__attribute__((amdgpu_kernel)) void fuzz(const GLOBAL u32 *RESTRICT in, GLOBAL u32 *out, u32 u) {
  out[5 * LANE + 4] = body(in[LANE], u, (const u32 *)in, (u32 *)out + 5 * LANE, (u32 *)lds + 4 * LANE);
}
#else
static u32 LANE;
int printf(const char *, ...);

// Several programs are linked into one.
#define EXTERN static
__attribute__((weak)) int main(void) { return 0; }

__attribute__((constructor)) static void print_results(void) {
  static const u32 in[] = {INPUT};
  for (; LANE < LANES; LANE++) {
    u32 out[5] = {0}, shared[4];
    out[4] = body(in[LANE], in[0], in, out, shared);
    printf("%u %u %u %u %u\n", out[0], out[1], out[2], out[3], out[4]);
  }
}
#endif

// `kinds` has a base-4 digit for each further argument.
static u32 variadic(u32 kinds, ...) {
  u32 h = kinds;
  __builtin_va_list list;
  __builtin_va_start(list, kinds);
  for (; kinds; kinds /= 4) {
    u64 bits = kinds % 4 == 1   ? __builtin_va_arg(list, u32)
               : kinds % 4 == 2 ? __builtin_va_arg(list, u64)
                                : BITS(u64, __builtin_va_arg(list, f64));
    MIX(bits ^ bits >> 32);
  }
  __builtin_va_end(list);
  return h;
}

