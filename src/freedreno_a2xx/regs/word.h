/* Fields of the words that a command stream carries. The driver and the model expand the same rows,
 * so the model's runs under Mesa's driver vouch for both. */
#pragma once

#include "util/field.h"

#define A2XX_AS_FIELD(NAME, first, width) \
   static const struct gir_field A2XX_##NAME = { first, width };

/* For a field of one word: the value, moved to its place. It must fit. */
static inline uint32_t a2xx_put(struct gir_field field, uint32_t value)
{
   assert(field.first + field.width <= 32 && value <= gir_field_max(field));
   return value << field.first;
}

static inline uint32_t a2xx_put_signed(struct gir_field field, int32_t value)
{
   return a2xx_put(field, (uint32_t)value & gir_field_max(field));
}

static inline uint32_t a2xx_get(uint32_t word, struct gir_field field)
{
   return word >> field.first & gir_field_max(field);
}

static inline int32_t a2xx_get_signed(uint32_t word, struct gir_field field)
{
   uint32_t sign = 1u << (field.width - 1);
   return (int32_t)((a2xx_get(word, field) ^ sign) - sign);
}
