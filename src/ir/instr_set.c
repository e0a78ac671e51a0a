#include "ir/instr_set.h"

#include "ir/intrinsic.h"
#include "ir/shader.h"
#include "ir/src.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct gir_instr_set_entry {
   uint32_t hash;
   gir_def def;
   uint32_t older; /* the next entry of its bucket, plus 1 */
};

/* Hashing and equality both read this and nothing else, so they cannot disagree. */
struct key {
   uint64_t header;
   const void *srcs, *words;
   size_t srcs_size, words_size;
};

static inline struct key key_of(const struct gir_impl *impl, gir_def def)
{
   const struct gir_instr *instr = gir_instr(impl, def);
   uint64_t flags = instr->flags & ~(GIR_DIVERGENT | GIR_EXACT);
   return (struct key){
      .header = instr->type | instr->op << 8 | instr->num_components << 16 | instr->bit_size << 24 |
                flags << 32 | (uint64_t)instr->num_words << 40 | (uint64_t)instr->num_srcs << 48,
      .srcs = gir_srcs(impl, instr),
      .words = gir_words(impl, instr),
      .srcs_size = instr->num_srcs * sizeof(struct gir_src),
      .words_size = instr->num_words * sizeof(uint32_t),
   };
}

static GIR_ALWAYS_INLINE uint32_t hash_key(struct key key)
{
   uint64_t hash = key.header;
   if (key.srcs_size)
      hash = XXH3_64bits_withSeed(key.srcs, key.srcs_size, hash);
   if (key.words_size)
      hash = XXH3_64bits_withSeed(key.words, key.words_size, hash);
   return hash ^ hash >> 32;
}

static GIR_ALWAYS_INLINE bool keys_equal(struct key a, struct key b)
{
   return a.header == b.header && memcmp(a.srcs, b.srcs, a.srcs_size) == 0 &&
          memcmp(a.words, b.words, a.words_size) == 0;
}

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

/* Constants come last, which is also where the algebra looks for them. */
static uint64_t operand_rank(const struct gir_impl *impl, struct gir_src src)
{
   return (uint64_t)gir_is_const(impl, src) << 48 | (uint64_t)src.def << 16 | src.swizzle;
}

static void order_operands(struct gir_impl *impl, const struct gir_instr *instr)
{
   struct gir_src *srcs = gir_srcs(impl, instr);
   if (instr->type == GIR_INSTR_ALU && gir_op_has(instr->op, GIR_COMMUTES) &&
       operand_rank(impl, srcs[0]) > operand_rank(impl, srcs[1])) {
      struct gir_src first = srcs[0];
      srcs[0] = srcs[1];
      srcs[1] = first;
   }
}

static void link_entry(struct gir_instr_set *set, uint32_t index)
{
   uint32_t *bucket = &set->buckets[set->entries.items[index].hash & set->bucket_mask];
   set->entries.items[index].older = *bucket;
   *bucket = index + 1;
}

__attribute__((noinline)) static void grow(struct gir_instr_set *set, struct gir_arena *arena)
{
   enum { FIRST_SIZE = 64, GROWTH = 4 };
   uint32_t size = set->buckets ? GROWTH * (set->bucket_mask + 1) : FIRST_SIZE;
   set->buckets = GIR_NEW(arena, uint32_t, size);
   set->bucket_mask = size - 1;
   GIR_RESERVE(arena, set->entries, size);
   for (uint32_t index = 0; index < set->entries.count; index++)
      link_entry(set, index);
}

static GIR_ALWAYS_INLINE gir_def add_key(struct gir_instr_set *set, struct gir_impl *impl,
                                         gir_def def, struct key key)
{
   uint32_t hash = hash_key(key);

   for (uint32_t link = set->buckets[hash & set->bucket_mask]; link;) {
      const struct gir_instr_set_entry *entry = &set->entries.items[link - 1];
      if (entry->hash == hash && keys_equal(key, key_of(impl, entry->def))) {
         gir_instr(impl, entry->def)->flags |= gir_instr(impl, def)->flags & GIR_EXACT;
         return entry->def;
      }
      link = entry->older;
   }

   set->entries.items[set->entries.count] = (struct gir_instr_set_entry){ hash, def };
   link_entry(set, set->entries.count++);
   return def;
}

/* Flattened, so that the hash is specialised for the commonest size of key. */
__attribute__((flatten)) gir_def gir_instr_set_add(struct gir_instr_set *set,
                                                   struct gir_arena *arena, struct gir_impl *impl,
                                                   gir_def def)
{
   if (set->entries.count >= set->bucket_mask)
      grow(set, arena);

   order_operands(impl, gir_instr(impl, def));
   struct key key = key_of(impl, def);
   if (key.srcs_size == 2 * sizeof(struct gir_src) && !key.words_size)
      return add_key(set, impl, def,
                     (struct key){ key.header, key.srcs, key.words, 2 * sizeof(struct gir_src) });
   return add_key(set, impl, def, key);
}

void gir_instr_set_truncate(struct gir_instr_set *set, uint32_t count)
{
   while (set->entries.count > count) {
      const struct gir_instr_set_entry *entry = &set->entries.items[--set->entries.count];
      set->buckets[entry->hash & set->bucket_mask] = entry->older;
   }
}
