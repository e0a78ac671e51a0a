/* Checked access to the module's words and ids, and the errors that end the reading. */
#include "spirv/reader.h"

struct gir_place spirv_place(const struct spirv_reader *r)
{
   if (!r->options->glsl_lines)
      return (struct gir_place){ r->options->file, .word = r->at, .in_binary = true };
   return r->line.file ? r->line : (struct gir_place){ r->options->file };
}

void spirv_invalid(struct spirv_reader *r, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   gir_vfail(r->diag, spirv_place(r), GALLITE_ERROR_INVALID, format, args);
   va_end(args);
   longjmp(r->escape, 1);
}

void spirv_unsupported(struct spirv_reader *r, const char *format, ...)
{
   struct gir_text subject = { r->arena };
   va_list args;
   va_start(args, format);
   gir_text_vprintf(&subject, format, args);
   va_end(args);
   gir_fail(r->diag, spirv_place(r), GALLITE_ERROR_UNSUPPORTED, "%s is not supported",
            gir_text_string(&subject));
   longjmp(r->escape, 1);
}

void spirv_unsupported_op(struct spirv_reader *r)
{
   spirv_unsupported(r, "SPIR-V opcode %u %s a function", r->op, r->function ? "in" : "outside");
}

void spirv_limit(struct spirv_reader *r, const char *what, uint64_t needs, uint64_t limit)
{
   if (needs > limit) {
      gir_fail_limit(r->diag, spirv_place(r), what, needs, limit);
      longjmp(r->escape, 1);
   }
}

void spirv_spend(struct spirv_reader *r, uint32_t steps)
{
   spirv_limit(r, "steps to expand the shader", (uint64_t)r->steps + steps, SPIRV_MAX_STEPS);
   r->steps += steps;
}

void spirv_seek(struct spirv_reader *r, uint32_t at)
{
   r->at = at;
   if (at >= r->num_words)
      spirv_invalid(r, "the module ends too soon");

   r->op = r->words[at] & SpvOpCodeMask;
   r->length = r->words[at] >> SpvWordCountShift;
   if (r->length == 0 || r->length > r->num_words - at)
      spirv_invalid(r, "an instruction of %u words, where %u are left", r->length,
                    r->num_words - at);
}

void spirv_next(struct spirv_reader *r)
{
   spirv_seek(r, r->at + r->length);
}

uint32_t spirv_word(struct spirv_reader *r, uint32_t word)
{
   if (word >= r->length)
      spirv_invalid(r, "opcode %u has too few operands", r->op);
   return r->words[r->at + word];
}

const char *spirv_string(struct spirv_reader *r, uint32_t word)
{
   char *string = GIR_NEW_UNSET(r->arena, char, 4 * (size_t)r->length);
   for (uint32_t i = 0;; i++) {
      string[i] = (char)(spirv_word(r, word + i / 4) >> i % 4 * 8);
      if (!string[i])
         return string;
   }
}

uint32_t spirv_after_string(struct spirv_reader *r, uint32_t word)
{
   return word + strlen(spirv_string(r, word)) / sizeof(uint32_t) + 1;
}

void spirv_read_line(struct spirv_reader *r)
{
   const struct gir_spirv_options *options = r->options;
   uint32_t line = r->op == SpvOpLine ? spirv_word(r, 2) : 0;

   r->line = (struct gir_place){ 0 };
   if (line && line < options->num_glsl_lines) {
      r->line = options->glsl_lines[line];
   } else if (line && !options->glsl_lines) {
      const char *file = spirv_lookup(r, spirv_word(r, 1), SPIRV_ID_STRING)->string;
      r->line = (struct gir_place){ file, line, spirv_word(r, 3) };
   }
}

struct spirv_id *spirv_id(struct spirv_reader *r, uint32_t id)
{
   if (id == 0 || id >= r->id_bound)
      spirv_invalid(r, "id %u is outside the module's bound of %u", id, r->id_bound);
   if (!r->ids[id]) {
      r->ids[id] = GIR_NEW(r->arena, struct spirv_id, 1);
      r->ids[id]->notes = &spirv_no_notes;
   }
   return r->ids[id];
}

struct spirv_id *spirv_lookup(struct spirv_reader *r, uint32_t id, enum spirv_id_kind kind)
{
   static const char *const kind_names[] = {
      [SPIRV_ID_TYPE] = "a type",         [SPIRV_ID_VALUE] = "a value",
      [SPIRV_ID_FUNCTION] = "a function", [SPIRV_ID_BLOCK] = "a label",
      [SPIRV_ID_STRING] = "a string",     [SPIRV_ID_INSTRUCTION_SET] = "an instruction set",
   };
   struct spirv_id *found = spirv_id(r, id);
   if (found->kind == SPIRV_ID_NONE)
      spirv_invalid(r, "%%%u is not defined", id);
   if (found->kind != kind)
      spirv_invalid(r, "%%%u is not %s", id, kind_names[kind]);
   if (found->owner && found->owner != r->function)
      spirv_invalid(r, "%%%u belongs to another function", id);
   return found;
}

struct spirv_id *spirv_define(struct spirv_reader *r, uint32_t id, enum spirv_id_kind kind)
{
   struct spirv_id *defined = spirv_id(r, id);
   if (defined->kind != SPIRV_ID_NONE && defined->at != r->at)
      spirv_invalid(r, "%%%u is already defined, at word %u", id, defined->at);

   defined->kind = kind;
   defined->at = r->at;
   defined->owner = r->function;
   return defined;
}

void spirv_expect_stages(struct spirv_reader *r, unsigned stages, const char *what)
{
   if (r->entry_id && !(stages >> r->shader->stage & 1))
      spirv_invalid(r, "a %s shader has no %s", gir_stage_names[r->shader->stage], what);
}
