/* How selectors read operands and destinations on GPUs that have registers and modifiers.
 *
 * gir_legacy_trivialize() decides, in linear time, which `fneg`, `fabs`, `fsat`, `load_reg` and
 * `store_reg` instructions fold into their neighbours. Every chase then takes constant time. A
 * selector skips the dead and the folded instructions, and emits the others, as moves if need be.
 * The impl is not changed, and may still have phis. */
#pragma once

#include "ir/blocks.h"
#include "ir/src.h"

struct gir_legacy_options {
   bool fuse_fabs;
   bool only_floats; /* so `mov` and `vec` take float modifiers too */
};

struct gir_legacy {
   const struct gir_impl *impl;
   struct gir_legacy_options options;
   struct gir_blocks blocks;
   const uint16_t *live;        /* by def: see live.h */
   struct gir_legacy_def *defs; /* private */
};

struct gir_legacy_reg {
   gir_def decl;
   uint32_t base;
   struct gir_src indirect; /* or GIR_NO_SRC */
};

struct gir_legacy_src {
   bool is_ssa;
   struct gir_src ssa; /* its swizzle and shape hold for a register too */
   struct gir_legacy_reg reg;
};

struct gir_legacy_dest {
   bool is_ssa;
   gir_def ssa;
   struct gir_legacy_reg reg;
   unsigned write_mask;
   unsigned swizzle; /* nibble i names the result's lane that goes to lane i of a register */
};

struct gir_legacy_alu_src {
   struct gir_legacy_src src;
   bool fneg, fabs; /* the absolute value is taken first */
};

struct gir_legacy_alu_dest {
   struct gir_legacy_dest dest;
   bool fsat;
};

struct gir_legacy gir_legacy_trivialize(struct gir_arena *arena, const struct gir_impl *impl,
                                        struct gir_legacy_options options);

struct gir_legacy_src gir_legacy_chase_src(const struct gir_legacy *legacy, struct gir_src src);
struct gir_legacy_dest gir_legacy_chase_dest(const struct gir_legacy *legacy, gir_def def);

/* Modifiers fold into a source that the opcode reads as a float, even where another user of the
 * same modifier keeps it alive. */
struct gir_legacy_alu_src gir_legacy_chase_alu_src(const struct gir_legacy *legacy, gir_def alu,
                                                   unsigned index);
struct gir_legacy_alu_dest gir_legacy_chase_alu_dest(const struct gir_legacy *legacy, gir_def def);

/* Whether no user needs this `fneg` or `fabs` itself. */
bool gir_legacy_float_mod_folds(const struct gir_legacy *legacy, gir_def mod);
bool gir_legacy_fsat_folds(const struct gir_legacy *legacy, gir_def fsat);

/* Whether users read the register of this `load_reg`, or the value's own instruction writes that
 * of this `store_reg`. */
bool gir_legacy_reg_access_folds(const struct gir_legacy *legacy, gir_def access);

/* The register that a load or store names. */
struct gir_legacy_reg gir_legacy_reg_of(const struct gir_legacy *legacy, gir_def access);
