/* How few instructions the scheduled operations could take, were registers and constants no object.
 * Each block needs enough for its busiest units, and for its longest chain of dependences. */
#include "lima_pp/compiler/steps.h"

struct demand {
   uint32_t lookups, branches, combines; /* each has a unit of its own */
   uint32_t wide_sums, wide, sums, all;  /* of the operations for multipliers and adders */
};

static void add_link(struct demand *demand, const struct v4_op *op)
{
   demand->lookups += op->kind == V4_TEX;
   demand->branches += op->kind == V4_BRANCH || op->kind == V4_DISCARD;
   if (op->kind != V4_ALU)
      return;

   unsigned units = pp_op_infos[pp_op_of(op)].proven_units;
   bool is_wide = !v4_is_single(op->mask), is_sum = !(units & ~PP_ADDS);
   demand->combines += units == PP_COMBINER;
   demand->wide_sums += is_wide && is_sum;
   demand->wide += is_wide;
   demand->sums += is_sum;
   demand->all++;
}

/* Only the last stage, or a reader of a texel, can take a result in the instruction that makes it.
 */
static bool must_follow(const struct v4_op *user, const struct v4_op *input)
{
   return user->kind == V4_TEX ||
          (input->kind == V4_ALU && user->kind == V4_ALU && input->dest && !input->dest->carried &&
           !user->dest->carried &&
           !(pp_op_infos[pp_op_of(user)].proven_units & PP_COMBINER && v4_is_single(user->mask)));
}

static uint32_t bound_block(const struct v4_block *block)
{
   struct demand demand = { 0 };
   uint32_t path = 0;
   v4_for_each_op (op, block) {
      op->urgency = op->kind != V4_EXPORT;
      for (const struct v4_edge *edge = op->inputs; edge; edge = edge->next_input)
         op->urgency = GIR_MAX(op->urgency, edge->input->urgency + must_follow(op, edge->input));
      path = GIR_MAX(path, op->urgency);
      for (const struct v4_op *link = op; link; link = link->chained)
         add_link(&demand, link);
   }

   const uint32_t bounds[] = { path,
                               demand.lookups,
                               demand.combines + demand.branches,
                               demand.wide_sums,
                               (demand.wide + 1) / 2,
                               (demand.sums + 1) / 2,
                               (demand.all + 4) / 5 };
   uint32_t most = 0;
   for (unsigned i = 0; i < GIR_COUNT_OF(bounds); i++)
      most = GIR_MAX(most, bounds[i]);
   return most;
}

uint32_t pp_lower_bound(const struct pp_binary *binary)
{
   uint32_t total = binary->discards;
   for (uint32_t i = 0; i < binary->num_blocks; i++)
      total += bound_block(&binary->blocks[i]);
   return GIR_MAX(total, 1);
}
