/* The field table as data. */
#include "lima_pp/isa/fields.h"

#define AS_ROW(part, member, first, width)   \
   { #member,                                \
     { first, width },                       \
     offsetof(struct pp_instr, part member), \
     sizeof(((struct pp_instr *)0)->part member) },
#define AS_LIST(LAYOUT, UNIT, part) \
   [PP_LAYOUT_##LAYOUT] = (const struct pp_field[]){ PP_##LAYOUT##_FIELDS(AS_ROW, part){ 0 } },

const struct pp_field *const pp_layout_fields[PP_LAYOUT_COUNT] = { PP_LAYOUTS(AS_LIST)
                                                                      AS_LIST(CONTROL, , ) };

uint32_t pp_member_get(const struct pp_instr *instr, const struct pp_field *field)
{
   const void *member = (const char *)instr + field->member_offset;
   switch (field->member_size) {
   case sizeof(uint8_t): return *(const uint8_t *)member;
   case sizeof(uint16_t): return *(const uint16_t *)member;
   default: return *(const uint32_t *)member;
   }
}

void pp_member_set(struct pp_instr *instr, const struct pp_field *field, uint32_t value)
{
   void *member = (char *)instr + field->member_offset;
   switch (field->member_size) {
   case sizeof(uint8_t): *(uint8_t *)member = value; break;
   case sizeof(uint16_t): *(uint16_t *)member = value; break;
   default: *(uint32_t *)member = value; break;
   }
}
