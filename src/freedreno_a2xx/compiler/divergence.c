/* Finds the ifs and loops that all lanes reach and take alike. It starts from the hope that all do,
 * and sweeps forward until nothing more is found to vary. Only loops need a second sweep, and after
 * a few they all count as diverging. */
#include "freedreno_a2xx/compiler/steps.h"

enum { MAX_SWEEPS = 4 };

struct finder {
   const struct v4_program *program;
   bool *varies;   /* by value */
   bool *diverges; /* by the block before an `if` or a loop */
   bool repeats;   /* the sweep has changed something that it had already read */
};

static bool reads_varying(const struct finder *f, const struct v4_op *op)
{
   bool varies = false;
   for (unsigned i = 0; i < op->num_srcs; i++)
      varies |= f->varies[op->srcs[i].value->index];
   return varies;
}

static void sweep_block(struct finder *f, const struct v4_block *block, bool diverged)
{
   v4_for_each_op (op, block) {
      if (op->dest && !f->varies[op->dest->index] && (diverged || reads_varying(f, op))) {
         f->varies[op->dest->index] = true;
         f->repeats |= op->dest->carried;
      }
   }
   if (block->jump && diverged && !f->diverges[block->loop - 1])
      f->repeats = f->diverges[block->loop - 1] = true;
}

static void sweep(struct finder *f, bool trusts_loops)
{
   uint32_t depth = 0; /* of what diverges */
   f->repeats = false;
   for (uint32_t index = 0; index < f->program->num_blocks; index++) {
      const struct v4_block *block = &f->program->blocks[index];
      sweep_block(f, block, depth);
      if (!block->marker || block->marker->op == GIR_CF_ELSE)
         continue;

      if (block->marker->op == GIR_CF_IF)
         f->diverges[index] = depth || reads_varying(f, block->ops.items[block->ops.count - 1]);
      else if (block->marker->op == GIR_CF_LOOP)
         f->diverges[index] |= depth || !trusts_loops;
      else
         depth -= depth != 0;
      depth += f->diverges[index];
   }
}

const bool *a2xx_find_divergence(const struct v4_program *program, const struct a2xx_inputs *inputs)
{
   struct finder f = { program, GIR_NEW(program->arena, bool, program->num_values),
                       GIR_NEW(program->arena, bool, program->num_blocks), true };
   for (unsigned reg = 0; reg < inputs->count; reg++) {
      if (inputs->values[reg])
         f.varies[inputs->values[reg]->index] = true;
   }
   for (uint32_t i = 0; i < inputs->fetches.count; i++)
      f.varies[inputs->fetches.items[i]->dest->index] = true;

   for (unsigned count = 0; f.repeats && count <= MAX_SWEEPS; count++)
      sweep(&f, count < MAX_SWEEPS);
   return f.diverges;
}
