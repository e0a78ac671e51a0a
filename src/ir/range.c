#include "ir/range.h"

#include "util/half.h"

#include <math.h>

enum { MAX_DEPTH = 3 };

static unsigned constant_range(const struct gir_impl *impl, struct gir_src src)
{
   unsigned range = GIR_ZERO_OR_ONE;
   for (unsigned lane = 0; lane < src.num_components; lane++) {
      double value = gir_const_float(impl, src, lane);
      range &= (value >= 0 ? GIR_NOT_NEGATIVE : 0) | (value <= 1 ? GIR_AT_MOST_ONE : 0) |
               (value == floor(value) ? GIR_WHOLE : 0);
   }
   return range;
}

static unsigned range_of(const struct gir_impl *impl, struct gir_src src, unsigned depth)
{
   const struct gir_instr *instr = gir_instr(impl, src.def);
   if (instr->type == GIR_INSTR_CONST)
      return constant_range(impl, src);
   if (instr->type != GIR_INSTR_ALU || depth == 0)
      return 0;

   const struct gir_src *srcs = gir_srcs(impl, instr);
#define RANGE(i) range_of(impl, srcs[i], depth - 1)
   switch (instr->op) {
   case GIR_OP_b2f:
   case GIR_OP_slt:
   case GIR_OP_sge:
   case GIR_OP_seq:
   case GIR_OP_sne: return GIR_ZERO_OR_ONE;
   case GIR_OP_fsat:
   case GIR_OP_ffract: return GIR_UNIT_RANGE;
   case GIR_OP_fabs:
   case GIR_OP_fsqrt:
   case GIR_OP_frsq:
   case GIR_OP_fexp2: return GIR_NOT_NEGATIVE;
   case GIR_OP_fsign:
   case GIR_OP_i2f:
   case GIR_OP_u2f: return GIR_WHOLE;
   case GIR_OP_ffloor:
   case GIR_OP_fceil:
   case GIR_OP_ftrunc: return GIR_WHOLE | RANGE(0);
   case GIR_OP_fneg: return RANGE(0) & GIR_WHOLE;
   case GIR_OP_fdot: return gir_src_equal(srcs[0], srcs[1]) ? GIR_NOT_NEGATIVE : 0;
   case GIR_OP_fadd: return RANGE(0) & RANGE(1) & ~GIR_AT_MOST_ONE;
   case GIR_OP_bcsel:
   case GIR_OP_fcsel: return RANGE(1) & RANGE(2);
   case GIR_OP_fmul: {
      unsigned both = RANGE(0) & RANGE(1);
      unsigned square = gir_src_equal(srcs[0], srcs[1]) ? GIR_NOT_NEGATIVE : 0;
      return square | (both & GIR_NOT_NEGATIVE ? both : both & GIR_WHOLE);
   }
   case GIR_OP_fmin:
   case GIR_OP_fmax: {
      unsigned a = RANGE(0), b = RANGE(1);
      return (a & b) | ((a | b) & (instr->op == GIR_OP_fmin ? GIR_AT_MOST_ONE : GIR_NOT_NEGATIVE));
   }
   default: return 0;
   }
#undef RANGE
}

bool gir_is_in_range(const struct gir_impl *impl, struct gir_src src, unsigned range)
{
   return (range_of(impl, src, MAX_DEPTH) & range) == range;
}

bool gir_fits_half(double value)
{
   return value == 0 || (fabs(value) >= GIR_HALF_MIN_NORMAL && fabs(value) <= GIR_HALF_MAX);
}
