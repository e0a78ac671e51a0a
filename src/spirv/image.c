/* Reads what loads, stores or asks about a storage image. */
#include "spirv/memory.h"

static bool is_image_at(struct spirv_reader *r, uint32_t word)
{
   return spirv_value_at(r, word)->type->kind == SPIRV_IMAGE;
}

static struct gir_src locate_image(struct spirv_reader *r, const struct spirv_pointer *image,
                                   struct gir_indices *indices)
{
   const struct gir_type *type = gir_type(r->shader, image->pointee->ir);
   indices->image_dim = type->dim;
   indices->image_array = !!(type->tex_flags & GIR_TEX_ARRAY);
   indices->format = image->pointee->format;
   return spirv_locate_resource(r, image, indices);
}

static struct gir_src words_of(struct spirv_reader *r, uint32_t id, unsigned length)
{
   const struct spirv_value *value = spirv_value(r, id);
   spirv_expect_vector(r, value->type, GIR_INT, 0);
   if (value->type->length < length)
      spirv_invalid(r, "the coordinate needs %u components", length);
   return spirv_resize(r->b, GIR_OP_i2i, 32, gir_trim(spirv_src(r, value), length));
}

struct gir_src spirv_locate_texel(struct spirv_reader *r, const struct spirv_pointer *texel,
                                  struct gir_src srcs[2], struct gir_indices *indices)
{
   struct gir_src offset = locate_image(r, texel->parent, indices);
   indices->access |= texel->access;
   srcs[0] = words_of(r, texel->index_id,
                      gir_image_coord_components(indices->image_dim, indices->image_array));
   srcs[1] = texel->index ? words_of(r, texel->index, 1) : gir_undef(1, 32);
   return offset;
}

/* The image is at `word`, the coordinate follows, and the operands are at `mask_word`. */
static struct spirv_pointer texel_at(struct spirv_reader *r, uint32_t word, uint32_t mask_word)
{
   const unsigned coherent =
      SpvImageOperandsMakeTexelAvailableMask | SpvImageOperandsMakeTexelVisibleMask;
   uint32_t mask = mask_word < r->length ? spirv_word(r, mask_word) : 0;
   if (mask & gir_mask(SpvImageOperandsSampleShift))
      spirv_unsupported(r, "image operand %u in opcode %u", gir_first_bit(mask), r->op);

   struct spirv_pointer texel = { SPIRV_TO_TEXEL, .parent = spirv_value_at(r, word)->image };
   texel.index_id = spirv_word(r, word + 1);
   texel.index = mask & SpvImageOperandsSampleMask ? spirv_word(r, mask_word + 1) : 0;
   texel.access = (mask & SpvImageOperandsVolatileTexelMask ? GIR_ACCESS_VOLATILE : 0) |
                  (mask & coherent ? GIR_ACCESS_COHERENT : 0);
   return texel;
}

static struct gir_src load(struct spirv_reader *r)
{
   struct spirv_pointer texel = texel_at(r, 3, 5);
   struct gir_indices indices = { 0 };
   struct gir_src srcs[3];
   srcs[2] = spirv_locate_texel(r, &texel, srcs, &indices);
   return gir_build_intrinsic(r->b, GIR_INTRINSIC_image_load, 4, 32, srcs, &indices);
}

static void store(struct spirv_reader *r)
{
   struct spirv_pointer texel = texel_at(r, 1, 4);
   struct gir_indices indices = { 0 };
   struct gir_src srcs[4] = { spirv_words_at(r, 3, GIR_ANY, 0) };
   srcs[0] = gir_spread(srcs[0], gir_mask(srcs[0].num_components), 4);
   srcs[3] = spirv_locate_texel(r, &texel, &srcs[1], &indices);
   gir_build_intrinsic(r->b, GIR_INTRINSIC_image_store, 0, 0, srcs, &indices);
}

static struct gir_src query(struct spirv_reader *r, enum gir_intrinsic op)
{
   struct gir_indices indices = { 0 };
   struct gir_src offset = locate_image(r, spirv_value_at(r, 3)->image, &indices);
   return gir_build_intrinsic(r->b, op, gir_shape_words(gir_intrinsic_infos[op].result), 32,
                              &offset, &indices);
}

static void point_to_texel(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   const struct spirv_pointer *image = spirv_pointer_at(r, 3);
   if (type->kind != SPIRV_POINTER || image->pointee->kind != SPIRV_IMAGE ||
       image->storage != SpvStorageClassUniformConstant)
      spirv_invalid(r, "a pointer to a texel needs a pointer to an image");
   spirv_expect_vector(r, type->element, GIR_ANY, 1);

   struct spirv_pointer texel = { SPIRV_TO_TEXEL, type->element, SpvStorageClassImage,
                                  .parent = image };
   texel.index_id = spirv_word(r, 4);
   texel.index = spirv_word(r, 5);
   spirv_set_value(r, spirv_pointer_value(r, type, texel));
}

bool spirv_read_image(struct spirv_reader *r)
{
   if (r->op == SpvOpImageTexelPointer) {
      point_to_texel(r);
      return true;
   }
   if (r->op == SpvOpImageWrite) {
      if (!is_image_at(r, 1))
         spirv_invalid(r, "only a storage image can be written");
      store(r);
      return true;
   }
   if ((r->op != SpvOpImageRead && r->op != SpvOpImageQuerySize &&
        r->op != SpvOpImageQuerySamples) ||
       !is_image_at(r, 3))
      return false;

   struct gir_src result = r->op == SpvOpImageRead        ? load(r)
                           : r->op == SpvOpImageQuerySize ? query(r, GIR_INTRINSIC_image_size)
                                                          : query(r, GIR_INTRINSIC_image_samples);
   spirv_set_src(
      r, gir_trim(result, GIR_MIN(spirv_result_vector(r, GIR_ANY)->length, result.num_components)));
   return true;
}
