/* An assembler's labels, which may be used before they are defined. */
#pragma once

#include "isa/scan.h"

/* A definition and the instruction after it, or a use and the instruction that has it. */
struct isa_label {
   struct isa_name name;
   uint32_t instr;
   uint32_t target; /* of a use, once resolved */
};

/* All zeros is empty. */
struct isa_labels {
   GIR_ARRAY(struct isa_label) definitions, uses;
};

/* Each scans its own text: `name:`, if that comes next, and `name`. */
bool isa_accept_definition(struct isa_labels *labels, struct isa_scanner *s,
                           struct gir_arena *arena, uint32_t instr);
void isa_scan_use(struct isa_labels *labels, struct isa_scanner *s, struct gir_arena *arena,
                  uint32_t instr);

/* Sets each use's target, or fails the scanner. */
void isa_resolve_labels(struct isa_labels *labels, struct isa_scanner *s, struct gir_arena *arena,
                        uint32_t instr_count);
