#include "ir/builder.h"

#include "ir/algebra.h"
#include "ir/builder_scope.h"
#include "ir/instr_inline.h"
#include "ir/instr_set_inline.h"

#include <assert.h>

struct gir_builder gir_builder_create(struct gir_shader *shader, uint32_t expected_instrs,
                                      bool optimize)
{
   return (struct gir_builder){
      .shader = shader,
      .impl = gir_impl_create(shader->arena, expected_instrs),
      .optimize = optimize,
   };
}

void gir_drop_last_instr(struct gir_impl *impl)
{
   const struct gir_instr *last = gir_instr(impl, --impl->instrs.count);
   impl->srcs.count = last->first_src;
   impl->words.count = last->first_word;
}

GIR_ALWAYS_INLINE unsigned gir_divergence(const struct gir_impl *impl,
                                          const struct gir_instr *instr, const struct gir_src *srcs)
{
   if (!instr->num_components)
      return 0;
   if (instr->type == GIR_INSTR_INTRINSIC &&
       gir_intrinsic_infos[instr->op].properties & GIR_DIVERGES)
      return GIR_DIVERGENT;

   unsigned flags = 0;
   for (unsigned i = 0; i < instr->num_srcs; i++)
      flags |= gir_instr(impl, srcs[i].def)->flags;
   return flags & GIR_DIVERGENT;
}

struct gir_src gir_build(struct gir_builder *b, struct gir_instr instr, const struct gir_src *srcs,
                         const uint32_t *words)
{
   if (b->unreachable)
      return gir_undef(instr.num_components, instr.bit_size);

   instr.loc = b->loc;
   instr.flags = (instr.flags & ~GIR_DIVERGENT) | gir_divergence(b->impl, &instr, srcs);
   gir_def def = gir_append_inline(b->shader->arena, b->impl, instr, srcs, words);

   if (b->optimize && (instr.type == GIR_INSTR_ALU || gir_instr_can_cse(b->impl, def))) {
      struct gir_instr_set *set = instr.type == GIR_INSTR_CONST ? &b->constants : &b->visible;
      gir_def equal = gir_instr_set_add(set, b->shader->arena, b->impl, def);
      if (equal != def)
         gir_drop_last_instr(b->impl);
      def = equal;
   }
   return gir_make_src(def, instr.num_components, instr.bit_size);
}

/* For what has no sources, and so a key of a few words. */
static GIR_ALWAYS_INLINE struct gir_src build_leaf(struct gir_builder *b, struct gir_instr_set *set,
                                                   struct gir_instr instr, const uint32_t *words)
{
   gir_def next = b->impl->instrs.count, def = b->unreachable ? GIR_UNDEF : next;
   if (def && b->optimize)
      def = gir_instr_set_offer(set, b->shader->arena, b->impl, next,
                                (struct gir_instr_key){ gir_key_header(&instr), .words = words,
                                                        .num_words = instr.num_words },
                                0);
   if (def == next) {
      instr.loc = b->loc;
      instr.flags = gir_divergence(b->impl, &instr, NULL);
      gir_append_inline(b->shader->arena, b->impl, instr, NULL, words);
   }
   return gir_make_src(def, instr.num_components, instr.bit_size);
}

__attribute__((flatten)) struct gir_src gir_build_scalar(struct gir_builder *b, uint32_t bits)
{
   return build_leaf(b, &b->constants,
                     (struct gir_instr){ GIR_INSTR_CONST, 0, 1, 32, .num_words = 1 }, &bits);
}

__attribute__((flatten)) struct gir_src gir_load_input(struct gir_builder *b, uint32_t slot)
{
   return build_leaf(
      b, &b->visible,
      (struct gir_instr){ GIR_INSTR_INTRINSIC, GIR_INTRINSIC_load_input, 4, 32, .num_words = 1 },
      &slot);
}

__attribute__((flatten)) struct gir_src gir_load_uniform(struct gir_builder *b, uint32_t slot)
{
   return build_leaf(
      b, &b->visible,
      (struct gir_instr){ GIR_INSTR_INTRINSIC, GIR_INTRINSIC_load_uniform, 4, 32, .num_words = 2 },
      (const uint32_t[]){ slot, GIR_CONVERT_NONE });
}

struct gir_src gir_build_const(struct gir_builder *b, const uint64_t *lanes,
                               unsigned num_components, unsigned bit_size)
{
   /* A splat is always a swizzled scalar, so that equal constants are equal sources. */
   bool splat = num_components <= GIR_MAX_SWIZZLE;
   for (unsigned i = 1; i < num_components; i++)
      splat &= lanes[i] == lanes[0];

   if (splat && bit_size == 32)
      return gir_splat(gir_build_scalar(b, lanes[0]), num_components);

   struct gir_instr instr = { GIR_INSTR_CONST, 0, splat ? 1 : num_components, bit_size };
   uint32_t words[2 * GIR_MAX_COMPONENTS];
   for (unsigned i = 0; i < instr.num_components; i++) {
      words[instr.num_words++] = lanes[i];
      if (bit_size == 64)
         words[instr.num_words++] = lanes[i] >> 32;
   }
   struct gir_src constant = gir_build(b, instr, NULL, words);
   return splat ? gir_splat(constant, num_components) : constant;
}

static struct gir_src repeat_lane(struct gir_builder *b, struct gir_src lane, unsigned count)
{
   if (count <= GIR_MAX_SWIZZLE)
      return gir_splat(lane, count);

   struct gir_src lanes[GIR_MAX_COMPONENTS];
   for (unsigned i = 0; i < count; i++)
      lanes[i] = lane;
   return gir_vec(b, lanes, count);
}

struct gir_src gir_float_like(struct gir_builder *b, double value, struct gir_src like)
{
   uint64_t bits = gir_lane_from_float(value, like.bit_size);
   return repeat_lane(b, gir_build_const(b, &bits, 1, like.bit_size), like.num_components);
}

struct gir_src gir_int_like(struct gir_builder *b, int64_t value, struct gir_src like)
{
   uint64_t bits = gir_lane_from_int(value, like.bit_size);
   return repeat_lane(b, gir_build_const(b, &bits, 1, like.bit_size), like.num_components);
}

/* The lanes as one swizzle, if they come from one def. Undefined lanes repeat another. */
static struct gir_src as_swizzle(const struct gir_src *lanes, unsigned count, bool fill_undefs)
{
   struct gir_src defined = lanes[0];
   for (unsigned i = 1; i < count && defined.def == GIR_UNDEF; i++)
      defined = lanes[i];
   if (defined.def == GIR_UNDEF)
      return gir_undef(count, defined.bit_size);
   if (count > GIR_MAX_SWIZZLE)
      return GIR_NO_SRC;

   struct gir_src result = { defined.def, 0, count, defined.bit_size };
   for (unsigned i = 0; i < count; i++) {
      struct gir_src lane = fill_undefs && lanes[i].def == GIR_UNDEF ? defined : lanes[i];
      if (lane.def != defined.def)
         return GIR_NO_SRC;
      result.swizzle |= lane.swizzle << 4 * i;
   }
   return result;
}

static struct gir_src as_constant(struct gir_builder *b, const struct gir_src *lanes,
                                  unsigned count)
{
   uint64_t bits[GIR_MAX_COMPONENTS];
   for (unsigned i = 0; i < count; i++) {
      if (lanes[i].def != GIR_UNDEF && !gir_is_const(b->impl, lanes[i]))
         return GIR_NO_SRC;
      bits[i] = lanes[i].def == GIR_UNDEF ? 0 : gir_const_bits(b->impl, lanes[i], 0);
   }
   return gir_build_const(b, bits, count, lanes[0].bit_size);
}

static void chase_lanes(const struct gir_impl *impl, struct gir_src src, struct gir_src *lanes)
{
   for (unsigned i = 0; i < src.num_components; i++)
      lanes[i] = gir_chase_lane(impl, src, i);
}

struct gir_src gir_bypass_vec(const struct gir_builder *b, struct gir_src src)
{
   if (!gir_is_alu(gir_instr(b->impl, src.def), GIR_OP_vec))
      return src;

   struct gir_src lanes[GIR_MAX_COMPONENTS] = { 0 };
   chase_lanes(b->impl, src, lanes);
   struct gir_src direct = as_swizzle(lanes, src.num_components, b->optimize);
   return direct.num_components ? direct : src;
}

/* Lanes that need no `vec`, or GIR_NO_SRC. */
static struct gir_src without_vec(struct gir_builder *b, const struct gir_src *lanes,
                                  unsigned count)
{
   struct gir_src direct = as_swizzle(lanes, count, b->optimize);
   if (!b->optimize || (direct.num_components && !gir_is_const(b->impl, direct)))
      return direct;
   return as_constant(b, lanes, count);
}

struct gir_src gir_vec(struct gir_builder *b, const struct gir_src *lanes, unsigned num_components)
{
   assert(num_components >= 1 && num_components <= GIR_MAX_COMPONENTS);
   struct gir_src flat[GIR_MAX_COMPONENTS];
   for (unsigned i = 0; i < num_components; i++)
      flat[i] = gir_chase_lane(b->impl, lanes[i], 0);

   struct gir_src direct = without_vec(b, flat, num_components);
   if (direct.num_components)
      return direct;

   /* A constant lane stands alone, so that equal vectors have equal sources. */
   for (unsigned i = 0; i < num_components && b->optimize; i++) {
      if (gir_is_const(b->impl, flat[i]) && gir_instr(b->impl, flat[i].def)->num_components > 1)
         flat[i] = as_constant(b, &flat[i], 1);
   }
   struct gir_instr instr = { GIR_INSTR_ALU, GIR_OP_vec, num_components, lanes[0].bit_size,
                              .num_srcs = num_components };
   return gir_build(b, instr, flat, NULL);
}

__attribute__((noinline)) static struct gir_src regather(struct gir_builder *b, struct gir_src src)
{
   struct gir_src lanes[GIR_MAX_COMPONENTS];
   chase_lanes(b->impl, src, lanes);
   struct gir_src direct = without_vec(b, lanes, src.num_components);
   return direct.num_components ? direct : src;
}

/* Reads around a `vec` where that is possible, and spells equal constants alike. */
static inline struct gir_src canonical_src(struct gir_builder *b, struct gir_src src)
{
   const struct gir_instr *instr = gir_instr(b->impl, src.def);
   bool part_of_constant = instr->type == GIR_INSTR_CONST && instr->num_components > 1 &&
                           !gir_src_equal(src, gir_whole(b->impl, src.def));
   return part_of_constant || gir_is_alu(instr, GIR_OP_vec) ? regather(b, src) : src;
}

/* Undefs count as 0. */
static struct gir_src fold(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                           const struct gir_src *srcs)
{
   uint64_t lanes[GIR_MAX_ALU_SRCS][GIR_MAX_COMPONENTS], result[GIR_MAX_COMPONENTS];
   struct gir_operand operands[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < gir_op_infos[op].num_srcs; i++) {
      operands[i] = (struct gir_operand){ lanes[i], srcs[i].bit_size };
      for (unsigned lane = 0; lane < srcs[i].num_components; lane++)
         lanes[i][lane] = srcs[i].def == GIR_UNDEF ? 0 : gir_const_bits(b->impl, srcs[i], lane);
   }
   gir_eval_alu(op, srcs[0].num_components, operands, bit_size, result);
   return gir_build_const(b, result, gir_op_has(op, GIR_REDUCES) ? 1 : srcs[0].num_components,
                          bit_size);
}

/* Appends it, unless there is an equal one. */
static GIR_ALWAYS_INLINE struct gir_src emit_alu(struct gir_builder *b, enum gir_op op,
                                                 unsigned bit_size, struct gir_src *srcs,
                                                 unsigned num_srcs)
{
   struct gir_impl *impl = b->impl;
   struct gir_instr instr = {
      GIR_INSTR_ALU, op,           gir_op_has(op, GIR_REDUCES) ? 1 : srcs[0].num_components,
      bit_size,      b->alu_flags, .num_srcs = num_srcs,
      .loc = b->loc
   };
   gir_def next = impl->instrs.count, def = b->unreachable ? GIR_UNDEF : next;
   for (unsigned i = 0; i < num_srcs; i++)
      instr.flags |= gir_instr(impl, srcs[i].def)->flags & GIR_DIVERGENT;

   if (def && b->optimize) {
      if (num_srcs > 1)
         gir_order_operands(impl, op, srcs);
      def = gir_instr_set_offer(
         &b->visible, b->shader->arena, impl, next,
         (struct gir_instr_key){ gir_key_header(&instr), srcs, .num_srcs = num_srcs }, instr.flags);
   }
   if (def == next)
      gir_append_inline(b->shader->arena, impl, instr, srcs, NULL);
   return gir_make_src(def, instr.num_components, bit_size);
}

/* Returns a result that needs no `op`, or GIR_NO_SRC with the sources in canonical form. */
static GIR_ALWAYS_INLINE struct gir_src optimize_alu(struct gir_builder *b, enum gir_op op,
                                                     unsigned bit_size, struct gir_src *srcs,
                                                     unsigned num_srcs)
{
   unsigned width = srcs[0].num_components;
   bool all_constant = true, all_splats = width > 1 && !gir_op_has(op, GIR_REDUCES);
   for (unsigned i = 0; i < num_srcs; i++) {
      srcs[i] = canonical_src(b, srcs[i]);
      all_constant = all_constant && (srcs[i].def == GIR_UNDEF || gir_is_const(b->impl, srcs[i]));
      all_splats = all_splats && gir_is_splat(srcs[i]);
   }
   if (all_constant)
      return fold(b, op, bit_size, srcs);

   if (all_splats) {
      for (unsigned i = 0; i < num_srcs; i++)
         srcs[i] = gir_channel(srcs[i], 0);
      return gir_splat(gir_build_alu(b, op, bit_size, srcs), width);
   }

   if (num_srcs > 1 && gir_is_const(b->impl, srcs[0]) && gir_op_has(op, GIR_COMMUTES)) {
      struct gir_src constant = srcs[0];
      srcs[0] = srcs[1];
      srcs[1] = constant;
   }
   return gir_simplify(b, op, bit_size, srcs);
}

static GIR_ALWAYS_INLINE struct gir_src build_alu(struct gir_builder *b, enum gir_op op,
                                                  unsigned bit_size, const struct gir_src *srcs,
                                                  unsigned num_srcs)
{
   const struct gir_op_info *info = &gir_op_infos[op];
   unsigned width = srcs[0].num_components;
   for (unsigned i = 1; i < num_srcs; i++)
      width = GIR_MAX(width, srcs[i].num_components);

   struct gir_src wide[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < num_srcs; i++)
      wide[i] = srcs[i].num_components == width ? srcs[i] : repeat_lane(b, srcs[i], width);

   if (info->result_type == GIR_BOOL)
      bit_size = 1;
   else if (!(info->properties & GIR_CONVERTS))
      bit_size = wide[num_srcs > 1 && info->src_types[0] == GIR_BOOL].bit_size;

   if (b->optimize && !b->unreachable) {
      struct gir_src simpler = optimize_alu(b, op, bit_size, wide, num_srcs);
      if (simpler.num_components)
         return simpler;
   }
   return emit_alu(b, op, bit_size, wide, num_srcs);
}

/* A constant source count unrolls all of it. */
__attribute__((noinline)) static struct gir_src
build_any_alu(struct gir_builder *b, enum gir_op op, unsigned bit_size, const struct gir_src *srcs)
{
   switch (gir_op_infos[op].num_srcs) {
   case 1: return build_alu(b, op, bit_size, srcs, 1);
   case 2: return build_alu(b, op, bit_size, srcs, 2);
   default:
      return build_alu(b, op, bit_size, srcs,
                       GIR_MAX(3, GIR_MIN(gir_op_infos[op].num_srcs, GIR_MAX_ALU_SRCS)));
   }
}

__attribute__((noinline, flatten)) static struct gir_src
emit_pair(struct gir_builder *b, enum gir_op op, struct gir_src x, struct gir_src y)
{
   return emit_alu(b, op, x.bit_size, (struct gir_src[]){ x, y }, 2);
}

/* This is the compiler's hottest path, and most of what comes by is a sum or a product that nothing
 * can be done about. */
struct gir_src gir_build_alu(struct gir_builder *b, enum gir_op op, unsigned bit_size,
                             const struct gir_src *srcs)
{
   assert(op != GIR_OP_vec);
   if (gir_is_beyond_algebra(b->impl, op, srcs) &&
       srcs[0].num_components == srcs[1].num_components &&
       (srcs[0].num_components == 1 || !gir_is_splat(srcs[0]) || !gir_is_splat(srcs[1])))
      return emit_pair(b, op, srcs[0], srcs[1]);
   return build_any_alu(b, op, bit_size, srcs);
}

/* The intrinsic that does the same without an offset, or `op` itself. */
static enum gir_intrinsic direct_form(enum gir_intrinsic op)
{
   switch (op) {
   case GIR_INTRINSIC_load_uniform_indirect: return GIR_INTRINSIC_load_uniform;
   case GIR_INTRINSIC_load_input_indirect: return GIR_INTRINSIC_load_input;
   case GIR_INTRINSIC_store_output_indirect: return GIR_INTRINSIC_store_output;
   default: return op;
   }
}

static struct gir_src build_intrinsic(struct gir_builder *b, enum gir_intrinsic op,
                                      unsigned num_components, unsigned bit_size,
                                      const struct gir_src *srcs, const struct gir_indices *indices)
{
   uint32_t words[GIR_INDEX_COUNT];
   struct gir_instr instr = { GIR_INSTR_INTRINSIC,
                              op,
                              num_components,
                              bit_size,
                              .num_words = gir_pack_indices(op, indices, words),
                              .num_srcs = gir_intrinsic_infos[op].num_srcs };
   return gir_build(b, instr, srcs, words);
}

struct gir_src gir_build_intrinsic(struct gir_builder *b, enum gir_intrinsic op,
                                   unsigned num_components, unsigned bit_size,
                                   const struct gir_src *srcs, const struct gir_indices *indices)
{
   unsigned num_srcs = gir_intrinsic_infos[op].num_srcs;
   if (!num_srcs)
      return build_intrinsic(b, op, num_components, bit_size, NULL, indices);

   struct gir_src direct[GIR_MAX_INTRINSIC_SRCS], *last = &direct[num_srcs - 1];
   for (unsigned i = 0; i < num_srcs; i++)
      direct[i] = canonical_src(b, srcs[i]);

   if (b->optimize && gir_is_const(b->impl, *last)) {
      uint64_t value = gir_const_bits(b->impl, *last, 0);
      if (op == GIR_INTRINSIC_discard_if)
         return value ? build_intrinsic(b, GIR_INTRINSIC_discard, 0, 0, NULL, NULL) : GIR_NO_SRC;
      if (gir_has_index(op, GIR_INDEX_range)) {
         struct gir_indices exact = *indices;
         /* Where integers have become floats, so has the offset. No such bits are in range. */
         float lowered = gir_bits_float(value);
         if (lowered >= 1 && lowered < (float)indices->range)
            value = (uint64_t)lowered;
         exact.base += value < indices->range ? value : 0;
         exact.range = 1;
         if (direct_form(op) == op)
            *last = gir_imm_int(b, 0);
         return build_intrinsic(b, direct_form(op), num_components, bit_size, direct, &exact);
      }
   }
   return build_intrinsic(b, op, num_components, bit_size, direct, indices);
}

struct gir_src gir_build_tex(struct gir_builder *b, const struct gir_tex *tex)
{
   struct gir_src srcs[GIR_TEX_SRC_COUNT];
   uint32_t words[GIR_TEX_WORD_COUNT];
   struct gir_instr instr = { GIR_INSTR_TEX,
                              tex->op,
                              4,
                              32,
                              .num_words = GIR_TEX_WORD_COUNT,
                              .num_srcs = gir_tex_pack(tex, srcs, words) };
   for (unsigned i = 0; i < instr.num_srcs; i++)
      srcs[i] = canonical_src(b, srcs[i]);
   return gir_build(b, instr, srcs, words);
}

void gir_build_call(struct gir_builder *b, const struct gir_function *callee,
                    const struct gir_src *args)
{
   struct gir_instr instr = { GIR_INSTR_CALL, .num_words = 1, .num_srcs = callee->num_params };
   gir_build(b, instr, args, &callee->index);
}
