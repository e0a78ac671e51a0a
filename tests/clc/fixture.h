/* Debian's libclc, loaded once for all the tests of a program. */
#pragma once

#include "../unit/test.h"
#include "clc/clc.h"
#include "ir/text/text.h"

static struct gir_arena library_arena, arena;
static struct gir_diag diag = { .log.arena = &library_arena };
static struct gir_shader *library;

static inline void require(bool ok)
{
   if (!ok)
      fail_msg("%s", gir_text_string(&diag.log));
}

static inline int load_library(__attribute__((unused)) void **state)
{
   library = gir_clc_load(&library_arena, &diag, &(struct gir_clc_options){ .address_bits = 64 });
   require(library);
   return 0;
}

static inline int free_library(__attribute__((unused)) void **state)
{
   gir_arena_finish(&library_arena);
   gir_arena_finish(&arena);
   return 0;
}

/* From the text form. It lasts until the next. */
static inline struct gir_shader *parse_kernel(const char *text)
{
   gir_arena_reset(&arena);
   struct gir_shader *kernel = gir_parse(&arena, &diag, "kernel.gir", text, strlen(text));
   require(kernel);
   return kernel;
}
