/* What a caller can ask of a program. All but the binary is made on demand. */
#include "api/program.h"

#include "api/interface.h"
#include "ir/clone.h"
#include "ir/rewrite.h"
#include "ir/text/text.h"

enum gallite_error gallite_program_error(const struct gallite_program *program)
{
   return program->diag.error;
}

const char *gallite_program_diagnostics(const struct gallite_program *program)
{
   /* The log may then stop in the middle of a line, and has no room for more. */
   if (program->diag.error == GALLITE_ERROR_OUT_OF_MEMORY)
      return "gallite: error: out of memory\n";
   return gir_text_string(&program->diag.log);
}

const char *gallite_program_stage(const struct gallite_program *program)
{
   return program->diag.error ? NULL : gir_stage_names[program->shader->stage];
}

const void *gallite_program_binary(const struct gallite_program *program, size_t *size)
{
   *size = program->diag.error ? 0 : program->binary.size;
   return program->diag.error ? NULL : program->binary.data;
}

const char *gallite_program_statistic(const struct gallite_program *program, size_t index,
                                      uint64_t *value)
{
   if (program->diag.error || index >= API_MAX_STATISTICS)
      return NULL;

   struct api_statistic statistics[API_MAX_STATISTICS] = { 0 };
   program->target->list_statistics(program, statistics);
   *value = statistics[index].value;
   return statistics[index].name;
}

struct printing {
   struct gallite_program *program;
   const char *text;
};

static void print_assembly(void *data)
{
   struct printing *printing = data;
   struct gallite_program *program = printing->program;
   struct gir_text text = { program->shader->arena };
   if (program->target->describe)
      api_print_interface(program, &text);

   struct gallite_source binary = { .bytes = program->binary.data, .size = program->binary.size };
   struct api_bytes listing;
   if (program->target->disassemble(&binary, text.arena, &program->diag, &listing))
      gir_text_append(&text, listing.data, listing.size);
   printing->text = gir_text_string(&text);
}

static void print_ir(void *data)
{
   struct printing *printing = data;
   struct gir_shader *shader = printing->program->shader;

   /* What moved to the preamble has left undefs behind. */
   if (shader->preamble && printing->program->target->describe) {
      shader = gir_clone_shader(shader->arena, shader->diag, shader);
      gir_rewrite_changes(shader, NULL, NULL);
   }
   printing->text = gir_print(shader);
}

const char *gallite_program_text(struct gallite_program *program, enum gallite_text form)
{
   if (program->diag.error || (form != GALLITE_TEXT_ASSEMBLY && form != GALLITE_TEXT_IR))
      return NULL;

   struct printing printing = { program };
   bool finished =
      api_guard(program, form == GALLITE_TEXT_IR ? print_ir : print_assembly, &printing);
   return finished && !program->diag.error ? printing.text : NULL;
}
