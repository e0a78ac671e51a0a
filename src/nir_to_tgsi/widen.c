/* TGSI has no lanes of 8 or 16 bits, so one rewrite keeps each in a word of its own, extended with
 * zeros. An operation unpacks its operands, works on 32 bits, and packs its result. */
#include "ir/rewrite.h"
#include "nir_to_tgsi/code.h"

enum { SMALL = 8 | 16 };

static unsigned wide_size(unsigned bit_size)
{
   return bit_size & SMALL ? 32 : bit_size;
}

/* The rewriter leaves an undef at its old size. */
static struct gir_src widened(struct gir_src rewritten)
{
   rewritten.bit_size = wide_size(rewritten.bit_size);
   return rewritten;
}

static struct gir_src unpack(struct gir_builder *b, struct gir_src word, enum gir_alu_type type,
                             unsigned bit_size)
{
   if (type == GIR_FLOAT)
      return GIR_ALU(b, unpack_half_2x16_split_x, word);
   if (type != GIR_INT)
      return word;
   struct gir_src spare = gir_imm_int(b, 32 - (int32_t)bit_size);
   return GIR_ALU(b, ishr, GIR_ALU(b, ishl, word, spare), spare);
}

static struct gir_src pack(struct gir_builder *b, struct gir_src value, enum gir_op op,
                           unsigned bit_size)
{
   enum gir_alu_type type = gir_op_infos[op].result_type;
   if (type == GIR_FLOAT)
      return GIR_ALU(b, pack_half_2x16_split, value, gir_imm_float(b, 0));
   if (type == GIR_ANY || op == GIR_OP_iand || op == GIR_OP_ior || op == GIR_OP_ixor ||
       op == GIR_OP_ushr)
      return value;
   return GIR_ALU(b, iand, value, gir_imm_int(b, (int32_t)gir_mask(bit_size)));
}

/* Of the two floats around a double, the odd one. That can be rounded again without harm. */
static struct gir_src round_to_odd(struct gir_builder *b, struct gir_src x)
{
   b->alu_flags |= GIR_EXACT;
   struct gir_src nearest = GIR_ALU(b, f2f, x), size = GIR_ALU(b, fabs, x);
   struct gir_src rounded_size = GIR_ALU(b, fabs, gir_convert(b, GIR_OP_f2f, 64, nearest));
   struct gir_src inner =
      GIR_ALU(b, iadd, nearest, GIR_ALU(b, b2mask, GIR_ALU(b, flt, size, rounded_size)));
   return GIR_ALU(b, ior, inner, GIR_ALU(b, b2i, GIR_ALU(b, fneu, size, rounded_size)));
}

static struct gir_src compute(struct gir_builder *b, const struct gir_instr *instr,
                              const struct gir_src *x)
{
   unsigned bit_size = wide_size(instr->bit_size);
   bool resizes = instr->op == GIR_OP_f2f || instr->op == GIR_OP_i2i || instr->op == GIR_OP_u2u;
   if (resizes && x->bit_size == bit_size)
      return *x;
   return instr->op == GIR_OP_f2f && x->bit_size == 64 ? round_to_odd(b, *x)
                                                       : gir_build_alu(b, instr->op, bit_size, x);
}

static struct gir_src widen_alu(struct gir_rewriter *rw, gir_def def)
{
   struct gir_builder *b = rw->b;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   const struct gir_src *old = gir_srcs(rw->old, instr);
   struct gir_src x[GIR_MAX_COMPONENTS];
   if (instr->op == GIR_OP_vec) {
      unsigned count = 0;
      gir_for_each_bit (lane, rw->live[def])
         x[count++] = widened(gir_rewrite_src(rw, old[lane]));
      return gir_vec(b, x, count);
   }

   const struct gir_op_info *info = &gir_op_infos[instr->op];
   b->alu_flags &= GIR_EXACT;
   gir_rewrite_alu_srcs(rw, def, x);
   for (unsigned i = 0; i < instr->num_srcs; i++) {
      if (old[i].bit_size & SMALL)
         x[i] = unpack(b, widened(x[i]), info->src_types[i], old[i].bit_size);
   }
   if (gir_op_has(instr->op, GIR_SHIFTS) && info->result_type != GIR_FLOAT)
      x[1] = GIR_ALU(b, iand, x[1], gir_imm_int(b, instr->bit_size - 1));

   struct gir_src result = compute(b, instr, x);
   return instr->bit_size & SMALL ? pack(b, result, instr->op, instr->bit_size) : result;
}

static struct gir_src widen_constant(struct gir_rewriter *rw, gir_def def)
{
   struct gir_src whole = gir_whole(rw->old, def);
   uint64_t lanes[GIR_MAX_COMPONENTS];
   for (unsigned lane = 0; lane < whole.num_components; lane++)
      lanes[lane] = gir_const_bits(rw->old, whole, lane);
   return gir_build_const(rw->b, lanes, whole.num_components, 32);
}

/* Only a register can hold such lanes, but any offset may have them. */
static struct gir_src widen_intrinsic(struct gir_rewriter *rw, const struct gir_instr *instr)
{
   struct gir_indices indices = gir_unpack_indices(rw->old, instr);
   struct gir_src srcs[GIR_MAX_INTRINSIC_SRCS];
   indices.bit_size = wide_size(indices.bit_size);
   for (unsigned i = 0; i < instr->num_srcs; i++) {
      struct gir_src src = gir_srcs(rw->old, instr)[i];
      src.def = rw->live[src.def] ? src.def : GIR_UNDEF;
      srcs[i] = widened(gir_rewrite_src(rw, src));
   }
   return gir_build_intrinsic(rw->b, instr->op, instr->num_components, wide_size(instr->bit_size),
                              srcs, &indices);
}

static struct gir_src widen_tex(struct gir_rewriter *rw, gir_def def)
{
   struct gir_tex old = gir_tex_unpack(rw->old, gir_instr(rw->old, def)),
                  tex = gir_rewrite_tex(rw, def);
   for (enum gir_tex_src kind = 0; kind < GIR_TEX_SRC_COUNT; kind++) {
      if (old.srcs[kind].bit_size & SMALL)
         tex.srcs[kind] = unpack(rw->b, widened(tex.srcs[kind]), gir_tex_src_type(tex.op, kind),
                                 old.srcs[kind].bit_size);
   }
   return gir_build_tex(rw->b, &tex);
}

/* Sources count too, since an undefined one has a size that no def has. */
static bool has_small_lanes(const struct gir_impl *impl, const struct gir_instr *instr)
{
   unsigned sizes = instr->bit_size;
   for (unsigned i = 0; i < instr->num_srcs; i++)
      sizes |= gir_srcs(impl, instr)[i].bit_size;
   return sizes & SMALL;
}

static bool widen_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (instr->type == GIR_INSTR_INTRINSIC)
      rw->map[def] = widen_intrinsic(rw, instr);
   else if (instr->type == GIR_INSTR_TEX)
      rw->map[def] = widen_tex(rw, def);
   else if (instr->type == GIR_INSTR_CONST && instr->bit_size & SMALL)
      rw->map[def] = widen_constant(rw, def);
   else if (instr->type == GIR_INSTR_ALU && has_small_lanes(rw->old, instr))
      gir_rewrite_alu_result(rw, def, widen_alu(rw, def));
   else
      return false;
   return true;
}

bool ntt_widen(struct gir_shader *shader, const struct ntt_options *options)
{
   const struct gir_impl *impl = shader->entry->impl;
   bool any = false;
   gir_for_each_def (def, impl)
      any |= has_small_lanes(impl, gir_instr(impl, def));
   if (any && options->only_floats)
      return gir_fail(shader->diag, gir_place_of(shader, 0), GALLITE_ERROR_UNSUPPORTED,
                      "without integers, TGSI has no values of 8 or 16 bits");
   return !any || gir_rewrite(shader, shader->entry, widen_instr, NULL);
}
