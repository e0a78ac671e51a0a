/* The body of gir_instr_set_add(). The builder inlines it for an ALU instruction that it has not
 * yet appended, where the key is in registers and has a known size. */
#pragma once

#include "ir/instr_set.h"
#include "ir/src.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct gir_instr_set_entry {
   uint32_t hash;
   gir_def def;
   uint32_t older; /* the next entry of its bucket, plus 1 */
};

/* Hashing and equality both read this and nothing else, so they cannot disagree. */
struct gir_instr_key {
   uint64_t header;
   const struct gir_src *srcs;
   const uint32_t *words;
   size_t num_srcs, num_words;
};

static GIR_ALWAYS_INLINE uint64_t gir_key_header(const struct gir_instr *instr)
{
   _Static_assert(offsetof(struct gir_instr, first_src) == sizeof(uint64_t), "the rest is no key");
   uint64_t header = instr->type | instr->op << 8 | instr->num_components << 16 |
                     (uint64_t)instr->bit_size << 24 | (uint64_t)instr->flags << 32 |
                     (uint64_t)instr->num_words << 40 | (uint64_t)instr->num_srcs << 48;
   return header & ~((uint64_t)(GIR_DIVERGENT | GIR_EXACT) << 32);
}

static GIR_ALWAYS_INLINE struct gir_instr_key gir_key_of(const struct gir_impl *impl,
                                                         const struct gir_instr *instr)
{
   return (struct gir_instr_key){ gir_key_header(instr), gir_srcs(impl, instr),
                                  gir_words(impl, instr), instr->num_srcs, instr->num_words };
}

/* Constants come last, which is also where the algebra looks for them. */
static GIR_ALWAYS_INLINE void gir_order_operands(const struct gir_impl *impl, enum gir_op op,
                                                 struct gir_src *srcs)
{
   if (!gir_op_has(op, GIR_COMMUTES))
      return;

   struct gir_src x = srcs[0], y = srcs[1];
   bool x_is_const = gir_is_const(impl, x);
   if (x_is_const != gir_is_const(impl, y) ? x_is_const
       : x.def != y.def                    ? x.def > y.def
                                           : x.swizzle > y.swizzle) {
      memcpy(&srcs[0], &y, sizeof(y));
      memcpy(&srcs[1], &x, sizeof(x));
   }
}

__attribute__((noinline)) void gir_instr_set_grow(struct gir_instr_set *set,
                                                  struct gir_arena *arena);

/* If it returns `def`, that must be the instruction with this key before the set is used again. */
static GIR_ALWAYS_INLINE gir_def gir_instr_set_offer(struct gir_instr_set *set,
                                                     struct gir_arena *arena, struct gir_impl *impl,
                                                     gir_def def, struct gir_instr_key key,
                                                     unsigned flags)
{
   size_t srcs_size = key.num_srcs * sizeof(*key.srcs),
          words_size = key.num_words * sizeof(*key.words);
   if (set->entries.count >= set->bucket_mask)
      gir_instr_set_grow(set, arena);

   uint64_t wide = key.header;
   if (srcs_size)
      wide = XXH3_64bits_withSeed(key.srcs, srcs_size, wide);
   if (words_size)
      wide = XXH3_64bits_withSeed(key.words, words_size, wide);
   uint32_t hash = wide, *bucket = &set->buckets[hash & set->bucket_mask];

   for (uint32_t link = *bucket; link;) {
      const struct gir_instr_set_entry *entry = &set->entries.items[link - 1];
      link = entry->older;
      if (entry->hash != hash)
         continue;
      struct gir_instr_key other = gir_key_of(impl, gir_instr(impl, entry->def));
      if (key.header == other.header &&
          (!srcs_size || memcmp(key.srcs, other.srcs, srcs_size) == 0) &&
          (!words_size || memcmp(key.words, other.words, words_size) == 0)) {
         gir_instr(impl, entry->def)->flags |= flags & GIR_EXACT;
         return entry->def;
      }
   }

   uint32_t index = set->entries.count++;
   set->entries.items[index] = (struct gir_instr_set_entry){ hash, def, *bucket };
   *bucket = index + 1;
   return def;
}
