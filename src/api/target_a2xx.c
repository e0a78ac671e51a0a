/* The target `a2xx`: vertex and fragment shaders for the Adreno 2xx. */
#include "api/machine_code.h"
#include "api/program.h"
#include "api/request.h"
#include "freedreno_a2xx/compiler/compile.h"
#include "freedreno_a2xx/isa/assembly.h"
#include "freedreno_a2xx/isa/isa.h"

static bool compile_stage(struct gallite_program *program, const struct api_request *request)
{
   struct a2xx_options options = { .preamble = request->preamble,
                                   .binning = request->binning,
                                   .search = request->search,
                                   .source_map = request->source_map };
   if (program->consumer) {
      options.fragment_shader = program->consumer->shader;
      options.fragment_binary = program->consumer->code;
   }
   struct a2xx_binary *code = GIR_NEW(program->shader->arena, struct a2xx_binary, 1);
   if (!a2xx_compile(program->shader, &options, code))
      return false;
   program->code = code;
   program->binary = (struct api_bytes){ code->words, code->num_slots * sizeof(struct a2xx_slot) };
   return true;
}

/* What is wrong with the next stage is told when that is asked for. This one then stands alone. */
static bool compile(struct gallite_program *program, const struct api_request *request)
{
   if (program->next_stage && !request->binning) {
      struct gir_arena *arena = program->shader->arena;
      struct gallite_program *consumer = GIR_NEW(arena, struct gallite_program, 1);
      *consumer = (struct gallite_program){ .diag.log.arena = arena,
                                            .target = program->target,
                                            .shader = program->next_stage };
      consumer->shader->diag = &consumer->diag;
      program->consumer = compile_stage(consumer, request) ? consumer : NULL;
   }
   return compile_stage(program, request);
}

static void list_statistics(const struct gallite_program *program,
                            struct api_statistic statistics[API_MAX_STATISTICS])
{
#define AS_STATISTIC(NAME, name) "unproven-" name,
   static const char *const feature_names[] = { A2XX_FEATURES(AS_STATISTIC) };

   const struct a2xx_binary *code = program->code;
   const struct api_statistic list[] = {
      { "instructions", code->num_instrs },
      { "slots", code->num_slots },
      { "loops", code->num_loops },
      { "registers", code->num_registers },
      { "fetches", code->num_fetches },
      { "waits", code->num_serialized },
      { "varyings", code->num_parameters },
      { "uniforms", code->num_constants },
      { "preamble", api_count_instrs(program->shader->preamble) },
      { "lower-bound", a2xx_lower_bound(code) },
   };
   _Static_assert(GIR_COUNT_OF(list) + A2XX_FEATURE_COUNT <= API_MAX_STATISTICS, "no room");
   memcpy(statistics, list, sizeof(list));

   statistics += GIR_COUNT_OF(list);
   gir_for_each_bit (feature, code->features)
      *statistics++ = (struct api_statistic){ feature_names[feature], 1 };
}

static struct api_interface describe(const struct gallite_program *program)
{
   const struct a2xx_binary *code = program->code;
   struct api_attribute_fetch *fetches = GIR_NEW_UNSET(
      program->shader->arena, struct api_attribute_fetch, code->num_attribute_fetches);
   for (uint32_t i = 0; i < code->num_attribute_fetches; i++)
      fetches[i] = (struct api_attribute_fetch){ code->attribute_fetches[i].slot,
                                                 code->attribute_fetches[i].attribute };

   struct api_interface interface = {
      .discards = code->discards,
      .varyings = code->parameters,
      .num_varyings = code->num_parameters,
      .uniforms = code->constants,
      .num_uniforms = code->num_constants,
      .attribute_fetches = fetches,
      .num_attribute_fetches = code->num_attribute_fetches,
   };
   api_add_port(&interface.inputs, code->reads_generated_parameter,
                (struct api_port){ "generated", "r", code->num_parameters });
   api_add_port(&interface.inputs, program->is_binning,
                (struct api_port){ "vertex_count", "r", A2XX_VERTEX_COUNT_REG });
   api_add_port(&interface.outputs, code->color_lanes,
                (struct api_port){ "color", "export ", A2XX_EXPORT_COLOR });
   api_add_port(&interface.outputs, program->shader->stage == GIR_STAGE_VERTEX,
                (struct api_port){ "position", "export ", A2XX_EXPORT_POSITION });
   api_add_port(&interface.outputs, code->writes_point_size,
                (struct api_port){ "point_size", "export ", A2XX_EXPORT_POINT_SIZE });
   return interface;
}

static bool assemble(const struct gallite_source *source, struct gir_arena *arena,
                     struct gir_diag *diag, struct api_bytes *result)
{
   return api_assemble_words(a2xx_assemble, source, arena, diag, result);
}

static bool disassemble(const struct gallite_source *source, struct gir_arena *arena,
                        struct gir_diag *diag, struct api_bytes *result)
{
   return api_disassemble_words(a2xx_disassemble, source, arena, diag, result);
}

/* The GPU has one colour buffer, but shaders may name more: only the first is kept. */
static const struct gir_glsl_limits glsl_limits = {
   .draw_buffers = 8,
   .vertex_attribs = 16,
   .varying_vectors = A2XX_PARAMETER_COUNT,
   .vertex_uniform_vectors = A2XX_CONSTANT_COUNT,
   .fragment_uniform_vectors = 224,
   .vertex_texture_units = 4,
   .fragment_texture_units = 16,
};

const struct api_target api_target_a2xx = {
   .name = "a2xx",
   .stages = 1 << GIR_STAGE_VERTEX | 1 << GIR_STAGE_FRAGMENT,
   .glsl_limits = &glsl_limits,
   .has_binning = true,
   .compile = compile,
   .list_statistics = list_statistics,
   .describe = describe,
   .assemble = assemble,
   .disassemble = disassemble,
};
