/* The words that the assembler and the disassembler share, indexed by their codes. */
#pragma once

#include "lima_pp/isa/isa.h"

static const char pp_lane_names[] = "xyzw";
static const char *const pp_pipeline_reg_names[] = { "^const0", "^const1", "^texture", "^uniform" };
static const char *const pp_outmod_names[] = { NULL, ".sat", ".pos", ".int" };
static const char *const pp_condition_names[] = { "never", ">", "==", ">=", "<", "!=", "<=" };

/* The pipeline register that a multiplier writes or an adder reads. */
static inline const char *pp_product_name(enum pp_unit unit)
{
   return unit == PP_UNIT_VMUL || unit == PP_UNIT_VADD ? "^vmul" : "^smul";
}
