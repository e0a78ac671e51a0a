/* Which register lanes each unit of an instruction reads and writes. */
#pragma once

#include "lima_pp/isa/isa.h"

/* Bit 4 * register + lane, over all sixteen register numbers. A lane counts as read only if the
 * result that it goes into is written or forwarded. */
struct pp_traffic {
   uint64_t reads[PP_UNIT_COUNT], writes[PP_UNIT_COUNT];
};

struct pp_traffic pp_traffic_of(const struct pp_instr *instr);

/* The lanes that an ALU unit takes from its swizzled operands. */
unsigned pp_lanes_used(const struct pp_instr *instr, enum pp_unit unit);

static inline uint64_t pp_reg_lanes(unsigned reg, unsigned mask)
{
   return (uint64_t)mask << 4 * reg;
}
