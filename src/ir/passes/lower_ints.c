/* Turns integers into whole floats of the same signed value; a mask is -1.0. Results are right
 * while every integer fits the GPU's floats, and nothing relies on wrapping. The one
 * integer opcode left is an `i2f` straight after a vertex or instance id, for the target to match.
 */
#include "ir/passes/lane_types.h"
#include "ir/passes/passes.h"

#include <math.h>

/* ---- Sources ---- */

static bool needs_converting(const struct gir_instr *instr, enum gir_use use)
{
   return use != GIR_USE_FLOAT && (instr->type == GIR_INSTR_CONST || gir_is_uniform_load(instr) ||
                                   (use == GIR_USE_TRUTH && gir_is_alu(instr, GIR_OP_b2mask)));
}

static struct gir_src convert_constant(struct gir_builder *b, int64_t bits, struct gir_src like,
                                       enum gir_use use)
{
   if (use == GIR_USE_FLOAT)
      return gir_int_like(b, bits, like);
   return gir_float_like(b, use == GIR_USE_TRUTH ? bits != 0 : (double)bits, like);
}

static struct gir_src convert_lane(struct gir_rewriter *rw, struct gir_src old, enum gir_use use)
{
   struct gir_builder *b = rw->b;
   const struct gir_instr *instr = gir_instr(rw->old, old.def);
   if (instr->type == GIR_INSTR_CONST)
      return convert_constant(b, gir_const_int(rw->old, old, 0), old, use);
   if (instr->type == GIR_INSTR_ALU)
      return GIR_ALU(b, b2f,
                     gir_rewrite_src(rw, gir_channel(gir_srcs(rw->old, instr)[0], old.swizzle)));

   /* The new load already has its offset as a float. */
   struct gir_src raw = gir_rewrite_src(rw, old);
   struct gir_instr load = *gir_instr(b->impl, raw.def);
   struct gir_src offset = load.num_srcs ? gir_srcs(b->impl, &load)[0] : GIR_NO_SRC;
   struct gir_indices indices = gir_unpack_indices(b->impl, &load);
   indices.convert = GIR_CONVERT_INT_TO_FLOAT;
   return gir_channel(gir_build_intrinsic(b, load.op, 4, 32, &offset, &indices), raw.swizzle);
}

static struct gir_src read_lane_as(struct gir_rewriter *rw, struct gir_src old, enum gir_use use)
{
   return needs_converting(gir_instr(rw->old, old.def), use) ? convert_lane(rw, old, use)
                                                             : gir_rewrite_src(rw, old);
}

/* The `lanes` of a source of `user`, packed together, each as its use there needs it. */
static struct gir_src read_lanes(struct gir_rewriter *rw, gir_def user, struct gir_src src,
                                 unsigned index, unsigned lanes)
{
   const struct gir_lane_types *types = rw->data;
   struct gir_src values[GIR_MAX_COMPONENTS];
   unsigned count = 0;
   bool converted = false;
   gir_for_each_bit (lane, lanes) {
      struct gir_src old = gir_chase_lane(rw->old, src, lane);
      enum gir_use use = types->first_node[user]
                            ? gir_lane_use(types, user, lane)
                            : gir_src_use(rw->old, gir_instr(rw->old, user), index, lane);
      bool converts = old.bit_size > 1 && needs_converting(gir_instr(rw->old, old.def), use);
      values[count++] = converts ? convert_lane(rw, old, use) : gir_rewrite_src(rw, old);
      converted |= converts;
   }
   return converted ? gir_vec(rw->b, values, count) : gir_rewrite_src(rw, gir_pick(src, lanes));
}

static struct gir_src read_src(struct gir_rewriter *rw, gir_def user, unsigned index,
                               unsigned lanes)
{
   return read_lanes(rw, user, gir_srcs(rw->old, gir_instr(rw->old, user))[index], index, lanes);
}

static struct gir_src read_phi_src(struct gir_rewriter *rw, gir_def phi, struct gir_src src)
{
   if (src.bit_size == 1)
      return gir_rewrite_src(rw, src);
   return gir_spread(read_lanes(rw, phi, src, 0, rw->live[phi]), rw->live[phi], src.num_components);
}

/* ---- Operations ---- */

static struct gir_src refuse(struct gir_rewriter *rw, const char *what)
{
   struct gir_shader *shader = rw->b->shader;
   if (!shader->diag->error)
      gir_fail(shader->diag, gir_place_of(shader, rw->b->loc), GALLITE_ERROR_UNSUPPORTED,
               "this GPU has only floats, which cannot express %s", what);
   return GIR_NO_SRC;
}

static struct gir_src scale(struct gir_builder *b, struct gir_src x, double factor)
{
   return GIR_ALU(b, fmul, x, gir_float_like(b, factor, x));
}

static struct gir_src is_negative(struct gir_builder *b, struct gir_src x)
{
   return GIR_ALU(b, flt, x, gir_float_like(b, 0, x));
}

static struct gir_src is_true(struct gir_builder *b, struct gir_src x)
{
   return GIR_ALU(b, fneu, x, gir_float_like(b, 0, x));
}

static struct gir_src mask_of(struct gir_builder *b, struct gir_src condition)
{
   return GIR_ALU(b, fneg, GIR_ALU(b, b2f, condition));
}

/* A reciprocal may fall short, and take a whole quotient just below itself. Half a unit more in the
 * dividend makes up for that, and cannot reach the next quotient. In fp16 with a truncated
 * reciprocal, this is right for dividends up to 512. */
static struct gir_src unsigned_quotient(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   struct gir_src padded = GIR_ALU(b, fadd, x, gir_float_like(b, 0.5, x));
   return GIR_ALU(b, ffloor, GIR_ALU(b, fmul, padded, GIR_ALU(b, frcp, y)));
}

static struct gir_src signed_quotient(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   struct gir_src dividend = GIR_ALU(b, fabs, x);
   struct gir_src size = unsigned_quotient(b, dividend, GIR_ALU(b, fabs, y));
   struct gir_src sign = gir_is_const(b->impl, y) ? GIR_ALU(b, fsign, y) : y;
   struct gir_src negative = is_negative(b, GIR_ALU(b, fmul, x, sign));
   return GIR_ALU(b, bcsel, negative, GIR_ALU(b, fneg, size), size);
}

static struct gir_src remainder_of(struct gir_builder *b, struct gir_src x, struct gir_src y,
                                   struct gir_src quotient)
{
   return GIR_ALU(b, fadd, x, GIR_ALU(b, fneg, GIR_ALU(b, fmul, quotient, y)));
}

/* As unsigned, the negative numbers come after all others. */
static struct gir_src unsigned_less(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   struct gir_src wraps = is_negative(b, x);
   wraps = GIR_ALU(b, ixor, wraps, is_negative(b, y));
   return GIR_ALU(b, ixor, wraps, GIR_ALU(b, flt, x, y));
}

static struct gir_src lower_shift(struct gir_rewriter *rw, enum gir_op op, struct gir_src x,
                                  struct gir_src counts)
{
   enum { SIGN_BIT = 31 };
   struct gir_builder *b = rw->b;
   uint64_t factors[GIR_MAX_COMPONENTS];
   bool keeps_only_sign = op != GIR_OP_ishl;
   for (unsigned lane = 0; lane < x.num_components; lane++) {
      struct gir_src count = gir_chase_lane(rw->old, counts, lane);
      if (!gir_is_const(rw->old, count))
         return refuse(rw, "a shift by a variable");
      int bits = (int)(gir_const_bits(rw->old, count, 0) & SIGN_BIT);
      factors[lane] = gir_lane_from_float(ldexp(1, op == GIR_OP_ishl ? bits : -bits), 32);
      keeps_only_sign &= bits == SIGN_BIT;
   }

   if (keeps_only_sign)
      return op == GIR_OP_ishr ? mask_of(b, is_negative(b, x)) : GIR_ALU(b, b2f, is_negative(b, x));
   x = GIR_ALU(b, fmul, x, gir_build_const(b, factors, x.num_components, 32));
   return op == GIR_OP_ishl ? x : GIR_ALU(b, ffloor, x);
}

static struct gir_src keep_low_bits(struct gir_builder *b, struct gir_src x, int count)
{
   struct gir_src rest = GIR_ALU(b, ffloor, scale(b, x, ldexp(1, -count)));
   return remainder_of(b, x, gir_float_like(b, ldexp(1, count), x), rest);
}

/* `x & constant` is a select if `x` is a mask. For the constant 1.0, a `true` of 1.0 will do too.
 * With a uniform, any constant but those of booleans suggests real bit arithmetic. */
static bool selects_constant(const struct gir_lane_types *types, struct gir_src x, int64_t constant)
{
   unsigned facts = gir_lane_facts(types, x, 0);
   if (constant == gir_float_bits(1))
      return !(facts & GIR_NOT_BOOLEAN);
   return !constant || (!(facts & GIR_NOT_MASK) &&
                        (constant == -1 || !gir_is_uniform_load(gir_instr(types->impl, x.def))));
}

/* Both operands are in the result's class. Where only truth counts, a `true` may be 1.0. */
static bool is_logic(const struct gir_lane_types *types, gir_def def, unsigned lane)
{
   enum gir_use use = gir_lane_use(types, def, lane);
   bool one_will_do = use == GIR_USE_TRUTH && gir_instr(types->impl, def)->op != GIR_OP_ixor;
   return use != GIR_USE_FLOAT && !(gir_lane_facts(types, gir_whole(types->impl, def), lane) &
                                    (one_will_do ? GIR_NOT_BOOLEAN : GIR_NOT_MASK));
}

static struct gir_src lower_bitwise_lane(struct gir_rewriter *rw, gir_def def, unsigned lane)
{
   const struct gir_lane_types *types = rw->data;
   const struct gir_impl *old = rw->old;
   struct gir_builder *b = rw->b;
   const struct gir_instr *instr = gir_instr(old, def);
   unsigned first = gir_variable_operand(old, instr, lane);
   struct gir_src x = gir_chase_lane(old, gir_srcs(old, instr)[first], lane);
   struct gir_src y = gir_chase_lane(old, gir_srcs(old, instr)[!first], lane);
   enum gir_use use = gir_lane_use(types, def, lane);

   if (gir_is_const(old, x)) {
      uint64_t bits[] = { gir_const_bits(old, x, 0), gir_const_bits(old, y, 0) }, result;
      gir_eval_alu(instr->op, 1, (struct gir_operand[]){ { &bits[0], 32 }, { &bits[1], 32 } }, 32,
                   &result);
      return convert_constant(b, gir_lane_as_int(result, 32), x, use);
   }
   unsigned low_bits = gir_low_bits_kept(old, instr, lane);
   if (low_bits)
      return keep_low_bits(b, read_lane_as(rw, x, GIR_USE_INT), (int)low_bits);

   bool with_constant = instr->op == GIR_OP_iand && gir_is_const(old, y);
   if (with_constant ? !selects_constant(types, x, gir_const_int(old, y, 0))
                     : !is_logic(types, def, lane))
      return refuse(rw, "bitwise arithmetic");

   x = read_lane_as(rw, x, with_constant ? GIR_USE_TRUTH : use);
   y = read_lane_as(rw, y, use);
   struct gir_src condition = is_true(b, x);
   if (instr->op == GIR_OP_iand)
      return GIR_ALU(b, bcsel, condition, y, gir_imm_float(b, 0));
   if (instr->op == GIR_OP_ior)
      return GIR_ALU(b, bcsel, condition, x, y);
   return mask_of(b, GIR_ALU(b, ixor, condition, is_true(b, y)));
}

static struct gir_src lower_bitwise(struct gir_rewriter *rw, gir_def def)
{
   struct gir_src lanes[GIR_MAX_COMPONENTS];
   unsigned count = 0;
   gir_for_each_bit (lane, rw->live[def]) {
      lanes[count] = lower_bitwise_lane(rw, def, lane);
      if (!lanes[count++].num_components)
         return GIR_NO_SRC;
   }
   return gir_vec(rw->b, lanes, count);
}

/* -1 - x is the complement of an integer; of a truth, which is any value but 0, only `== 0` is. */
static struct gir_src lower_complement(struct gir_rewriter *rw, gir_def def, struct gir_src x)
{
   struct gir_builder *b = rw->b;
   struct gir_src lanes[GIR_MAX_COMPONENTS];
   unsigned count = 0;
   gir_for_each_bit (lane, rw->live[def]) {
      struct gir_src value = gir_channel(x, count);
      lanes[count++] = gir_lane_use(rw->data, def, lane) == GIR_USE_TRUTH
                          ? GIR_ALU(b, b2f, GIR_ALU(b, inot, is_true(b, value)))
                          : GIR_ALU(b, fneg, GIR_ALU(b, fadd, value, gir_imm_float(b, 1)));
   }
   return gir_vec(b, lanes, count);
}

/* The opcode that does the same to whole floats, or `op` itself. */
static enum gir_op float_twin(enum gir_op op)
{
   switch (op) {
   case GIR_OP_ineg: return GIR_OP_fneg;
   case GIR_OP_iabs: return GIR_OP_fabs;
   case GIR_OP_isign: return GIR_OP_fsign;
   case GIR_OP_iadd: return GIR_OP_fadd;
   case GIR_OP_imul: return GIR_OP_fmul;
   case GIR_OP_imin: return GIR_OP_fmin;
   case GIR_OP_imax: return GIR_OP_fmax;
   case GIR_OP_ilt: return GIR_OP_flt;
   case GIR_OP_ige: return GIR_OP_fge;
   case GIR_OP_ieq: return GIR_OP_feq;
   case GIR_OP_ine: return GIR_OP_fneu;
   case GIR_OP_f2i: return GIR_OP_ftrunc;
   case GIR_OP_f2u: return GIR_OP_ffloor;
   case GIR_OP_b2i: return GIR_OP_b2f;
   case GIR_OP_i2f:
   case GIR_OP_u2f:
   case GIR_OP_i2i:
   case GIR_OP_u2u: return GIR_OP_mov;
   default: return op;
   }
}

static struct gir_src lower_alu(struct gir_rewriter *rw, gir_def def)
{
   struct gir_builder *b = rw->b;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   const struct gir_src *old = gir_srcs(rw->old, instr);
   enum gir_op op = instr->op;
   if (gir_op_infos[op].uses_integers && ((instr->bit_size != 1 && instr->bit_size != 32) ||
                                          (old[0].bit_size != 1 && old[0].bit_size != 32)))
      return refuse(rw, "integers of other than 32 bits");
   if (op == GIR_OP_iand || op == GIR_OP_ior || op == GIR_OP_ixor)
      return lower_bitwise(rw, def);

   struct gir_src srcs[GIR_MAX_ALU_SRCS] = { 0 };
   for (unsigned i = 0; i < instr->num_srcs; i++)
      srcs[i] = read_src(rw, def, i, rw->live[def]);

   struct gir_src x = srcs[0], y = srcs[1];
   switch (op) {
   case GIR_OP_b2mask: return mask_of(b, x);
   case GIR_OP_inot: return lower_complement(rw, def, x);
   case GIR_OP_idiv: return signed_quotient(b, x, y);
   case GIR_OP_udiv: return unsigned_quotient(b, x, y);
   case GIR_OP_irem: return remainder_of(b, x, y, signed_quotient(b, x, y));
   case GIR_OP_umod: return remainder_of(b, x, y, unsigned_quotient(b, x, y));
   case GIR_OP_ult: return unsigned_less(b, x, y);
   case GIR_OP_uge: return GIR_ALU(b, inot, unsigned_less(b, x, y));
   case GIR_OP_umin: return GIR_ALU(b, bcsel, unsigned_less(b, x, y), x, y);
   case GIR_OP_umax: return GIR_ALU(b, bcsel, unsigned_less(b, x, y), y, x);
   case GIR_OP_ishl:
   case GIR_OP_ishr:
   case GIR_OP_ushr: return lower_shift(rw, op, x, gir_pick(old[1], rw->live[def]));
   default: return gir_build_alu(b, float_twin(op), 32, srcs);
   }
}

/* An offset that has just become constant must be an integer again for the builder to fold it. */
static struct gir_src lower_indirect_load(struct gir_rewriter *rw, gir_def def)
{
   struct gir_builder *b = rw->b;
   struct gir_indices indices = gir_unpack_indices(rw->old, gir_instr(rw->old, def));
   struct gir_src offset = read_src(rw, def, 0, 0x1);
   if (gir_is_const(b->impl, offset))
      offset = GIR_ALU(b, f2i, offset);
   return gir_build_intrinsic(b, GIR_INTRINSIC_load_uniform_indirect, 4, 32, &offset, &indices);
}

static struct gir_src lower_tex(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   struct gir_tex tex = gir_tex_unpack(rw->old, instr);
   unsigned index = 0;
   gir_for_each_bit (kind, gir_words(rw->old, instr)[GIR_TEX_WORD_SRC_MASK])
      tex.srcs[kind] = read_src(rw, def, index++, gir_mask(tex.srcs[kind].num_components));
   return gir_build_tex(rw->b, &tex);
}

static bool involves_integers(const struct gir_impl *impl, const struct gir_instr *instr)
{
   if (instr->type == GIR_INSTR_TEX)
      return gir_src_use(impl, instr, instr->num_srcs - 1, 0) == GIR_USE_INT;
   return gir_instr_content(instr, gir_srcs(impl, instr)) & GIR_CONTAINS_INTEGERS;
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_lane_types *types = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (gir_is_id_load(instr)) {
      gir_rewrite_copy(rw, def);
      rw->map[def] = GIR_ALU(rw->b, i2f, rw->map[def]);
      return true;
   }
   if (!types->first_node[def] && !involves_integers(rw->old, instr))
      return false;

   rw->b->alu_flags &= GIR_EXACT;
   if (instr->type == GIR_INSTR_TEX) {
      rw->map[def] = lower_tex(rw, def);
   } else if (instr->type == GIR_INSTR_INTRINSIC) {
      rw->map[def] = lower_indirect_load(rw, def);
   } else {
      struct gir_src result = lower_alu(rw, def);
      if (result.num_components)
         gir_rewrite_alu_result(rw, def, result);
   }
   return true;
}

/* Whether an integer may reach an effect, a branch or a phi. This is far cheaper than liveness, and
 * spares a rewrite where the builder has only left dead masks behind. */
static bool may_need_integers(struct gir_arena *arena, const struct gir_impl *impl)
{
   bool *tainted = GIR_NEW(arena, bool, impl->instrs.count);
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      tainted[def] = involves_integers(impl, instr);
      for (unsigned i = 0; i < instr->num_srcs; i++)
         tainted[def] |= tainted[gir_srcs(impl, instr)[i].def];
   }

   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      bool is_sink = !instr->num_components || instr->type == GIR_INSTR_PHI;
      for (unsigned i = 0; is_sink && i < instr->num_srcs; i++) {
         if (tainted[gir_srcs(impl, instr)[i].def])
            return true;
      }
   }
   return false;
}

bool gir_lower_ints_to_floats(struct gir_shader *shader)
{
   const struct gir_impl *impl = shader->entry->impl;
   if (!gir_refuse_modern(shader))
      return false;
   if (!(impl->contains & GIR_CONTAINS_INTEGERS) || !may_need_integers(shader->arena, impl))
      return true;

   struct gir_lane_types types;
   struct gir_rewriter *rw = gir_rewrite_begin(shader, impl, lower_instr, &types);
   if (!gir_infer_lane_types(&types, rw))
      return false;

   rw->phi_src_hook = read_phi_src;
   gir_rewrite_only_changes(rw);
   gir_rewrite_all(rw);
   return gir_rewrite_end(rw);
}
