#include "ir/text/names.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct gir_names_entry {
   struct gir_name name;
   uint32_t value;
};

static struct gir_names_entry *probe(const struct gir_names *names, struct gir_name name)
{
   for (uint32_t i = XXH32(name.chars, name.length, 0);; i++) {
      struct gir_names_entry *entry = &names->entries[i & (names->size - 1)];
      if (!entry->name.chars || (entry->name.length == name.length &&
                                 memcmp(entry->name.chars, name.chars, name.length) == 0))
         return entry;
   }
}

static void grow(struct gir_names *names, struct gir_arena *arena)
{
   struct gir_names old = *names;
   names->size = old.size ? 2 * old.size : 32;
   names->entries = GIR_NEW(arena, struct gir_names_entry, names->size);
   for (uint32_t i = 0; i < old.size; i++) {
      if (old.entries[i].name.chars)
         *probe(names, old.entries[i].name) = old.entries[i];
   }
}

uint32_t *gir_names_at(struct gir_names *names, struct gir_arena *arena, struct gir_name name)
{
   if (names->count >= names->size / 2)
      grow(names, arena);

   struct gir_names_entry *entry = probe(names, name);
   names->count += !entry->name.chars;
   entry->name = name;
   return &entry->value;
}
