/* Offsets and strides in bytes. Decorations decide them. Where there are none, a uniform block has
 * the rules of std140, and all else those of std430, which are also OpenCL C's. */
#include "spirv/memory.h"

struct extent {
   uint64_t size;
   uint32_t alignment;
};

static struct extent measure(struct spirv_reader *r, const struct spirv_type *type,
                             struct spirv_packing packing);

struct spirv_packing spirv_packing_of(enum gir_mode mode)
{
   return (struct spirv_packing){ mode == GIR_MODE_UBO ? GIR_SLOT_BYTES : 1 };
}

static uint64_t round_up(uint64_t size, uint32_t alignment)
{
   return (size + alignment - 1) / alignment * alignment;
}

/* A vector of three is aligned like one of four, and in a kernel it is also that large. */
static struct extent measure_lanes(const struct spirv_reader *r, const struct spirv_type *vector,
                                   uint32_t length)
{
   uint32_t alignment = (length + (length == 3)) * spirv_lane_bytes(vector);
   return (struct extent){ spirv_is_kernel(r) ? alignment : length * spirv_lane_bytes(vector),
                           alignment };
}

/* Of one element, with its padding. */
static struct extent measure_step(struct spirv_reader *r, const struct spirv_type *whole,
                                  struct spirv_packing packing)
{
   bool is_matrix = whole->kind == SPIRV_MATRIX;
   struct extent step = is_matrix && packing.is_row_major
                           ? measure_lanes(r, whole->element, whole->length)
                           : measure(r, whole->element, packing);
   uint32_t given = is_matrix ? packing.matrix_stride : whole->id->notes->stride;
   step.alignment = GIR_MAX(step.alignment, packing.least_alignment);
   step.size = given ? given : round_up(step.size, step.alignment);
   return step;
}

static struct spirv_packing of_member(const struct spirv_type *whole, uint32_t member,
                                      struct spirv_packing packing)
{
   const struct spirv_notes *notes = spirv_member_notes(whole, member);
   return (struct spirv_packing){ packing.least_alignment, notes->stride, notes->is_row_major };
}

/* Of the members up to and including `last`, whose offset it sets. */
static struct extent measure_members(struct spirv_reader *r, const struct spirv_type *whole,
                                     uint32_t last, struct spirv_packing packing, uint64_t *offset)
{
   struct extent all = { 0, packing.least_alignment };
   uint64_t end = 0;
   for (uint32_t i = 0; i <= last; i++) {
      const struct spirv_notes *notes = spirv_member_notes(whole, i);
      struct extent member = measure(r, whole->members[i], of_member(whole, i, packing));
      if (whole->id->notes->is_packed)
         member.alignment = 1;
      *offset = notes->has_offset ? notes->offset : round_up(end, member.alignment);
      end = *offset + member.size;
      all = (struct extent){ GIR_MAX(all.size, end), GIR_MAX(all.alignment, member.alignment) };
   }
   all.size = round_up(all.size, all.alignment);
   return all;
}

static struct extent measure(struct spirv_reader *r, const struct spirv_type *type,
                             struct spirv_packing packing)
{
   struct extent extent;
   spirv_spend(r, 1);
   switch (type->kind) {
   case SPIRV_VECTOR: return measure_lanes(r, type, type->length);
   case SPIRV_STRUCT:
      extent = measure_members(r, type, type->length - 1, packing, &(uint64_t){ 0 });
      break;
   case SPIRV_MATRIX:
   case SPIRV_ARRAY:
      extent = measure_step(r, type, packing);
      extent.size *= type->kind == SPIRV_MATRIX && packing.is_row_major ? type->element->length
                                                                        : GIR_MAX(type->length, 1);
      break;
   default: spirv_invalid(r, "this type cannot be in memory");
   }
   spirv_limit(r, "bytes of one variable", extent.size, INT32_MAX);
   return extent;
}

uint32_t spirv_size_of(struct spirv_reader *r, const struct spirv_type *type,
                       struct spirv_packing packing)
{
   return measure(r, type, packing).size;
}

uint32_t spirv_stride_of(struct spirv_reader *r, const struct spirv_type *whole,
                         struct spirv_packing packing)
{
   uint32_t given = whole->kind == SPIRV_MATRIX ? packing.matrix_stride : whole->id->notes->stride;
   return given ? given : measure_step(r, whole, packing).size;
}

uint32_t spirv_member_offset(struct spirv_reader *r, const struct spirv_type *whole,
                             uint32_t member, struct spirv_packing *packing)
{
   uint64_t offset = spirv_member_notes(whole, member)->offset;
   if (!spirv_member_notes(whole, member)->has_offset)
      measure_members(r, whole, member, *packing, &offset);
   *packing = of_member(whole, member, *packing);
   return offset;
}
