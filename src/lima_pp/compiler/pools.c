/* Fits literals, uniforms and stack slots into an instruction's three vectors of immediates. */
#include "lima_pp/compiler/scheduler.h"

static inline bool add_to_pool(struct v4_slot *pools, struct pp_pool_use *use, enum pp_pool pool,
                               const struct v4_operand *operand, struct pp_src *src)
{
   struct v4_origin *held = pools[pool].lanes;
   unsigned count = use->counts[pool], lanes = 0;
   gir_for_each_bit (component, operand->reads) {
      struct v4_origin wanted = operand->value->origins.lanes[component];
      unsigned lane = 0;
      while (lane < count && !v4_same_origin(held[lane], wanted))
         lane++;
      if (lane == V4_LANES)
         return false;
      if (lane == count)
         held[count++] = wanted;
      lanes |= lane << 2 * component;
   }
   use->counts[pool] = count;
   src->reg = pool == PP_POOL_UNIFORM ? PP_REG_UNIFORM : PP_REG_CONST0 + pool;
   src->swizzle = v4_compose(lanes, operand->swizzle);
   return true;
}

static inline bool fits_in_code(const struct v4_operand *operand)
{
   gir_for_each_bit (component, operand->reads) {
      enum v4_origin_kind kind = operand->value->origins.lanes[component].kind;
      if (kind != V4_LITERAL && kind != PP_THRESHOLD)
         return false;
   }
   return true;
}

bool pp_find_immediate(struct v4_slot *pools, struct pp_pool_use *use,
                       const struct v4_operand *operand, struct pp_src *src)
{
   enum pp_pool pool = fits_in_code(operand) ? PP_POOL_CONST0 : PP_POOL_UNIFORM;
   for (; pool < (use->stack_slot || use->indexed ? PP_POOL_UNIFORM : PP_POOL_COUNT); pool++) {
      if (add_to_pool(pools, use, pool, operand, src))
         return true;
   }
   return false;
}

bool pp_find_on_stack(struct pp_pool_use *use, const struct pp_residence *at,
                      const struct v4_operand *operand, struct pp_src *src)
{
   if (use->counts[PP_POOL_UNIFORM] || use->indexed ||
       (use->stack_slot && use->stack_slot != at->stack_slot))
      return false;
   use->stack_slot = at->stack_slot;
   src->reg = PP_REG_UNIFORM;
   src->swizzle = v4_compose(at->on_stack.lanes, operand->swizzle);
   return true;
}
