/* The field table as data. */
#include "freedreno_a2xx/isa/fields.h"

#include <string.h>

#define AS_ROW(member, first, width) { #member, { first, width } },
#define AS_FIXED_ROW(member, first, width, value, FEATURE) \
   { #member, { first, width }, value, A2XX_FEATURE_##FEATURE },
#define AS_LIST(LAYOUT) \
   (const struct a2xx_field[]){ A2XX_##LAYOUT##_FIELDS(AS_ROW, AS_FIXED_ROW){ 0 } },
#define AS_CF_LIST(FORM) [A2XX_FORM_##FORM] = AS_LIST(FORM)
#define AS_SLOT_LIST(LAYOUT) [A2XX_LAYOUT_##LAYOUT] = AS_LIST(LAYOUT)

const struct a2xx_field *const a2xx_layout_fields[A2XX_LAYOUT_COUNT] = { A2XX_CF_LAYOUTS(
   AS_CF_LIST) AS_SLOT_LIST(ALU) AS_SLOT_LIST(VERTEX) AS_SLOT_LIST(TEXTURE) };

const char *a2xx_field_name(const struct a2xx_field *field, enum a2xx_layout layout)
{
   const char *dot = strchr(field->member, '.');
   return dot && layout != A2XX_LAYOUT_ALU ? dot + 1 : field->member;
}
