/* The target `mali400`: fragment shaders for the Utgard PP. */
#include "api/machine_code.h"
#include "api/program.h"
#include "api/request.h"
#include "ir/clone.h"
#include "lima_pp/compiler/compile.h"
#include "lima_pp/isa/assembly.h"
#include "lima_pp/warnings/warnings.h"

static bool compile(struct gallite_program *program, const struct api_request *request)
{
   struct gir_shader *shader = program->shader;
   struct gir_shader *as_read =
      request->warnings ? gir_clone_shader(shader->arena, shader->diag, shader) : NULL;
   const struct pp_options options = { .preamble = request->preamble,
                                       .search = request->search,
                                       .source_map = request->source_map || request->warnings };
   struct pp_binary *code = GIR_NEW(shader->arena, struct pp_binary, 1);
   if (!pp_compile(shader, &options, code))
      return false;
   if (as_read)
      pp_warn(&(struct pp_review){ request->warnings, as_read, &request->notes->highp, code,
                                   request->preamble });
   program->code = code;
   program->binary = (struct api_bytes){ code->words, code->num_words * sizeof(uint32_t) };
   return true;
}

static void list_statistics(const struct gallite_program *program,
                            struct api_statistic statistics[API_MAX_STATISTICS])
{
   const struct pp_binary *code = program->code;
   const struct api_statistic list[] = {
      { "instructions", code->num_instrs },
      { "words", code->num_words },
      { "loops", code->num_loops },
      { "registers", code->num_registers },
      { "stack", code->num_stack_slots },
      { "varyings", code->num_varyings },
      { "uniforms", code->num_uniforms },
      { "preamble", api_count_instrs(program->shader->preamble) },
      { "lower-bound", pp_lower_bound(code) },
   };
   memcpy(statistics, list, sizeof(list));
}

static struct api_interface describe(const struct gallite_program *program)
{
   const struct pp_binary *code = program->code;
   struct api_interface interface = {
      .discards = code->discards,
      .varyings = code->varyings,
      .num_varyings = code->num_varyings,
      .uniforms = code->uniforms,
      .num_uniforms = code->num_uniforms,
   };
   api_add_port(&interface.outputs, code->writes_color,
                (struct api_port){ "color", "$", code->color_register });
   api_add_port(&interface.outputs, code->writes_depth,
                (struct api_port){ "depth", "$", code->depth_register });
   return interface;
}

static bool assemble(const struct gallite_source *source, struct gir_arena *arena,
                     struct gir_diag *diag, struct api_bytes *result)
{
   return api_assemble_words(pp_assemble, source, arena, diag, result);
}

static bool disassemble(const struct gallite_source *source, struct gir_arena *arena,
                        struct gir_diag *diag, struct api_bytes *result)
{
   return api_disassemble_words(pp_disassemble, source, arena, diag, result);
}

/* The GPU has one colour buffer, but shaders may name more: only the first is kept. The vertex
 * stage is not compiled here, so it has a desktop GPU's limits. */
static const struct gir_glsl_limits glsl_limits = {
   .draw_buffers = 8,
   .vertex_attribs = 16,
   .varying_vectors = PP_VARYING_SLOTS,
   .vertex_uniform_vectors = 1024,
   .fragment_uniform_vectors = 2048,
   .vertex_texture_units = 16,
   .fragment_texture_units = 16,
};

const struct api_target api_target_mali400 = {
   .name = "mali400",
   .stages = 1 << GIR_STAGE_FRAGMENT,
   .glsl_limits = &glsl_limits,
   .compile = compile,
   .list_statistics = list_statistics,
   .describe = describe,
   .assemble = assemble,
   .disassemble = disassemble,
};
