/* Reads the table of machine code that Mesa 26.2 makes of the corpus. */
#pragma once

#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>

struct mesa_binary {
   struct isa_code code; /* its file is the program's name */
   bool is_fragment;
};

static inline struct isa_code code_from_hex(struct fixture *f, const char *name, const char *hex)
{
   uint32_t word_count = strlen(hex) / 8, *words = GIR_NEW(&f->arena, uint32_t, word_count);
   for (size_t i = 0; i < 4 * (size_t)word_count; i++)
      words[i / 4] |= strtoul((char[]){ hex[2 * i], hex[2 * i + 1], 0 }, NULL, 16) << i % 4 * 8;
   return (struct isa_code){ words, word_count, name };
}

/* Gives the number of the target's binaries for which `test` is true. */
static inline unsigned count_binaries(struct fixture *f, const char *target,
                                      bool (*test)(struct fixture *, struct mesa_binary))
{
   struct gir_text path = { .arena = &f->arena };
   gir_text_printf(&path, "%s/data/mesa-26.2-binaries.tsv", getenv("GALLITE_SHARED"));
   FILE *table = fopen(gir_text_string(&path), "r");
   assert_non_null(table);

   unsigned count = 0;
   char *line = NULL;
   for (size_t size; getline(&line, &size, table) > 0; gir_arena_reset(&f->arena)) {
      char *rest = line, *name = strsep(&rest, "\t");
      if (strcmp(strsep(&rest, "\t"), target) != 0)
         continue;
      bool is_fragment = !strcmp(strsep(&rest, "\t"), "frag");
      count += test(f, (struct mesa_binary){ code_from_hex(f, name, rest), is_fragment });
   }
   free(line);
   fclose(table);
   return count;
}
