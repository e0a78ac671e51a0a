#include "ir/intrinsic.h"

#define INDEX_BIT(name) (1u << GIR_INDEX_##name)
#define AS_INFO(name, num_srcs, properties, indices) { #name, num_srcs, properties, indices },
const struct gir_intrinsic_info gir_intrinsic_infos[GIR_INTRINSIC_COUNT] = {
   GIR_INTRINSICS(AS_INFO, INDEX_BIT) //
};

#define AS_NAME(name) #name,
const char *const gir_index_names[GIR_INDEX_COUNT] = { GIR_INDICES(AS_NAME) };

unsigned gir_pack_indices(enum gir_intrinsic op, const struct gir_indices *indices,
                          uint32_t words[GIR_INDEX_COUNT])
{
   unsigned count = 0;
#define PACK(name)                                        \
   if (gir_intrinsic_infos[op].indices & INDEX_BIT(name)) \
      words[count++] = indices->name;
   GIR_INDICES(PACK)
   return count;
}

struct gir_indices gir_unpack_indices(const struct gir_impl *impl, const struct gir_instr *instr)
{
   const uint32_t *word = gir_words(impl, instr);
   struct gir_indices indices = { 0 };
#define UNPACK(name)                                             \
   if (gir_intrinsic_infos[instr->op].indices & INDEX_BIT(name)) \
      indices.name = *word++;
   GIR_INDICES(UNPACK)
   return indices;
}
