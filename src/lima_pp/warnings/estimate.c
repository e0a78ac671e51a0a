/* Interval arithmetic, in one sweep. What a loop carries is unknown. */
#include "lima_pp/warnings/estimate.h"

#include "ir/intrinsic.h"
#include "ir/src.h"
#include "util/half.h"

#include <math.h>

static const struct pp_estimate unknown = { -INFINITY, INFINITY };

/* ---- Ranges ---- */

static struct pp_estimate range(double least, double most)
{
   return least <= most ? (struct pp_estimate){ least, most } : unknown;
}

static bool is_bounded(struct pp_estimate x)
{
   return isfinite(x.least) && isfinite(x.most);
}

double pp_reach(struct pp_estimate x)
{
   return fmax(isfinite(x.least) ? fabs(x.least) : 0, isfinite(x.most) ? fabs(x.most) : 0);
}

static struct pp_estimate either(struct pp_estimate x, struct pp_estimate y)
{
   return range(fmin(x.least, y.least), fmax(x.most, y.most));
}

static struct pp_estimate magnitude(struct pp_estimate x)
{
   return range(fmax(0, fmax(x.least, -x.most)), fmax(-x.least, x.most));
}

/* Whatever uniform is added to a position, it spans the frame. At best 0 is in the middle. */
static bool moves_position(struct pp_estimate position, struct pp_estimate offset)
{
   return position.traits & PP_OF_POSITION && is_bounded(position) && !is_bounded(offset) &&
          !(offset.traits & (PP_OF_POSITION | PP_OF_VARYING));
}

static struct pp_estimate sum(struct pp_estimate x, struct pp_estimate y)
{
   if (moves_position(y, x))
      return sum(y, x);
   if (moves_position(x, y))
      return range((x.least - x.most) / 2, (x.most - x.least) / 2);
   return range(x.least + y.least, x.most + y.most);
}

/* fmin() and fmax() pass over the NaN of 0 times infinity. */
static struct pp_estimate product(struct pp_estimate x, struct pp_estimate y)
{
   double a = x.least * y.least, b = x.least * y.most, c = x.most * y.least, d = x.most * y.most;
   return range(fmin(fmin(a, b), fmin(c, d)), fmax(fmax(a, b), fmax(c, d)));
}

static struct pp_estimate reciprocal(struct pp_estimate x)
{
   return x.least > 0 || x.most < 0 ? range(1 / x.most, 1 / x.least) : unknown;
}

/* Where both vary they mostly vary together, as in a weighted mean. */
static struct pp_estimate quotient(struct pp_estimate x, struct pp_estimate y)
{
   return x.least == x.most || y.least == y.most ? product(x, reciprocal(y)) : unknown;
}

/* The compiler raises a threshold that fp16 would make 0. */
static struct pp_estimate maximum(struct pp_estimate x, struct pp_estimate y)
{
   double least = fmax(x.least, y.least);
   return range(least > 0 ? fmax(least, GIR_HALF_MIN_NORMAL) : least, fmax(x.most, y.most));
}

static struct pp_estimate rising(double (*function)(double), struct pp_estimate x)
{
   return range(function(x.least), function(x.most));
}

static struct pp_estimate positive(struct pp_estimate x)
{
   return range(fmax(x.least, 0), x.most);
}

static double saturate(double x)
{
   return fmin(fmax(x, 0), 1);
}

static struct pp_estimate range_of_lane(enum gir_op op, const struct pp_estimate *srcs,
                                        bool is_square)
{
   struct pp_estimate x = srcs[0], y = srcs[1];
   switch (op) {
   case GIR_OP_mov:
   case GIR_OP_fsum: return x;
   case GIR_OP_fneg: return range(-x.most, -x.least);
   case GIR_OP_fabs: return magnitude(x);
   case GIR_OP_fsat: return rising(saturate, x);
   case GIR_OP_ffloor: return rising(floor, x);
   case GIR_OP_fceil: return rising(ceil, x);
   case GIR_OP_ftrunc: return rising(trunc, x);
   case GIR_OP_fround_even: return rising(nearbyint, x);
   case GIR_OP_frcp: return reciprocal(x);
   case GIR_OP_fsqrt: return rising(sqrt, positive(x));
   case GIR_OP_frsq: return reciprocal(rising(sqrt, positive(x)));
   case GIR_OP_fexp2: return rising(exp2, x);
   case GIR_OP_flog2: return rising(log2, positive(x));
   case GIR_OP_fpow: return rising(exp2, product(rising(log2, positive(x)), y));
   case GIR_OP_fadd: return sum(x, y);
   case GIR_OP_fdot:
   case GIR_OP_fmul: return is_square ? product(magnitude(x), magnitude(x)) : product(x, y);
   case GIR_OP_ffma: return sum(product(x, y), srcs[2]);
   case GIR_OP_fdiv: return quotient(x, y);
   case GIR_OP_fmod: return either(range(0, 0), y);
   case GIR_OP_fmin: return range(fmin(x.least, y.least), fmin(x.most, y.most));
   case GIR_OP_fmax: return maximum(x, y);
   case GIR_OP_flrp: return either(x, y);
   case GIR_OP_bcsel:
   case GIR_OP_fcsel: return either(y, srcs[2]);
   case GIR_OP_fsign:
   case GIR_OP_fsin:
   case GIR_OP_fcos: return range(-1, 1);
   case GIR_OP_ffract:
   case GIR_OP_b2f:
   case GIR_OP_slt:
   case GIR_OP_sge:
   case GIR_OP_seq:
   case GIR_OP_sne: return range(0, 1);
   default: return unknown;
   }
}

/* ---- Instructions ---- */

struct pp_estimate pp_estimate_of(const struct pp_estimates *estimates, struct gir_src src,
                                  unsigned lane)
{
   const struct gir_impl *impl = estimates->shader->entry->impl;
   lane = GIR_MIN(lane, src.num_components - 1u);
   if (gir_is_const(impl, src) && src.bit_size == 32)
      return range(gir_const_float(impl, src, lane), gir_const_float(impl, src, lane));
   unsigned component = gir_src_component(src, lane);
   return component < GIR_MAX_SWIZZLE ? estimates->of_defs[src.def][component] : unknown;
}

static struct pp_estimate estimate_lane(const struct pp_estimates *estimates,
                                        const struct gir_instr *instr, unsigned lane)
{
   const struct gir_src *srcs = gir_srcs(estimates->shader->entry->impl, instr);
   struct pp_estimate operands[GIR_MAX_ALU_SRCS] = { 0 };
   unsigned traits = estimates->has_preamble ? 0 : PP_ON_GPU;
   for (unsigned i = 0; i < instr->num_srcs; i++) {
      operands[i] = pp_estimate_of(estimates, srcs[i], lane);
      traits |= operands[i].traits;
   }

   bool is_square = instr->num_srcs > 1 && gir_src_equal(srcs[0], srcs[1]);
   struct pp_estimate result = range_of_lane(instr->op, operands, is_square);
   result.traits = instr->op == GIR_OP_fsin || instr->op == GIR_OP_fcos ? traits | PP_OF_SINE
                   : instr->op == GIR_OP_ffract                         ? traits & ~PP_OF_SINE
                                                                        : traits;
   return result;
}

static struct pp_estimate estimate_alu(const struct pp_estimates *estimates,
                                       const struct gir_instr *instr, unsigned lane)
{
   const struct gir_src *srcs = gir_srcs(estimates->shader->entry->impl, instr);
   if (instr->op == GIR_OP_vec)
      return pp_estimate_of(estimates, srcs[lane], 0);

   struct pp_estimate result = estimate_lane(estimates, instr, lane);
   for (lane = 1; gir_op_has(instr->op, GIR_REDUCES) && lane < srcs->num_components; lane++) {
      struct pp_estimate term = estimate_lane(estimates, instr, lane);
      unsigned traits = result.traits | term.traits;
      result = sum(result, term);
      result.traits = traits;
   }
   return result;
}

/* A source that comes round a loop has no estimate yet, so it is unknown. */
static struct pp_estimate estimate_phi(const struct pp_estimates *estimates,
                                       const struct gir_instr *instr, unsigned lane)
{
   const struct gir_src *srcs = gir_srcs(estimates->shader->entry->impl, instr);
   struct pp_estimate result = unknown;
   unsigned traits = PP_ON_GPU;
   for (unsigned i = 0; i < instr->num_srcs; i++) {
      struct pp_estimate source = pp_estimate_of(estimates, srcs[i], lane);
      result = i ? either(result, source) : range(source.least, source.most);
      traits |= source.traits;
   }
   result.traits = traits;
   return result;
}

static struct pp_estimate estimate_intrinsic(const struct gir_shader *shader,
                                             const struct gir_instr *instr, unsigned lane)
{
   static const double frame[] = { PP_USUAL_WIDTH, PP_USUAL_HEIGHT };
   bool is_input = instr->op == GIR_INTRINSIC_load_input;
   bool is_indexed = instr->op == GIR_INTRINSIC_load_uniform_indirect;
   struct pp_estimate result = unknown;
   if (is_input || instr->op == GIR_INTRINSIC_load_uniform || is_indexed) {
      result.traits = is_input ? PP_ON_GPU | PP_OF_VARYING : is_indexed ? PP_ON_GPU : 0;
      result.variable = gir_variable_at(shader, is_input ? GIR_MODE_INPUT : GIR_MODE_UNIFORM,
                                        gir_index(shader->entry->impl, instr, GIR_INDEX_base));
   } else if (instr->op == GIR_INTRINSIC_load_frag_coord && lane < 2) {
      result = (struct pp_estimate){ 0.5, frame[lane] - 0.5, PP_ON_GPU | PP_OF_POSITION };
   } else {
      result.traits = PP_ON_GPU;
   }
   return result;
}

void pp_estimate_def(struct pp_estimates *estimates, gir_def def)
{
   const struct gir_instr *instr = gir_instr(estimates->shader->entry->impl, def);
   for (unsigned lane = 0; lane < GIR_MIN(instr->num_components, GIR_MAX_SWIZZLE); lane++) {
      struct pp_estimate *result = &estimates->of_defs[def][lane];
      switch (instr->type) {
      case GIR_INSTR_ALU: *result = estimate_alu(estimates, instr, lane); break;
      case GIR_INSTR_PHI: *result = estimate_phi(estimates, instr, lane); break;
      case GIR_INSTR_INTRINSIC: *result = estimate_intrinsic(estimates->shader, instr, lane); break;
      case GIR_INSTR_TEX: *result = (struct pp_estimate){ 0, 1, PP_ON_GPU }; break;
      default: break;
      }
   }
}

void pp_forget_range(struct pp_estimates *estimates, gir_def def)
{
   for (unsigned lane = 0; lane < GIR_MAX_SWIZZLE; lane++) {
      estimates->of_defs[def][lane].least = unknown.least;
      estimates->of_defs[def][lane].most = unknown.most;
   }
}

struct pp_estimates pp_start_estimates(const struct gir_shader *shader, bool has_preamble)
{
   uint32_t count = shader->entry->impl->instrs.count;
   struct pp_estimates estimates = { shader, has_preamble };
   estimates.of_defs = gir_zalloc(shader->arena, count, sizeof(*estimates.of_defs));
   for (gir_def def = 0; def < count; def++)
      pp_forget_range(&estimates, def);
   return estimates;
}
