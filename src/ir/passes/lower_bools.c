/* Turns booleans into 1.0 and 0.0. Branch units compare by themselves, so an `if` or `discard_if`
 * still reads a 1-bit comparison, made anew just before it. */
#include "ir/passes/passes.h"
#include "ir/range.h"
#include "ir/rewrite.h"

static bool is_branch(const struct gir_instr *instr)
{
   return gir_is_cf(instr, GIR_CF_IF) || gir_is_intrinsic(instr, GIR_INTRINSIC_discard_if);
}

static struct gir_src resize(struct gir_builder *b, struct gir_src x, unsigned bit_size)
{
   return x.bit_size == bit_size ? x : gir_convert(b, GIR_OP_f2f, bit_size, x);
}

static struct gir_src branch_condition(struct gir_rewriter *rw, const struct gir_instr *branch)
{
   struct gir_builder *b = rw->b;
   struct gir_src value = gir_rewrite_src(rw, gir_srcs(rw->old, branch)[0]);
   value = gir_chase_lane(b->impl, value, 0);
   if (value.def == GIR_UNDEF || gir_is_const(b->impl, value))
      return GIR_ALU(b, fneu, value, gir_imm_float(b, 0));

   /* The algebra is bypassed, since it could answer with something that is no comparison. */
   struct gir_instr test = { GIR_INSTR_ALU, GIR_OP_fneu, 1, 1, .num_srcs = 2 };
   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   for (enum gir_op op = GIR_OP_flt; op <= GIR_OP_fneu; op++) {
      if (gir_match(b->impl, value, gir_set_opcode(op), srcs)) {
         test.op = op;
         test.flags = gir_instr(b->impl, value.def)->flags & GIR_EXACT;
         return gir_build(b, test, srcs, NULL);
      }
   }
   return gir_build(b, test, (const struct gir_src[]){ value, gir_imm_float(b, 0) }, NULL);
}

/* `fcsel` compares with 0 by itself. */
static struct gir_src lower_select(struct gir_builder *b, struct gir_src condition,
                                   struct gir_src x, struct gir_src y)
{
   struct gir_src test[GIR_MAX_ALU_SRCS];
   condition = resize(b, condition, x.bit_size);
   if (gir_match(b->impl, condition, GIR_OP_sne, test) && gir_is_float(b->impl, test[1], 0))
      return GIR_ALU(b, fcsel, test[0], x, y);
   if (gir_match(b->impl, condition, GIR_OP_seq, test) && gir_is_float(b->impl, test[1], 0))
      return GIR_ALU(b, fcsel, test[0], y, x);
   return GIR_ALU(b, fcsel, condition, x, y);
}

/* GIR_NO_SRC for an opcode that has no place here. */
static struct gir_src lower_alu(struct gir_builder *b, const struct gir_instr *instr,
                                const struct gir_src *srcs)
{
   switch (instr->op) {
   case GIR_OP_mov: return srcs[0];
   case GIR_OP_b2f: return resize(b, srcs[0], instr->bit_size);
   case GIR_OP_bcsel: return lower_select(b, srcs[0], srcs[1], srcs[2]);
   case GIR_OP_iand: return gir_build_alu(b, GIR_OP_fmul, 0, srcs);
   case GIR_OP_ior: return gir_build_alu(b, GIR_OP_fmax, 0, srcs);
   case GIR_OP_ixor:
   case GIR_OP_ine: return gir_build_alu(b, GIR_OP_sne, 0, srcs);
   case GIR_OP_ieq: return gir_build_alu(b, GIR_OP_seq, 0, srcs);
   case GIR_OP_inot: return GIR_ALU(b, seq, srcs[0], gir_imm_float(b, 0));
   default: break;
   }
   return gir_compares_floats(instr)
             ? resize(b, gir_build_alu(b, gir_set_opcode(instr->op), 0, srcs), 32)
             : GIR_NO_SRC;
}

static void rewrite_alu(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   struct gir_shader *shader = rw->b->shader;
   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   gir_rewrite_alu_srcs(rw, def, srcs);

   struct gir_src result = lower_alu(rw->b, instr, srcs);
   if (result.num_components)
      gir_rewrite_alu_result(rw, def, result);
   else
      gir_fail(shader->diag, gir_place_of(shader, instr->loc), GALLITE_ERROR_UNSUPPORTED,
               "this GPU has only floats, which cannot express %s on booleans",
               gir_op_infos[instr->op].name);
}

static struct gir_src lower_constant(struct gir_rewriter *rw, gir_def def)
{
   struct gir_src old = gir_whole(rw->old, def);
   uint64_t lanes[GIR_MAX_COMPONENTS];
   for (unsigned lane = 0; lane < old.num_components; lane++)
      lanes[lane] = gir_const_bits(rw->old, old, lane) ? gir_float_bits(1) : 0;
   return gir_build_const(rw->b, lanes, old.num_components, 32);
}

bool gir_lower_bools_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (!gir_touches_booleans(rw->old, instr))
      return false;

   if (is_branch(instr)) {
      struct gir_src condition = branch_condition(rw, instr);
      if (instr->type == GIR_INSTR_CF)
         gir_rewrite_if(rw, def, condition);
      else
         gir_build_intrinsic(rw->b, GIR_INTRINSIC_discard_if, 0, 0, &condition, NULL);
   } else if (instr->type == GIR_INSTR_CONST) {
      rw->map[def] = lower_constant(rw, def);
   } else if (gir_is_intrinsic(instr, GIR_INTRINSIC_load_front_face)) {
      rw->map[def] = gir_build_intrinsic(rw->b, GIR_INTRINSIC_load_front_face, 1, 32, NULL, NULL);
   } else if (instr->type == GIR_INSTR_ALU && instr->op != GIR_OP_vec) {
      rewrite_alu(rw, def);
   } else {
      return false;
   }
   return true;
}

bool gir_bools_are_lowered(const struct gir_impl *impl)
{
   if (!(impl->contains & GIR_CONTAINS_BOOLEANS))
      return true;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (!gir_touches_booleans(impl, instr))
         continue;

      const struct gir_instr *test =
         is_branch(instr) ? gir_instr(impl, gir_srcs(impl, instr)[0].def) : instr;
      if (!gir_compares_floats(test) || test->num_components > 1)
         return false;
   }
   return true;
}

bool gir_lower_bools_to_floats(struct gir_shader *shader)
{
   const struct gir_impl *impl = shader->entry->impl;
   if (gir_bools_are_lowered(impl))
      return true;

   struct gir_rewriter *rw = gir_rewrite_begin(shader, impl, gir_lower_bools_instr, NULL);
   rw->boolean_bit_size = 32;
   gir_rewrite_all(rw);
   return gir_rewrite_end(rw);
}
