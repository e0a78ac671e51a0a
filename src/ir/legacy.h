/* How selectors read operands and destinations on GPUs that have registers and modifiers.
 *
 * gir_legacy_trivialize() decides, in linear time, which `fneg`, `fabs`, `fsat`, `load_reg` and
 * `store_reg` instructions fold into their neighbours. Every chase then takes constant time. A
 * selector skips the dead and the folded instructions, and emits the others, as moves if need be.
 * The impl is not changed, and may still have phis. */
#pragma once

#include "ir/blocks.h"
#include "ir/intrinsic.h"
#include "ir/src.h"

struct gir_legacy_options {
   bool fuse_fabs;
   bool only_floats; /* so `mov` and `vec` take float modifiers too */
};

/* Private. */
struct gir_legacy_def {
   gir_def last_read; /* where its value is last needed, through folded modifiers and loops */
   gir_def fsat;      /* the one that folds into it */
   gir_def store; /* the one that folds into it. For a decl: the nearest that a sweep has seen. */
   uint32_t num_uses;
   bool folds, needed_itself, is_modifier;
};

struct gir_legacy {
   const struct gir_impl *impl;
   struct gir_legacy_options options;
   struct gir_blocks blocks;
   const uint16_t *live; /* by def: see live.h */
   struct gir_legacy_def *defs;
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

static inline bool gir_legacy_takes_modifiers(const struct gir_legacy *legacy,
                                              const struct gir_instr *user, unsigned index)
{
   if (user->type != GIR_INSTR_ALU)
      return false;
   enum gir_alu_type type = gir_op_infos[user->op].src_types[user->op == GIR_OP_vec ? 0 : index];
   return type == GIR_FLOAT || (type == GIR_ANY && legacy->options.only_floats);
}

static inline bool gir_legacy_is_reg_load(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_load_reg) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_load_reg_indirect);
}

static inline bool gir_legacy_has_one_use(const struct gir_legacy *legacy, gir_def def)
{
   return legacy->defs[def].num_uses == 1;
}

/* Whether no user needs this `fneg` or `fabs` itself. */
static inline bool gir_legacy_float_mod_folds(const struct gir_legacy *legacy, gir_def mod)
{
   return legacy->defs[mod].folds;
}

static inline bool gir_legacy_fsat_folds(const struct gir_legacy *legacy, gir_def fsat)
{
   return legacy->defs[fsat].folds;
}

/* Whether users read the register of this `load_reg`, or the value's own instruction writes that
 * of this `store_reg`. */
static inline bool gir_legacy_reg_access_folds(const struct gir_legacy *legacy, gir_def access)
{
   return legacy->defs[access].folds;
}

/* The register that a load or store names. */
struct gir_legacy_reg gir_legacy_reg_of(const struct gir_legacy *legacy, gir_def access);

/* The chases are in line, so that a selector pays only for the members that it reads. */

static GIR_ALWAYS_INLINE struct gir_legacy_src gir_legacy_chase_src(const struct gir_legacy *legacy,
                                                                    struct gir_src src)
{
   if (legacy->defs[src.def].folds && gir_legacy_is_reg_load(gir_instr(legacy->impl, src.def)))
      return (struct gir_legacy_src){ .ssa = src, .reg = gir_legacy_reg_of(legacy, src.def) };
   return (struct gir_legacy_src){ .is_ssa = true, .ssa = src };
}

static GIR_ALWAYS_INLINE struct gir_legacy_dest
gir_legacy_chase_dest(const struct gir_legacy *legacy, gir_def def)
{
   gir_def store = legacy->defs[def].store;
   if (!store) {
      return (struct gir_legacy_dest){
         .is_ssa = true, .ssa = def, .write_mask = legacy->live[def], .swizzle = GIR_IDENTITY
      };
   }

   const struct gir_instr *instr = gir_instr(legacy->impl, store);
   return (struct gir_legacy_dest){
      .reg = gir_legacy_reg_of(legacy, store),
      .write_mask = gir_index(legacy->impl, instr, GIR_INDEX_write_mask),
      .swizzle = gir_srcs(legacy->impl, instr)[1].swizzle,
   };
}

/* Modifiers fold into a source that the opcode reads as a float, even where another user of the
 * same modifier keeps it alive. */
static GIR_ALWAYS_INLINE struct gir_legacy_alu_src
gir_legacy_chase_alu_src(const struct gir_legacy *legacy, gir_def alu, unsigned index)
{
   const struct gir_instr *user = gir_instr(legacy->impl, alu);
   struct gir_src src = gir_srcs(legacy->impl, user)[index];
   bool fneg = false, fabs = false;

   /* The builder leaves chains no longer than fneg(fabs(x)). */
   while (legacy->defs[src.def].is_modifier && gir_legacy_takes_modifiers(legacy, user, index)) {
      const struct gir_instr *mod = gir_instr(legacy->impl, src.def);
      fneg ^= mod->op == GIR_OP_fneg && !fabs;
      fabs |= mod->op == GIR_OP_fabs;
      src = gir_swizzle(gir_srcs(legacy->impl, mod)[0], src.swizzle, src.num_components);
   }
   return (struct gir_legacy_alu_src){ gir_legacy_chase_src(legacy, src), fneg, fabs };
}

static GIR_ALWAYS_INLINE struct gir_legacy_alu_dest
gir_legacy_chase_alu_dest(const struct gir_legacy *legacy, gir_def def)
{
   gir_def fsat = legacy->defs[def].fsat;
   return (struct gir_legacy_alu_dest){ gir_legacy_chase_dest(legacy, fsat ? fsat : def), fsat };
}
