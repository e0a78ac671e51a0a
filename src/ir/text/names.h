/* A map from names to numbers. */
#pragma once

#include "util/arena.h"

/* Not terminated. */
struct gir_name {
   const char *chars;
   size_t length;
};

/* For %.*s. */
#define GIR_NAME_ARGS(name) (int)((name).length < 64 ? (name).length : 64), (name).chars

/* All zeros is empty. */
struct gir_names {
   struct gir_names_entry *entries;
   uint32_t count, size;
};

/* The number for a name, which is 0 at first. The address is good until the next call. */
uint32_t *gir_names_at(struct gir_names *names, struct gir_arena *arena, struct gir_name name);
