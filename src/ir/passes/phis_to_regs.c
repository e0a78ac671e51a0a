/* Gives each phi a register, declared before the `if` or `loop` that makes it. Each edge ends with
 * stores, and one load stands for the phi. Stores read SSA values and never registers, so their
 * order is free, and no copy can be lost or swapped. It is one rewrite. */
#include "ir/passes/passes.h"
#include "ir/rewrite.h"

/* By phi. A register has only the live lanes. */
static struct gir_src *regs_of(const struct gir_rewriter *rw)
{
   return rw->data;
}

/* An `if` that ends an arm of another only passes its phis on, as in a chain of `else if`. Gives
 * the one outer phi that takes this one as it is; or 0. */
static gir_def passed_on_to(const struct gir_rewriter *rw, gir_def phi)
{
   enum { MAX_PHIS = 32 };
   const struct gir_impl *impl = rw->old;
   const struct gir_block *block = gir_block_of(&rw->blocks, phi);
   if (!block->target || !gir_is_cf(gir_instr(impl, block->start), GIR_CF_ENDIF) ||
       !gir_is_cf(gir_instr(impl, block->target), GIR_CF_ENDIF) ||
       gir_instr(impl, block->end - 1)->type != GIR_INSTR_PHI)
      return 0;

   gir_def taker = 0;
   for (gir_def outer = block->target + 1;
        outer < impl->instrs.count && gir_instr(impl, outer)->type == GIR_INSTR_PHI; outer++) {
      struct gir_src src = gir_srcs(impl, gir_instr(impl, outer))[block->edge];
      if (outer - block->target > MAX_PHIS)
         return 0;
      if (!rw->live[outer] || src.def != phi)
         continue;
      if (taker || !gir_src_equal(src, gir_whole(impl, phi)))
         return 0;
      taker = outer;
   }
   return taker;
}

static void declare_regs(struct gir_rewriter *rw, gir_def marker)
{
   for (gir_def phi = marker + 1, end = gir_after_phis(rw->old, marker); phi < end; phi++) {
      struct gir_indices shape = { .num_components = gir_count_bits(rw->live[phi]),
                                   .bit_size = gir_instr(rw->old, phi)->bit_size };
      if (!rw->live[phi])
         continue;
      gir_def outer = passed_on_to(rw, phi);
      regs_of(rw)[phi] =
         outer ? regs_of(rw)[outer]
               : gir_build_intrinsic(rw->b, GIR_INTRINSIC_decl_reg, 1, 32, NULL, &shape);
   }
}

static void load_regs(struct gir_rewriter *rw, gir_def marker)
{
   for (gir_def phi = marker + 1, end = gir_after_phis(rw->old, marker); phi < end; phi++) {
      if (!rw->live[phi])
         continue;
      struct gir_src value = gir_build_intrinsic(
         rw->b, GIR_INTRINSIC_load_reg, gir_count_bits(rw->live[phi]),
         gir_instr(rw->old, phi)->bit_size, &regs_of(rw)[phi], &(struct gir_indices){ 0 });
      gir_rewrite_alu_result(rw, phi, value);
   }
}

/* Leaves out lanes that are undefined, or that a loop passes on unchanged. */
static void store_reg(struct gir_rewriter *rw, gir_def phi, struct gir_src src)
{
   if (src.def != phi && gir_instr(rw->old, src.def)->type == GIR_INSTR_PHI &&
       regs_of(rw)[src.def].def == regs_of(rw)[phi].def)
      return;

   struct gir_indices indices = { 0 };
   unsigned rank = 0;
   gir_for_each_bit (lane, rw->live[phi]) {
      struct gir_src from = gir_chase_lane(rw->old, src, lane);
      bool unchanged = from.def == phi && from.swizzle == lane;
      indices.write_mask |= (unsigned)(!unchanged && !gir_is_undef(rw->old, from)) << rank++;
   }

   struct gir_src srcs[] = { regs_of(rw)[phi], gir_rewrite_src(rw, gir_pick(src, rw->live[phi])) };
   if (indices.write_mask)
      gir_build_intrinsic(rw->b, GIR_INTRINSIC_store_reg, 0, 0, srcs, &indices);
}

static void store_regs(struct gir_rewriter *rw, const struct gir_block *from)
{
   if (!from->target || rw->b->unreachable)
      return;

   for (gir_def phi = from->target + 1, end = gir_after_phis(rw->old, from->target); phi < end;
        phi++) {
      if (rw->live[phi])
         store_reg(rw, phi, gir_srcs(rw->old, gir_instr(rw->old, phi))[from->edge]);
   }
}

static void lower_body(struct gir_rewriter *rw, gir_def marker)
{
   gir_rewrite_body(rw, marker);
   store_regs(rw, gir_last_block(&rw->blocks, marker));
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (instr->type == GIR_INSTR_JUMP) {
      store_regs(rw, gir_block_of(&rw->blocks, def));
      gir_jump(rw->b, instr->op);
      return true;
   }
   if (instr->type != GIR_INSTR_CF)
      return false;

   gir_def end = gir_closer(rw->old, &rw->blocks, def);
   declare_regs(rw, end);
   if (instr->op == GIR_CF_IF) {
      gir_push_if(rw->b, gir_rewrite_src(rw, gir_srcs(rw->old, instr)[0]));
      lower_body(rw, def);
      gir_push_else(rw->b);
      lower_body(rw, gir_partner(&rw->blocks, def));
      gir_pop_if(rw->b);
   } else {
      declare_regs(rw, def);
      store_regs(rw, gir_block_of(&rw->blocks, def - 1));
      gir_push_loop(rw->b, NULL, 0);
      load_regs(rw, def);
      lower_body(rw, def);
      gir_pop_loop(rw->b);
   }
   load_regs(rw, end);
   return true;
}

bool gir_phis_to_regs(struct gir_shader *shader)
{
   const struct gir_impl *impl = shader->entry->impl;
   if (!gir_impl_has(impl, GIR_INSTR_PHI))
      return true;

   struct gir_src *regs = GIR_NEW(shader->arena, struct gir_src, impl->instrs.count);
   return gir_rewrite_changes(shader, lower_instr, regs);
}
