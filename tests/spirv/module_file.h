/* What the programs that answer the Python tests share. */
#pragma once

#include "clc/cache.h"
#include "ir/validate.h"
#include "spirv/spirv.h"

#include <stdio.h>
#include <stdlib.h>

/* Reads and validates `options->file`. */
static inline struct gir_shader *read_module_file(struct gir_arena *arena, struct gir_diag *diag,
                                                  const struct gir_spirv_options *options)
{
   size_t size;
   const void *bytes = clc_read_file(arena, options->file, &size);
   if (!bytes)
      abort();
   struct gir_shader *shader = gir_read_spirv(arena, diag, bytes, size, options);
   return shader && gir_validate(shader, GALLITE_ERROR_INTERNAL) ? shader : NULL;
}

static inline const char *log_as_line(struct gir_diag *diag)
{
   for (uint32_t i = 0; i < diag->log.chars.count; i++) {
      if (diag->log.chars.items[i] == '\n')
         diag->log.chars.items[i] = ' ';
   }
   return gir_text_string(&diag->log);
}

static inline const char *refusal_of(const struct gir_diag *diag)
{
   return diag->error == GALLITE_ERROR_INTERNAL ? "failed" : "refused";
}
