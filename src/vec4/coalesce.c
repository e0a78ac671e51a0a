/* A move `d = s` goes away if s can live inside d. Then the writers of s write d instead, and its
 * other readers follow it there in a second sweep. */
#include "vec4/program.h"

static void follow_renames(struct v4_operand *src)
{
   for (; src->value->kind == V4_RENAMED; src->value = src->value->into) {
      src->swizzle = v4_compose(src->value->home.lanes, src->swizzle);
      src->reads = v4_picked(src->value->home.lanes, src->reads);
   }
}

struct writers {
   struct v4_op *ops[V4_LANES];
   unsigned count;
   bool are_arithmetic, have_outmod, can_widen;
};

static struct writers writers_of(const struct v4_target *target, const struct v4_value *value)
{
   struct writers writers = { .are_arithmetic = true, .can_widen = true };
   for (unsigned left = value->live; left;) {
      struct v4_op *op = writers.ops[writers.count++] = v4_take_writer(value, &left);
      writers.are_arithmetic &= v4_is_arithmetic(target, op);
      writers.have_outmod |= op->outmod != V4_PLAIN;
      writers.can_widen &= !v4_writes_one_lane(target, op) &&
                           !(op->kind == V4_ALU && gir_op_has(op->op, GIR_DERIVATIVE));
   }
   return writers;
}

/* The lanes of a move that are the first to pick their components. */
static unsigned distinct_lanes(const struct v4_op *move)
{
   unsigned distinct = 0;
   gir_for_each_bit (lane, move->mask) {
      if (!(v4_picked(move->srcs[0].swizzle, distinct) >> v4_lane(move->srcs[0].swizzle, lane) & 1))
         distinct |= 1u << lane;
   }
   return distinct;
}

/* Component i of `dest` takes over the component of the old value that `from` picks. */
static void redirect(struct v4_op *writer, struct v4_value *dest, unsigned lanes, v4_swizzle from)
{
   if (v4_picked(from, lanes) & ~writer->mask) {
      gir_for_each_bit (lane, lanes)
         lanes &= ~((~writer->mask >> v4_lane(from, lane) & 1u) << lane);
   }
   writer->dest = dest;
   v4_move_lanes(writer, lanes, from);
   v4_for_each_src (src, writer)
      src->reads = v4_picked(src->swizzle, v4_src_lanes(writer, src));
   v4_note_writer(writer);
}

/* `taken` are the lanes of the move that become the writers' own. */
static void rename_source(struct v4_op *move, const struct writers *writers, unsigned taken,
                          unsigned spare)
{
   struct v4_operand *operand = &move->srcs[0];
   struct v4_value *dest = move->dest, *src = operand->value;
   unsigned others = src->live & ~operand->reads, distinct = distinct_lanes(move);

   spare = v4_picked(v4_mask_facts[spare].members, gir_mask(v4_count(others)));
   v4_swizzle from = v4_blend(operand->swizzle, v4_pair_up(spare, others), spare);
   dest->mask |= spare;
   dest->live |= spare;
   for (unsigned i = 0; i < writers->count; i++)
      redirect(writers->ops[i], dest, taken | spare, from);

   move->mask &= ~taken;
   dest->num_reads += src->num_reads - !move->mask;
   src->kind = V4_RENAMED;
   src->into = dest;
   src->home.lanes = v4_invert(from, distinct | spare);
}

/* If only moves to exports read a result, all but the last compute it again instead. That one then
 * takes over the writer. They are the last operations of the program. */
static bool repeat_writer(const struct v4_target *target, struct v4_op **at, struct v4_op **end,
                          uint32_t block)
{
   struct v4_op *move = *at;
   struct v4_operand *operand = &move->srcs[0];
   struct v4_value *src = operand->value;
   const struct v4_op *writer = v4_sole_writer(operand, block);
   if (!writer || src->num_reads == 1 || src->live & ~writer->mask || move->outmod ||
       v4_is_modified(operand) || !v4_is_arithmetic(target, writer) || !v4_can_sink(writer, move))
      return false;

   uint32_t later_reads = 0;
   unsigned later_live = 0;
   while (++at < end) {
      const struct v4_operand *later = &(*at)->srcs[0];
      if (v4_is_alu(*at, GIR_OP_mov) && later->value == src && (*at)->dest->export &&
          !(*at)->outmod && !v4_is_modified(later)) {
         later_reads++;
         later_live |= later->reads;
      }
   }
   if (later_reads + 1 != src->num_reads)
      return false;

   struct v4_op repeated = *writer;
   v4_for_each_src (own, &repeated)
      follow_renames(own);
   repeated.dest = move->dest;
   repeated.position = move->position;
   v4_move_lanes(&repeated, move->mask, operand->swizzle);
   *move = repeated;
   v4_count_reads(move);
   src->num_reads--;
   src->live = later_live;
   return true;
}

/* Returns whether it left readers to follow. */
static bool coalesce_move(const struct v4_target *target, struct v4_op *move, uint32_t block)
{
   struct v4_operand *operand = &move->srcs[0];
   const struct v4_value *src = operand->value, *dest = move->dest;
   if (src->kind != V4_TEMP || src->is_phi || src->fixed || src->block != block ||
       v4_is_modified(operand) || src == dest)
      return false;

   /* An export cannot be read back, and only an ALU can write it or modify its result. */
   struct writers writers = writers_of(target, src);
   bool is_private = src->num_reads == 1 && writers.are_arithmetic;
   if (move->outmod) {
      if (!is_private || writers.have_outmod)
         return false;
      for (unsigned i = 0; i < writers.count; i++)
         writers.ops[i]->outmod = move->outmod;
      move->outmod = V4_PLAIN;
   }

   unsigned spare = dest->fixed || dest->is_phi ? 0 : V4_ALL_LANES & ~dest->mask;
   unsigned taken = writers.can_widen ? move->mask : distinct_lanes(move);
   if (dest->carried || v4_count(src->live & ~operand->reads) > v4_count(spare) ||
       (dest->export && (!is_private || taken != move->mask)))
      return false;

   rename_source(move, &writers, taken, spare);
   return src->num_reads > 1 || move->mask;
}

void v4_coalesce(struct v4_program *program)
{
   bool has_followers = false;
   v4_for_each_block (block, program) {
      uint32_t index = block - program->blocks;
      v4_for_each_op (op, block) {
         if (!v4_is_alu(op, GIR_OP_mov) || !op->mask)
            continue;
         follow_renames(&op->srcs[0]);
         if (!op->dest->export || !repeat_writer(program->target, op_at, op_end, index))
            has_followers |= coalesce_move(program->target, op, index);
      }
   }
   if (!has_followers)
      return;

   v4_for_each_block (block, program) {
      v4_for_each_op (op, block) {
         v4_for_each_src (src, op)
            follow_renames(src);
      }
   }
}
