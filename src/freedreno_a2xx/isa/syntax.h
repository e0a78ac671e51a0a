/* The words that the assembler and the disassembler share, indexed by their codes. */
#pragma once

#include "freedreno_a2xx/isa/isa.h"

#include <stddef.h>

/* The first four are also the lanes. */
static const char a2xx_select_names[] = "xyzw01r_";
static const char *const a2xx_buffer_names[] = { "nothing", "position", "out", "memory" };

/* The others are out0, out1 and so on. */
static const char *const a2xx_export_names[A2XX_REG_COUNT] = {
   [A2XX_EXPORT_ADDRESS] = "address",
   [A2XX_EXPORT_DATA] = "data",
   [A2XX_EXPORT_POSITION] = "position",
   [A2XX_EXPORT_POINT_SIZE] = "point_size",
};

static const char *const a2xx_predicate_names[] = { NULL, "quad", "!p", "p" };

static inline enum a2xx_predicate a2xx_predicate_for(bool condition)
{
   return condition ? A2XX_IF_P : A2XX_IF_NOT_P;
}
