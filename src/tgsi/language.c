/* The tables behind language.h and opcodes.h. */
#include "tgsi/language.h"

#include "util/bits.h"

#define AS_NAME(prefix, name) #name,
#define AS_VOCABULARY(upper, lower, what)                                        \
   static const tgsi_name lower##_names[] = { TGSI_##upper##_NAMES(AS_NAME, ) }; \
   const struct tgsi_vocabulary tgsi_##lower##_names = { what, lower##_names,    \
                                                         TGSI_##upper##_COUNT };
TGSI_VOCABULARIES(AS_VOCABULARY)

#define AS_OPCODE_NAME(name, ...) #name,
static const tgsi_name opcode_names[] = { TGSI_OPCODES(AS_OPCODE_NAME) TGSI_UNSENT_OPCODES };
const struct tgsi_vocabulary tgsi_opcode_names = { "opcode", opcode_names,
                                                   GIR_COUNT_OF(opcode_names) };

#define AS_INFO(name, number, dsts, srcs, form, ir_op) \
   { number, dsts, srcs, TGSI_FORM_##form, GIR_OP_##ir_op },
const struct tgsi_opcode_info tgsi_opcode_infos[TGSI_OP_COUNT] = { TGSI_OPCODES(AS_INFO) };

#define AS_FORMAT_NAME(name, number) "PIPE_FORMAT_" #name,
static const tgsi_name format_names[] = { GIR_FORMATS(AS_FORMAT_NAME) };
const struct tgsi_vocabulary tgsi_format_names = { "image format", format_names, GIR_FORMAT_COUNT };

#define AS_FORMAT_NUMBER(name, number) number,
const uint8_t tgsi_format_numbers[GIR_FORMAT_COUNT] = { GIR_FORMATS(AS_FORMAT_NUMBER) };

const struct tgsi_vocabulary *tgsi_property_values(enum tgsi_property property)
{
   switch (property) {
   case TGSI_PROPERTY_GS_INPUT_PRIMITIVE:
   case TGSI_PROPERTY_GS_OUTPUT_PRIMITIVE: return &tgsi_primitive_names;
   case TGSI_PROPERTY_FS_COORD_ORIGIN: return &tgsi_origin_names;
   case TGSI_PROPERTY_FS_COORD_PIXEL_CENTER: return &tgsi_center_names;
   case TGSI_PROPERTY_NEXT_SHADER: return &tgsi_stage_names;
   default: return NULL;
   }
}
