#include "dxil_tess/tess/slice.h"

#include "ir/live.h"

/* The list that an instruction is on, or NULL. */
static gir_def *list_of(const struct dxil_slice *slice, gir_def def)
{
   const struct gir_rewriter *rw = slice->rw;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (instr->type == GIR_INSTR_JUMP)
      return &slice->first_bound[gir_block_of(&rw->blocks, def)->loop];
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_reg) ||
       gir_is_intrinsic(instr, GIR_INTRINSIC_store_reg_indirect))
      return &slice->first_bound[gir_srcs(rw->old, instr)[0].def];
   return dxil_stores_output(instr) ? &slice->first_store[dxil_group_of(slice->outputs, instr)]
                                    : NULL;
}

struct dxil_slice dxil_begin_slice(const struct gir_rewriter *rw,
                                   const struct dxil_outputs *outputs, bool points_are_given)
{
   struct gir_arena *arena = rw->b->shader->arena;
   uint32_t num_defs = rw->old->instrs.count, num_groups = outputs->groups.count;
   struct dxil_slice slice = { .rw = rw, .outputs = outputs, .points_are_given = points_are_given };
   slice.lanes = GIR_NEW(arena, uint16_t, num_defs);
   slice.reads = GIR_NEW(arena, bool, num_groups);
   slice.first_bound = GIR_NEW(arena, gir_def, num_defs);
   slice.first_store = GIR_NEW(arena, gir_def, num_groups);
   slice.next = GIR_NEW_UNSET(arena, gir_def, num_defs);

   gir_for_each_def (def, rw->old) {
      gir_def *list = list_of(&slice, def);
      if (list) {
         slice.next[def] = *list;
         *list = def;
      }
   }
   return slice;
}

static void need(struct dxil_slice *slice, gir_def def, unsigned lanes)
{
   if (!def || !(lanes & ~slice->lanes[def]))
      return;

   /* Swizzles reach only four lanes, so a wider def is needed whole. */
   unsigned width = gir_instr(slice->rw->old, def)->num_components;
   slice->lanes[def] |= width > GIR_MAX_SWIZZLE ? gir_mask(width) : lanes;
   *GIR_PUSH(slice->rw->b->shader->arena, slice->pending) = def;
}

static void need_list(struct dxil_slice *slice, gir_def *list)
{
   for (; *list; *list = slice->next[*list])
      need(slice, *list, 1);
}

static void need_control(struct dxil_slice *slice, gir_def def, const struct gir_instr *instr)
{
   const struct gir_block *block = gir_block_of(&slice->rw->blocks, def);
   need(slice, instr->type == GIR_INSTR_CF ? block[-1].parent : block->parent, 1);

   /* A phi after a construct depends on the way through it. */
   if (instr->type == GIR_INSTR_PHI && block->partner < block->start)
      need(slice, block->partner, 1);
}

static void visit(struct dxil_slice *slice, gir_def def)
{
   const struct gir_impl *impl = slice->rw->old;
   const struct gir_instr *instr = gir_instr(impl, def);
   if (instr->type == GIR_INSTR_CONST || instr->type == GIR_INSTR_UNDEF)
      return;

   for (unsigned i = 0; i < instr->num_srcs; i++) {
      struct gir_src src = gir_srcs(impl, instr)[i];
      unsigned lanes = gir_src_lanes_needed(impl, instr, i, slice->lanes[def]);
      need(slice, src.def, gir_components_read(src, lanes));
   }
   need_control(slice, def, instr);
   need_list(slice, &slice->first_bound[def]);

   if (dxil_loads_output(instr) &&
       !(slice->points_are_given && dxil_reads_settled_point(slice->outputs, def))) {
      uint32_t group = dxil_group_of(slice->outputs, instr);
      slice->reads[group] = true;
      need_list(slice, &slice->first_store[group]);
   }
}

void dxil_extend_slice(struct dxil_slice *slice, gir_def root)
{
   need(slice, root, GIR_MAX(slice->rw->live[root], 1));
   while (slice->pending.count)
      visit(slice, slice->pending.items[--slice->pending.count]);
}
