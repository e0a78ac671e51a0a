/* How few instructions the scheduled operations could take, were registers no object. A fetch takes
 * one. Each block's arithmetic needs enough for the busier half, and for its longest chain. */
#include "freedreno_a2xx/compiler/scheduler.h"

static uint32_t bound_block(const struct v4_block *block)
{
   uint32_t fetches = 0, path = 0, scalar_only = 0, vector_lanes = 0, all_lanes = 0;
   v4_for_each_op (op, block) {
      bool is_alu = op->kind != V4_EXPORT && op->kind != V4_BRANCH && !a2xx_is_fetch(op);
      op->urgency = 0;
      for (const struct v4_edge *edge = op->inputs; edge; edge = edge->next_input) {
         bool is_read = edge->input->dest && !(op->dest && op->dest->carried);
         op->urgency = GIR_MAX(op->urgency, is_read ? edge->input->urgency : 0);
      }
      op->urgency += is_alu;
      path = GIR_MAX(path, op->urgency);
      fetches += a2xx_is_fetch(op);
      if (!is_alu)
         continue;

      /* `units` is from before packing changed any opcode. */
      unsigned lanes = op->src_lanes[0] ? V4_LANES : v4_count(op->mask);
      if (op->units == A2XX_SCALAR || op->units == A2XX_EITHER)
         lanes = 1;
      scalar_only += op->units == A2XX_SCALAR;
      vector_lanes += op->units & A2XX_SCALAR ? 0 : lanes;
      all_lanes += lanes;
   }
   uint32_t by_lanes =
      GIR_MAX((vector_lanes + V4_LANES - 1) / V4_LANES, (all_lanes + V4_LANES) / (V4_LANES + 1));
   return fetches + GIR_MAX(GIR_MAX(path, scalar_only), by_lanes);
}

uint32_t a2xx_lower_bound(const struct a2xx_binary *binary)
{
   uint32_t total = binary->num_attribute_fetches;
   for (uint32_t i = 0; i < binary->num_blocks; i++)
      total += bound_block(&binary->blocks[i]);
   return GIR_MAX(total, 1);
}
