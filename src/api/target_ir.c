/* The target `ir`: any stage, optimised but not lowered for a GPU. Its binary is serialized IR,
 * and its assembly language is the IR's text form. */
#include "api/program.h"
#include "ir/passes/passes.h"
#include "ir/serialize/serialize.h"
#include "ir/text/text.h"

/* Cheaper than a branch on any GPU; a back end flattens further as it sees fit. */
enum { FLATTEN_COST = 4 };

/* There is no preamble here: what is worth moving depends on the GPU. */
static bool compile(struct gallite_program *program, const struct api_request *request)
{
   (void)request;
   struct gir_shader *shader = program->shader;
   if (!gir_optimize(shader) || !gir_opt_flatten(shader, FLATTEN_COST) || !gir_opt_simplify(shader))
      return false;
   program->binary.data = gir_serialize(shader, &program->binary.size);
   return true;
}

static void list_statistics(const struct gallite_program *program,
                            struct api_statistic statistics[API_MAX_STATISTICS])
{
   const struct gir_impl *impl = program->shader->entry->impl;
   uint64_t loops = 0;
   gir_for_each_def (def, impl)
      loops += gir_is_cf(gir_instr(impl, def), GIR_CF_LOOP);

   const struct api_statistic list[] = {
      { "instructions", api_count_instrs(program->shader->entry) },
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
