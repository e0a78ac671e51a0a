/* Builds composites and takes them apart. Only vectors cost instructions. */
#include "spirv/reader.h"

struct gir_src spirv_extract_lane(struct gir_builder *b, struct gir_src vector,
                                  struct gir_src index)
{
   struct gir_src lane = gir_channel(vector, 0);
   for (int i = 1; i < vector.num_components; i++) {
      struct gir_src is_here = GIR_ALU(b, ieq, index, gir_imm_int(b, i));
      lane = GIR_ALU(b, bcsel, is_here, gir_channel(vector, i), lane);
   }
   return lane;
}

struct gir_src spirv_insert_lane(struct gir_builder *b, struct gir_src vector, struct gir_src lane,
                                 struct gir_src index)
{
   static const uint64_t numbers[GIR_MAX_COMPONENTS] = { 0, 1, 2,  3,  4,  5,  6,  7,
                                                         8, 9, 10, 11, 12, 13, 14, 15 };
   struct gir_src lane_numbers = gir_build_const(b, numbers, vector.num_components, 32);
   return GIR_ALU(b, bcsel, GIR_ALU(b, ieq, index, lane_numbers), lane, vector);
}

/* An operand with the size of a vector type's lanes, of any length if that is 0. */
static struct gir_src lanes_at(struct spirv_reader *r, uint32_t word, const struct spirv_type *type,
                               unsigned length)
{
   return spirv_like_at(r, word, type->scalar, gir_undef(length, type->bit_size));
}

static unsigned append_lanes(struct gir_src *lanes, unsigned count, struct gir_src src)
{
   for (unsigned i = 0; i < src.num_components; i++)
      lanes[count++] = gir_channel(src, i);
   return count;
}

static void construct_vector(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_result_vector(r, GIR_ANY);
   struct gir_src lanes[2 * GIR_MAX_COMPONENTS];
   unsigned count = 0;
   for (uint32_t word = 3; count < type->length; word++)
      count = append_lanes(lanes, count, lanes_at(r, word, type, 0));

   if (count != type->length)
      spirv_invalid(r, "a vector of %u components is given %u", type->length, count);

   /* GL's default depth texture mode is luminance, which glslang ignores. */
   if (type->scalar == GIR_FLOAT && type->bit_size == 32 && spirv_widens_shadow(r))
      lanes[3] = gir_imm_float(r->b, 1);
   spirv_set_src(r, gir_vec(r->b, lanes, count));
}

static void construct(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   if (!spirv_is_composite(type)) {
      construct_vector(r);
      return;
   }
   struct spirv_value *value = spirv_new_value(r, type);
   for (uint32_t i = 0; i < type->length; i++)
      value->parts[i] = spirv_typed_at(r, 3 + i, spirv_part_type(r, type, i));
   spirv_set_value(r, value);
}

static void shuffle(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_result_vector(r, GIR_ANY);
   struct gir_src offered[2 * GIR_MAX_COMPONENTS], lanes[GIR_MAX_COMPONENTS];
   unsigned count = append_lanes(offered, 0, lanes_at(r, 3, type, 0));
   count = append_lanes(offered, count, lanes_at(r, 4, type, 0));

   for (unsigned i = 0; i < type->length; i++) {
      uint32_t pick = spirv_word(r, 5 + i);
      if (pick >= count && pick != UINT32_MAX)
         spirv_invalid(r, "a shuffle picks component %u of %u", pick, count);
      lanes[i] = pick < count ? offered[pick] : gir_undef(1, type->bit_size);
   }
   spirv_set_src(r, gir_vec(r->b, lanes, type->length));
}

static const struct spirv_value *part_of(struct spirv_reader *r, const struct spirv_value *whole,
                                         uint32_t index)
{
   const struct spirv_type *type = spirv_part_type(r, whole->type, index);
   if (spirv_is_composite(whole->type))
      return whole->parts[index];
   return spirv_vector_value(r, type, gir_channel(spirv_src(r, whole), index));
}

static void extract(struct spirv_reader *r)
{
   const struct spirv_value *value = spirv_value_at(r, 3);
   for (uint32_t word = 4; word < r->length; word++)
      value = part_of(r, value, spirv_word(r, word));
   spirv_set_value(r, value);
}

/* `whole`, with the inserted operand at the path of indices that begins at `word`. */
static const struct spirv_value *inserted(struct spirv_reader *r, const struct spirv_value *whole,
                                          uint32_t word)
{
   if (word == r->length)
      return spirv_typed_at(r, 3, whole->type);

   uint32_t index = spirv_word(r, word);
   const struct spirv_value *part = inserted(r, part_of(r, whole, index), word + 1);
   if (!spirv_is_composite(whole->type)) {
      struct gir_src lanes[GIR_MAX_COMPONENTS];
      unsigned count = append_lanes(lanes, 0, spirv_src(r, whole));
      lanes[index] = spirv_src(r, part);
      return spirv_vector_value(r, whole->type, gir_vec(r->b, lanes, count));
   }
   struct spirv_value *copy = spirv_new_value(r, whole->type);
   for (uint32_t i = 0; i < whole->type->length; i++)
      copy->parts[i] = i == index ? part : whole->parts[i];
   return copy;
}

static void extract_dynamic(struct spirv_reader *r)
{
   struct gir_src vector = spirv_src_at(r, 3, GIR_ANY, 0);
   spirv_set_src(r, spirv_extract_lane(r->b, vector, spirv_counts_at(r, 4, 1)));
}

static void insert_dynamic(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_result_vector(r, GIR_ANY);
   struct gir_src vector = lanes_at(r, 3, type, 0);
   struct gir_src lane = lanes_at(r, 4, type, 1);
   spirv_set_src(r, spirv_insert_lane(r->b, vector, lane, spirv_counts_at(r, 5, 1)));
}

static const struct spirv_value *selected(struct spirv_reader *r, struct gir_src condition,
                                          const struct spirv_value *if_true,
                                          const struct spirv_value *if_false)
{
   const struct spirv_type *type = if_true->type;
   if (spirv_is_composite(type)) {
      struct spirv_value *value = spirv_new_value(r, type);
      for (uint32_t i = 0; i < type->length; i++)
         value->parts[i] = selected(r, condition, if_true->parts[i], if_false->parts[i]);
      return value;
   }
   spirv_expect_vector(r, type, GIR_ANY,
                       condition.num_components > 1 ? condition.num_components : 0);
   struct gir_src first = spirv_src(r, if_true);
   return spirv_vector_value(r, type,
                             GIR_ALU(r->b, bcsel, condition, first, spirv_src(r, if_false)));
}

static void read_select(struct spirv_reader *r)
{
   const struct spirv_type *type = spirv_type_at(r, 1);
   struct gir_src condition = spirv_src_at(r, 3, GIR_BOOL, 0);
   const struct spirv_value *if_true = spirv_typed_at(r, 4, type);
   spirv_set_value(r, selected(r, condition, if_true, spirv_typed_at(r, 5, type)));
}

bool spirv_read_composite(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpCompositeConstruct: construct(r); break;
   case SpvOpCompositeExtract: extract(r); break;
   case SpvOpCompositeInsert: spirv_set_value(r, inserted(r, spirv_value_at(r, 4), 5)); break;
   case SpvOpVectorShuffle: shuffle(r); break;
   case SpvOpVectorExtractDynamic: extract_dynamic(r); break;
   case SpvOpVectorInsertDynamic: insert_dynamic(r); break;
   case SpvOpSelect: read_select(r); break;
   case SpvOpCopyObject:
   case SpvOpCopyLogical: spirv_set_value(r, spirv_value_at(r, 3)); break;
   default: return false;
   }
   return true;
}
