/* One rewrite from the IR's operations to those that TGSI has. It also makes MAD: an addition takes
 * in a product even if that has other readers, which never costs an instruction. */
#include "ir/passes/passes.h"
#include "ir/rewrite.h"
#include "nir_to_tgsi/code.h"

#include <math.h>

enum { WORD_SHIFT = 2, SLOT_SHIFT = 4 };

struct lowering {
   const struct ntt_options *options;
   uint8_t *num_readers; /* by old def, up to 2 */
};

static bool match_product(struct gir_builder *b, struct gir_src term,
                          struct gir_src factors[GIR_MAX_ALU_SRCS])
{
   struct gir_src negated[GIR_MAX_ALU_SRCS];
   bool negative = gir_match(b->impl, term, GIR_OP_fneg, negated);
   term = negative ? negated[0] : term;
   if (!gir_match(b->impl, term, GIR_OP_fmul, factors) ||
       gir_instr(b->impl, term.def)->flags & GIR_EXACT)
      return false;
   if (negative)
      factors[1] = GIR_ALU(b, fneg, factors[1]);
   return true;
}

static bool is_shared(const struct gir_rewriter *rw, struct gir_src src)
{
   const struct lowering *l = rw->data;
   struct gir_src negated[GIR_MAX_ALU_SRCS];
   return l->num_readers[src.def] > 1 ||
          (gir_match(rw->old, src, GIR_OP_fneg, negated) && l->num_readers[negated[0].def] > 1);
}

/* Of two products, the one that it can take in wholly. */
static struct gir_src fuse(struct gir_rewriter *rw, const struct gir_instr *add,
                           const struct gir_src *terms)
{
   /* The builder would have to make DNEG for a negative product. */
   if (add->flags & GIR_EXACT || add->bit_size != 32 || terms->num_components > GIR_MAX_SWIZZLE)
      return GIR_NO_SRC;

   unsigned preferred = !is_shared(rw, gir_srcs(rw->old, add)[1]);
   for (unsigned i = 0; i < 2; i++) {
      struct gir_src factors[GIR_MAX_ALU_SRCS];
      if (match_product(rw->b, terms[i ^ preferred], factors))
         return GIR_ALU(rw->b, ffma, factors[0], factors[1], terms[!(i ^ preferred)]);
   }
   return GIR_NO_SRC;
}

static struct gir_src sum_of_products(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   struct gir_src sum = GIR_ALU(b, fmul, gir_channel(x, 0), gir_channel(y, 0));
   for (unsigned lane = 1; lane < x.num_components; lane++)
      sum = GIR_ALU(b, ffma, gir_channel(x, lane), gir_channel(y, lane), sum);
   return sum;
}

static struct gir_src dot(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   bool native = x.bit_size == 32 && x.num_components <= GIR_MAX_SWIZZLE;
   return native ? GIR_ALU(b, fdot, x, y) : sum_of_products(b, x, y);
}

static struct gir_src modulo(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   struct gir_src times = GIR_ALU(b, ffloor, GIR_ALU(b, fdiv, x, y));
   struct gir_src step = GIR_ALU(b, fneg, y);
   return b->alu_flags & GIR_EXACT ? GIR_ALU(b, fadd, GIR_ALU(b, fmul, times, step), x)
                                   : GIR_ALU(b, ffma, times, step, x);
}

/* In two steps, since 2 to the whole exponent may overflow where the result does not. */
static struct gir_src scale(struct gir_builder *b, struct gir_src x, struct gir_src exponent)
{
   struct gir_src half = GIR_ALU(b, ishr, exponent, gir_imm_int(b, 1));
   struct gir_src rest = GIR_ALU(b, iadd, exponent, GIR_ALU(b, ineg, half));
   b->alu_flags |= GIR_EXACT;
   x = GIR_ALU(b, fmul, x, GIR_ALU(b, fexp2, GIR_ALU(b, i2f, half)));
   return GIR_ALU(b, fmul, x, GIR_ALU(b, fexp2, GIR_ALU(b, i2f, rest)));
}

static struct gir_src set_on(struct gir_builder *b, struct gir_src condition)
{
   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   for (enum gir_op test = GIR_OP_flt; test <= GIR_OP_fneu; test++) {
      if (gir_match(b->impl, condition, test, srcs) && srcs->bit_size == 32)
         return gir_build_alu(b, gir_set_opcode(test), 0, srcs);
   }
   return GIR_NO_SRC;
}

/* What only has an opcode at 32 bits. The algebra would put it together again, unless it is exact.
 */
static struct gir_src lower_double(struct gir_builder *b, enum gir_op op, const struct gir_src *x,
                                   bool virgl)
{
   for (enum gir_op test = GIR_OP_flt; test <= GIR_OP_fneu; test++) {
      if (op == gir_set_opcode(test))
         return gir_convert(b, GIR_OP_b2f, 64, gir_build_alu(b, test, 0, x));
   }

   b->alu_flags |= GIR_EXACT;
   switch (op) {
   case GIR_OP_fsqrt: return virgl ? GIR_ALU(b, frcp, GIR_ALU(b, frsq, x[0])) : GIR_NO_SRC;
   case GIR_OP_fsat: {
      struct gir_src positive = GIR_ALU(b, fmax, x[0], gir_float_like(b, 0, x[0]));
      return GIR_ALU(b, fmin, positive, gir_float_like(b, 1, x[0]));
   }
   case GIR_OP_flrp: {
      struct gir_src one = gir_float_like(b, 1, x[0]);
      struct gir_src rest = GIR_ALU(b, fadd, one, GIR_ALU(b, fneg, x[2]));
      return GIR_ALU(b, ffma, x[0], rest, GIR_ALU(b, fmul, x[1], x[2]));
   }
   case GIR_OP_fcsel:
      return GIR_ALU(b, bcsel, GIR_ALU(b, fneu, x[0], gir_float_like(b, 0, x[0])), x[1], x[2]);
   default: return GIR_NO_SRC;
   }
}

/* GIR_NO_SRC to keep it. */
static struct gir_src lower_alu(struct gir_rewriter *rw, const struct gir_instr *instr,
                                const struct gir_src *x)
{
   const struct lowering *l = rw->data;
   struct gir_builder *b = rw->b;
   switch (instr->op) {
   case GIR_OP_fadd: return fuse(rw, instr, x);
   case GIR_OP_fdot: return dot(b, x[0], x[1]);
   case GIR_OP_fsum: return dot(b, x[0], gir_float_like(b, 1, x[0]));
   case GIR_OP_fmod: return modulo(b, x[0], x[1]);
   case GIR_OP_b2f: return instr->bit_size == 32 ? set_on(b, x[0]) : GIR_NO_SRC;
   case GIR_OP_f2f: return instr->bit_size == x->bit_size ? x[0] : GIR_NO_SRC;
   case GIR_OP_ldexp:
      return l->options->virgl && instr->bit_size == 32 ? scale(b, x[0], x[1]) : GIR_NO_SRC;
   case GIR_OP_fsin_turns:
   case GIR_OP_fcos_turns: {
      struct gir_src radians = GIR_ALU(b, fmul, x[0], gir_float_like(b, 2 * M_PI, x[0]));
      return gir_build_alu(b, instr->op == GIR_OP_fsin_turns ? GIR_OP_fsin : GIR_OP_fcos, 0,
                           &radians);
   }
   default:
      return instr->bit_size == 64 ? lower_double(b, instr->op, x, l->options->virgl) : GIR_NO_SRC;
   }
}

/* A word of a uniform buffer at an address in bytes, picked from its slot. */
static struct gir_src load_ubo_word(struct gir_builder *b, struct gir_src address,
                                    struct gir_src buffer, const struct gir_indices *indices)
{
   struct gir_src srcs[] = { GIR_ALU(b, ushr, address, gir_imm_int(b, SLOT_SHIFT)), buffer };
   struct gir_src slot = gir_build_intrinsic(b, GIR_INTRINSIC_load_ubo_vec4, 4, 32, srcs, indices);
   for (unsigned width = 2; width > 0; width--) {
      struct gir_src bit = GIR_ALU(b, iand, address, gir_imm_int(b, (int32_t)width << WORD_SHIFT));
      struct gir_src is_high = GIR_ALU(b, ine, bit, gir_imm_int(b, 0));
      slot = GIR_ALU(b, bcsel, is_high, gir_pick(slot, gir_mask(width) << width),
                     gir_trim(slot, width));
   }
   return slot;
}

/* From either way of reading a uniform buffer to the other. */
static struct gir_src reload_ubo(struct gir_rewriter *rw, const struct gir_instr *instr)
{
   struct gir_builder *b = rw->b;
   struct gir_indices indices = gir_unpack_indices(rw->old, instr);
   struct gir_src srcs[] = { gir_rewrite_src(rw, gir_srcs(rw->old, instr)[0]),
                             gir_rewrite_src(rw, gir_srcs(rw->old, instr)[1]) };
   if (instr->op == GIR_INTRINSIC_load_ubo_vec4) {
      srcs[0] = GIR_ALU(b, ishl, srcs[0], gir_imm_int(b, SLOT_SHIFT));
      return gir_build_intrinsic(b, GIR_INTRINSIC_load_ubo, 4, 32, srcs, &indices);
   }

   struct gir_src words[4];
   for (unsigned i = 0; i < instr->num_components; i++) {
      struct gir_src address = GIR_ALU(b, iadd, srcs[0], gir_imm_int(b, (int32_t)i << WORD_SHIFT));
      words[i] = load_ubo_word(b, address, srcs[1], &indices);
   }
   return gir_vec(b, words, instr->num_components);
}

/* TXP has no room for anything else, and would divide a layer too. */
static bool lower_tex(struct gir_rewriter *rw, gir_def def)
{
   struct gir_tex tex = gir_tex_unpack(rw->old, gir_instr(rw->old, def));
   bool fits = tex.op == GIR_TEX_tex && !(tex.flags & GIR_TEX_ARRAY) &&
               !(tex.flags & GIR_TEX_SHADOW && gir_dim_components(tex.dim) == 3);
   return gir_lower_tex_instr(rw, def, &(struct gir_lower_tex_options){ .projector = !fits });
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct lowering *l = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (instr->type == GIR_INSTR_TEX)
      return lower_tex(rw, def);
   if (gir_is_intrinsic(instr, l->options->load_uniform_buffers ? GIR_INTRINSIC_load_ubo_vec4
                                                                : GIR_INTRINSIC_load_ubo)) {
      rw->map[def] = reload_ubo(rw, instr);
      return true;
   }
   if (instr->type != GIR_INSTR_ALU || instr->op == GIR_OP_vec)
      return false;

   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   uint8_t flags = rw->b->alu_flags;
   gir_rewrite_alu_srcs(rw, def, srcs);
   struct gir_src result = lower_alu(rw, instr, srcs);
   rw->b->alu_flags = flags;
   if (result.num_components)
      gir_rewrite_alu_result(rw, def, result);
   return result.num_components;
}

bool ntt_lower(struct gir_shader *shader, const struct ntt_options *options)
{
   const struct gir_impl *impl = shader->entry->impl;
   struct lowering l = { options, GIR_NEW(shader->arena, uint8_t, impl->instrs.count) };
   struct gir_rewriter *rw = gir_rewrite_begin(shader, impl, lower_instr, &l);
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      for (unsigned i = 0; rw->live[def] && i < instr->num_srcs; i++) {
         uint8_t *count = &l.num_readers[gir_srcs(impl, instr)[i].def];
         *count += *count < 2;
      }
   }
   gir_rewrite_all(rw);
   return gir_rewrite_end(rw);
}
