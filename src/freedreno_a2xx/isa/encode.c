/* Encodes instructions. The field table is expanded in line, so each field costs a shift or two. */
#include "freedreno_a2xx/isa/fields.h"

#include <string.h>

#define PUT(member, first, width) \
   gir_field_put(bits, (struct gir_field){ first, width }, in->member);
#define PUT_FIXED(member, first, width, value, FEATURE) PUT(member, first, width)

void a2xx_encode_alu(const struct a2xx_alu *alu, uint32_t slot[A2XX_SLOT_WORDS])
{
   struct a2xx_alu raw = *alu, *in = &raw;
#pragma GCC unroll 3
   for (unsigned i = 0; i < 3; i++)
      raw.src[i] = a2xx_pack_src(alu->src[i]);

   uint32_t bits[A2XX_SLOT_WORDS] = { 0 };
   A2XX_ALU_FIELDS(PUT, PUT_FIXED)
   memcpy(slot, bits, sizeof(bits));
}

void a2xx_encode_fetch(const struct a2xx_fetch *fetch, uint32_t slot[A2XX_SLOT_WORDS])
{
   const struct a2xx_fetch *in = fetch;
   uint32_t bits[A2XX_SLOT_WORDS] = { 0 };
   if (fetch->op == A2XX_FETCH_VERTEX) {
      A2XX_VERTEX_FIELDS(PUT, PUT_FIXED)
   } else {
      A2XX_TEXTURE_FIELDS(PUT, PUT_FIXED)
   }
   memcpy(slot, bits, sizeof(bits));
}

#define PUT_FORM(FORM) \
   case A2XX_FORM_##FORM: A2XX_##FORM##_FIELDS(PUT, PUT_FIXED) break;

void a2xx_encode_cf(const struct a2xx_cf *cf, uint32_t *words, uint32_t index)
{
   const struct a2xx_cf *in = cf;
   uint32_t bits[2] = { 0 };
   switch (a2xx_cf_form(cf)) {
      A2XX_CF_LAYOUTS(PUT_FORM)
   }
   a2xx_put_cf_bits(words, index, bits);
}

#define SKIP(member, first, width)
#define SET_FIXED(member, first, width, value, FEATURE) .member = (value),
#define KEEP_ALL \
   .select = { A2XX_SELECT_KEEP, A2XX_SELECT_KEEP, A2XX_SELECT_KEEP, A2XX_SELECT_KEEP }

struct a2xx_fetch a2xx_vertex_fetch(void)
{
   return (struct a2xx_fetch){ A2XX_FETCH_VERTEX, KEEP_ALL, .vertex.hint = 2, .vertex.follow = true,
                               A2XX_VERTEX_FIELDS(SKIP, SET_FIXED) };
}

struct a2xx_fetch a2xx_texture_fetch(enum a2xx_fetch_op op)
{
   return (struct a2xx_fetch){ op, KEEP_ALL, A2XX_TEXTURE_FIELDS(SKIP, SET_FIXED) };
}
