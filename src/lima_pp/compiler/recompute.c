/* Computes values again where they are read, if that lets a program do without the stack. It is
 * one forward sweep, which gives up if the registers overflow or the copies grow too many. The
 * program changes only once that has reached the end. */
#include "lima_pp/compiler/recomputer.h"

enum {
   OPS_FOR_EACH_COPY = 3,
   MAX_OPS = UINT16_MAX / (4 * V4_MAX_SRCS), /* so that no count of reads wraps */
};

enum flow {
   ON_EVERY_PATH,
   FOR_WHOLE_QUADS, /* under conditions that only uniforms decide */
   DIVERGED,
};

struct redirection {
   struct v4_operand *operand;
   struct v4_value *copy;
};

struct recomputer {
   struct v4_program *program;
   struct pp_occupancy model;
   uint8_t *flows; /* by block: enum flow */
   uint32_t block;
   uint32_t copies_left;

   GIR_ARRAY(struct v4_op *) ops; /* of all blocks, with the copies */
   uint32_t *starts;              /* among those, by block */
   GIR_ARRAY(struct redirection) redirections;
};

static struct pp_standing *at(const struct recomputer *r, const struct v4_value *value)
{
   return pp_standing_of(&r->model, value);
}

static bool is_input(const struct v4_value *value)
{
   return value->kind == V4_VARYING || value->kind == V4_SYSTEM;
}

/* ---- Reads and control flow ---- */

/* Gives whether its result may vary across a quad. */
static bool survey_op(struct recomputer *r, struct v4_op *op, uint32_t block, uint32_t position)
{
   bool diverged = r->flows[block] == DIVERGED, varies = diverged;
   for (struct v4_op *link = op; link; link = link->chained) {
      v4_for_each_src (src, link) {
         varies |= is_input(src->value);
         if (src->value->kind != V4_TEMP)
            continue;
         struct pp_standing *source = at(r, src->value);
         varies |= source->varies;
         source->needs += v4_one_for_each(src->reads);
         source->next_read = source->next_read ? source->next_read : position;
         source->last_read = position;
         source->read_diverged |= diverged && src->value->block != block;
      }
   }
   if (op->dest)
      at(r, op->dest)->varies |= varies;
   return varies;
}

/* Any loop counts as diverged. Gives the number of operations. */
static uint32_t survey(struct recomputer *r)
{
   uint32_t position = 0, paths_meet = 0, quads_meet = 0;
   for (uint32_t index = 0; index < r->program->num_blocks; index++) {
      const struct v4_block *block = &r->program->blocks[index];
      r->flows[index] = block->loop || index < quads_meet ? DIVERGED
                        : index < paths_meet              ? FOR_WHOLE_QUADS
                                                          : ON_EVERY_PATH;
      v4_for_each_op (op, block) {
         bool varies = survey_op(r, op, index, ++position);
         if (op->kind == V4_BRANCH) {
            paths_meet = GIR_MAX(paths_meet, op->base);
            quads_meet = GIR_MAX(quads_meet, varies ? op->base : 0);
         }
      }
      for (uint32_t i = 0; i < block->holds.count; i++)
         at(r, block->holds.items[i].value)->needs += v4_one_for_each(block->holds.items[i].reads);
   }
   return position;
}

/* ---- Copies ---- */

static struct v4_value *new_value(struct recomputer *r, enum v4_value_kind kind, unsigned mask)
{
   struct v4_value *value = v4_new_value(r->program, kind, mask);
   value->first_block = value->block = r->block;
   return value;
}

static struct v4_op *copy_chain(struct recomputer *r, const struct v4_op *op, struct v4_value *dest)
{
   struct v4_op *copy = gir_memdup(r->program->arena, op, 1, sizeof(*op));
   copy->dest = dest;
   copy->mask &= dest->mask;
   copy->inputs = copy->users = NULL;

   for (struct v4_op *link = copy; link->chained;) {
      link = link->chained = gir_memdup(r->program->arena, link->chained, 1, sizeof(*link));
      const struct v4_value *forwarded = link->dest;
      link->dest = new_value(r, V4_FORWARDED, forwarded->mask);
      for (struct v4_op *reader = copy; reader != link; reader = reader->chained) {
         v4_for_each_src (src, reader)
            src->value = src->value == forwarded ? link->dest : src->value;
      }
   }
   return copy;
}

/* One writer may read what another has written. */
static struct v4_op *first_writer(const struct v4_value *value, unsigned components)
{
   struct v4_op *first = v4_take_writer(value, &components);
   while (components) {
      struct v4_op *writer = v4_take_writer(value, &components);
      first = writer->position < first->position ? writer : first;
   }
   return first;
}

/* Whether every later reader of the value runs after its copy. */
static bool copy_lasts(const struct recomputer *r, const struct v4_value *value)
{
   uint32_t block = at(r, value)->copy->block;
   return r->flows[block] == ON_EVERY_PATH || block == value->block;
}

static bool can_take_copy(const struct recomputer *r, const struct v4_operand *src)
{
   const struct v4_value *copy = at(r, src->value)->copy;
   return copy && !(src->reads & ~copy->live) &&
          (copy->block == r->block || copy_lasts(r, src->value));
}

/* ---- The sweep: each step gives false to give up ---- */

static bool append(struct recomputer *r, struct v4_op *op);

static bool take_lanes(struct recomputer *r, struct v4_value *value, unsigned components)
{
   if (!pp_drop_for(&r->model, v4_count(components)))
      return false;
   pp_set_resident(&r->model, value, components);
   return true;
}

static bool recompute(struct recomputer *r, struct v4_value *value)
{
   struct pp_standing *own = at(r, value);
   if (own->unwritten)
      return false;

   bool diverged = r->flows[r->block] == DIVERGED && value->block != r->block;
   struct v4_value *copy = new_value(r, V4_TEMP, v4_counted_lanes(own->needs) & own->owed);
   pp_set_resident(&r->model, value, 0);
   for (own->unwritten = copy->mask; own->unwritten;) {
      const struct v4_op *writer = first_writer(value, own->unwritten);
      if (!r->copies_left-- || !pp_can_run_again(&r->model, writer, diverged) ||
          !append(r, copy_chain(r, writer, copy)))
         return false;

      own->unwritten &= ~writer->mask;
      own->copy = copy;
      copy->live = copy->mask & ~own->unwritten;
      if (copy_lasts(r, value))
         pp_settle(&r->model, value, own->unwritten);
      if (!own->resident && !take_lanes(r, value, copy->mask & v4_counted_lanes(own->needs)))
         return false;
   }
   return true;
}

/* An input passes through a register on its way to an ALU. */
static unsigned input_lanes(struct v4_op *op)
{
   unsigned lanes = 0;
   for (; op && op->kind == V4_ALU; op = op->chained) {
      v4_for_each_src (src, op) {
         if (is_input(src->value))
            lanes += src->value->kind == V4_SYSTEM ? V4_LANES : v4_count(src->reads);
      }
   }
   return GIR_MIN(lanes, V4_LANES);
}

/* Appends copies of its dropped sources first. */
static bool append(struct recomputer *r, struct v4_op *op)
{
   pp_for_each_temporary (src, op)
      at(r, src->value)->locks++;
   pp_for_each_temporary (src, op) {
      const struct pp_standing *source = at(r, src->value);
      if (src->reads & source->owed & ~source->resident && !recompute(r, src->value))
         return false;
   }
   unsigned lanes = input_lanes(op);
   if (lanes && !pp_drop_for(&r->model, lanes))
      return false;

   pp_for_each_temporary (src, op) {
      struct pp_standing *source = at(r, src->value);
      source->locks--;
      if (can_take_copy(r, src))
         *GIR_PUSH(r->program->arena, r->redirections) = (struct redirection){ src, source->copy };
   }
   *GIR_PUSH(r->program->arena, r->ops) = op;
   return true;
}

static bool play_op(struct recomputer *r, struct v4_op *op)
{
   r->model.position++;
   if (!append(r, op))
      return false;
   pp_for_each_temporary (src, op) {
      if (src->next_read != r->model.position)
         at(r, src->value)->next_read = src->next_read;
      pp_pass_read(&r->model, src);
   }
   if (!op->dest)
      return true;

   struct pp_standing *own = at(r, op->dest);
   if (!own->resident) {
      own->unwritten = v4_counted_lanes(own->needs) & ~own->owed;
      if (!take_lanes(r, op->dest, own->unwritten))
         return false;
   }
   own->unwritten &= ~op->mask;
   return true;
}

static bool play_block(struct recomputer *r)
{
   const struct v4_block *block = &r->program->blocks[r->block];
   v4_for_each_op (op, block) {
      if (!play_op(r, op))
         return false;
   }
   r->starts[r->block + 1] = r->ops.count;
   for (uint32_t i = 0; i < block->holds.count; i++)
      pp_pass_read(&r->model, &block->holds.items[i]);

   for (unsigned i = r->model.num_residents; i-- > 0;) {
      struct v4_value *value = r->model.residents[i];
      if (at(r, value)->copy && !copy_lasts(r, value))
         pp_set_resident(&r->model, value, 0);
   }
   return true;
}

/* ---- The result ---- */

/* An operation whose readers all take copies has only moved. */
static void rewrite_block(struct recomputer *r, uint32_t index, uint8_t *live)
{
   struct v4_block *block = &r->program->blocks[index];
   for (uint32_t i = 0; i < block->holds.count; i++)
      live[block->holds.items[i].value->index] |= block->holds.items[i].reads;

   struct v4_op **end = r->ops.items + r->starts[index + 1], **kept = end;
   for (uint32_t i = r->starts[index + 1]; i-- > r->starts[index];) {
      struct v4_op *op = r->ops.items[i];
      if (op->dest && !op->dest->is_phi)
         op->mask &= live[op->dest->index];
      if (v4_is_removed(op))
         continue;
      pp_for_each_temporary (src, op)
         live[src->value->index] |= src->reads;
      *--kept = op;
   }
   block->ops.items = kept;
   block->ops.count = block->ops.capacity = end - kept;
}

static void rewrite(struct recomputer *r)
{
   struct v4_program *program = r->program;
   for (uint32_t i = 0; i < r->redirections.count; i++)
      r->redirections.items[i].operand->value = r->redirections.items[i].copy;

   uint8_t *live = GIR_NEW(program->arena, uint8_t, program->num_values);
   for (uint32_t index = program->num_blocks; index-- > 0;)
      rewrite_block(r, index, live);
}

bool pp_recompute(struct v4_program *program, unsigned comfortable_lanes)
{
   if (program->num_ops > MAX_OPS)
      return false;

   struct gir_arena *arena = program->arena;
   uint32_t num_values = program->num_values;
   struct recomputer r = {
      program,
      { program, GIR_NEW(arena, struct pp_standing, num_values),
        .comfortable_lanes = comfortable_lanes },
      GIR_NEW_UNSET(arena, uint8_t, program->num_blocks),
      .starts = GIR_NEW(arena, uint32_t, program->num_blocks + 1),
   };
   uint32_t num_ops = survey(&r);
   r.copies_left = num_ops / OPS_FOR_EACH_COPY;
   GIR_START(arena, r.ops, num_ops + r.copies_left);

   while (r.block < program->num_blocks && play_block(&r))
      r.block++;
   if (r.block < program->num_blocks || !r.redirections.count) {
      program->num_values = num_values;
      return false;
   }
   rewrite(&r);
   return true;
}
