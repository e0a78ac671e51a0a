/* Bit fields of machine code. Bit k of a string is bit k % 32 of its word k / 32, so the layout
 * does not depend on the host or its compiler. With constant positions these fold to shifts. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

/* At most 32 bits wide; it may straddle two words. */
struct gir_field {
   unsigned first, width;
};

static inline uint32_t gir_field_max(struct gir_field field)
{
   return (uint32_t)((UINT64_C(1) << field.width) - 1);
}

static inline bool gir_field_straddles(struct gir_field field)
{
   return field.first % 32 + field.width > 32;
}

static inline uint32_t gir_field_get(const uint32_t *words, struct gir_field field)
{
   uint64_t window = words[field.first / 32];
   if (gir_field_straddles(field))
      window |= (uint64_t)words[field.first / 32 + 1] << 32;
   return window >> field.first % 32 & gir_field_max(field);
}

/* The field must still be zero, and the value must fit. An encoder has so many calls in one
 * function that the compiler would stop inlining them. */
__attribute__((always_inline)) static inline void
gir_field_put(uint32_t *words, struct gir_field field, uint32_t value)
{
   assert(value <= gir_field_max(field));
   words[field.first / 32] |= value << field.first % 32;
   if (gir_field_straddles(field))
      words[field.first / 32 + 1] |= value >> (32 - field.first % 32);
}
