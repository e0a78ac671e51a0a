/* Emits what is inside a block. A phi is a temporary, which each edge writes. */
#include "spirv/memory.h"

struct spirv_block *spirv_block_at(struct spirv_reader *r, uint32_t word)
{
   return spirv_lookup(r, spirv_word(r, word), SPIRV_ID_BLOCK)->block;
}

void spirv_enter_scope(struct spirv_reader *r)
{
   spirv_limit(r, "nesting of ifs and loops", r->depth, GIR_MAX_NESTING);
   r->scopes[++r->depth] = ++r->serial;
}

static const struct spirv_pointer *phi_temporary(struct spirv_reader *r)
{
   struct spirv_id *id = spirv_id(r, spirv_word(r, 2));
   if (!id->incoming) {
      if (spirv_type_at(r, 1)->kind == SPIRV_POINTER)
         spirv_unsupported(r, "a phi of logical pointers");
      id->incoming = spirv_new_temporary(r, spirv_type_at(r, 1));
   }
   return id->incoming;
}

void spirv_write_phis(struct spirv_reader *r, const struct spirv_block *from,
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

/* A library has none: they would be most of its size. */
static void update_place(struct spirv_reader *r)
{
   struct gir_place place = r->line.file ? r->line : spirv_place(r);
   struct gir_place last = gir_place_of(r->shader, r->b->loc);
   if (place.file != last.file || place.line != last.line || place.word != last.word)
      r->b->loc = gir_add_place(r->shader, place);
}

/* Any value may reach an invariant output, so one of those makes the whole shader exact. OpenCL
 * allows no liberties either, and libclc's routines would break under them. */
static bool is_exact(const struct spirv_reader *r)
{
   uint32_t result = r->length > 2 ? r->words[r->at + 2] : 0;
   return r->is_invariant || spirv_is_kernel(r) ||
          (result < r->id_bound && r->ids[result] && r->ids[result]->notes->is_exact);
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
      if (!spirv_read_memory(r) && !spirv_read_pure(r) && !spirv_read_image(r) &&
          !spirv_read_texture(r) && !spirv_read_atomic(r) && !spirv_read_invocation(r))
         spirv_unsupported_op(r);
   }
}

void spirv_emit_instructions(struct spirv_reader *r, const struct spirv_block *block)
{
   r->line = (struct gir_place){ 0 };
   if (block->line_at) {
      spirv_seek(r, block->line_at);
      spirv_read_line(r);
   }
   for (spirv_seek(r, block->first);; spirv_next(r)) {
      uint32_t before = r->b->impl->instrs.count;
      if (r->entry_id)
         update_place(r);
      r->b->alu_flags = is_exact(r) ? GIR_EXACT : 0;
      if (spirv_is_terminator(r->op))
         return;

      emit_instruction(r);
      spirv_spend(r, 1 + r->b->impl->instrs.count - before);
   }
}

bool spirv_emit_exit(struct spirv_reader *r)
{
   if (r->op == SpvOpReturnValue)
      spirv_store_result(r, spirv_value_at(r, 1));
   if (r->op == SpvOpKill || r->op == SpvOpTerminateInvocation) {
      if (r->shader->stage != GIR_STAGE_FRAGMENT)
         spirv_invalid(r, "only a fragment shader can discard");
      gir_build_intrinsic(r->b, GIR_INTRINSIC_discard, 0, 0, NULL, NULL);
   }

   bool returns = r->op == SpvOpReturn || r->op == SpvOpReturnValue;
   if (returns && r->depth > 1)
      gir_jump(r->b, GIR_JUMP_RETURN);
   return returns;
}
