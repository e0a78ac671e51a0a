/* Reads a TGSI program back. Its text must say the same as its tokens, which are what is run. */
#include "tgsi/tgsi.h"
#include "api/target_tgsi.h"
#include "check/twin.h"
#include "ir/rewrite.h"
#include "tgsi/write.h"

static bool text_matches(const struct gir_shader *source, const struct gallite_program *program)
{
   struct gir_text text = { source->arena };
   tgsi_write_text(program->code, &text);
   struct gallite_source listing = { "<text>", .bytes = text.chars.items,
                                     .size = text.chars.count };
   struct api_bytes tokens;
   if (!program->target->assemble(&listing, source->arena, source->diag, &tokens))
      return false;
   return (tokens.size == program->binary.size &&
           memcmp(tokens.data, program->binary.data, tokens.size) == 0) ||
          gir_fail(source->diag, gir_place_of(source, 0), GALLITE_ERROR_INTERNAL,
                   "the text and the tokens differ");
}

/* The interpreter has integers, so no value would show this. An id is converted as it is read. */
static bool has_only_floats(const struct gir_shader *source, const struct tgsi_program *code)
{
   for (uint32_t i = 0; i < code->instructions.count; i++) {
      const struct tgsi_instruction *instr = &code->instructions.items[i];
      const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
      const struct gir_op_info *op = &gir_op_infos[info->ir_op];
      bool on_integers = op->uses_integers || instr->opcode == TGSI_OP_UIF ||
                         instr->opcode == TGSI_OP_UCMP || instr->opcode == TGSI_OP_UARL ||
                         (op->result_type == GIR_BOOL && info->form != TGSI_FORM_SET);
      if (on_integers && tgsi_sources(code, instr)->file != TGSI_FILE_SV)
         return gir_fail(source->diag, gir_place_of(source, 0), GALLITE_ERROR_INTERNAL,
                         "the code has %s, which needs integers",
                         tgsi_opcode_names.names[instr->opcode]);
   }
   return true;
}

static bool load_id_for_slot(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (!gir_is_intrinsic(instr, GIR_INTRINSIC_load_input) ||
       gir_index(rw->old, instr, GIR_INDEX_base) != *(const uint32_t *)rw->data)
      return false;
   rw->map[def] =
      gir_splat(gir_build_intrinsic(rw->b, GIR_INTRINSIC_load_primitive_id, 1, 32, NULL, NULL), 4);
   return true;
}

/* A fragment's primitive id is a varying in TGSI, but the source may have it as a system value. */
static bool restore_primitive_id(const struct gir_shader *source, struct gir_shader *twin)
{
   for (uint32_t i = 0; i < twin->variables.count; i++) {
      struct gir_variable *input = &twin->variables.items[i];
      if (input->mode == GIR_MODE_INPUT && input->semantic == GIR_SEMANTIC_PRIMITIVE_ID &&
          !gir_variable_at(source, GIR_MODE_INPUT, input->location))
         return gir_rewrite(twin, twin->entry, load_id_for_slot, &input->location);
   }
   return true;
}

enum check_verdict check_tgsi(const struct gir_shader *source,
                              const struct gallite_program *program, uint32_t seed)
{
   bool only_floats = program->settings[API_TGSI_ONLY_FLOATS];
   if (!text_matches(source, program) || (only_floats && !has_only_floats(source, program->code)))
      return CHECK_FAILED;

   struct gir_shader *twin = tgsi_read(source->arena, source->diag, "<tokens>",
                                       program->binary.data, program->binary.size, false);
   return twin && restore_primitive_id(source, twin) ? check_twin(source, twin, only_floats, seed)
                                                     : CHECK_FAILED;
}
