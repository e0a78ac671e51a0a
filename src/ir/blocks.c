#include "ir/blocks.h"

static void begin_block(const struct gir_impl *impl, struct gir_blocks *blocks, gir_def marker)
{
   struct gir_block *before = &blocks->items[blocks->count - 1];
   struct gir_block *block = &blocks->items[blocks->count++];
   enum gir_cf_op op = gir_instr(impl, marker)->op;

   before->end = marker;
   *block = (struct gir_block){ .start = marker, .parent = before->parent, .loop = before->loop };

   if (op == GIR_CF_IF || op == GIR_CF_LOOP) {
      block->parent = marker;
      if (op == GIR_CF_LOOP)
         block->loop = marker;
      return;
   }

   struct gir_block *first = gir_block_of(blocks, before->parent);
   (op == GIR_CF_ENDIF ? gir_block_of(blocks, first->partner) : first)->partner = marker;
   if (op != GIR_CF_ELSE) {
      block->partner = first->start;
      block->parent = first[-1].parent;
      block->loop = first[-1].loop;
   }
}

static gir_def find_target(const struct gir_impl *impl, const struct gir_blocks *blocks,
                           const struct gir_block *block)
{
   const struct gir_instr *jump = gir_block_jump(impl, block);
   if (jump && jump->op == GIR_JUMP_BREAK)
      return gir_partner(blocks, block->loop);
   if (jump)
      return jump->op == GIR_JUMP_CONTINUE ? block->loop : 0;
   if (block->end == impl->instrs.count)
      return 0;

   switch (gir_instr(impl, block->end)->op) {
   case GIR_CF_IF: return 0;
   case GIR_CF_ELSE:
   case GIR_CF_ENDLOOP: return gir_partner(blocks, block->end);
   default: return block->end;
   }
}

static void link_blocks(const struct gir_impl *impl, struct gir_blocks *blocks)
{
   for (struct gir_block *block = blocks->items; block < blocks->items + blocks->count; block++) {
      block->reachable = block->num_preds || block == blocks->items;
      if (!block->reachable)
         continue;

      block->target = find_target(impl, blocks, block);
      if (block->target) {
         block->edge = gir_block_of(blocks, block->target)->num_preds++;
      } else if (block->end < impl->instrs.count &&
                 gir_is_cf(gir_instr(impl, block->end), GIR_CF_IF)) {
         block[1].num_preds = 1;
         gir_block_of(blocks, block[1].partner)->num_preds = 1;
      }
   }
}

struct gir_blocks gir_find_blocks(struct gir_arena *arena, const struct gir_impl *impl)
{
   uint32_t count = 1;
   if (gir_impl_has(impl, GIR_INSTR_CF)) {
      gir_for_each_def (def, impl)
         count += gir_instr(impl, def)->type == GIR_INSTR_CF;
   }

   struct gir_blocks blocks = { GIR_NEW_UNSET(arena, struct gir_block, count), .count = 1 };
   blocks.items[0] = (struct gir_block){ 0 };
   if (count > 1) {
      blocks.index_of = GIR_NEW_UNSET(arena, uint32_t, impl->instrs.count);
      blocks.index_of[GIR_UNDEF] = 0;
      gir_for_each_def (def, impl) {
         if (gir_instr(impl, def)->type == GIR_INSTR_CF)
            begin_block(impl, &blocks, def);
         blocks.index_of[def] = blocks.count - 1;
      }
   }
   blocks.items[count - 1].end = impl->instrs.count;
   link_blocks(impl, &blocks);
   return blocks;
}
