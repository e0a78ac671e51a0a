/* Dead lanes, and needless branches. */
#include "vec4/program.h"

static void drop_dead_lanes(struct v4_op *op)
{
   /* A carried phi is read by the next iteration, which this sweep has yet to reach. */
   if (op->dest->carried)
      return;

   unsigned kept = 0;
   for (unsigned lane = 0; lane < op->width; lane++) {
      if (!op->dest->uses[op->components[lane]])
         continue;
      if (kept != lane)
         v4_copy_lane(op, kept, lane);
      kept++;
   }
   op->width = kept;
}

void v4_prune(struct v4_program *program)
{
   for (struct v4_block *block = program->blocks + program->num_blocks;
        block-- > program->blocks;) {
      uint32_t first = block->ops.count;
      for (uint32_t i = block->ops.count; i-- > 0;) {
         struct v4_op *op = block->ops.items[i];
         if (op->dest)
            drop_dead_lanes(op);
         if (!op->dest || op->width) {
            v4_count_reads(op, 1);
            block->ops.items[--first] = op;
         }
      }
      block->ops.items += first;
      block->ops.count -= first;
      block->ops.capacity -= first;
   }
}

static struct v4_op *branch_of(const struct v4_block *block)
{
   struct v4_op *last = block->ops.count ? block->ops.items[block->ops.count - 1] : NULL;
   return last && last->kind == V4_BRANCH ? last : NULL;
}

/* The branch, if it is unconditional and all that the block does. */
static struct v4_op *lone_jump(const struct v4_block *block)
{
   struct v4_op *branch = branch_of(block);
   return block->ops.count == 1 && branch && !branch->num_srcs ? branch : NULL;
}

/* Backward, so that `landing` is known for every later block: the first that does anything once
 * control arrives there. */
void v4_thread_branches(struct v4_program *program)
{
   struct v4_block *blocks = program->blocks;
   uint32_t last = program->num_blocks - 1;
   uint32_t *landing = GIR_NEW_UNSET(program->shader->arena, uint32_t, program->num_blocks);
   landing[last] = last;

   for (uint32_t index = last; index-- > 0;) {
      struct v4_op *branch = branch_of(&blocks[index]);
      uint32_t next = landing[index + 1];
      if (branch && branch->base > index)
         branch->base = landing[branch->base];

      /* Only this branch leads to the first arm of its `if`, so a jump there can be taken over. */
      struct v4_op *jump = branch && branch->num_srcs ? lone_jump(&blocks[index + 1]) : NULL;
      if (jump && index + 2 <= last && branch->base == landing[index + 2]) {
         branch->base = jump->base;
         branch->inverted ^= true;
         blocks[index + 1].ops.count = 0;
         next = landing[index + 1] = landing[index + 2];
      }

      if (branch && branch->base == next && !branch->num_srcs)
         blocks[index].ops.count--;
      landing[index] = blocks[index].ops.count ? index : next;
   }
}
