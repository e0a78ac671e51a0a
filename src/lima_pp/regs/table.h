/* What the Mali-400/450's register tables share. A row `F(NAME, word, first bit, width)` becomes
 * the field MALI_NAME, for gir_field_get() and gir_field_put(). Bits in no row are zero in all
 * that is known to run on the GPU. */
#pragma once

#include "util/field.h"

#define MALI_AS_FIELD(NAME, word, first, width) \
   static const struct gir_field MALI_##NAME = { 32 * (word) + (first), (width) };

/* Item `index` of an array of fields that lie side by side. */
static inline struct gir_field mali_nth(struct gir_field first, unsigned index)
{
   return (struct gir_field){ first.first + index * first.width, first.width };
}

/* An address field holds the address's top bits; those that do not fit must be zero. */
static inline uint32_t mali_get_address(const uint32_t *words, struct gir_field field)
{
   return gir_field_get(words, field) << (32 - field.width);
}

static inline void mali_put_address(uint32_t *words, struct gir_field field, uint32_t address)
{
   uint32_t top = address >> (32 - field.width);
   assert(top << (32 - field.width) == address);
   gir_field_put(words, field, top);
}

static inline int32_t mali_get_signed(const uint32_t *words, struct gir_field field)
{
   uint32_t sign = 1u << (field.width - 1);
   return (int32_t)((gir_field_get(words, field) ^ sign) - sign);
}

static inline void mali_put_signed(uint32_t *words, struct gir_field field, int32_t value)
{
   gir_field_put(words, field, (uint32_t)value & gir_field_max(field));
}
