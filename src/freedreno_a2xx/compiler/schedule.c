/* List scheduling. The candidates are the operations whose inputs are done, among the first few of
 * the order that have not been placed. That window bounds both the time and the registers. */
#include "freedreno_a2xx/compiler/scheduler.h"

static const struct v4_knob knobs[A2XX_KNOBS] = {
   [A2XX_WINDOW] = { 64, 4, A2XX_MAX_WINDOW },
   [A2XX_CHEAP_REGS] = { 8, 0, 16 },
   [A2XX_ROOMY_REGS] = { 4, 0, 8 },
   [A2XX_STEP] = { 4, 1, 12 },
   [A2XX_TRANSCENDENTAL_STEP] = { 8, 1, 24 },
   [A2XX_NOISE] = { 0, 0, 16 },
   [A2XX_SCALAR_BONUS] = { 4, 0, 24 },
   [A2XX_COPY_COST] = { 4, 0, 16 },
};

/* The writers of an export wait for each other, so that they can share instructions. */
struct export_queue {
   struct v4_op *ready[V4_LANES];
   uint8_t num_ready, num_unready;
};

struct block_scheduler {
   struct a2xx_scheduler *s;
   struct v4_op **unadmitted, **end;
   uint32_t unplaced;
   unsigned overdrawn; /* operations that the window has gained by splitting */
   struct v4_op *fetches[A2XX_MAX_WINDOW];
   unsigned num_fetches;
   struct export_queue exports[A2XX_MAX_OUTPUTS];
   int scalar_surplus; /* work that only the scalar half can do, less the vector work to pair it
                          with */
   unsigned first_rank_left; /* operations that export the position or the colour */
};

static bool is_placed_elsewhere(const struct v4_op *op)
{
   return op->kind == V4_EXPORT || op->kind == V4_BRANCH;
}

static int surplus_of(const struct v4_op *op)
{
   return op->units == A2XX_SCALAR ? 1 : op->units & A2XX_VECTOR ? -1 : 0;
}

static inline struct a2xx_candidate candidate_for(struct v4_op *op)
{
   unsigned units = op->units;
   bool may_share = op->kind == V4_ALU && units != A2XX_SCALAR && !op->src_lanes[0];
   return (struct a2xx_candidate){ op, op->urgency, units,
                                   may_share ? v4_count(a2xx_allocated_components(op->dest)) : 0,
                                   .claim = units };
}

static void add_export(struct a2xx_scheduler *s, struct v4_op *op)
{
   struct a2xx_candidate *candidate = &s->ready[s->num_ready++];
   *candidate = candidate_for(op);
   candidate->claim = op->units == A2XX_SCALAR ? A2XX_SCALAR : 0;
   candidate->bonus = (op->op != GIR_OP_mov) * 2 + (op->units != A2XX_EITHER) * 2;
}

/* Returns whether it released any. */
static bool release_exports(struct block_scheduler *b, unsigned index)
{
   struct export_queue *queue = &b->exports[index];
   if (!queue->num_ready ||
       (b->first_rank_left && b->s->program->target->outputs[index].rank > A2XX_RANK_FIRST))
      return false;
   while (queue->num_ready)
      add_export(b->s, queue->ready[--queue->num_ready]);
   return true;
}

static void make_ready(struct block_scheduler *b, struct v4_op *op)
{
   const struct v4_output *export = a2xx_export_of(op);
   if (export) {
      unsigned index = export - b->s->program->target->outputs;
      struct export_queue *queue = &b->exports[index];
      queue->ready[queue->num_ready++] = op;
      if (--queue->num_unready == 0)
         release_exports(b, index);
   } else if (a2xx_is_fetch(op)) {
      b->fetches[b->num_fetches++] = op;
   } else if (!is_placed_elsewhere(op)) {
      b->s->ready[b->s->num_ready++] = candidate_for(op);
   }
}

static inline void satisfy(struct block_scheduler *b, struct v4_op *op)
{
   if (--op->num_inputs == 0)
      make_ready(b, op);
}

static void finish(struct block_scheduler *b, const struct v4_op *op)
{
   for (const struct v4_edge *edge = op->users; edge; edge = edge->next_user)
      satisfy(b, edge->user);
   while (b->unadmitted < b->end && is_placed_elsewhere(*b->unadmitted))
      b->unadmitted++;
   if (b->overdrawn)
      b->overdrawn--;
   else if (b->unadmitted < b->end)
      satisfy(b, *b->unadmitted++);
   b->unplaced--;
   b->scalar_surplus -= surplus_of(op);

   const struct v4_output *export = a2xx_export_of(op);
   if (export && export->rank == A2XX_RANK_FIRST && --b->first_rank_left == 0) {
      for (unsigned i = 0; i < b->s->program->target->num_outputs; i++) {
         if (!b->exports[i].num_unready)
            release_exports(b, i);
      }
   }
}

/* An operation's urgency is the weight of the longest chain that starts at it. */
static void start_block(struct block_scheduler *b, struct v4_block *block)
{
   struct a2xx_scheduler *s = b->s;
   struct v4_op **ops = block->ops.items;
   uint32_t window = GIR_MIN(block->ops.count, s->settings[A2XX_WINDOW]);
   b->unadmitted = GIR_FROM(block->ops, window);
   b->end = GIR_END(block->ops);

   for (uint32_t i = block->ops.count; i-- > 0;) {
      struct v4_op *op = ops[i];
      if (is_placed_elsewhere(op))
         continue;
      uint32_t urgency = 0;
      for (const struct v4_edge *edge = op->users; edge; edge = edge->next_user)
         urgency = GIR_MAX(urgency, edge->user->urgency);
      op->urgency =
         urgency + s->settings[op->kind == V4_ALU && gir_op_has(op->op, GIR_TRANSCENDENTAL)
                                  ? A2XX_TRANSCENDENTAL_STEP
                                  : A2XX_STEP];
      if (s->settings[A2XX_NOISE])
         op->urgency += v4_noise(s->program->attempt, i) % s->settings[A2XX_NOISE];
      op->num_inputs += i >= window;
      op->units = a2xx_is_fetch(op) ? 0 : a2xx_able_units(op);
      b->scalar_surplus += surplus_of(op);
      b->unplaced++;

      const struct v4_output *export = a2xx_export_of(op);
      if (export) {
         op->dest->home = (struct v4_home){ export->number, V4_XYZW };
         op->dest->has_home = true;
         b->exports[export - s->program->target->outputs].num_unready++;
         b->first_rank_left += export->rank == A2XX_RANK_FIRST;
         s->exports_parameters |= export->rank == A2XX_RANK_PARAMETERS;
      }
   }

   for (uint32_t i = 0; i < window; i++) {
      if (!ops[i]->num_inputs)
         make_ready(b, ops[i]);
   }
}

/* Fetches go together, so that one wait serves them all, and early while registers are cheap. */
static void place_fetches(struct block_scheduler *b)
{
   struct a2xx_scheduler *s = b->s;
   while (b->num_fetches) {
      struct v4_op **best = b->fetches;
      for (struct v4_op **fetch = best + 1; fetch < b->fetches + b->num_fetches; fetch++)
         best = (*fetch)->urgency > (*best)->urgency ? fetch : best;

      struct v4_op *op = *best;
      if (s->num_ready >= 2 && !a2xx_has_room(s, v4_count(op->mask), s->settings[A2XX_CHEAP_REGS]))
         return;
      *best = b->fetches[--b->num_fetches];
      a2xx_add_texture_fetch(s, op);
      finish(b, op);
   }
}

/* The operation that the next instruction is built around. Work that the scalar half could do is
 * left for it, and work that would shut it out waits while it has any. */
static struct a2xx_candidate *choose_leader(struct a2xx_scheduler *s)
{
   /* By what there is for the scalar half: nothing, work that either half can do, or its own. */
   static const uint8_t bonuses_by_units[3][A2XX_WHOLE + 1] = {
      { [A2XX_VECTOR] = 16, [A2XX_WHOLE] = 32 },
      { [A2XX_VECTOR] = 24, [A2XX_EITHER] = 4, [A2XX_WHOLE] = 16 },
      { [A2XX_VECTOR] = 32, [A2XX_EITHER] = 24, [A2XX_WHOLE] = 16 },
   };
   struct a2xx_candidate *end = s->ready + s->num_ready, *best = NULL;
   unsigned claims = 0;
   for (const struct a2xx_candidate *candidate = s->ready; candidate < end; candidate++)
      claims |= 1u << candidate->claim;

   const uint8_t *bonuses =
      bonuses_by_units[claims >> A2XX_SCALAR & 1 ? 2 : claims >> A2XX_EITHER & 1];
   uint32_t best_score = 0;
   for (struct a2xx_candidate *candidate = s->ready; candidate < end; candidate++) {
      const struct v4_op *op = candidate->op;
      uint32_t score = candidate->urgency + bonuses[candidate->claim] + candidate->bonus;
      if (score > best_score || (score == best_score && op->position < best->op->position)) {
         best = candidate;
         best_score = score;
      }
   }
   return best;
}

/* What a leader of the scalar half can have beside it; or NULL. */
static struct a2xx_candidate *choose_vector(struct a2xx_scheduler *s, const struct v4_op *scalar)
{
   struct a2xx_candidate *best = NULL;
   for (struct a2xx_candidate *candidate = s->ready; candidate < s->ready + s->num_ready;
        candidate++) {
      if (candidate->units & A2XX_VECTOR &&
          a2xx_export_of(candidate->op) == a2xx_export_of(scalar) &&
          (!best || candidate->urgency > best->urgency))
         best = candidate;
   }
   return best;
}

static bool has_scalar_only_work(const struct a2xx_scheduler *s)
{
   for (unsigned i = 0; i < s->num_ready; i++) {
      if (s->ready[i].units == A2XX_SCALAR && !a2xx_export_of(s->ready[i].op))
         return true;
   }
   return false;
}

/* Where the scalar half has more work than partners, a product and a sum are two more of those. The
 * candidate becomes the product. */
static void unfuse(struct block_scheduler *b, struct a2xx_candidate *candidate)
{
   struct a2xx_scheduler *s = b->s;
   struct v4_op *sum = candidate->op, *product = gir_memdup(s->arena, sum, 1, sizeof(*sum));
   product->op = GIR_OP_fmul;
   product->outmod = V4_PLAIN;
   product->dest = v4_new_value(s->program, V4_TEMP, sum->mask);
   product->dest->live = sum->mask;
   product->dest->uses = v4_one_for_each(sum->mask);
   product->users = GIR_NEW(s->arena, struct v4_edge, 1);
   product->users->user = sum;
   v4_note_writer(product);

   sum->op = GIR_OP_fadd;
   sum->srcs[0] = (struct v4_operand){ product->dest, V4_XYZW, sum->mask };
   sum->srcs[1] = sum->srcs[2];
   sum->num_inputs = 1;
   sum->num_srcs = product->num_srcs = 2;
   sum->units = a2xx_able_units(sum);
   product->units = a2xx_able_units(product);

   b->unplaced++;
   b->overdrawn++;
   b->scalar_surplus -= 2;
   *candidate = candidate_for(product);
}

static void place_row(struct block_scheduler *b)
{
   struct a2xx_scheduler *s = b->s;
   struct a2xx_candidate *leader = s->num_ready == 1 ? s->ready : choose_leader(s);
   if (b->scalar_surplus > 0 && v4_is_alu(leader->op, GIR_OP_ffma) && !a2xx_export_of(leader->op) &&
       has_scalar_only_work(s))
      unfuse(b, leader);

   struct a2xx_issue issue = { 0 };
   unsigned units = leader->units;
   if (units == A2XX_SCALAR) {
      issue.scalar = a2xx_take(s, leader);
      leader = choose_vector(s, issue.scalar);
   }

   if (leader) {
      issue.width = leader->width;
      issue.vector[issue.count++] = a2xx_take(s, leader);
      bool missed = s->num_ready && a2xx_widen_vector(s, &issue, false);
      if (s->num_ready && units & A2XX_VECTOR)
         a2xx_choose_scalar(s, &issue);
      if (missed)
         a2xx_widen_vector(s, &issue, true);
   }
   a2xx_add_issue(s, &issue);

   if (!issue.scalar && units != A2XX_WHOLE && !a2xx_export_of(issue.vector[0])) {
      if (s->num_idle == A2XX_IDLE_ROWS)
         memmove(s->idle_rows, s->idle_rows + 1, --s->num_idle * sizeof(s->idle_rows[0]));
      s->idle_rows[s->num_idle++] = s->rows.count - 1;
   }

   for (unsigned i = 0; i < issue.count; i++)
      finish(b, issue.vector[i]);
   if (issue.scalar)
      finish(b, issue.scalar);
}

static void schedule_block(struct a2xx_scheduler *s, struct v4_block *block)
{
   struct block_scheduler b;
   b.s = s;
   b.unplaced = b.overdrawn = b.scalar_surplus = b.num_fetches = b.first_rank_left = 0;
   memset(b.exports, 0, s->program->target->num_outputs * sizeof(b.exports[0]));
   s->block_start = s->now;
   s->num_idle = 0;
   start_block(&b, block);

   while (b.unplaced) {
      place_fetches(&b);

      /* The window may end before an export's last writer. */
      for (unsigned i = 0; !s->num_ready && i < s->program->target->num_outputs; i++)
         release_exports(&b, i);
      if (s->num_ready)
         place_row(&b);
   }

   if (s->fetches)
      a2xx_add_row(s)->moment = 0;
   a2xx_end_block(s);
   for (uint32_t i = 0; i < block->holds.count; i++)
      a2xx_consume(s, &block->holds.items[i]);
}

void a2xx_schedule(struct v4_program *program, const struct a2xx_inputs *inputs, bool binning,
                   struct a2xx_binary *binary)
{
   struct a2xx_scheduler s = { program, program->arena, .constants.arena = program->arena };
   v4_turn_knobs(program->attempt, knobs, A2XX_KNOBS, s.settings);
   if (program->num_blocks > 1)
      s.diverges = a2xx_find_divergence(program, inputs);
   v4_order(program, s.settings[A2XX_WINDOW]);
   s.fetches_end = &s.fetches;
   s.ready = GIR_NEW_UNSET(s.arena, struct a2xx_candidate, A2XX_MAX_WINDOW + 1);
   GIR_START(s.arena, s.rows, program->num_ops + 1);
   GIR_START(s.arena, s.constants.slots, program->num_ops);

   /* The bins' constants are read by fixed numbers. */
   if (binning)
      v4_table_add_array(&s.constants, V4_DRIVER, A2XX_DRIVER_BINS, 2 * A2XX_BINNING_BUFFERS);
   v4_table_add_loaded(&s.constants, program);

   /* Every attribute is fetched first of all, while R0.x still holds the index. */
   a2xx_start_registers(&s, inputs);
   for (uint32_t i = 0; i < inputs->fetches.count; i++)
      a2xx_add_vertex_fetch(&s, inputs->fetches.items[i]);
   if (program->num_blocks > 1)
      a2xx_reserve_counter(&s);

   for (; s.block < program->num_blocks; s.block++)
      schedule_block(&s, &program->blocks[s.block]);
   a2xx_emit(&s, binning, binary);
}
