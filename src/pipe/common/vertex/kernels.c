/* One loop for each row of the IR's opcode table, in fp32 and without branches or library calls
 * wherever SSE2 and NEON can do the work. */
#ifndef __clang__
/* GCC keeps a branch around any float operation that might raise an exception. */
#pragma GCC optimize("no-trapping-math")
#endif

#include "ir/alu_helpers.h"
#include "pipe/common/vertex/program.h"

#include <float.h>
#include <math.h>

static inline float lane_min(float a, float b)
{
   return ((a < b) | (b != b)) ? a : b;
}

static inline float lane_max(float a, float b)
{
   return ((a > b) | (b != b)) ? a : b;
}

/* A float of 2^23 or more has no fraction, so adding that rounds one away. */
static inline float lane_round(float x)
{
   float rounded = fabsf(x) + 0x1p23f - 0x1p23f;
   return fabsf(x) < 0x1p23f ? copysignf(rounded, x) : x;
}

static inline float lane_floor(float x)
{
   float rounded = lane_round(x);
   return rounded > x ? rounded - 1 : rounded;
}

/* What the table's rows call. GL lets a multiply-add round twice. */
#define fmin lane_min
#define fmax lane_max
#define nearbyint lane_round
#define floor lane_floor
#define ceil(x) (-lane_floor(-(x)))
#define trunc(x) copysignf(lane_floor(fabsf(x)), x)
#define fma(a, b, c) ((a) * (b) + (c))
#define fabs fabsf
#define sqrt sqrtf
#define exp2 exp2f
#define log2 log2f
#define pow powf
#define sin sinf
#define cos cosf

/* A lane in each of the ways that the table reads one. */
struct number {
   float f;
   int64_t i;
   uint64_t u;
   unsigned bit_size;
};

static GIR_ALWAYS_INLINE struct number read_number(uint32_t bits)
{
   return (struct number){ gir_bits_float(bits), (int32_t)bits, bits, 32 };
}

/* Subnormal results are flushed, as in the IR. */
static GIR_ALWAYS_INLINE uint32_t float_result(float value)
{
   uint32_t bits = gir_float_bits(value);
   return fabsf(value) < FLT_MIN ? bits & gir_float_bits(-0.0f) : bits;
}

#define GIVE_FLOAT(value) float_result((float)(value))
#define GIVE_INT(value) ((uint32_t)(int64_t)(value))
#define GIVE_UINT(value) ((uint32_t)(uint64_t)(value))
#define GIVE_BOOL GIVE_UINT
#define GIVE_ANY GIVE_UINT

#define AS_KERNEL(name, type, type_a, type_b, type_c, type_d, properties, value)             \
   static void run_##name(uint32_t *restrict result, const uint32_t *as, const uint32_t *bs, \
                          const uint32_t *cs, const uint32_t *ds, unsigned count)            \
   {                                                                                         \
      vertex_for_each (v, count) {                                                           \
         __attribute__((unused)) const struct number a = read_number(as[v]),                 \
                                                     b = read_number(bs[v]),                 \
                                                     c = read_number(cs[v]),                 \
                                                     d = read_number(ds[v]);                 \
         result[v] = GIVE_##type(value);                                                     \
      }                                                                                      \
   }
GIR_ALU_OPS(AS_KERNEL) /* NOLINT(clang-analyzer-core.DivideZero) */

#define AS_POINTER(name, ...) run_##name,
vertex_kernel *const vertex_kernels[GIR_OP_COUNT] = { GIR_ALU_OPS(AS_POINTER) };
