/* Names the kinds of encoding and of bundle in a program, from its machine code alone. */
#pragma once

#include "isa/code.h"

/* A sorted set. All zeros is empty. */
struct kinds {
   struct kind {
      char name[64];
   } items[1024];
   size_t count;
};

bool has_kind(const struct kinds *kinds, const char *name);

typedef void kind_finder(struct kinds *kinds, struct isa_code code, struct gir_diag *diag);
kind_finder find_mali400_kinds, find_a2xx_kinds;
