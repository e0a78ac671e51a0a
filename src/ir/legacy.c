#include "ir/legacy.h"

#include "ir/intrinsic.h"
#include "ir/live.h"

enum { NEVER = INT32_MAX };

static bool is_modifier(const struct gir_legacy *legacy, const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_ALU && instr->bit_size == 32 &&
          (instr->op == GIR_OP_fneg || (instr->op == GIR_OP_fabs && legacy->options.fuse_fabs));
}

static bool is_reg_store(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_store_reg) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_store_reg_indirect);
}

static bool same_block(const struct gir_legacy *legacy, gir_def a, gir_def b)
{
   return gir_block_of(&legacy->blocks, a) == gir_block_of(&legacy->blocks, b);
}

/* A read inside a loop that began after the def is repeated until that loop's end. */
static gir_def extend_through_loops(const struct gir_legacy *legacy, gir_def def, gir_def read)
{
   for (gir_def loop = gir_block_of(&legacy->blocks, read)->loop; loop > def;
        loop = gir_block_of(&legacy->blocks, loop - 1)->loop)
      read = gir_partner(&legacy->blocks, loop);
   return read;
}

/* Only registers care how long a value lasts. */
static GIR_ALWAYS_INLINE void count_uses(const struct gir_legacy *legacy, gir_def def,
                                         const struct gir_instr *instr, bool has_regs)
{
   struct gir_legacy_def *defs = legacy->defs;
   gir_def read = instr->type == GIR_INSTR_PHI ? NEVER : def;
   if (is_modifier(legacy, instr)) {
      defs[def].is_modifier = true;
      defs[def].folds = !defs[def].needed_itself;
      read = GIR_MAX(read, defs[def].last_read);
   }

   const struct gir_src *srcs = gir_srcs(legacy->impl, instr);
   bool reads_floats = instr->type == GIR_INSTR_ALU && !gir_op_infos[instr->op].uses_integers &&
                       instr->op >= GIR_OP_fneg;
   for (unsigned i = 0, count = instr->num_srcs; i < count; i++) {
      struct gir_legacy_def *info = &defs[srcs[i].def];
      info->num_uses++;
      if (!reads_floats)
         info->needed_itself |= !gir_legacy_takes_modifiers(legacy, instr, i);
      if (has_regs)
         info->last_read = GIR_MAX(info->last_read, read);
   }
}

/* A load folds unless its register is stored to while its value is still needed. An indirect one
 * would also keep its offset alive, and stays. The sweep is backward, so `store` is the next. */
static void fold_load(struct gir_legacy *legacy, gir_def load)
{
   const struct gir_instr *instr = gir_instr(legacy->impl, load);
   struct gir_legacy_def *info = &legacy->defs[load];
   gir_def next_store = legacy->defs[gir_srcs(legacy->impl, instr)[0].def].store;
   if (info->last_read == NEVER || instr->op == GIR_INTRINSIC_load_reg_indirect)
      return;

   info->last_read = extend_through_loops(legacy, load, info->last_read);
   info->folds = !next_store || next_store >= info->last_read;
}

static bool writes_own_result(const struct gir_legacy *legacy, gir_def def)
{
   const struct gir_instr *instr = gir_instr(legacy->impl, def);
   return instr->type == GIR_INSTR_TEX ||
          (instr->type == GIR_INSTR_ALU && instr->op != GIR_OP_vec && !is_modifier(legacy, instr));
}

static void fold_fsat(struct gir_legacy *legacy, gir_def fsat)
{
   struct gir_src src = gir_srcs(legacy->impl, gir_instr(legacy->impl, fsat))[0];
   const struct gir_instr *producer = gir_instr(legacy->impl, src.def);
   if (producer->type == GIR_INSTR_ALU && gir_op_infos[producer->op].result_type == GIR_FLOAT &&
       producer->op != GIR_OP_fsat && writes_own_result(legacy, src.def) &&
       legacy->defs[src.def].num_uses == 1 && same_block(legacy, src.def, fsat) &&
       gir_src_equal(src, gir_whole(legacy->impl, src.def))) {
      legacy->defs[src.def].fsat = fsat;
      legacy->defs[fsat].folds = true;
   }
}

/* Folding moves the write up to the value's instruction, so nothing may touch the register in
 * between. The sweep is forward: a decl's `last_read` is how far the accesses so far reach. */
static void fold_store(struct gir_legacy *legacy, gir_def store)
{
   const struct gir_instr *instr = gir_instr(legacy->impl, store);
   const struct gir_src *srcs = gir_srcs(legacy->impl, instr);
   struct gir_legacy_def *decl = &legacy->defs[srcs[0].def], *value = &legacy->defs[srcs[1].def];

   gir_def writer = srcs[1].def;
   if (gir_is_alu(gir_instr(legacy->impl, writer), GIR_OP_fsat) && value->folds)
      writer = gir_srcs(legacy->impl, gir_instr(legacy->impl, writer))[0].def;

   if (instr->op == GIR_INTRINSIC_store_reg && value->num_uses == 1 && decl->last_read <= writer &&
       writes_own_result(legacy, writer) && same_block(legacy, writer, store)) {
      value->store = store;
      legacy->defs[store].folds = true;
   }
   decl->last_read = GIR_MAX(decl->last_read, store);
}

/* Until a value's saturation is decided, the `fsat` of each leads to the next. Gives the first. */
static GIR_ALWAYS_INLINE gir_def sweep_back(struct gir_legacy *legacy, bool has_regs)
{
   const struct gir_legacy own = *legacy;
   const struct gir_instr *instr = own.impl->instrs.items + own.impl->instrs.count;
   gir_def next_fsat = 0;
   for (gir_def def = own.impl->instrs.count; instr--, --def;) {
      if (!instr->num_srcs || !own.live[def] || instr->type == GIR_INSTR_PHI)
         continue;
      count_uses(&own, def, instr, has_regs);
      if (gir_is_alu(instr, GIR_OP_fsat)) {
         own.defs[def].fsat = next_fsat;
         next_fsat = def;
      } else if (has_regs && gir_legacy_is_reg_load(instr)) {
         fold_load(legacy, def);
      } else if (has_regs && is_reg_store(instr)) {
         own.defs[gir_srcs(own.impl, instr)[0].def].store = def;
      }
   }
   return next_fsat;
}

static void fold_stores(struct gir_legacy *legacy)
{
   gir_for_each_def (def, legacy->impl) {
      const struct gir_instr *instr = gir_instr(legacy->impl, def);
      if (instr->type != GIR_INSTR_INTRINSIC || !legacy->live[def])
         continue;
      if (instr->op == GIR_INTRINSIC_decl_reg) {
         legacy->defs[def] = (struct gir_legacy_def){ 0 };
      } else if (is_reg_store(instr)) {
         fold_store(legacy, def);
      } else if (gir_legacy_is_reg_load(instr)) {
         struct gir_legacy_def *decl = &legacy->defs[gir_srcs(legacy->impl, instr)[0].def];
         gir_def reach = legacy->defs[def].folds ? legacy->defs[def].last_read : def;
         decl->last_read = GIR_MAX(decl->last_read, reach);
      }
   }
}

struct gir_legacy gir_legacy_trivialize(struct gir_arena *arena, const struct gir_impl *impl,
                                        struct gir_legacy_options options)
{
   struct gir_legacy legacy = { impl, options, gir_find_blocks(arena, impl) };
   legacy.live =
      impl->known_live ? impl->known_live : gir_find_live_lanes(arena, impl, &legacy.blocks);
   legacy.defs = GIR_NEW(arena, struct gir_legacy_def, impl->instrs.count);

   /* Phis first, since only they can use a later def. */
   if (gir_impl_has(impl, GIR_INSTR_PHI)) {
      gir_for_each_def (def, impl) {
         if (legacy.live[def] && gir_instr(impl, def)->type == GIR_INSTR_PHI)
            count_uses(&legacy, def, gir_instr(impl, def), true);
      }
   }

   bool has_regs = impl->contains & GIR_CONTAINS_REGISTERS;
   for (gir_def fsat = has_regs ? sweep_back(&legacy, true) : sweep_back(&legacy, false), next;
        fsat; fsat = next) {
      next = legacy.defs[fsat].fsat;
      legacy.defs[fsat].fsat = 0;
      fold_fsat(&legacy, fsat);
   }
   if (has_regs)
      fold_stores(&legacy);
   return legacy;
}

struct gir_legacy_reg gir_legacy_reg_of(const struct gir_legacy *legacy, gir_def access)
{
   const struct gir_instr *instr = gir_instr(legacy->impl, access);
   const struct gir_src *srcs = gir_srcs(legacy->impl, instr);
   bool direct = instr->op == GIR_INTRINSIC_load_reg || instr->op == GIR_INTRINSIC_store_reg;
   return (struct gir_legacy_reg){ srcs[0].def, gir_index(legacy->impl, instr, GIR_INDEX_base),
                                   direct ? GIR_NO_SRC : srcs[instr->num_srcs - 1] };
}
