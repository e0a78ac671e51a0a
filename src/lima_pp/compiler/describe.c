/* What a chain needs, wherever it goes. */
#include "ir/intrinsic.h"
#include "lima_pp/compiler/scheduler.h"

static bool is_direct(const struct v4_op *lookup)
{
   const struct v4_operand *coord = &lookup->srcs[0];
   if (coord->value->kind != V4_VARYING)
      return false;

   v4_swizzle lanes = v4_compose(coord->value->home.lanes, coord->swizzle);
   unsigned width = v4_count(lookup->src_lanes[0]) - lookup->projective, first = v4_lane(lanes, 0);
   if (first && (lookup->projective || width > 2 || first % width))
      return false;
   return v4_blend(lanes, V4_XYZW >> 2 * first, gir_mask(width)) == lanes &&
          (!lookup->projective || v4_lane(lanes, width) >= GIR_MAX(width, 2));
}

static void place_system_input(struct v4_value *value)
{
   enum pp_source source = value->system == GIR_INTRINSIC_load_window_position ? PP_SOURCE_FRAGCOORD
                           : value->system == GIR_INTRINSIC_load_point_coord ? PP_SOURCE_POINTCOORD
                                                                             : PP_SOURCE_FACING;
   value->home = (struct v4_home){ PP_VARYING_SLOTS + source - PP_SOURCE_FRAGCOORD, V4_XYZW };
}

static inline void not_before(struct pp_chain *chain, uint32_t bundle, unsigned units)
{
   if (bundle >= chain->earliest)
      chain->earliest_units = bundle > chain->earliest ? units : units & chain->earliest_units;
   chain->earliest = GIR_MAX(chain->earliest, bundle);
}

static GIR_ALWAYS_INLINE void describe_temporary(const struct pp_scheduler *s,
                                                 struct pp_chain *chain, struct pp_leaf *leaf)
{
   const struct v4_operand *operand = leaf->operand;
   const struct v4_value *value = operand->value;
   const struct pp_residence *at = pp_at(s, value);
   if (at->saved && !at->resident) {
      leaf->kind = PP_ON_STACK;
      not_before(chain, s->stack.items[at->stack_slot - 1].loadable, UINT32_MAX);
      return;
   }

   leaf->kind = PP_IN_REGISTER;
   leaf->lanes = pp_lanes_of(value->home, operand->reads);
   leaf->src->reg = value->home.reg;
   leaf->src->swizzle = v4_compose(value->home.lanes, operand->swizzle);
   chain->dying |= pp_lanes_of(value->home, operand->dies & at->resident);

   for (unsigned left = operand->reads; left;) {
      const struct v4_op *writer = v4_take_writer(value, &left);
      if (!writer)
         continue;
      leaf->readable = GIR_MAX(leaf->readable, writer->moment);
      if (writer->kind == V4_TEX && !value->is_phi) {
         leaf->has_texel = true;
         leaf->lookup = operand->reads & ~writer->mask ? NULL : writer;
      }
   }

   /* Only the last stage can read a register in the instruction that writes it. */
   unsigned units = leaf->lookup || leaf->readable % PP_STAGES != PP_STAGE_LAST ? UINT32_MAX
                    : leaf->link == PP_LINK_MAIN ? PP_COMBINER | PP_UNIT(BRANCH)
                                                 : 0;
   not_before(chain, leaf->readable / PP_STAGES, units);
}

static GIR_ALWAYS_INLINE void add_link(const struct pp_scheduler *s, struct pp_chain *chain,
                                       enum pp_link link)
{
   struct v4_op *op = chain->links[link];
   struct v4_operand *operand = op->srcs + (op == chain->lookup && chain->direct);
   struct pp_src *src = chain->srcs[link] + (operand - op->srcs);
   for (const struct v4_operand *end = op->srcs + op->num_srcs; operand < end; operand++, src++) {
      struct v4_value *value = operand->value;
      *src = (struct pp_src){ PP_FROM_MULTIPLIER, operand->swizzle, operand->abs, operand->neg };
      if (value->kind == V4_FORWARDED) {
         if (chain->lookup && value == chain->lookup->dest) {
            src->reg = PP_REG_TEXTURE;
            src->swizzle = v4_compose(chain->lookup->fetched, operand->swizzle);
         }
         continue;
      }

      struct pp_leaf *leaf = &chain->leaves[chain->num_leaves++];
      *leaf = (struct pp_leaf){ operand, src, link,
                                value->kind == V4_IMMEDIATE ? PP_IMMEDIATE : PP_INPUT };
      if (value->kind == V4_TEMP)
         describe_temporary(s, chain, leaf);
      else if (value->kind == V4_SYSTEM)
         place_system_input(value);
   }
}

static unsigned main_units(const struct v4_op *op, const struct v4_op *lead)
{
   if (op->kind == V4_TEX)
      return PP_UNIT(SAMPLER);
   if (op->kind != V4_ALU && op->kind != V4_LOAD)
      return PP_UNIT(BRANCH);

   enum pp_op code = pp_op_of(op);
   unsigned units = pp_op_infos[code].proven_units;
   if (!v4_is_single(op->mask) || (lead && !v4_is_single(lead->mask)))
      units &= PP_UNIT(VMUL) | PP_UNIT(VADD);
   if (lead)
      units &= PP_ADDS;
   /* The combine unit's product has modifiers on one operand only. */
   if (code == PP_OP_MUL &&
       (op->outmod || (v4_is_modified(&op->srcs[0]) && v4_is_modified(&op->srcs[1]))))
      units &= ~PP_COMBINER;
   return units;
}

void pp_describe_chain(const struct pp_scheduler *s, struct v4_op *op, struct pp_chain *chain)
{
   struct v4_op *lead = op->chained && op->chained->kind == V4_ALU ? op->chained : NULL;
   chain->links[PP_LINK_MAIN] = op;
   chain->links[PP_LINK_LEAD] = lead;
   chain->links[PP_LINK_LOOKUP] = lead ? lead->chained : op->chained;
   chain->lookup = op->kind == V4_TEX ? op : chain->links[PP_LINK_LOOKUP];
   chain->direct = chain->lookup && is_direct(chain->lookup);
   chain->units = main_units(op, lead);
   chain->dying = chain->num_leaves = 0;
   chain->earliest_units = UINT32_MAX;

   uint32_t reach = op->kind == V4_BRANCH ? 1 : s->settings[PP_HOIST_REACH];
   chain->earliest = GIR_MAX(s->spans[s->block].first, s->end - GIR_MIN(s->end, reach));
   if (op->kind == V4_DISCARD)
      chain->earliest = GIR_MAX(chain->earliest, s->last_sync);

   add_link(s, chain, PP_LINK_MAIN);
   if (lead)
      add_link(s, chain, PP_LINK_LEAD);
   if (chain->links[PP_LINK_LOOKUP])
      add_link(s, chain, PP_LINK_LOOKUP);

   if (chain->earliest + 2 < s->end && op->dest && !pp_at(s, op->dest)->resident)
      not_before(chain, pp_first_with_room(s, chain->earliest, chain->dying, v4_count(op->mask)),
                 UINT32_MAX);
}
