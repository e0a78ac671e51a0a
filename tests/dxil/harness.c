/* DXIL's operations, as its specification gives them, for lli to link with shaders. oracles.py
 * turns each struct into a vector, and each handle and i8 into an i32. What a function of a hull
 * shader may not do sets FAULT. */
#include "world.h"

#include <math.h>
#include <string.h>

#define OP(result, name, symbol, ...)                               \
   result name(int opcode, ##__VA_ARGS__) __asm__("dx.op." symbol); \
   result name(int opcode, ##__VA_ARGS__)

typedef uint32_t u32;
typedef uint64_t u64;
typedef u32 u32x4 __attribute__((vector_size(16)));
typedef float f32x4 __attribute__((vector_size(16)));

/* From oracles.py. The second is NULL but in a hull shader. */
extern void (*const shaders[][2])(void);

static bool is_hull, in_patch_function;
static u32 point;

static float as_float(u32 bits)
{
   float value;
   memcpy(&value, &bits, sizeof(value));
   return value;
}

static u32 as_bits(float value)
{
   u32 bits;
   memcpy(&bits, &value, sizeof(bits));
   return bits;
}

static void require(bool allowed, int opcode)
{
   if (!allowed)
      set(SYSTEM, 0, FAULT, opcode);
}

/* ---- Inputs and outputs ---- */

static u32 word_of(enum table table, u32 element, u32 row, u32 column)
{
   return get(ELEMENTS, table, element) + 4 * row + column;
}

static u32 load(int opcode, enum table table, u32 element, u32 row, u32 column, u32 vertex)
{
   require(table == INPUTS || (table == OUTPUTS ? in_patch_function : !is_hull), opcode);
   return get(table, vertex, word_of(table, element, row, column));
}

static void store(int opcode, enum table table, u32 element, u32 row, u32 column, u32 value)
{
   require(in_patch_function == (table == PATCH), opcode);
   set(table, table == PATCH ? 0 : point, word_of(table, element, row, column), value);
}

#define VARYINGS(type, suffix, from_bits, to_bits)                                              \
   OP(type, input_##suffix, "loadInput." #suffix, u32 e, u32 r, u32 c, u32 vertex)              \
   {                                                                                            \
      return from_bits(load(opcode, INPUTS, e, r, c, vertex));                                  \
   }                                                                                            \
   OP(type, point_##suffix, "loadOutputControlPoint." #suffix, u32 e, u32 r, u32 c, u32 vertex) \
   {                                                                                            \
      return from_bits(load(opcode, OUTPUTS, e, r, c, vertex));                                 \
   }                                                                                            \
   OP(type, patch_##suffix, "loadPatchConstant." #suffix, u32 e, u32 r, u32 c)                  \
   {                                                                                            \
      return from_bits(load(opcode, PATCH, e, r, c, 0));                                        \
   }                                                                                            \
   OP(void, output_##suffix, "storeOutput." #suffix, u32 e, u32 r, u32 c, type value)           \
   {                                                                                            \
      store(opcode, OUTPUTS, e, r, c, to_bits(value));                                          \
   }                                                                                            \
   OP(void, constant_##suffix, "storePatchConstant." #suffix, u32 e, u32 r, u32 c, type value)  \
   {                                                                                            \
      store(opcode, PATCH, e, r, c, to_bits(value));                                            \
   }

VARYINGS(float, f32, as_float, as_bits)
VARYINGS(u32, i32, , )

OP(u32, point_id, "outputControlPointID.i32")
{
   require(is_hull && !in_patch_function, opcode);
   return point;
}

OP(u32, primitive_id, "primitiveID.i32")
{
   return get(SYSTEM, 0, PRIMITIVE_ID);
}

OP(float, domain_location, "domainLocation.f32", u32 lane)
{
   return as_float(get(SYSTEM, 0, COORD + lane));
}

OP(void, discard, "discard", bool condition)
{
   if (condition)
      set(SYSTEM, 0, DISCARDED, true);
}

/* ---- Arithmetic ---- */

OP(float, unary_f32, "unary.f32", float x)
{
   switch (opcode) {
   case 6: return fabsf(x);
   case 7: return x > 0 ? fminf(x, 1) : 0;
   case 12: return cosf(x);
   case 13: return sinf(x);
   case 21: return exp2f(x);
   case 22: return x - floorf(x);
   case 23: return log2f(x);
   case 24: return sqrtf(x);
   case 25: return 1 / sqrtf(x);
   case 26: return nearbyintf(x);
   case 27: return floorf(x);
   case 28: return ceilf(x);
   case 29: return truncf(x);
   default: abort();
   }
}

OP(double, unary_f64, "unary.f64", double x)
{
   require(opcode == 6 || opcode == 7, opcode);
   return opcode == 6 ? fabs(x) : x > 0 ? fmin(x, 1) : 0;
}

OP(u32, reverse, "unary.i32", u32 x)
{
   return __builtin_bitreverse32(x);
}

OP(u32, unary_bits, "unaryBits.i32", u32 x)
{
   if (opcode == 31)
      return __builtin_popcount(x);
   x = opcode == 34 && x >> 31 ? ~x : x;
   return !x ? UINT32_MAX : opcode == 32 ? __builtin_ctz(x) : __builtin_clz(x);
}

#define EXTREMES(real, floats, whole, signed_whole, ints)                   \
   OP(real, binary_##floats, "binary." #floats, real a, real b)             \
   {                                                                        \
      return opcode == 35 ? fmax(a, b) : fmin(a, b);                        \
   }                                                                        \
   OP(whole, binary_##ints, "binary." #ints, whole a, whole b)              \
   {                                                                        \
      bool less = opcode <= 38 ? (signed_whole)a < (signed_whole)b : a < b; \
      return less == (opcode == 38 || opcode == 40) ? a : b;                \
   }

EXTREMES(float, f32, u32, int32_t, i32)
EXTREMES(double, f64, u64, int64_t, i64)

/* These stand for LLVM's own instructions, which would trap. */
#define DIVISION(name, type, suffix, operator)                         \
   type name##suffix(type a, type b) __asm__("dx." #name "." #suffix); \
   type name##suffix(type a, type b)                                   \
   {                                                                   \
      return b ? (type)((__int128)a operator b) : (type)-1;            \
   }
#define DIVISIONS(whole, signed_whole, suffix) \
   DIVISION(udiv, whole, suffix, /)            \
   DIVISION(urem, whole, suffix, %)            \
   DIVISION(sdiv, signed_whole, suffix, /)     \
   DIVISION(srem, signed_whole, suffix, %)

DIVISIONS(u32, int32_t, i32)
DIVISIONS(u64, int64_t, i64)

OP(float, mad, "tertiary.f32", float a, float b, float c)
{
   return fmaf(a, b, c);
}

OP(double, fused, "tertiary.f64", double a, double b, double c)
{
   return fma(a, b, c);
}

OP(u32, extract, "tertiary.i32", u32 width, u32 offset, u32 value)
{
   width %= 32;
   offset %= 32;
   unsigned up = width + offset < 32 ? 32 - width - offset : 0;
   if (!width)
      return 0;
   return opcode == 51 ? (u32)((int32_t)(value << up) >> (up + offset))
                       : value << up >> (up + offset);
}

OP(u32, insert, "quaternary.i32", u32 width, u32 offset, u32 value, u32 base)
{
   u32 mask = ((1u << width % 32) - 1) << offset % 32;
   return (value << offset % 32 & mask) | (base & ~mask);
}

OP(float, dot2, "dot2.f32", float ax, float ay, float bx, float by)
{
   return ax * bx + ay * by;
}

OP(float, dot3, "dot3.f32", float ax, float ay, float az, float bx, float by, float bz)
{
   return ax * bx + ay * by + az * bz;
}

OP(float, dot4, "dot4.f32", float ax, float ay, float az, float aw, float bx, float by, float bz,
   float bw)
{
   return ax * bx + ay * by + az * bz + aw * bw;
}

OP(double, make_double, "makeDouble.f64", u32 low, u32 high)
{
   double value;
   memcpy(&value, (u32[]){ low, high }, sizeof(value));
   return value;
}

OP(u32x4, split_double, "splitDouble.f64", double value)
{
   u32x4 halves = { 0 };
   memcpy(&halves, &value, sizeof(value));
   return halves;
}

/* These two serve normal numbers. */
OP(u32, to_half, "legacyF32ToF16", float x)
{
   int exponent;
   u32 significand = nearbyintf(2048 * fabsf(frexpf(x, &exponent)));
   return (x < 0) << 15 | (x ? ((exponent + 13) << 10) + significand : 0);
}

OP(float, from_half, "legacyF16ToF32", u32 x)
{
   return (x & 0x8000 ? -1 : 1) * ldexpf(1024 + x % 1024, (int)(x >> 10 & 31) - 25);
}

/* ---- Resources ---- */

OP(u32, create_handle, "createHandle", u32 class, u32 id, u32 index, bool non_uniform)
{
   return SPACE * get(SPACES, class, id) + index;
}

static u32x4 load_words(enum table table, u32 handle, u32 first)
{
   return (u32x4){ get(table, handle, first), get(table, handle, first + 1),
                   get(table, handle, first + 2), get(table, handle, first + 3) };
}

OP(u32x4, row_i32, "cbufferLoadLegacy.i32", u32 handle, u32 row)
{
   return load_words(CONSTANTS, handle, 4 * row);
}

OP(f32x4, row_f32, "cbufferLoadLegacy.f32", u32 handle, u32 row)
{
   return (f32x4)row_i32(opcode, handle, row);
}

OP(u32x4, buffer_load, "bufferLoad.i32", u32 handle, u32 byte, u32 unused)
{
   return load_words(BUFFERS, handle, byte / 4);
}

OP(void, buffer_store, "bufferStore.i32", u32 handle, u32 byte, u32 unused, u32 x, u32 y, u32 z,
   u32 w, u32 mask)
{
   require(!(mask & (mask + 1)), opcode);
   for (unsigned lane = 0; mask >> lane; lane++)
      set(BUFFERS, handle, byte / 4 + lane, (u32[]){ x, y, z, w }[lane]);
}

OP(u32, atomic, "atomicBinOp.i32", u32 handle, u32 op, u32 byte, u32 y, u32 z, u32 x)
{
   u32 old = get(BUFFERS, handle, byte / 4);
   const u32 results[] = { old + x,
                           old & x,
                           old | x,
                           old ^ x,
                           binary_i32(38, old, x),
                           binary_i32(37, old, x),
                           binary_i32(40, old, x),
                           binary_i32(39, old, x),
                           x };
   buffer_store(opcode, handle, byte, 0, results[op], 0, 0, 0, 0x1);
   return old;
}

OP(u32, swap, "atomicCompareExchange.i32", u32 handle, u32 byte, u32 y, u32 z, u32 compared, u32 x)
{
   u32 old = get(BUFFERS, handle, byte / 4);
   buffer_store(opcode, handle, byte, 0, old == compared ? x : old, 0, 0, 0, 0x1);
   return old;
}

OP(void, barrier, "barrier", u32 mode)
{
}

OP(f32x4, sample_level, "sampleLevel.f32", u32 texture, u32 sampler, float s, float t, float r,
   float q, int x, int y, int z, float lod)
{
   f32x4 result;
   for (unsigned lane = 0; lane < 4; lane++)
      result[lane] =
         texel(texture, sampler, (float[]){ s, t, r, q }, lod, (int[]){ x, y, z }, lane);
   return result;
}

OP(f32x4, texture_load, "textureLoad.f32", u32 texture, int level, int s, int t, int r, int x,
   int y, int z)
{
   return sample_level(opcode, texture, 0, s + x, t + y, r + z, 0, 0, 0, 0, level);
}

OP(u32x4, dimensions, "getDimensions", u32 texture, u32 level)
{
   return (u32x4){ texture_size(texture, level, 0), texture_size(texture, level, 1),
                   texture_size(texture, level, 2) };
}

/* A request is a shader's number, its number of control points, and a world. */
int main(void)
{
   for (;;) {
      void (*const *functions)(void) = shaders[receive_word()];
      point = receive_word();
      receive_world();

      is_hull = functions[1];
      in_patch_function = false;
      while (point-- > 0)
         functions[0]();
      in_patch_function = is_hull;
      if (is_hull)
         functions[1]();
      reply_with_changes();
   }
}
