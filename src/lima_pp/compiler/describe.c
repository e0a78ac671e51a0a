/* What a chain needs, wherever it goes. */
#include "ir/intrinsic.h"
#include "lima_pp/compiler/scheduler.h"

/* How many instructions before the end a chain may go. */
enum { HOIST_REACH = 24 };

static void add_link(struct pp_chain *chain, struct v4_op *op, enum pp_link link)
{
   chain->links[link] = op;
   if (op->kind == V4_TEX)
      chain->lookup = op;

   for (unsigned i = 0; i < op->num_srcs; i++) {
      struct v4_value *value = op->srcs[i].value;
      if (value->kind != V4_FORWARDED)
         chain->leaves[chain->num_leaves++] =
            (struct pp_leaf){ &op->srcs[i], link, i, v4_read_mask(op, i) };
      else if (value->forwarder != chain->lookup)
         add_link(chain, value->forwarder,
                  value->forwarder->kind == V4_TEX ? PP_LINK_LOOKUP : PP_LINK_LEAD);
   }
}

static bool is_direct(const struct v4_op *lookup)
{
   const struct v4_operand *coord = &lookup->srcs[0];
   unsigned width = lookup->src_widths[0] - lookup->projective;
   unsigned first = coord->value->home.lanes[coord->components[0]];
   if (coord->value->kind != V4_VARYING || (first && (lookup->projective || first % width)))
      return false;

   for (unsigned i = 1; i < width; i++) {
      if (coord->value->home.lanes[coord->components[i]] != first + i)
         return false;
   }
   return first + width <= V4_LANES && !(width == 3 && first) &&
          (!lookup->projective ||
           coord->value->home.lanes[coord->components[width]] >= GIR_MAX(width, 2));
}

static void place_system_input(struct v4_value *value)
{
   enum pp_source source = value->system == GIR_INTRINSIC_load_window_position ? PP_SOURCE_FRAGCOORD
                           : value->system == GIR_INTRINSIC_load_point_coord ? PP_SOURCE_POINTCOORD
                                                                             : PP_SOURCE_FACING;
   value->home =
      (struct v4_home){ PP_VARYING_SLOTS + source - PP_SOURCE_FRAGCOORD, { 0, 1, 2, 3 } };
}

void pp_describe_chain(const struct pp_scheduler *s, struct v4_op *op, struct pp_chain *chain)
{
   *chain = (struct pp_chain){ 0 };
   add_link(chain, op, PP_LINK_MAIN);
   chain->direct = chain->lookup && is_direct(chain->lookup);

   struct v4_read reads[PP_MAX_LEAVES];
   unsigned num_reads = 0;
   for (const struct pp_leaf *leaf = chain->leaves; leaf < chain->leaves + chain->num_leaves;
        leaf++) {
      struct v4_value *value = leaf->operand->value;
      if (value->kind == V4_TEMP) {
         reads[num_reads++] = (struct v4_read){ value, leaf->mask };
      } else if (value->kind != V4_IMMEDIATE && !pp_is_direct_leaf(chain, leaf)) {
         if (value->kind == V4_SYSTEM)
            place_system_input(value);
         chain->inputs[value->home.reg] |= v4_lanes_of(value->home, leaf->mask);
      }
   }
   v4_find_dying(&s->file, reads, num_reads, chain->dying);
}

uint32_t pp_earliest_bundle(const struct pp_scheduler *s, const struct pp_chain *chain)
{
   const struct v4_op *op = chain->links[PP_LINK_MAIN];
   uint32_t earliest = s->spans[s->file.block].first;
   if (op->kind == V4_BRANCH && s->end)
      earliest = GIR_MAX(earliest, s->end - 1);
   if (op->kind == V4_DISCARD)
      earliest = GIR_MAX(earliest, s->last_sync);
   if (s->end > HOIST_REACH)
      earliest = GIR_MAX(earliest, s->end - HOIST_REACH);

   for (const struct pp_leaf *leaf = chain->leaves; leaf < chain->leaves + chain->num_leaves;
        leaf++) {
      const struct v4_value *value = leaf->operand->value;
      if (value->at.resident) {
         v4_moment readable =
            v4_latest(s->regs[value->home.reg].readable, v4_lanes_of(value->home, leaf->mask));
         earliest = GIR_MAX(earliest, readable / PP_STAGES);
      } else if (value->at.saved) {
         earliest = GIR_MAX(earliest, s->stack.items[value->at.stack_slot - 1].loadable);
      }
   }
   return earliest;
}
