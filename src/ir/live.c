/* One backward sweep. Only a loop's phi reads a later def; that def is then visited again, at most
 * once for each of its lanes. */
#include "ir/live.h"

#include "ir/shader.h"
#include "ir/src.h"

struct sweep {
   struct gir_arena *arena;
   const struct gir_impl *impl;
   const struct gir_blocks *blocks;
   const uint8_t *given;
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

static inline void mark(struct sweep *sweep, gir_def def, unsigned lanes, bool has_flow)
{
   if (has_flow && def >= sweep->position && lanes & ~sweep->live[def])
      *GIR_PUSH(sweep->arena, sweep->revisit) = def;
   sweep->live[def] |= lanes;
}

static GIR_ALWAYS_INLINE void mark_sources(struct sweep *sweep, const struct gir_instr *instr,
                                           unsigned live, bool has_flow)
{
   const struct gir_src *src = gir_srcs(sweep->impl, instr), *end = src + instr->num_srcs;
   if (gir_is_lanewise(instr)) {
      for (; src < end; src++)
         mark(sweep, src->def, gir_components_read(*src, live), has_flow);
   } else {
      for (unsigned i = 0; i < instr->num_srcs; i++)
         mark(sweep, src[i].def,
              gir_components_read(src[i], gir_src_lanes_needed(sweep->impl, instr, i, live)),
              has_flow);
   }
}

static GIR_ALWAYS_INLINE void visit(struct sweep *sweep, gir_def def, const struct gir_instr *instr,
                                    bool has_flow)
{
   /* Swizzles reach only four lanes, so a wider def is live whole or not at all. */
   if (instr->num_components > GIR_MAX_SWIZZLE)
      sweep->live[def] = gir_mask(instr->num_components);
   if (instr->num_srcs && !(sweep->given && sweep->given[def]))
      mark_sources(sweep, instr, sweep->live[def], has_flow);

   if (has_flow && instr->type != GIR_INSTR_CONST) {
      const struct gir_block *block = gir_block_of(sweep->blocks, def);
      if (instr->type == GIR_INSTR_PHI && gir_instr(sweep->impl, block->start)->op == GIR_CF_ENDIF)
         mark(sweep, block->partner, 1, true);
      mark(sweep, instr->type == GIR_INSTR_CF ? block[-1].parent : block->parent, 1, true);
   }
}

static GIR_ALWAYS_INLINE void sweep_back(struct sweep *sweep, bool has_flow)
{
   const struct gir_instr *instr = sweep->impl->instrs.items + sweep->impl->instrs.count;
   for (gir_def def = sweep->impl->instrs.count; instr--, --def;) {
      sweep->position = def;
      if (!sweep->live[def] && !(sweep->live[def] = has_effect(sweep->impl, instr)))
         continue;
      visit(sweep, def, instr, has_flow);
      while (has_flow && sweep->revisit.count) {
         gir_def later = sweep->revisit.items[--sweep->revisit.count];
         visit(sweep, later, gir_instr(sweep->impl, later), true);
      }
   }
}

uint16_t *gir_find_live_lanes_given(struct gir_arena *arena, const struct gir_impl *impl,
                                    const struct gir_blocks *blocks, const uint8_t *given)
{
   struct sweep sweep = { arena, impl, blocks, given,
                          GIR_NEW(arena, uint16_t, impl->instrs.count) };
   if (blocks->count == 1)
      sweep_back(&sweep, false);
   else
      sweep_back(&sweep, true);
   return sweep.live;
}

void gir_mark_live_sources(const struct gir_impl *impl, gir_def def, uint16_t *live)
{
   mark_sources(&(struct sweep){ .impl = impl, .live = live }, gir_instr(impl, def), live[def],
                false);
}
