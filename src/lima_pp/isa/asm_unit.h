/* Parses what follows a unit's name in a statement, for every unit but the branch. */
#pragma once

#include "isa/scan.h"
#include "lima_pp/isa/isa.h"

void pp_parse_unit(struct isa_scanner *s, struct pp_instr *instr, enum pp_unit unit);
struct pp_src pp_parse_scalar(struct isa_scanner *s);
