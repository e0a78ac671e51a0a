/* Decodes single instructions. Whether they make sense is not asked here. */
#include "freedreno_a2xx/isa/fields.h"

#define GET(member, first, width) \
   out.member = gir_field_get(bits, (struct gir_field){ first, width });
#define GET_FIXED(member, first, width, value, FEATURE) GET(member, first, width)

struct a2xx_alu a2xx_decode_alu(const uint32_t slot[A2XX_SLOT_WORDS])
{
   const uint32_t *bits = slot;
   struct a2xx_alu out = { 0 };
   A2XX_ALU_FIELDS(GET, GET_FIXED)

   for (unsigned i = 0; i < 3; i++)
      out.src[i] = a2xx_unpack_src(out.src[i]);
   return out;
}

struct a2xx_fetch a2xx_decode_fetch(const uint32_t slot[A2XX_SLOT_WORDS])
{
   const uint32_t *bits = slot;
   struct a2xx_fetch out = { 0 };
   A2XX_FETCH_COMMON(GET, GET_FIXED)
   if (out.op == A2XX_FETCH_VERTEX) {
      A2XX_VERTEX_FIELDS(GET, GET_FIXED)
   } else {
      A2XX_TEXTURE_FIELDS(GET, GET_FIXED)
   }
   return out;
}

#define GET_FORM(FORM) \
   case A2XX_FORM_##FORM: A2XX_##FORM##_FIELDS(GET, GET_FIXED) break;

struct a2xx_cf a2xx_decode_cf(const uint32_t *words, uint32_t index)
{
   uint32_t bits[2];
   a2xx_get_cf_bits(words, index, bits);

   struct a2xx_cf out = { 0 };
   A2XX_CF_COMMON(GET, GET_FIXED)
   switch (a2xx_cf_form(&out)) {
      A2XX_CF_LAYOUTS(GET_FORM)
   }
   return out;
}
