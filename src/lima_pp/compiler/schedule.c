/* Places the chains one by one. A new instruction at the end lacks nothing but perhaps registers,
 * or room for all of a chain's immediates. Each remedy for that evicts a value or simplifies the
 * chain, so placing ends; and the search looks back a bounded way, so it takes linear time. */
#include "lima_pp/compiler/scheduler.h"

static bool place(struct pp_scheduler *s, struct v4_op *op);

static struct v4_op *new_move(struct pp_scheduler *s, struct v4_value *dest, unsigned mask,
                              struct v4_value *src)
{
   struct v4_op *move = GIR_NEW(s->arena, struct v4_op, 1);
   *move = (struct v4_op){ V4_ALU, GIR_OP_mov, .num_srcs = 1, .dest = dest, .srcs[0].value = src };
   gir_for_each_bit (component, mask) {
      move->srcs[0].components[move->width] = component;
      move->components[move->width++] = component;
   }
   return move;
}

/* Places a move that `chain` needs, without evicting what else it needs. */
static bool place_for(struct pp_scheduler *s, const struct pp_chain *chain, struct v4_op *move)
{
   s->waiting = chain;
   bool placed = place(s, move);
   s->waiting = NULL;
   return placed;
}

static bool load_immediate(struct pp_scheduler *s, const struct pp_chain *chain,
                           const struct pp_leaf *leaf)
{
   struct v4_value *copy = v4_new_value(s->program, V4_TEMP, leaf->mask);
   struct v4_op *move = new_move(s, copy, leaf->mask, leaf->operand->value);
   copy->block = copy->first_block = s->file.block;
   gir_for_each_bit (component, leaf->mask)
      copy->uses[component] = 1;
   leaf->operand->value = copy;
   return place_for(s, chain, move);
}

/* The components that are still needed, of a value that has no register. */
static unsigned only_on_stack(const struct pp_scheduler *s, const struct v4_value *value)
{
   if (!value->at.saved || value->at.resident)
      return 0;
   unsigned live = value->carried ? value->mask : v4_live_components(&s->file, value);
   return value->is_phi ? live : live & value->at.written;
}

static bool reload(struct pp_scheduler *s, const struct pp_chain *chain, struct v4_value *value)
{
   struct v4_value on_stack = { V4_TEMP, .at = value->at };
   struct v4_op *move = new_move(s, value, only_on_stack(s, value), &on_stack);
   move->next_read = value->at.next_read;
   v4_count_reads(move, 1);
   if (!place_for(s, chain, move))
      return false;
   value->at.saved = value->at.reloaded = true;
   return true;
}

/* Gives a link of the chain a register and an instruction of its own. */
static bool split_off(struct pp_scheduler *s, struct v4_op *link)
{
   link->dest->kind = V4_TEMP;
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
      return split_off(s, splittable_link(chain));
   return leaf->operand->value->kind == V4_IMMEDIATE ? load_immediate(s, chain, leaf)
                                                     : reload(s, chain, leaf->operand->value);
}

static bool relieve_registers(struct pp_scheduler *s, const struct pp_chain *chain,
                              const struct v4_request *wanted)
{
   if (pp_make_room(s, chain, wanted))
      return true;

   if (wanted->first_reg) {
      struct v4_value *phi = chain->links[PP_LINK_MAIN]->dest;
      phi->at.in_memory = phi->fixed = true;
      return true;
   }
   return splittable_link(chain) && split_off(s, splittable_link(chain));
}

static bool is_unused(const struct pp_scheduler *s, uint32_t bundle)
{
   return bundle >= s->end;
}

static enum pp_outcome search(struct pp_scheduler *s, const struct pp_chain *chain,
                              struct pp_plan *plan)
{
   /* In new instructions only the varying unit can be lacking, once for each operand. */
   uint32_t first = pp_earliest_bundle(s, chain);
   for (uint32_t bundle = first;; bundle++) {
      pp_bundle_at(s, bundle);
      enum pp_outcome outcome = pp_plan_chain(s, chain, bundle, plan);
      if (outcome == PP_FITS || (outcome == PP_NO_POOL && is_unused(s, bundle)) ||
          (outcome == PP_NO_ROOM && is_unused(s, plan->wanted.moment / PP_STAGES)))
         return outcome;
   }
}

static bool place(struct pp_scheduler *s, struct v4_op *op)
{
   for (;;) {
      struct pp_chain chain;
      struct pp_plan plan;
      pp_describe_chain(s, op, &chain);

      /* A store has no mask, so a value comes back whole before part of it is written. */
      if (op->dest && only_on_stack(s, op->dest) & ~v4_write_mask(op)) {
         if (!reload(s, &chain, op->dest))
            return false;
         continue;
      }

      switch (search(s, &chain, &plan)) {
      case PP_FITS: pp_commit(s, &chain, &plan); return true;
      case PP_NO_POOL:
         if (!relieve_pools(s, &chain, &chain.leaves[plan.failed_leaf]))
            return false;
         break;
      default:
         if (!relieve_registers(s, &chain, &plan.wanted))
            return false;
         break;
      }
   }
}

static bool schedule_op(struct pp_scheduler *s, struct v4_op *op)
{
   if (op->kind == V4_EXPORT) {
      struct v4_value *output = op->srcs[0].value;
      if (only_on_stack(s, output) && !reload(s, NULL, output))
         return false;
      pp_note_read(s, output->home.reg, output->mask, pp_moment(s->end, 0));
      output->at.exported = true;
      return true;
   }

   if (!place(s, op))
      return false;
   if (op->dest && op->dest->at.in_memory)
      pp_evict(s, op->dest);
   return true;
}

static void evict_unpinnable(struct pp_scheduler *s)
{
   for (struct v4_reg *reg = s->regs; reg < s->regs + s->first_pinnable; reg++) {
      gir_for_each_bit (lane, reg->owned) {
         if (reg->owners[lane] && reg->owners[lane]->held)
            pp_evict(s, reg->owners[lane]);
      }
   }
}

bool pp_schedule(struct v4_program *program, unsigned pinnable_regs, struct pp_binary *binary)
{
   struct gir_arena *arena = program->shader->arena;
   struct pp_scheduler s = { program, arena,
                             .spans = GIR_NEW(arena, struct pp_span, program->num_blocks),
                             .first_pinnable = PP_REG_COUNT - pinnable_regs };
   s.file = (struct v4_file){ s.regs, PP_REG_COUNT, .leftover_cost = 4 * PP_STAGES };
   GIR_RESERVE(arena, s.bundles, program->num_values / 2);

   while (s.file.block < program->num_blocks) {
      const struct v4_block *block = &program->blocks[s.file.block];
      s.spans[s.file.block].first = s.end;
      for (uint32_t i = 0; i < block->ops.count; i++) {
         if (!schedule_op(&s, block->ops.items[i]))
            return false;
      }
      if (s.file.block + 1 < program->num_blocks && block[1].loop == s.file.block + 1)
         evict_unpinnable(&s);
      s.spans[s.file.block].end = s.end;
      v4_leave_block(&s.file);
   }
   pp_emit(&s, binary);
   return true;
}
