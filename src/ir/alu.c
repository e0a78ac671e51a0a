#include "ir/alu.h"

#include "ir/alu_helpers.h"
#include "util/half.h"

#include <float.h>
#include <math.h>

#define IS_INTEGER(type) (GIR_##type == GIR_INT || GIR_##type == GIR_UINT)
#define IS_SRC(type) (GIR_##type != GIR_NONE)
#define AS_INFO(name, result, a, b, c, d, properties, value)      \
   { #name,        IS_SRC(a) + IS_SRC(b) + IS_SRC(c) + IS_SRC(d), \
     GIR_##result, { GIR_##a, GIR_##b, GIR_##c, GIR_##d },        \
     properties,   IS_INTEGER(result) | IS_INTEGER(a) | IS_INTEGER(b) },

const struct gir_op_info gir_op_infos[GIR_OP_COUNT] = { GIR_ALU_OPS(AS_INFO) };

double gir_lane_as_float(uint64_t bits, unsigned bit_size)
{
   if (bit_size == 32)
      return gir_bits_float(bits);
   if (bit_size == 16)
      return gir_half_to_float(bits);

   double value;
   memcpy(&value, &bits, sizeof(value));
   return value;
}

int64_t gir_lane_as_int(uint64_t bits, unsigned bit_size)
{
   return (int64_t)(bits << (64 - bit_size)) >> (64 - bit_size);
}

uint64_t gir_lane_from_float(double value, unsigned bit_size)
{
   /* Hosts differ in the NaNs that they make. */
   if (isnan(value))
      value = NAN;
   if (bit_size == 32)
      return gir_float_bits((float)value);
   if (bit_size == 16)
      return gir_double_to_half(value);

   uint64_t bits;
   memcpy(&bits, &value, sizeof(bits));
   return bits;
}

uint64_t gir_lane_from_int(uint64_t value, unsigned bit_size)
{
   return value << (64 - bit_size) >> (64 - bit_size);
}

/* A lane in each of the ways that the rows of GIR_ALU_OPS read and write one. */
struct number {
   double f;
   int64_t i;
   uint64_t u;
   unsigned bit_size;
};

static struct number read_number(const struct gir_operand *operand, enum gir_alu_type type,
                                 unsigned lane)
{
   struct number number = { .u = operand->lanes[lane], .bit_size = operand->bit_size };
   if (type == GIR_FLOAT)
      number.f = gir_lane_as_float(number.u, number.bit_size);
   else
      number.i = gir_lane_as_int(number.u, number.bit_size);
   return number;
}

#define GIVE_FLOAT(value) ((struct number){ .f = (double)(value) })
#define GIVE_INT(value) ((struct number){ .u = (uint64_t)(int64_t)(value) })
#define GIVE_UINT(value) ((struct number){ .u = (uint64_t)(value) })
#define GIVE_BOOL GIVE_UINT
#define GIVE_ANY GIVE_UINT
#define AS_CASE(name, result, type_a, type_b, type_c, type_d, properties, value) \
   case GIR_OP_##name: return GIVE_##result(value);

static struct number eval_lane(enum gir_op op, struct number a, struct number b, struct number c,
                               struct number d)
{
   switch (op) {
      GIR_ALU_OPS(AS_CASE) /* NOLINT(bugprone-branch-clone,clang-analyzer-core.DivideZero) */
   case GIR_OP_COUNT: break;
   }
   return a;
}

/* GPUs flush subnormal results of 32 bits, and piglit's underflow tests expect it. */
static uint64_t float_result(double value, unsigned bit_size)
{
   bool flushes = bit_size == 32 && fabs(value) < FLT_MIN;
   return gir_lane_from_float(flushes ? copysign(0, value) : value, bit_size);
}

void gir_eval_alu(enum gir_op op, unsigned num_lanes, const struct gir_operand *operands,
                  unsigned result_bit_size, uint64_t *result)
{
   const struct gir_op_info *info = &gir_op_infos[op];
   struct number in[GIR_MAX_ALU_SRCS] = { 0 };
   double sum = 0;

   for (unsigned lane = 0; lane < num_lanes; lane++) {
      for (unsigned i = 0; i < info->num_srcs; i++)
         in[i] = read_number(&operands[i], info->src_types[i], lane);

      struct number out = eval_lane(op, in[0], in[1], in[2], in[3]);
      if (info->properties & GIR_REDUCES)
         sum += out.f;
      else if (info->result_type == GIR_FLOAT)
         result[lane] = float_result(out.f, result_bit_size);
      else
         result[lane] = gir_lane_from_int(out.u, result_bit_size);
   }
   if (info->properties & GIR_REDUCES)
      result[0] = float_result(sum, result_bit_size);
}
