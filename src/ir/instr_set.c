#include "ir/instr_set_inline.h"
#include "ir/intrinsic.h"
#include "ir/shader.h"

/* Nothing writes it through this name, and it has no other. */
static bool is_constant_memory(unsigned access)
{
   unsigned needed = GIR_ACCESS_NON_WRITABLE | GIR_ACCESS_RESTRICT;
   return (access & (needed | GIR_ACCESS_VOLATILE | GIR_ACCESS_COHERENT)) == needed;
}

bool gir_instr_can_cse(const struct gir_impl *impl, gir_def def)
{
   const struct gir_instr *instr = gir_instr(impl, def);
   switch (instr->type) {
   case GIR_INSTR_CONST:
   case GIR_INSTR_ALU:
   case GIR_INSTR_PHI:
   case GIR_INSTR_DEREF:
   case GIR_INSTR_TEX: return true;
   case GIR_INSTR_INTRINSIC: {
      unsigned properties = gir_intrinsic_infos[instr->op].properties;
      return properties & GIR_CAN_REORDER ||
             (properties & GIR_CAN_ELIMINATE && is_constant_memory(gir_access_of(impl, instr)));
   }
   default: return false;
   }
}

void gir_instr_set_grow(struct gir_instr_set *set, struct gir_arena *arena)
{
   enum { FIRST_SIZE = 64, GROWTH = 4 };
   uint32_t size = set->buckets ? GROWTH * (set->bucket_mask + 1) : FIRST_SIZE;
   set->buckets = GIR_NEW(arena, uint32_t, size);
   set->bucket_mask = size - 1;
   GIR_RESERVE(arena, set->entries, size);
   for (uint32_t index = 0; index < set->entries.count; index++) {
      struct gir_instr_set_entry *entry = &set->entries.items[index];
      entry->older = set->buckets[entry->hash & set->bucket_mask];
      set->buckets[entry->hash & set->bucket_mask] = index + 1;
   }
}

/* Flattened, so that no size of key costs a call to the hash. */
__attribute__((flatten)) gir_def gir_instr_set_add(struct gir_instr_set *set,
                                                   struct gir_arena *arena, struct gir_impl *impl,
                                                   gir_def def)
{
   const struct gir_instr *instr = gir_instr(impl, def);
   struct gir_src *srcs = gir_srcs(impl, instr);
   if (instr->type == GIR_INSTR_ALU)
      gir_order_operands(impl, instr->op, srcs);
   return gir_instr_set_offer(set, arena, impl, def, gir_key_of(impl, instr), instr->flags);
}

void gir_instr_set_truncate(struct gir_instr_set *set, uint32_t count)
{
   while (set->entries.count > count) {
      const struct gir_instr_set_entry *entry = &set->entries.items[--set->entries.count];
      set->buckets[entry->hash & set->bucket_mask] = entry->older;
   }
}
