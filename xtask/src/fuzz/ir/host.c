// What a program's twin needs of the host: each lane is a coroutine, and lanes meet as in a wave.
//
// A lane that reaches an operation across lanes waits there. When all wait, those that are earliest
// in the program go on together. A lane's place is the list of the loops and calls that it is in,
// each with its number in the text and its turn, and then the number of the operation.

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum { MAX_LANES = 128, MAX_WORDS = 32, MAX_DEPTH = 32, STACK_BYTES = 1 << 20 };

static struct lane {
  ucontext_t context;
  struct { uint32_t number, turn; } path[MAX_DEPTH];
  int depth;
  bool is_done;
  uint64_t offer;
  char stack[STACK_BYTES];
} lanes[MAX_LANES];

static ucontext_t scheduler;
static void (*kernel)(uint32_t *out);
static _Alignas(16) uint32_t output[MAX_LANES * MAX_WORDS];
static int current, wave_size;
// The lanes that met last, and what each of them offered.
static bool has_met[MAX_LANES];
static uint64_t offers[MAX_LANES];

static struct lane *self(void) { return &lanes[current]; }

// Places in the program.

void host_enter(uint32_t number) {
  self()->path[self()->depth].number = number;
  self()->path[self()->depth++].turn = 0;
}

void host_leave(uint32_t number) {
  while (self()->path[--self()->depth].number != number) {}
}

void host_leave_if(bool leaves, uint32_t number) {
  if (leaves) host_leave(number);
}

void host_turn(uint32_t number) {
  host_leave(number);
  self()->path[self()->depth++].turn++;
}

void host_reach(uint32_t number) {
  host_enter(number);
  self()->depth--;
}

static int compare_places(const struct lane *a, const struct lane *b) {
  for (int level = 0; level <= a->depth; level++) {
    int order = a->path[level].number - b->path[level].number;
    if (order == 0) order = a->path[level].turn - b->path[level].turn;
    if (order != 0) return order;
  }
  return 0;
}

// The scheduler.

static void run_lane(void) {
  kernel(output);
  self()->is_done = true;
}

static void meet(uint64_t offer) {
  self()->offer = offer;
  swapcontext(&self()->context, &scheduler);
}

static void run_workgroup(int count) {
  for (int lane = 0; lane < count; lane++) {
    ucontext_t *context = &lanes[lane].context;
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = lanes[lane].stack, .ss_size = STACK_BYTES};
    context->uc_link = &scheduler;
    makecontext(context, run_lane, 0);
    lanes[lane].depth = 0;
    lanes[lane].is_done = false;
    has_met[lane] = true;
  }
  for (;;) {
    for (current = 0; current < count; current++)
      if (has_met[current]) swapcontext(&scheduler, &self()->context);
    struct lane *earliest = NULL;
    for (struct lane *lane = lanes; lane < lanes + count; lane++)
      if (!lane->is_done && (!earliest || compare_places(lane, earliest) < 0)) earliest = lane;
    if (!earliest) return;
    for (int lane = 0; lane < count; lane++) {
      has_met[lane] = !lanes[lane].is_done && compare_places(&lanes[lane], earliest) == 0;
      offers[lane] = lanes[lane].offer;
    }
  }
}

// Prints a line for each lane in waves of 32, and then the same in waves of 64.
void host_run(void (*lane_kernel)(uint32_t *), int count, int words) {
  kernel = lane_kernel;
  for (wave_size = 32; wave_size <= 64; wave_size *= 2) {
    memset(output, 0, sizeof output);
    run_workgroup(count);
    for (int word = 0; word < count * words; word++)
      printf("%u%c", output[word], (word + 1) % words ? ' ' : '\n');
  }
}

// The intrinsics. Those that take several types get their values as 64 bits.

static int own_lane(void) { return current % wave_size; }
static bool is_active(int lane) { return has_met[current - own_lane() + lane]; }
static uint64_t offer_of(int lane) { return offers[current - own_lane() + lane]; }
static uint64_t offer_or_zero(int lane) { return is_active(lane) ? offer_of(lane) : 0; }

uint32_t host_workitem_id_x(void) { return current; }
uint32_t host_workgroup_id_x(void) { return 0; }
void host_s_barrier(void) { meet(0); }

uint64_t host_ballot_i64(uint32_t condition) {
  meet(condition & 1);
  uint64_t mask = 0;
  for (int lane = 0; lane < wave_size; lane++) mask |= offer_or_zero(lane) << lane;
  return mask;
}

uint64_t host_readlane(uint64_t value, uint32_t lane) {
  meet(value);
  return offer_of(lane);
}

uint64_t host_readfirstlane(uint64_t value) {
  meet(value);
  int lane = 0;
  while (!is_active(lane)) lane++;
  return offer_of(lane);
}

uint64_t host_writelane(uint64_t value, uint32_t lane, uint64_t old) {
  return own_lane() == lane ? value : old;
}

uint64_t host_update_dpp(uint64_t old, uint64_t value, int pattern, int rows, int banks, int zeroes) {
  meet(value);
  int row = own_lane() / 16, own = own_lane() % 16, distance = pattern & 15, source;
  if (pattern < 0x100) source = (own & 12) | (pattern >> 2 * (own & 3) & 3);
  else if (pattern < 0x110) source = own + distance;
  else if (pattern < 0x120) source = own - distance;
  else if (pattern < 0x130) source = (own - distance) & 15;
  else source = own ^ (pattern == 0x140 ? 15 : 7);
  if (!(rows >> row & 1) || !(banks >> own / 4 & 1)) return old;
  if (source < 0 || source > 15 || !is_active(16 * row + source)) return zeroes & 1 ? 0 : old;
  return offer_of(16 * row + source);
}

uint32_t host_ds_bpermute(uint32_t address, uint32_t value) {
  meet(value);
  return offer_or_zero(address / 4 % wave_size);
}

uint32_t host_ds_swizzle(uint32_t value, uint32_t masks) {
  meet(value);
  int source = ((own_lane() & masks) | masks >> 5) ^ masks >> 10;
  return offer_or_zero((own_lane() & 32) | (source & 31));
}

static uint32_t count_below(uint64_t mask) {
  return __builtin_popcountll(mask & ((1ull << own_lane()) - 1));
}

uint32_t host_mbcnt_lo(uint32_t mask, uint32_t start) { return start + count_below(mask); }
uint32_t host_mbcnt_hi(uint32_t mask, uint32_t start) { return start + count_below((uint64_t)mask << 32); }

#define REDUCTION(name, type, identity, combined)            \
  uint32_t host_wave_reduce_##name##_i32(uint32_t value) {   \
    meet(value);                                             \
    type a = identity;                                       \
    for (int lane = 0; lane < wave_size; lane++) {           \
      type b = offer_of(lane);                               \
      if (is_active(lane)) a = combined;                     \
    }                                                        \
    return a;                                                \
  }
REDUCTION(umin, uint32_t, UINT32_MAX, a < b ? a : b)
REDUCTION(umax, uint32_t, 0, a > b ? a : b)
REDUCTION(min, int32_t, INT32_MAX, a < b ? a : b)
REDUCTION(max, int32_t, INT32_MIN, a > b ? a : b)
REDUCTION(add, uint32_t, 0, a + b)
REDUCTION(and, uint32_t, UINT32_MAX, a & b)
REDUCTION(or, uint32_t, 0, a | b)
REDUCTION(xor, uint32_t, 0, a ^ b)

// Roundings to bfloat, which older runtime libraries lack. A _Float16 is returned in the same
// way, and keeps the compiler from calling these very functions.

_Float16 __truncsfbf2(float number) {
  uint32_t bits = __builtin_bit_cast(uint32_t, number);
  uint16_t rounded = number != number ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  return __builtin_bit_cast(_Float16, rounded);
}

_Float16 __truncdfbf2(double number) {
  // Rounding to odd first keeps the second rounding right.
  float near = number;
  uint32_t bits = __builtin_bit_cast(uint32_t, near);
  if (__builtin_fabs(near) > __builtin_fabs(number)) bits--;
  return __truncsfbf2(__builtin_bit_cast(float, bits | (near != number)));
}
