/* Fits literals, uniforms and stack slots into an instruction's three vectors of immediates. */
#include "lima_pp/compiler/scheduler.h"

static unsigned find_in_pool(const struct pp_pools *pools, enum pp_pool pool,
                             struct v4_origin wanted)
{
   unsigned lane = 0;
   while (lane < pools->counts[pool] && !v4_same_origin(pools->slots[pool].lanes[lane], wanted))
      lane++;
   return lane;
}

static bool add_to_pool(struct pp_pools *pools, enum pp_pool pool, const struct v4_slot *origins,
                        unsigned mask, struct v4_home *read)
{
   unsigned count_before = pools->counts[pool];
   gir_for_each_bit (component, mask) {
      unsigned lane = find_in_pool(pools, pool, origins->lanes[component]);
      if (lane == V4_LANES) {
         pools->counts[pool] = count_before;
         return false;
      }
      pools->slots[pool].lanes[lane] = origins->lanes[component];
      pools->counts[pool] = GIR_MAX(pools->counts[pool], lane + 1);
      read->lanes[component] = lane;
   }
   read->reg = pool == PP_POOL_UNIFORM ? PP_REG_UNIFORM : PP_REG_CONST0 + pool;
   return true;
}

bool pp_find_immediate(struct pp_pools *pools, const struct v4_slot *origins, unsigned mask,
                       struct v4_home *read)
{
   bool literal = true;
   gir_for_each_bit (component, mask)
      literal &= origins->lanes[component].kind == V4_LITERAL;

   if (literal && (add_to_pool(pools, PP_POOL_CONST0, origins, mask, read) ||
                   add_to_pool(pools, PP_POOL_CONST1, origins, mask, read)))
      return true;
   return !pools->stack_slot && !pools->indexed &&
          add_to_pool(pools, PP_POOL_UNIFORM, origins, mask, read);
}

bool pp_find_on_stack(struct pp_pools *pools, const struct v4_value *value, struct v4_home *read)
{
   if (pools->counts[PP_POOL_UNIFORM] || pools->indexed ||
       (pools->stack_slot && pools->stack_slot != value->at.stack_slot))
      return false;
   pools->stack_slot = value->at.stack_slot;
   *read = value->at.on_stack;
   read->reg = PP_REG_UNIFORM;
   return true;
}
