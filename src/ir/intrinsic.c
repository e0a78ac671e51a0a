#include "ir/intrinsic.h"

#define INDEX_BIT(name) (1u << GIR_INDEX_##name)
#define AS_INFO(name, result, srcs, properties, indices) \
   { #name, result, srcs, sizeof(srcs) - 1, properties, indices },
const struct gir_intrinsic_info gir_intrinsic_infos[GIR_INTRINSIC_COUNT] = {
   GIR_INTRINSICS(AS_INFO, INDEX_BIT) //
};

#define AS_NAME(name) #name,
const char *const gir_index_names[GIR_INDEX_COUNT] = { GIR_INDICES(AS_NAME) };

/* The members of struct gir_indices are words, in the order of enum gir_index. */
#define MEMBER(indices, index) ((char *)(indices) + (index) * sizeof(uint32_t))

unsigned gir_pack_indices(enum gir_intrinsic op, const struct gir_indices *indices,
                          uint32_t words[GIR_INDEX_COUNT])
{
   unsigned count = 0;
   gir_for_each_bit (index, gir_intrinsic_infos[op].indices)
      memcpy(&words[count++], MEMBER(indices, index), sizeof(*words));
   return count;
}

struct gir_indices gir_unpack_indices(const struct gir_impl *impl, const struct gir_instr *instr)
{
   const uint32_t *word = gir_words(impl, instr);
   struct gir_indices indices = { 0 };
   gir_for_each_bit (index, gir_intrinsic_infos[instr->op].indices)
      memcpy(MEMBER(&indices, index), word++, sizeof(*word));
   return indices;
}
