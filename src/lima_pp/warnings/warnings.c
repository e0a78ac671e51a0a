#include "lima_pp/warnings/warnings.h"

#include "ir/intrinsic.h"
#include "ir/passes/passes.h"
#include "ir/src.h"
#include "ir/tex.h"
#include "lima_pp/isa/isa.h"
#include "lima_pp/warnings/estimate.h"
#include "util/half.h"

/* fp16 has no fractions from 1024 up, and half of a range that reaches twice that is too much. A
 * hash is ruined sooner: from 256 up it has four values. */
enum { WHOLE_REACH = 2048, HASH_REACH = 256 };

/* How the machine code samples, at one place of the source. */
enum route { DIRECTLY = 1, FROM_REGISTER = 2 };

struct reviewer {
   const struct pp_review *review;
   const struct gir_shader *shader;
   const struct gir_impl *impl;
   struct pp_estimates estimates;
   const uint8_t *routes; /* by loc */
   bool *is_rounded;      /* by variable: the GPU holds it in fp16 */
   struct pp_findings findings;
};

/* ---- Texture coordinates ---- */

static const uint8_t *find_routes(const struct pp_review *review)
{
   const struct gir_shader *shader = review->shader;
   uint8_t *routes = GIR_NEW(shader->arena, uint8_t, shader->places.count);
   struct pp_program program = { 0 };
   pp_decode_program((struct isa_code){ review->binary->words, review->binary->num_words },
                     shader->arena, &program, shader->diag);
   for (uint32_t i = 0; i < program.count; i++) {
      uint32_t loc = v4_mapped_locs(&review->binary->source_map, i).of_units[PP_UNIT_SAMPLER];
      if (pp_uses(&program.instrs[i], PP_UNIT_SAMPLER) && loc < shader->places.count)
         routes[loc] |=
            pp_source_reads_reg(program.instrs[i].varying.source) ? FROM_REGISTER : DIRECTLY;
   }
   return routes;
}

static void note_rounding(struct reviewer *r, struct gir_src src)
{
   for (unsigned lane = 0; lane < src.num_components; lane++) {
      const struct gir_variable *variable = pp_estimate_of(&r->estimates, src, lane).variable;
      if (variable)
         r->is_rounded[variable - r->shader->variables.items] = true;
   }
}

#define COARSE "fp16, which is too coarse for a texture of more than about 512 texels; "

/* A coordinate that comes from no varying or position never had more bits to lose, and a direction
 * needs no more. */
static void check_lookup(struct reviewer *r, const struct gir_instr *instr)
{
   struct gir_tex tex = gir_tex_unpack(r->impl, instr);
   struct gir_src coord = tex.srcs[GIR_TEX_SRC_coord];
   unsigned traits = 0;
   bool is_varying = true;
   for (unsigned lane = 0; lane < coord.num_components; lane++) {
      struct pp_estimate estimate = pp_estimate_of(&r->estimates, coord, lane);
      traits |= estimate.traits;
      is_varying &= estimate.variable && estimate.traits & PP_OF_VARYING;
   }

   bool is_precise = is_varying && r->routes[instr->loc] != FROM_REGISTER;
   for (enum gir_tex_src src = is_precise ? GIR_TEX_SRC_comparator : 0; src < GIR_TEX_SRC_COUNT;
        src++)
      note_rounding(r, tex.srcs[src]);
   if (is_precise || tex.dim == GIR_DIM_CUBE || !(traits & (PP_OF_VARYING | PP_OF_POSITION)))
      return;

   struct gir_place place = gir_place_of(r->shader, instr->loc);
   if (is_varying)
      pp_find(&r->findings, PP_WARN_COORDINATE, place,
              "this texture coordinate has to pass through a register, and so through " COARSE
              "give it a varying of its own, and use that whole");
   else
      pp_find(&r->findings, PP_WARN_COORDINATE, place,
              "this texture coordinate is computed in " COARSE
              "compute it in the vertex shader, and use the varying unchanged");
}

/* ---- Ranges ---- */

/* A divisor may be large: it becomes a factor, and that is applied in two steps. */
static bool check_constant(struct reviewer *r, const struct gir_instr *instr, unsigned index,
                           struct pp_estimate operand)
{
   double reach = pp_reach(operand);
   if (operand.traits & PP_ON_GPU || reach <= GIR_HALF_MAX ||
       (gir_is_alu(instr, GIR_OP_fdiv) && index == 1))
      return true;

   gir_def source = gir_srcs(r->impl, instr)[index].def;
   struct gir_place place =
      gir_place_of(r->shader, instr->loc ? instr->loc : gir_instr(r->impl, source)->loc);
   if (gir_is_alu(instr, GIR_OP_fmul) && operand.least == operand.most)
      pp_find(&r->findings, PP_WARN_RANGE, place,
              "the factor %g is beyond fp16's %g, so the product overflows unless the other is "
              "below %.2g; scale the values down",
              reach, GIR_HALF_MAX, GIR_HALF_MAX / reach);
   else
      pp_find(&r->findings, PP_WARN_RANGE, place,
              "%g overflows fp16, which ends at %g; use a smaller number, or scale the values down",
              reach, GIR_HALF_MAX);
   return false;
}

static bool reads_floats(const struct gir_instr *instr, unsigned index)
{
   unsigned type =
      instr->type == GIR_INSTR_ALU ? gir_op_infos[instr->op].src_types[index] : GIR_ANY;
   return type == GIR_FLOAT || type == GIR_ANY;
}

static bool check_operands(struct reviewer *r, const struct gir_instr *instr)
{
   bool fit = true;
   for (unsigned i = 0; i < instr->num_srcs; i++) {
      struct gir_src src = gir_srcs(r->impl, instr)[i];
      note_rounding(r, src);
      for (unsigned lane = 0; fit && reads_floats(instr, i) && lane < src.num_components; lane++)
         fit = check_constant(r, instr, i, pp_estimate_of(&r->estimates, src, lane));
   }
   return fit;
}

static bool check_overflow(struct reviewer *r, struct gir_place place, struct pp_estimate result)
{
   double reach = pp_reach(result);
   if (reach <= GIR_HALF_MAX)
      return true;
   if (result.traits & PP_OF_POSITION)
      pp_find(&r->findings, PP_WARN_RANGE, place,
              "this overflows fp16, which ends at %g: in a %dx%d frame it reaches %.0f; divide "
              "gl_FragCoord by the frame's size first, or use a varying",
              GIR_HALF_MAX, PP_USUAL_WIDTH, PP_USUAL_HEIGHT, reach);
   else
      pp_find(
         &r->findings, PP_WARN_RANGE, place,
         "this may overflow fp16, which ends at %g: it can reach %.6g; scale the values down, or "
         "compute it in the vertex shader",
         GIR_HALF_MAX, reach);
   return false;
}

static bool check_divisor(struct reviewer *r, const struct gir_instr *instr, unsigned lane)
{
   if (instr->op != GIR_OP_fdiv && instr->op != GIR_OP_frcp && instr->op != GIR_OP_frsq)
      return true;
   struct pp_estimate divisor =
      pp_estimate_of(&r->estimates, gir_srcs(r->impl, instr)[instr->num_srcs - 1], lane);
   if (!(divisor.traits & PP_ON_GPU) || divisor.least <= 0 || divisor.least >= GIR_HALF_MIN_NORMAL)
      return true;
   pp_find(
      &r->findings, PP_WARN_RANGE, gir_place_of(r->shader, instr->loc),
      "this may overflow fp16: its divisor can be %.2g, which fp16 makes 0; keep that at 0.0001 "
      "or more",
      divisor.least);
   return false;
}

static void check_fraction(struct reviewer *r, const struct gir_instr *instr, unsigned lane)
{
   const struct gir_src *srcs = gir_srcs(r->impl, instr);
   struct pp_estimate whole = pp_estimate_of(&r->estimates, srcs[0], lane);
   double reach = pp_reach(whole);
   if (instr->op == GIR_OP_fmod) {
      struct pp_estimate divisor = pp_estimate_of(&r->estimates, srcs[1], lane);
      reach = divisor.least > 0 ? reach / divisor.most : 0;
   }

   struct gir_place place = gir_place_of(r->shader, instr->loc);
   if (whole.traits & PP_OF_SINE && reach >= HASH_REACH)
      pp_find(
         &r->findings, PP_WARN_RANGE, place,
         "this sine hash fails in fp16: it takes the fraction of numbers up to %.0f, which have "
         "next to none; read the noise from a small texture instead",
         reach);
   else if (reach >= WHOLE_REACH)
      pp_find(
         &r->findings, PP_WARN_RANGE, place,
         "this takes the fraction of numbers up to %.0f, but fp16 has none from 1024 up; scale "
         "the values down, or wrap them in the vertex shader",
         reach);
}

static void check_arithmetic(struct reviewer *r, gir_def def)
{
   const struct gir_instr *instr = gir_instr(r->impl, def);
   unsigned on_gpu = 0;
   for (unsigned lane = 0; lane < instr->num_components; lane++)
      on_gpu |= pp_estimate_of(&r->estimates, gir_whole(r->impl, def), lane).traits & PP_ON_GPU;
   if (!on_gpu)
      return;

   bool fits = check_operands(r, instr);
   for (unsigned lane = 0; fits && lane < instr->num_components; lane++) {
      if (instr->op == GIR_OP_ffract || instr->op == GIR_OP_fmod)
         check_fraction(r, instr, lane);
      fits = check_divisor(r, instr, lane) &&
             check_overflow(r, gir_place_of(r->shader, instr->loc),
                            pp_estimate_of(&r->estimates, gir_whole(r->impl, def), lane));
   }
   if (!fits)
      pp_forget_range(&r->estimates, def);
}

static void check_instr(struct reviewer *r, gir_def def)
{
   const struct gir_instr *instr = gir_instr(r->impl, def);
   pp_estimate_def(&r->estimates, def);
   if (instr->type == GIR_INSTR_TEX)
      check_lookup(r, instr);
   else if (instr->type == GIR_INSTR_ALU && instr->op != GIR_OP_vec)
      check_arithmetic(r, def);
   else if (instr->type != GIR_INSTR_ALU && !check_operands(r, instr))
      pp_forget_range(&r->estimates, def);
}

/* ---- highp ---- */

/* A varying that only goes to samplers keeps its bits, and so does a uniform that only the preamble
 * reads. */
static bool keeps_precision(const struct reviewer *r, const char *name)
{
   for (uint32_t i = 0; name && i < r->shader->variables.count; i++) {
      const struct gir_variable *variable = &r->shader->variables.items[i];
      if (variable->name && strcmp(variable->name, name) == 0)
         return variable->mode != GIR_MODE_OUTPUT && !r->is_rounded[i];
   }
   return false;
}

static void check_highp(struct reviewer *r, const struct gir_highp *highp)
{
   if (keeps_precision(r, highp->name))
      return;
   if (!highp->is_integer)
      pp_find(
         &r->findings, PP_WARN_HIGHP, highp->place,
         "highp cannot be had: the Mali-400 computes in fp16, with 3 digits and up to %g; move "
         "what needs more to the vertex shader, and ask for mediump",
         GIR_HALF_MAX);
   else if (r->impl->contains & GIR_CONTAINS_INTEGERS)
      pp_find(
         &r->findings, PP_WARN_HIGHP, highp->place,
         "highp cannot be had: the Mali-400 holds integers in fp16; keep them within 2048, and "
         "ask for mediump");
}

void pp_warn(const struct pp_review *review)
{
   struct gir_shader *shader = review->shader;
   if (!gir_optimize(shader) || !gir_opt_simplify(shader))
      return;

   struct reviewer r = { review,
                         shader,
                         shader->entry->impl,
                         pp_start_estimates(shader, review->has_preamble),
                         find_routes(review),
                         GIR_NEW(shader->arena, bool, shader->variables.count),
                         { shader->arena, review->wanted } };
   gir_for_each_def (def, r.impl)
      check_instr(&r, def);
   for (uint32_t i = 0; i < review->highp->uses.count; i++)
      check_highp(&r, &review->highp->uses.items[i]);
   pp_report_findings(&r.findings, shader->diag);
}
