/* The rules for ALU and fetch instructions. What an idle half or an unread source holds is free. */
#include "model/a2xx/checker.h"
#include "util/bits.h"

#define UNKNOWN A2XX_FEATURE_UNKNOWN

static void check_reg(struct a2xx_checker *c, unsigned reg, bool relative)
{
   a2xx_rely(c, relative, A2XX_FEATURE_COUNTED_LOOPS, "indexing by aL");
   a2xx_require(c, reg < c->shader->register_count, "r%u is used, but the program has %u registers",
                reg, c->shader->register_count);
}

static void check_src(struct a2xx_checker *c, const struct a2xx_alu *alu, unsigned index,
                      struct a2xx_src src)
{
   if (src.is_reg) {
      check_reg(c, src.index, src.relative);
      return;
   }
   enum a2xx_addressing addressing = a2xx_addressing_of(alu, index);
   bool exports_address = alu->export && alu->vector.dest == A2XX_EXPORT_ADDRESS;
   a2xx_rely(c, addressing == A2XX_BY_LOOP_INDEX, A2XX_FEATURE_COUNTED_LOOPS, "indexing by aL");
   a2xx_rely(c, addressing == A2XX_BY_ADDRESS_REGISTER, A2XX_FEATURE_ADDRESS_REGISTER,
             "indexing by a0");
   a2xx_rely(c, addressing == A2XX_UNKNOWN_ADDRESSING, UNKNOWN,
             "a plain constant beside one indexed by a0");
   a2xx_rely(c, addressing == A2XX_ABSOLUTE && !exports_address, UNKNOWN,
             "an absolute constant outside an address export");
   a2xx_rely(c, src.index >= A2XX_PROVEN_CONSTANTS, A2XX_FEATURE_HIGH_CONSTANTS,
             "a constant of this number");
}

static bool is_replicated(struct a2xx_src src)
{
   return src.swizzle == a2xx_scalar_swizzle(src.swizzle & 3, src.swizzle & 3);
}

/* cube takes d.zzxy and d.yxzz. */
static bool are_cube_operands(struct a2xx_src a, struct a2xx_src b)
{
   unsigned x = a2xx_swizzle_lane(a.swizzle, 2), y = a2xx_swizzle_lane(a.swizzle, 3),
            z = a2xx_swizzle_lane(a.swizzle, 0);
   bool swizzled =
      a2xx_swizzle_lane(a.swizzle, 1) == z && b.swizzle == (y | x << 2 | z << 4 | z << 6);
   b.swizzle = a.swizzle;
   return swizzled && !memcmp(&a, &b, sizeof(a));
}

static void check_vector_half(struct a2xx_checker *c, const struct a2xx_alu *alu)
{
   const struct a2xx_op_info *info = &a2xx_vector_ops[alu->vector.op];
   for (unsigned i = 0; i < info->sources; i++)
      check_src(c, alu, i, alu->src[i]);

   bool split_lanes = info->effect == A2XX_EFFECT_PREDICATE
                         ? !is_replicated(alu->src[0]) || !is_replicated(alu->src[1])
                         : alu->vector.op == A2XX_VOP_DOT2ADD && !is_replicated(alu->src[2]);
   a2xx_rely(c, split_lanes, A2XX_FEATURE_OPERAND_LANES, "an operand that is not replicated");
   a2xx_rely(c, alu->vector.op == A2XX_VOP_CUBE && !are_cube_operands(alu->src[0], alu->src[1]),
             UNKNOWN, "cube on other than d.zzxy and d.yxzz");
}

static void check_scalar_half(struct a2xx_checker *c, const struct a2xx_alu *alu)
{
   const struct a2xx_op_info *info = &a2xx_scalar_ops[alu->scalar.op];
   unsigned swizzle = alu->src[2].swizzle;
   if (a2xx_is_const_form(alu->scalar.op)) {
      check_src(c, alu, 2, a2xx_get_const_form(alu).constant);
      check_src(c, alu, 2, a2xx_get_const_form(alu).reg);
   } else if (info->sources) {
      check_src(c, alu, 2, alu->src[2]);
      a2xx_rely(c,
                info->sources == 2 && swizzle != a2xx_scalar_swizzle(a2xx_swizzle_lane(swizzle, 3),
                                                                     a2xx_swizzle_lane(swizzle, 0)),
                A2XX_FEATURE_OPERAND_LANES, "an operand that is not in two lanes");
   }
}

static void check_pairing(struct a2xx_checker *c, const struct a2xx_alu *alu)
{
   const struct a2xx_op_info *vector = &a2xx_vector_ops[alu->vector.op],
                             *scalar = &a2xx_scalar_ops[alu->scalar.op];
   a2xx_rely(c, alu->vector.mask & alu->scalar.mask && alu->vector.dest == alu->scalar.dest,
             UNKNOWN, "both halves writing one lane");
   a2xx_rely(c, scalar->effect == A2XX_EFFECT_PREDICATE, UNKNOWN,
             "pairing a scalar predicate operation");
   a2xx_rely(c, scalar->effect == A2XX_EFFECT_ADDRESS && vector->effect == A2XX_EFFECT_ADDRESS,
             UNKNOWN, "both halves setting a0");
   a2xx_rely(c, vector->sources == 3, A2XX_FEATURE_SHARED_SOURCE,
             "pairing an operation of three sources");
}

static enum a2xx_buffer buffer_of(unsigned export)
{
   return export >= A2XX_EXPORT_POSITION  ? A2XX_BUFFER_POSITION
          : export >= A2XX_EXPORT_ADDRESS ? A2XX_BUFFER_MEMORY
                                          : A2XX_BUFFER_PARAMETERS;
}

static void check_export(struct a2xx_checker *c, const struct a2xx_alu *alu)
{
   unsigned export = alu->vector.dest;
   a2xx_rely(c, alu->scalar.mask && alu->scalar.dest != export, UNKNOWN,
             "a scalar export whose two destinations differ");
   a2xx_rely(c, alu->vector.relative || alu->scalar.relative, UNKNOWN, "an indexed export");

   enum a2xx_buffer buffer = buffer_of(export);
   unsigned room = !c->alloc || c->alloc->buffer != buffer ? 0
                   : buffer == A2XX_BUFFER_MEMORY          ? 2
                                                           : c->alloc->size + 1u;
   unsigned first =
      (unsigned[]){ 0, A2XX_EXPORT_POSITION, A2XX_EXPORT_PARAMETER0, A2XX_EXPORT_ADDRESS }[buffer];
   a2xx_require(c, export - first < room, "export %u is not in the latest alloc", export);

   bool has_position = c->allocated >> A2XX_BUFFER_POSITION & 1;
   a2xx_rely(c, !a2xx_in_pixel_stage(c) && !has_position, UNKNOWN,
             "an export before the position's alloc");
   a2xx_rely(c,
             export == A2XX_EXPORT_ADDRESS &&
                (alu->vector.op != A2XX_VOP_MULADD || alu->vector.mask != 0xf),
             UNKNOWN, "an address that is not a whole muladd");
   a2xx_rely(c, export == A2XX_EXPORT_DATA && alu->scalar.mask, UNKNOWN,
             "a scalar export to memory");
}

void a2xx_check_alu(struct a2xx_checker *c, const struct a2xx_alu *alu)
{
   a2xx_check_op(c, a2xx_vector_ops, alu->vector.op);
   a2xx_check_op(c, a2xx_scalar_ops, alu->scalar.op);
   a2xx_rely(c, alu->predicate == A2XX_IF_QUAD, UNKNOWN, "the quad predicate");
   a2xx_rely(c, alu->predicate == A2XX_IF_NOT_P, A2XX_FEATURE_INVERSE_PREDICATE, "'if !p'");
   a2xx_rely(c, alu->predicate && a2xx_has_effect(alu, A2XX_EFFECT_PREDICATE),
             A2XX_FEATURE_EXTRA_OPCODES, "setting p under a predicate");
   a2xx_require(c, a2xx_in_pixel_stage(c) || !a2xx_has_effect(alu, A2XX_EFFECT_KILL),
                "a vertex cannot be killed");

   if (a2xx_vector_works(alu))
      check_vector_half(c, alu);
   if (a2xx_scalar_works(alu))
      check_scalar_half(c, alu);
   if (a2xx_vector_works(alu) && a2xx_scalar_works(alu))
      check_pairing(c, alu);

   if (alu->export && (alu->vector.mask || alu->scalar.mask))
      check_export(c, alu);
   if (!alu->export && alu->vector.mask)
      check_reg(c, alu->vector.dest, alu->vector.relative);
   if (!alu->export && alu->scalar.mask)
      check_reg(c, alu->scalar.dest, alu->scalar.relative);
}

static void check_vertex_fetch(struct a2xx_checker *c, const struct a2xx_vertex_fields *vertex)
{
   a2xx_require(c, !a2xx_in_pixel_stage(c), "a pixel program cannot fetch vertices");
   a2xx_require(c, vertex->buffer < A2XX_BUFFERS_PER_SLOT, "a fetch constant has no buffer %u",
                vertex->buffer);
   a2xx_require(c, a2xx_formats[vertex->format].name, "vertex format %u is undefined",
                vertex->format);
   a2xx_rely(c, vertex->hint != (vertex->follow ? 2 : 3), UNKNOWN, "this hint");
   a2xx_rely(c, vertex->stride % 4 || vertex->offset % 4, UNKNOWN,
             "a stride or offset that is not a multiple of 4");
}

static void check_lookup(struct a2xx_checker *c, const struct a2xx_texture_fields *texture)
{
   bool pixel = a2xx_in_pixel_stage(c);
   a2xx_require(c, pixel || !texture->computed_lod || texture->register_gradients,
                "vertices have no gradients");
   a2xx_rely(c, pixel && !texture->computed_lod, A2XX_FEATURE_PIXEL_LOD,
             "a lookup without computed_lod");
   a2xx_rely(c, texture->register_lod > 1, UNKNOWN, "this register_lod");
   a2xx_rely(c,
             texture->mag == 2 || texture->min == 2 || texture->volume_mag == 2 ||
                texture->volume_min == 2 || texture->aniso == 6,
             UNKNOWN, "this filter");
}

void a2xx_check_fetch(struct a2xx_checker *c, const struct a2xx_fetch *fetch)
{
   a2xx_check_op(c, a2xx_fetch_ops, fetch->op);
   check_reg(c, fetch->src, fetch->src_relative);
   if (a2xx_fetch_mask(fetch))
      check_reg(c, fetch->dest, fetch->dest_relative);
   for (unsigned lane = 0; lane < 4; lane++)
      a2xx_rely(c, fetch->select[lane] == A2XX_SELECT_RESERVED, UNKNOWN, "the reserved selector");

   if (fetch->op == A2XX_FETCH_VERTEX)
      check_vertex_fetch(c, &fetch->vertex);
   else if (fetch->op == A2XX_FETCH_TEXTURE)
      check_lookup(c, &fetch->texture);
   else if (fetch->op == A2XX_FETCH_GET_GRADIENTS)
      a2xx_require(c, a2xx_in_pixel_stage(c), "vertices have no gradients");
   else if (a2xx_fetch_has_result(fetch->op))
      a2xx_require(c, false, "the model has no texture queries");
   else
      a2xx_rely(c, a2xx_fetch_mask(fetch), UNKNOWN, "giving this a destination");
}
