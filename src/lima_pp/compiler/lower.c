/* One rewrite from the IR's float opcodes to the PP's. */
#include "ir/range.h"
#include "ir/rewrite.h"
#include "lima_pp/compiler/steps.h"

#include <math.h>

static bool is_immediate(const struct gir_impl *impl, struct gir_src x)
{
   for (unsigned lane = 0; lane < x.num_components; lane++) {
      const struct gir_instr *instr = gir_instr(impl, gir_chase_lane(impl, x, lane).def);
      if (instr->type != GIR_INSTR_CONST && !gir_is_intrinsic(instr, GIR_INTRINSIC_load_uniform))
         return false;
   }
   return true;
}

/* The adder sums three or four lanes. Two can pass for three if a zero comes free. */
static struct gir_src dot(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   if (x.num_components == 2 && is_immediate(b->impl, x) && !is_immediate(b->impl, y))
      return dot(b, y, x);
   if (x.num_components == 2 && is_immediate(b->impl, y)) {
      struct gir_src padded[] = { gir_channel(y, 0), gir_channel(y, 1), gir_imm_float(b, 0) };
      x = gir_swizzle(x, GIR_SWIZZLE(0, 1, 1, 0), 3);
      y = gir_vec(b, padded, 3);
   }
   return GIR_ALU(b, fmul, x, y);
}

static struct gir_src sum(struct gir_builder *b, struct gir_src x)
{
   if (x.num_components > 2)
      return GIR_ALU(b, fsum, x);
   return x.num_components == 1 ? x : GIR_ALU(b, fadd, gir_channel(x, 0), gir_channel(x, 1));
}

/* A select has one condition for all its lanes. */
static struct gir_src select_by_condition(struct gir_builder *b, const struct gir_src *srcs)
{
   unsigned width = srcs[0].num_components, left = gir_mask(width);
   struct gir_src lanes[GIR_MAX_COMPONENTS];
   while (left) {
      struct gir_src condition = gir_chase_lane(b->impl, srcs[0], gir_first_bit(left));
      unsigned alike = left & -left, rank = 0;
      gir_for_each_bit (lane, width <= GIR_MAX_SWIZZLE ? left : 0)
         alike |= (unsigned)gir_src_equal(condition, gir_chase_lane(b->impl, srcs[0], lane))
                  << lane;

      struct gir_src chosen =
         GIR_ALU(b, fcsel, condition, gir_pick(srcs[1], alike), gir_pick(srcs[2], alike));
      gir_for_each_bit (lane, alike)
         lanes[lane] = gir_channel(chosen, rank++);
      left &= ~alike;
   }
   return gir_vec(b, lanes, width);
}

static struct gir_src lower_alu(struct gir_builder *b, enum gir_op op, const struct gir_src *srcs)
{
   struct gir_src x = srcs[0];
   switch (op) {
   case GIR_OP_fdot: return sum(b, dot(b, x, srcs[1]));
   case GIR_OP_fsum: return sum(b, x);
   case GIR_OP_bcsel:
   case GIR_OP_fcsel: return select_by_condition(b, srcs);
   case GIR_OP_fsin:
   case GIR_OP_fcos:
      x = GIR_ALU(b, fmul, x, gir_float_like(b, 1 / (2 * M_PI), x));
      return v4_lower_alu(b, op == GIR_OP_fsin ? GIR_OP_fsin_turns : GIR_OP_fcos_turns, &x, true);
   default: return v4_lower_alu(b, op, srcs, true);
   }
}

static bool lacks_other(const struct gir_impl *impl, const struct gir_instr *instr)
{
   if (instr->type == GIR_INSTR_TEX) {
      const uint32_t *words = gir_words(impl, instr);
      return words[GIR_TEX_WORD_DIM] == GIR_DIM_CUBE &&
             words[GIR_TEX_WORD_SRC_MASK] >> GIR_TEX_SRC_projector & 1;
   }
   return gir_is_intrinsic(instr, GIR_INTRINSIC_load_frag_coord);
}

static struct gir_src frag_coord(struct gir_builder *b, bool y_follows_rows)
{
   struct gir_src window =
      gir_build_intrinsic(b, GIR_INTRINSIC_load_window_position, 4, 32, NULL, NULL);
   struct gir_src lanes[] = { gir_channel(window, 0), gir_channel(window, 1),
                              gir_channel(window, 2), GIR_ALU(b, frcp, gir_channel(window, 3)) };
   if (y_follows_rows) {
      struct gir_src height = gir_channel(v4_load_driver_slot(b, PP_DRIVER_FRAME), 0);
      lanes[1] = GIR_ALU(b, fadd, height, GIR_ALU(b, fneg, lanes[1]));
   }
   return gir_vec(b, lanes, 4);
}

static struct gir_src project_cube(struct gir_builder *b, struct gir_tex tex)
{
   struct gir_src *projector = &tex.srcs[GIR_TEX_SRC_projector];
   tex.srcs[GIR_TEX_SRC_coord] = v4_lower_alu(
      b, GIR_OP_fdiv, (const struct gir_src[]){ tex.srcs[GIR_TEX_SRC_coord], *projector }, true);
   *projector = GIR_NO_SRC;
   return gir_build_tex(b, &tex);
}

static struct gir_src lower_other(struct gir_rewriter *rw, gir_def def, bool y_follows_rows)
{
   bool is_lookup = gir_instr(rw->old, def)->type == GIR_INSTR_TEX;
   return is_lookup ? project_cube(rw->b, gir_rewrite_tex(rw, def))
                    : frag_coord(rw->b, y_follows_rows);
}

bool pp_lower(struct gir_shader *shader, bool y_follows_rows)
{
   const struct v4_lowering lowering = {
      V4_OP(fdot) | V4_OP(fsum) | V4_OP(fsin) | V4_OP(fcos),
      lacks_other,
      lower_alu,
      lower_other,
      .half = true,
      .selects_whole_vectors = true,
      .y_follows_rows = y_follows_rows,
      .negates_fddy = y_follows_rows,
   };
   return v4_lower(shader, &lowering);
}
