/* Control flow by predication, since what a jump does when lanes disagree is not known.
 *
 * Everything inside an `if` or a loop runs only where the predicate is set. One register lane, the
 * counter, is 0 in such a lane and otherwise says how many levels must close before it runs again.
 * An `if` is one level. A loop is one for its breaks, and another for its continues if it has any;
 * those jumps just set the counter. Only a loop's end really jumps, back while any lane is left.
 *
 * An `if` or a loop that all lanes reach and take alike is no level. It is made of plain jumps. */
#include "freedreno_a2xx/compiler/scheduler.h"

struct a2xx_open_loop {
   uint32_t start; /* the row before its body */
   unsigned depth; /* of its level for breaks */
   bool continues;
   uint32_t first_break; /* among the scheduler's */
};

/* The row is the counter's alone. */
static struct a2xx_row *add_row(struct a2xx_scheduler *s, enum a2xx_unit unit,
                                enum a2xx_predicate predicate)
{
   struct a2xx_row *row = a2xx_add_row(s);
   struct a2xx_half *half = unit == A2XX_SCALAR ? &row->alu.scalar : &row->alu.vector;
   half->dest = s->counter.index;
   half->mask = 1u << v4_lane(s->counter.swizzle, 0);
   row->alu.predicate = predicate;
   a2xx_map_source(s, unit == A2XX_SCALAR ? A2XX_PART_SCALAR : A2XX_PART_VECTOR,
                   s->program->blocks[s->block].marker ? s->program->blocks[s->block].marker->loc
                                                       : 0);
   return row;
}

static void update_counter(struct a2xx_scheduler *s, enum a2xx_predicate when,
                           enum a2xx_scalar_op op, struct a2xx_src operand)
{
   struct a2xx_alu *alu = &add_row(s, A2XX_SCALAR, when)->alu;
   alu->scalar.op = op;
   alu->src[2] = operand;
}

void a2xx_reserve_counter(struct a2xx_scheduler *s)
{
   struct v4_op *reserve = v4_new_op(s->program, V4_ALU, GIR_OP_mov);
   reserve->dest = v4_new_value(s->program, V4_TEMP, 1);
   reserve->dest->live = 1;
   a2xx_allocate(s, &reserve, 1);
   s->counter = a2xx_locate(s, &(struct v4_operand){ reserve->dest });
}

static void open_level(struct a2xx_scheduler *s, struct a2xx_src condition)
{
   if (s->depth++ == 0) {
      update_counter(s, A2XX_ALWAYS, A2XX_SOP_PRED_NE, condition);
      return;
   }
   struct a2xx_row *row = add_row(s, A2XX_VECTOR, A2XX_ALWAYS);
   row->alu.vector.op = A2XX_VOP_PUSH_NE;
   row->alu.src[0] = s->counter;
   row->alu.src[1] = condition;
}

static void close_level(struct a2xx_scheduler *s)
{
   if (--s->depth)
      update_counter(s, A2XX_ALWAYS, A2XX_SOP_PRED_POP, s->counter);
}

/* A row for a jump or a label. */
static struct a2xx_row *add_empty_row(struct a2xx_scheduler *s)
{
   struct a2xx_row *row = a2xx_add_row(s);
   row->moment = 0;
   return row;
}

/* Gives the `lands` of the row where it is to land. */
static uint32_t add_skip(struct a2xx_scheduler *s, enum a2xx_predicate when)
{
   struct a2xx_row *row = add_empty_row(s);
   row->skips = true;
   row->alu.predicate = when;
   return s->rows.count;
}

static void add_repeat(struct a2xx_scheduler *s, const struct a2xx_open_loop *loop)
{
   add_empty_row(s)->repeats = loop->start + 1;
   s->rows.items[loop->start].starts_loop = true;
   s->features |= A2XX_FEATURE_LOOPS;
}

static bool is_jump(const struct v4_block *block, enum gir_jump_op op)
{
   return block->jump && block->jump->op == op;
}

static void open_loop(struct a2xx_scheduler *s)
{
   const struct v4_block *blocks = s->program->blocks;
   if (!s->diverges[s->block]) {
      add_empty_row(s);
      *GIR_PUSH(s->arena, s->loops) =
         (struct a2xx_open_loop){ s->rows.count - 1, .first_break = s->breaks.count };
      return;
   }

   uint32_t first = s->block + 1;
   bool continues = false;
   for (uint32_t block = first; block <= blocks[first].loop_end; block++)
      continues |= blocks[block].loop == first && is_jump(&blocks[block], GIR_JUMP_CONTINUE);

   open_level(s, a2xx_literal(s, 1));
   *GIR_PUSH(s->arena, s->loops) =
      (struct a2xx_open_loop){ s->rows.count - 1, s->depth, continues };
   if (continues)
      open_level(s, a2xx_literal(s, 1));
}

static bool runs_once(const struct a2xx_scheduler *s, const struct v4_block *block)
{
   return is_jump(block, GIR_JUMP_BREAK) && block->marker && block->marker->op == GIR_CF_ENDLOOP &&
          !s->loops.items[s->loops.count - 1].continues;
}

static void close_loop(struct a2xx_scheduler *s, const struct v4_block *block)
{
   bool repeats = !runs_once(s, block);
   struct a2xx_open_loop loop = s->loops.items[--s->loops.count];
   if (loop.continues)
      close_level(s);
   if (repeats)
      add_repeat(s, &loop);
   if (s->depth) {
      close_level(s);
      return;
   }
   while (s->breaks.count > loop.first_break)
      add_empty_row(s)->lands = s->breaks.items[--s->breaks.count];
}

static void leave(struct a2xx_scheduler *s, const struct v4_block *block)
{
   const struct a2xx_open_loop *loop = &s->loops.items[s->loops.count - 1];
   bool breaks = is_jump(block, GIR_JUMP_BREAK);
   if (s->depth)
      update_counter(s, A2XX_IF_P, A2XX_SOP_MAX,
                     a2xx_literal(s, (float)(s->depth - loop->depth + breaks)));
   else if (breaks)
      *GIR_PUSH(s->arena, s->breaks) = add_skip(s, A2XX_ALWAYS);
   else
      add_repeat(s, loop);
}

static bool has_work(const struct v4_block *block)
{
   return block->jump || !block->marker || block->marker->op != GIR_CF_ENDIF ||
          (block->ops.count && block->ops.items[0]->kind != V4_BRANCH);
}

static void open_if(struct a2xx_scheduler *s, const struct v4_block *block)
{
   const struct v4_operand *condition = &block->ops.items[block->ops.count - 1]->srcs[0];
   open_level(s, a2xx_locate_scalar(s, condition));
   a2xx_consume(s, condition);
   if (!s->diverges[s->block]) {
      s->depth = 0;
      *GIR_PUSH(s->arena, s->skips) = add_skip(s, A2XX_IF_NOT_P);
   }
}

static void open_else(struct a2xx_scheduler *s)
{
   if (s->depth) {
      update_counter(s, A2XX_ALWAYS, A2XX_SOP_PRED_INV, s->counter);
      return;
   }
   uint32_t *skip = &s->skips.items[s->skips.count - 1], over_first = *skip;
   *skip = add_skip(s, A2XX_ALWAYS);
   add_empty_row(s)->lands = over_first;
}

static void close_if(struct a2xx_scheduler *s)
{
   if (s->depth)
      close_level(s);
   else
      add_empty_row(s)->lands = s->skips.items[--s->skips.count];
}

void a2xx_end_block(struct a2xx_scheduler *s)
{
   const struct v4_block *block = &s->program->blocks[s->block];
   if (block->jump && !runs_once(s, block))
      leave(s, block);
   if (!block->marker)
      return;

   switch (block->marker->op) {
   case GIR_CF_IF: open_if(s, block); break;
   case GIR_CF_ELSE:
      if (has_work(block + 1))
         open_else(s);
      break;
   case GIR_CF_ENDIF: close_if(s); break;
   case GIR_CF_LOOP: open_loop(s); break;
   default: close_loop(s, block); break;
   }
}
