/* One backward sweep. Only a loop's phi reads a later def; that def is then visited again, at most
 * once for each of its lanes. */
#include "ir/live.h"

#include "ir/intrinsic.h"
#include "ir/shader.h"
#include "ir/src.h"

struct sweep {
   struct gir_arena *arena;
   const struct gir_impl *impl;
   const struct gir_blocks *blocks;
   uint16_t *live;
   gir_def position;
   GIR_ARRAY(gir_def) revisit;
};

static inline bool has_effect(const struct gir_impl *impl, const struct gir_instr *instr)
{
   switch (instr->type) {
   case GIR_INSTR_INTRINSIC:
      return !(gir_intrinsic_infos[instr->op].properties & GIR_CAN_ELIMINATE) ||
             gir_access_of(impl, instr) & GIR_ACCESS_VOLATILE;
   case GIR_INSTR_CF: return instr->op == GIR_CF_LOOP;
   case GIR_INSTR_CALL:
   case GIR_INSTR_JUMP: return true;
   default: return false;
   }
}

inline unsigned gir_src_lanes_needed(const struct gir_impl *impl, const struct gir_instr *instr,
                                     unsigned index, unsigned live)
{
   if (gir_is_lanewise(instr) || instr->type == GIR_INSTR_PHI)
      return live;
   if (gir_is_alu(instr, GIR_OP_vec))
      return live >> index & 1;

   /* A masked store has one source of several lanes: its value. */
   unsigned width = gir_srcs(impl, instr)[index].num_components;
   if (width > 1 && instr->type == GIR_INSTR_INTRINSIC &&
       gir_has_index(instr->op, GIR_INDEX_write_mask))
      return gir_index(impl, instr, GIR_INDEX_write_mask);
   return gir_mask(width);
}

static inline void mark(struct sweep *sweep, gir_def def, unsigned lanes)
{
   if (def >= sweep->position && lanes & ~sweep->live[def])
      *GIR_PUSH(sweep->arena, sweep->revisit) = def;
   sweep->live[def] |= lanes;
}

static inline void visit(struct sweep *sweep, gir_def def)
{
   const struct gir_instr *instr = gir_instr(sweep->impl, def);
   const struct gir_src *srcs = gir_srcs(sweep->impl, instr);

   /* Swizzles reach only four lanes, so a wider def is live whole or not at all. */
   if (instr->num_components > GIR_MAX_SWIZZLE)
      sweep->live[def] = gir_mask(instr->num_components);

   for (unsigned i = 0; i < instr->num_srcs; i++) {
      unsigned lanes = gir_src_lanes_needed(sweep->impl, instr, i, sweep->live[def]);
      mark(sweep, srcs[i].def, gir_components_read(srcs[i], lanes));
   }

   if (sweep->blocks->count > 1 && instr->type != GIR_INSTR_CONST) {
      const struct gir_block *block = gir_block_of(sweep->blocks, def);
      if (instr->type == GIR_INSTR_PHI && gir_instr(sweep->impl, block->start)->op == GIR_CF_ENDIF)
         mark(sweep, block->partner, 1);
      mark(sweep, instr->type == GIR_INSTR_CF ? block[-1].parent : block->parent, 1);
   }
}

uint16_t *gir_find_live_lanes(struct gir_arena *arena, const struct gir_impl *impl,
                              const struct gir_blocks *blocks)
{
   struct sweep sweep = { arena, impl, blocks, GIR_NEW(arena, uint16_t, impl->instrs.count) };

   gir_for_each_def_reverse (def, impl) {
      sweep.position = def;
      sweep.live[def] |= has_effect(impl, gir_instr(impl, def));
      if (sweep.live[def])
         visit(&sweep, def);
      while (sweep.revisit.count)
         visit(&sweep, sweep.revisit.items[--sweep.revisit.count]);
   }
   return sweep.live;
}
