/* A second way to order a block, for when the first keeps too many lanes live. It works back from
 * the end, and takes an operation out of turn if that leaves fewer lanes live before it. */
#include "vec4/pressure.h"

enum { REACH = 32 };

/* How many more lanes are live before the operation than after it. With `passes`, it makes that so.
 */
static GIR_ALWAYS_INLINE int growth(uint8_t *live, struct v4_op *op, bool passes)
{
   int lanes = 0;
   if (op->dest) {
      lanes -= (int)v4_count(live[op->dest->index] & op->mask);
      live[op->dest->index] &= passes ? ~op->mask : V4_ALL_LANES;
   }
   for (; op; op = op->chained) {
      v4_for_each_src (src, op) {
         if (src->value->kind != V4_TEMP)
            continue;
         unsigned added = src->reads & ~live[src->value->index];
         if (src > op->srcs && src[-1].value == src->value)
            added &= ~src[-1].reads;
         lanes += (int)v4_count(added);
         live[src->value->index] |= passes ? added : 0;
      }
   }
   return lanes;
}

/* Takes time for the block alone, so that many small blocks do not each pay for the whole program.
 */
static void forget(uint8_t *live, struct v4_op **ops, uint32_t count)
{
   for (uint32_t i = 0; i < count; i++) {
      for (struct v4_op *link = ops[i]; link; link = link->chained) {
         v4_for_each_src (src, link)
            live[src->value->index] = 0;
      }
   }
}

int v4_peak_pressure(uint8_t *live, struct v4_op **ops, uint32_t count)
{
   int lanes = 0, peak = 0;
   for (uint32_t i = count; i-- > 0;) {
      lanes += growth(live, ops[i], true);
      peak = GIR_MAX(peak, lanes);
   }
   return peak;
}

int v4_order_backward(struct gir_arena *arena, uint8_t *live, struct v4_op **ops, uint32_t count,
                      int margin, struct v4_op **ordered)
{
   enum { DONE = INT32_MAX };
   uint32_t *users_left = GIR_NEW(arena, uint32_t, count);
   forget(live, ops, count);
   for (uint32_t i = 0; i < count; i++) {
      ops[i]->position = i;
      for (const struct v4_edge *edge = ops[i]->users; edge; edge = edge->next_user)
         users_left[i]++;
   }

   int lanes = 0, peak = 0;
   for (uint32_t left = count, end = count; left;) {
      while (users_left[end - 1] == DONE)
         end--;
      uint32_t best = end - 1;
      int least = ops[best]->dest ? growth(live, ops[best], false) : 0;
      for (uint32_t i = best; least > 0 && i-- > 0 && end - i < REACH;) {
         int own = users_left[i] ? least : growth(live, ops[i], false);
         if (own + margin < least) {
            best = i;
            least = own;
         }
      }

      ordered[--left] = ops[best];
      users_left[best] = DONE;
      for (const struct v4_edge *edge = ops[best]->inputs; edge; edge = edge->next_input)
         users_left[edge->input->position]--;
      lanes += growth(live, ops[best], true);
      peak = GIR_MAX(peak, lanes);
   }
   return peak;
}
