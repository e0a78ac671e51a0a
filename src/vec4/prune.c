/* Dead lanes, and needless branches. */
#include "vec4/program.h"

/* A carried phi is read by the next iteration, which a backward sweep has yet to reach. */
static unsigned dead_lanes(const struct v4_op *op)
{
   return op->dest && !op->dest->carried ? op->mask & ~op->dest->live : 0;
}

static bool has_dead_lanes(const struct v4_program *program)
{
   v4_for_each_block (block, program) {
      v4_for_each_op (op, block) {
         if (dead_lanes(op))
            return true;
      }
   }
   return false;
}

static void forget_reads(struct v4_program *program)
{
   v4_for_each_block (block, program) {
      v4_for_each_op (op, block) {
         v4_for_each_src (src, op)
            src->value->num_reads = src->value->live = 0;
      }
   }
}

void v4_prune(struct v4_program *program)
{
   if (!has_dead_lanes(program))
      return;

   forget_reads(program);
   for (struct v4_block *block = program->blocks + program->num_blocks;
        block-- > program->blocks;) {
      for (uint32_t i = block->ops.count; i-- > 0;) {
         struct v4_op *op = block->ops.items[i];
         unsigned dead = dead_lanes(op);
         op->mask &= ~dead;
         if (dead && !op->dest->is_phi)
            op->dest->mask &= ~dead;
         if (!v4_is_removed(op))
            v4_count_reads(op);
      }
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
      landing[index] = v4_is_bypassed(program, index) ? next : index;
   }
}
