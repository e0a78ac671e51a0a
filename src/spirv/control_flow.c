/* Walks a function's structured blocks, and emits them as nested ifs and loops.
 *
 * A loop's continue construct is emitted at each branch to it. Every other block is emitted once,
 * and reaching one again means that the flow is not structured. */
#include "spirv/reader.h"

/* The constructs around a block. */
struct context {
   struct spirv_block *selection_merge;
   struct spirv_block *header, *loop_merge;
   struct spirv_block *continue_target; /* NULL inside the continue construct */
   uint32_t loop_depth;                 /* that of the loop's body */
   uint32_t visit;                      /* new for each copy of a continue construct */
};

static void emit_blocks(struct spirv_reader *r, struct context in, struct spirv_block *block);

/* ---- These return the block that comes next in this scope, or NULL. ---- */

static struct spirv_block *go_to(struct spirv_reader *r, struct context in,
                                 struct spirv_block *target)
{
   if (target == in.selection_merge)
      return NULL;

   if (target == in.loop_merge) {
      gir_jump(r->b, GIR_JUMP_BREAK);
   } else if (target == in.header) {
      if (r->depth != in.loop_depth)
         gir_jump(r->b, GIR_JUMP_CONTINUE);
   } else if (target == in.continue_target) {
      in.selection_merge = in.continue_target = NULL;
      in.visit = ++r->serial;
      emit_blocks(r, in, target);
   } else {
      return target;
   }
   return NULL;
}

static struct spirv_block *branch(struct spirv_reader *r, struct context in,
                                  const struct spirv_block *from, struct spirv_block *to)
{
   spirv_write_phis(r, from, to);
   return go_to(r, in, to);
}

static void emit_arm(struct spirv_reader *r, struct context in, const struct spirv_block *from,
                     struct spirv_block *to)
{
   uint32_t branch_at = r->at;
   spirv_enter_scope(r);
   emit_blocks(r, in, branch(r, in, from, to));
   r->depth--;
   spirv_seek(r, branch_at);
}

/* Of two targets, the one that ranks higher is put under the `if`. */
static unsigned exit_rank(struct context in, const struct spirv_block *target)
{
   return target == in.loop_merge ? 2 : target == in.header || target == in.continue_target;
}

static struct spirv_block *branch_conditionally(struct spirv_reader *r, struct context in,
                                                const struct spirv_block *from,
                                                struct spirv_block *merge)
{
   struct gir_src condition = spirv_src_at(r, 1, GIR_BOOL, 1);
   struct spirv_block *if_true = spirv_block_at(r, 2);
   struct spirv_block *if_false = spirv_block_at(r, 3);
   if (if_true == if_false && !merge)
      return branch(r, in, from, if_true);

   if (!merge && (exit_rank(in, if_true) || exit_rank(in, if_false))) {
      bool exits_if_true = exit_rank(in, if_true) >= exit_rank(in, if_false);
      gir_push_if(r->b, exits_if_true ? condition : GIR_ALU(r->b, inot, condition));
      emit_arm(r, in, from, exits_if_true ? if_true : if_false);
      gir_pop_if(r->b);
      return branch(r, in, from, exits_if_true ? if_false : if_true);
   }

   struct context arms = in;
   arms.selection_merge = merge ? merge : in.selection_merge;
   gir_push_if(r->b, condition);
   emit_arm(r, arms, from, if_true);
   gir_push_else(r->b);
   emit_arm(r, arms, from, if_false);
   gir_pop_if(r->b);
   return merge ? go_to(r, in, merge) : NULL;
}

static struct spirv_block *emit_block(struct spirv_reader *r, struct context in,
                                      const struct spirv_block *block,
                                      struct spirv_block *selection_merge)
{
   spirv_emit_instructions(r, block);
   switch (r->op) {
   case SpvOpBranch: return branch(r, in, block, spirv_block_at(r, 1));
   case SpvOpBranchConditional: return branch_conditionally(r, in, block, selection_merge);
   default:
      if (spirv_emit_exit(r))
         return NULL;
   }

   /* Nothing runs on from here, so no jump is needed; but a loop should not look endless. */
   if (r->depth == in.loop_depth)
      gir_jump(r->b, GIR_JUMP_BREAK);
   return NULL;
}

/* The current instruction is the header's OpLoopMerge. */
static struct spirv_block *emit_loop(struct spirv_reader *r, struct context in,
                                     struct spirv_block *header)
{
   struct context body = { .header = header, .loop_depth = r->depth + 1, .visit = in.visit };
   body.loop_merge = spirv_block_at(r, 1);
   body.continue_target = spirv_block_at(r, 2);

   spirv_enter_scope(r);
   gir_push_loop(r->b, NULL, 0);
   emit_blocks(r, body, emit_block(r, body, header, NULL));
   gir_pop_loop(r->b);
   r->depth--;
   return go_to(r, in, body.loop_merge);
}

static void emit_blocks(struct spirv_reader *r, struct context in, struct spirv_block *block)
{
   while (block) {
      if (block->last_visit == in.visit)
         spirv_unsupported(r, "unstructured control flow to %%%u", block->label);
      block->last_visit = in.visit;
      spirv_spend(r, 1);

      spirv_seek(r, block->merge_at ? block->merge_at : block->first);
      if (r->op == SpvOpLoopMerge)
         block = emit_loop(r, in, block);
      else
         block = emit_block(r, in, block, block->merge_at ? spirv_block_at(r, 1) : NULL);
   }
}

void spirv_read_structured(struct spirv_reader *r, struct spirv_block *first)
{
   emit_blocks(r, (struct context){ .visit = ++r->serial }, first);
}
