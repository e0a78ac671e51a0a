/* Walks a function's structured blocks, and emits them as nested ifs and loops.
 *
 * A loop's continue construct is emitted at each branch to it. Every other block is emitted once,
 * and reaching one again means that the flow is not structured. A phi is a temporary, which each
 * edge writes. */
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

static struct spirv_block *block_at(struct spirv_reader *r, uint32_t word)
{
   return spirv_lookup(r, spirv_word(r, word), SPIRV_ID_BLOCK)->block;
}

static void enter_scope(struct spirv_reader *r)
{
   spirv_limit(r, "nesting of ifs and loops", r->depth, GIR_MAX_NESTING);
   r->scopes[++r->depth] = ++r->serial;
}

/* ---- Inside a block ---- */

static const struct spirv_pointer *phi_temporary(struct spirv_reader *r)
{
   struct spirv_id *id = spirv_id(r, spirv_word(r, 2));
   if (!id->incoming)
      id->incoming = spirv_new_temporary(r, spirv_type_at(r, 1));
   return id->incoming;
}

static void write_phis(struct spirv_reader *r, const struct spirv_block *from,
                       const struct spirv_block *to)
{
   uint32_t branch_at = r->at;
   for (spirv_seek(r, to->first); r->op == SpvOpPhi || r->op == SpvOpLine || r->op == SpvOpNoLine;
        spirv_next(r)) {
      spirv_spend(r, r->length);
      if (r->op != SpvOpPhi)
         continue;

      uint32_t word = 3;
      while (spirv_word(r, word + 1) != from->label)
         word += 2;
      const struct spirv_value *value = spirv_value_at(r, word);
      spirv_store(r, phi_temporary(r), value);
   }
   spirv_seek(r, branch_at);
}

static void update_place(struct spirv_reader *r)
{
   struct gir_place place = r->line.file ? r->line : spirv_place(r);
   struct gir_place last = gir_place_of(r->shader, r->b->loc);
   if (place.file != last.file || place.line != last.line || place.word != last.word)
      r->b->loc = gir_add_place(r->shader, place);
}

/* Any value may reach an invariant output, so one of those makes the whole shader exact. */
static bool is_exact(const struct spirv_reader *r)
{
   uint32_t result = r->length > 2 ? r->words[r->at + 2] : 0;
   return r->is_invariant ||
          (result < r->id_bound && r->ids[result] && r->ids[result]->notes.is_exact);
}

static void emit_instruction(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpNop:
   case SpvOpLoopMerge:
   case SpvOpSelectionMerge: break;
   case SpvOpLine:
   case SpvOpNoLine: spirv_read_line(r); break;
   case SpvOpUndef: spirv_read_constant(r); break;
   case SpvOpPhi: spirv_set_value(r, spirv_load(r, phi_temporary(r))); break;
   case SpvOpFunctionCall: spirv_read_call(r); break;
   case SpvOpExtInst: spirv_read_extended(r); break;
   case SpvOpLabel:
   case SpvOpFunctionEnd: spirv_invalid(r, "the block before this has no terminator");
   default:
      if (!spirv_read_memory(r) && !spirv_read_composite(r) && !spirv_read_alu(r) &&
          !spirv_read_matrix(r) && !spirv_read_texture(r))
         spirv_unsupported_op(r);
   }
}

static bool is_terminator(SpvOp op)
{
   return (op >= SpvOpBranch && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation;
}

/* Stops at the block's terminator. */
static void emit_instructions(struct spirv_reader *r, const struct spirv_block *block)
{
   r->line = (struct gir_place){ 0 };
   if (block->line_at) {
      spirv_seek(r, block->line_at);
      spirv_read_line(r);
   }
   for (spirv_seek(r, block->first);; spirv_next(r)) {
      uint32_t before = r->b->impl->instrs.count;
      update_place(r);
      r->b->alu_flags = is_exact(r) ? GIR_EXACT : 0;
      if (is_terminator(r->op))
         return;

      emit_instruction(r);
      spirv_spend(r, 1 + r->b->impl->instrs.count - before);
   }
}

/* ---- Between blocks. These return the block that comes next in this scope, or NULL. ---- */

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
   write_phis(r, from, to);
   return go_to(r, in, to);
}

static void emit_arm(struct spirv_reader *r, struct context in, const struct spirv_block *from,
                     struct spirv_block *to)
{
   uint32_t branch_at = r->at;
   enter_scope(r);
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
   struct spirv_block *if_true = block_at(r, 2);
   struct spirv_block *if_false = block_at(r, 3);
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
   emit_instructions(r, block);
   switch (r->op) {
   case SpvOpBranch: return branch(r, in, block, block_at(r, 1));
   case SpvOpBranchConditional: return branch_conditionally(r, in, block, selection_merge);
   case SpvOpSwitch: spirv_unsupported_op(r);
   case SpvOpReturnValue:
   case SpvOpReturn:
      if (r->op == SpvOpReturnValue)
         spirv_store_result(r, spirv_value_at(r, 1));
      if (r->depth > 1)
         gir_jump(r->b, GIR_JUMP_RETURN);
      return NULL;
   case SpvOpKill:
   case SpvOpTerminateInvocation:
      if (r->shader->stage != GIR_STAGE_FRAGMENT)
         spirv_invalid(r, "only a fragment shader can discard");
      gir_build_intrinsic(r->b, GIR_INTRINSIC_discard, 0, 0, NULL, NULL);
      break;
   default: break;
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
   body.loop_merge = block_at(r, 1);
   body.continue_target = block_at(r, 2);

   enter_scope(r);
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
         block = emit_block(r, in, block, block->merge_at ? block_at(r, 1) : NULL);
   }
}

void spirv_read_body(struct spirv_reader *r, uint32_t first_label)
{
   emit_blocks(r, (struct context){ .visit = ++r->serial },
               spirv_lookup(r, first_label, SPIRV_ID_BLOCK)->block);
}
