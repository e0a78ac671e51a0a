/* The target `ir`: any stage, optimised but not lowered for a GPU. Its binary is serialized IR,
 * and its assembly language is the IR's text form. */
#include "api/program.h"
#include "ir/passes/passes.h"
#include "ir/relocate.h"
#include "ir/serialize/serialize.h"
#include "ir/text/text.h"

/* Cheaper than a branch on any GPU; a back end flattens further as it sees fit. */
enum { FLATTEN_COST = 4 };

static void drop_unnamed_temporaries(struct gir_shader *shader)
{
   const struct gir_impl *impl = shader->entry->impl;
   bool *kept = GIR_NEW_UNSET(shader->arena, bool, shader->variables.count);
   for (uint32_t i = 0; i < shader->variables.count; i++)
      kept[i] = shader->variables.items[i].mode >= GIR_MODE_INPUT;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (instr->type == GIR_INSTR_DEREF && instr->op == GIR_DEREF_VAR)
         kept[gir_words(impl, instr)[GIR_DEREF_WORD_INDEX]] = true;
   }
   gir_keep_variables(shader, kept);
}

/* A kernel keeps its pointers, and so the variables that they lead to. */
static bool optimize(struct gir_shader *shader)
{
   bool is_kernel = shader->info[GIR_INFO_address_bits];
   if (!(is_kernel ? gir_inline_functions(shader) && gir_vars_to_ssa(shader)
                   : gir_optimize(shader)) ||
       !gir_opt_flatten(shader, FLATTEN_COST) || !gir_opt_simplify(shader))
      return false;
   if (is_kernel)
      drop_unnamed_temporaries(shader);
   return true;
}

/* There is no preamble here: what is worth moving depends on the GPU. A library stays as it is. */
static bool compile(struct gallite_program *program, const struct api_request *request)
{
   (void)request;
   struct gir_shader *shader = program->shader;
   if (shader->entry && !optimize(shader))
      return false;
   program->binary.data = gir_serialize(shader, &program->binary.size);
   return true;
}

static void list_statistics(const struct gallite_program *program,
                            struct api_statistic statistics[API_MAX_STATISTICS])
{
   const struct gir_shader *shader = program->shader;
   uint64_t instructions = 0, loops = 0;
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      const struct gir_function *function = shader->functions.items[i];
      if (!function->impl || function == shader->preamble)
         continue;
      instructions += api_count_instrs(function);
      gir_for_each_def (def, function->impl)
         loops += gir_is_cf(gir_instr(function->impl, def), GIR_CF_LOOP);
   }

   const struct api_statistic list[] = {
      { "instructions", instructions },
      { "loops", loops },
      { "bytes", program->binary.size },
   };
   memcpy(statistics, list, sizeof(list));
}

static bool assemble(const struct gallite_source *source, struct gir_arena *arena,
                     struct gir_diag *diag, struct api_bytes *result)
{
   struct gir_shader *shader = gir_parse(arena, diag, source->name, source->bytes, source->size);
   if (shader)
      result->data = gir_serialize(shader, &result->size);
   return shader;
}

static bool disassemble(const struct gallite_source *source, struct gir_arena *arena,
                        struct gir_diag *diag, struct api_bytes *result)
{
   struct gir_shader *shader =
      gir_deserialize(arena, diag, source->name, source->bytes, source->size);
   if (!shader)
      return false;
   const char *text = gir_print(shader);
   *result = (struct api_bytes){ text, strlen(text) };
   return true;
}

const struct api_target api_target_ir = {
   .name = "ir",
   .stages = (1 << GIR_STAGE_COUNT) - 1,
   .compile = compile,
   .list_statistics = list_statistics,
   .assemble = assemble,
   .disassemble = disassemble,
};
