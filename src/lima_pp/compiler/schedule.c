/* Places the chains one by one. A new instruction at the end lacks nothing but perhaps registers,
 * or room for all of a chain's immediates. Each remedy for that evicts a value or simplifies the
 * chain, so placing ends; and the search looks back a bounded way, so it takes linear time. */
#include "lima_pp/compiler/scheduler.h"

static const struct v4_knob knobs[PP_KNOBS] = {
   [PP_HOIST_REACH] = { 24, 2, 48 },
   [PP_FAVOURED_REGS] = { 0, 0, PP_REG_COUNT - 1 },
};

static bool place(struct pp_scheduler *s, struct v4_op *op);

static struct v4_value *new_temporary(struct pp_scheduler *s, struct pp_residence at)
{
   *GIR_PUSH(s->arena, s->residences) = at;
   struct v4_value *value = v4_new_value(s->program, V4_TEMP, at.live);
   value->block = value->first_block = s->block;
   return value;
}

static struct v4_op *new_move(struct pp_scheduler *s, struct v4_value *dest, unsigned mask,
                              struct v4_value *src)
{
   struct v4_op *move = v4_new_op(s->program, V4_ALU, GIR_OP_mov);
   move->dest = dest;
   move->mask = mask;
   move->num_srcs = 1;
   move->srcs[0] = (struct v4_operand){ src, V4_XYZW, mask };
   return move;
}

/* Places a move that `chain` needs, without evicting what else it needs. */
static bool place_for(struct pp_scheduler *s, const struct pp_chain *chain, struct v4_op *move)
{
   const struct pp_chain *outer = s->waiting;
   s->waiting = chain;
   bool placed = place(s, move);
   s->waiting = outer;
   return placed;
}

static bool load_immediate(struct pp_scheduler *s, const struct pp_chain *chain,
                           struct v4_operand *operand)
{
   struct v4_value *copy = new_temporary(s, (struct pp_residence){ operand->reads });
   struct v4_op *move = new_move(s, copy, operand->reads, operand->value);
   operand->value = copy;
   operand->dies = operand->reads;
   return place_for(s, chain, move);
}

/* The components that are still needed, of a value that has no register. */
static inline unsigned only_on_stack(const struct pp_scheduler *s, const struct v4_value *value)
{
   const struct pp_residence *at = pp_at(s, value);
   if (!at->saved || at->resident)
      return 0;
   unsigned live = value->carried ? value->mask : at->live;
   return value->is_phi ? live : live & at->written;
}

static bool reload(struct pp_scheduler *s, const struct pp_chain *chain, struct v4_value *value)
{
   struct v4_value *on_stack = new_temporary(s, *pp_at(s, value));
   if (!place_for(s, chain, new_move(s, value, only_on_stack(s, value), on_stack)))
      return false;
   pp_at(s, value)->saved = pp_at(s, value)->reloaded = true;
   return true;
}

static bool move_aside(struct pp_scheduler *s, const struct pp_chain *chain, struct v4_value *value)
{
   struct v4_value *old = new_temporary(s, *pp_at(s, value));
   struct v4_op *move = new_move(s, value, pp_at(s, value)->resident, old);
   old->home = value->home;
   memcpy(old->writers, value->writers, sizeof(old->writers));
   move->srcs[0].dies = move->mask;
   value->block = s->block; /* a spill goes back no further than the move */
   pp_at(s, value)->resident = 0;

   s->being_cleared = pp_lanes_in(old->home.reg, V4_ALL_LANES);
   bool placed = place_for(s, chain, move);
   s->being_cleared = 0;
   return placed;
}

/* Gives the last link of a chain a register and an instruction of its own. */
static bool split_off(struct pp_scheduler *s, const struct pp_chain *chain, struct v4_op *link)
{
   struct v4_op *reader = chain->links[PP_LINK_MAIN];
   (reader->chained == link ? reader : reader->chained)->chained = NULL;
   link->dest->kind = V4_TEMP;

   struct pp_residence *at = pp_at(s, link->dest);
   pp_for_each_temporary (src, reader) {
      if (src->value == link->dest) {
         src->dies = src->reads & ~at->live;
         at->live |= src->reads;
      }
   }
   return place(s, link);
}

static struct v4_op *splittable_link(const struct pp_chain *chain)
{
   bool is_select = chain->links[PP_LINK_MAIN]->op == GIR_OP_fcsel;
   struct v4_op *lead = chain->links[PP_LINK_LEAD];
   return chain->links[PP_LINK_LOOKUP] ? chain->links[PP_LINK_LOOKUP] : is_select ? NULL : lead;
}

static bool relieve_pools(struct pp_scheduler *s, const struct pp_chain *chain,
                          const struct pp_leaf *leaf)
{
   const struct v4_op *reader = chain->links[leaf->link];
   if (reader->kind == V4_ALU && chain->links[PP_LINK_LEAD] && splittable_link(chain))
      return split_off(s, chain, splittable_link(chain));
   return leaf->operand->value->kind == V4_IMMEDIATE ? load_immediate(s, chain, leaf->operand)
                                                     : reload(s, chain, leaf->operand->value);
}

static bool relieve_registers(struct pp_scheduler *s, const struct pp_chain *chain,
                              const struct pp_plan *plan, unsigned *moves_left)
{
   struct v4_value *obstacle = *moves_left && !s->stack.count && !s->being_cleared
                                  ? pp_find_obstacle(s, chain, &plan->wanted)
                                  : NULL;
   if (obstacle) {
      --*moves_left;
      return move_aside(s, chain, obstacle);
   }
   if (pp_make_room(s, chain, &plan->wanted))
      return true;

   if (plan->pins) {
      struct v4_value *phi = chain->links[PP_LINK_MAIN]->dest;
      pp_at(s, phi)->in_memory = phi->fixed = true;
      return true;
   }
   return splittable_link(chain) && split_off(s, chain, splittable_link(chain));
}

static bool place(struct pp_scheduler *s, struct v4_op *op)
{
   for (unsigned moves_left = V4_LANES;;) {
      struct pp_chain chain;
      struct pp_plan plan;
      pp_describe_chain(s, op, &chain);

      /* A store has no mask, so a value comes back whole before part of it is written. */
      if (op->dest && only_on_stack(s, op->dest) & ~op->mask) {
         if (!reload(s, &chain, op->dest))
            return false;
         continue;
      }

      enum pp_outcome outcome = pp_plan_chain(s, &chain, &plan);
      if (outcome == PP_FITS) {
         pp_commit(s, &chain, &plan);
         return true;
      }
      if (!(outcome == PP_NO_POOL ? relieve_pools(s, &chain, plan.failed)
                                  : relieve_registers(s, &chain, &plan, &moves_left)))
         return false;
   }
}

static bool schedule_op(struct pp_scheduler *s, struct v4_op *op)
{
   if (op->kind == V4_EXPORT) {
      struct v4_value *output = op->srcs[0].value;
      if (only_on_stack(s, output) && !reload(s, NULL, output))
         return false;
      pp_need_in_register(s, output, output->mask);
      pp_at(s, output)->exported = true;
      return true;
   }

   if (!place(s, op))
      return false;
   if (op->dest && pp_at(s, op->dest)->in_memory)
      pp_evict(s, op->dest);
   return true;
}

static void evict_unpinnable(struct pp_scheduler *s)
{
   gir_for_each_bit (lane, s->owned & (pp_lanes_in(s->first_pinnable, 1) - 1)) {
      if (pp_owner(s, lane)->held)
         pp_evict(s, pp_owner(s, lane));
   }
}

bool pp_schedule(struct v4_program *program, struct pp_lifetimes lifetimes, unsigned pinnable_regs,
                 struct pp_binary *binary)
{
   struct gir_arena *arena = program->arena;
   struct pp_scheduler s = {
      program, arena, .spans = GIR_NEW(arena, struct pp_span, program->num_blocks),
      .residences = { lifetimes.values, program->num_values, program->num_values },
      .first_pinnable = PP_REG_COUNT - pinnable_regs
   };
   v4_turn_knobs(program->attempt, knobs, PP_KNOBS, s.settings);
   s.favoured = pp_lanes_in(s.settings[PP_FAVOURED_REGS], 1) - 1;
   GIR_START(arena, s.bundles, program->num_ops + 2);

   while (s.block < program->num_blocks) {
      const struct v4_block *block = &program->blocks[s.block];
      s.spans[s.block].first = s.end;
      for (uint32_t i = 0; i < block->ops.count; i++) {
         if (!schedule_op(&s, block->ops.items[i]))
            return false;
      }
      if (s.block + 1 < program->num_blocks && block[1].loop == s.block + 1)
         evict_unpinnable(&s);
      s.spans[s.block].end = s.end;
      pp_leave_block(&s);
   }
   pp_emit(&s, binary);
   return true;
}
