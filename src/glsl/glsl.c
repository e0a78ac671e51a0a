/* Sorts the sources by stage, and takes each stage through glslang and the SPIR-V reader. */
#include "glsl/front.h"
#include "glsl/shader_test.h"
#include "spirv/spirv.h"

const char *const gir_stage_titles[GIR_STAGE_COUNT] = {
   [GIR_STAGE_VERTEX] = "vertex shader",
   [GIR_STAGE_TESS_CTRL] = "tessellation control shader",
   [GIR_STAGE_TESS_EVAL] = "tessellation evaluation shader",
   [GIR_STAGE_GEOMETRY] = "geometry shader",
   [GIR_STAGE_FRAGMENT] = "fragment shader",
   [GIR_STAGE_COMPUTE] = "compute shader",
};

static const char passthrough_section[] = "vertex shader passthrough";
static const char passthrough_shader[] = "#if __VERSION__ < 130\n"
                                         "attribute vec4 piglit_vertex;\n"
                                         "#else\n"
                                         "in vec4 piglit_vertex;\n"
                                         "#endif\n"
                                         "void main() { gl_Position = piglit_vertex; }\n";

static bool add_shader_test(const struct glsl_front *front, const struct gir_glsl_source *source,
                            struct glsl_stage *stages, struct gir_program *program)
{
   struct gir_shader_test test;
   if (!gir_parse_shader_test(front->arena, front->diag, source, &test))
      return false;

   program->patch_vertices = test.patch_vertices;
   bool has_shader = false;
   for (uint32_t i = 0; i < test.sections.count; i++) {
      const struct gir_test_section *section = &test.sections.items[i];
      struct glsl_unit unit = { { source->file, section->first_line },
                                section->text,
                                test.version ? test.version : front->options->default_version };
      enum gir_stage stage = 0;
      while (stage < GIR_STAGE_COUNT && strcmp(section->name, gir_stage_titles[stage]) != 0)
         stage++;
      if (strcmp(section->name, passthrough_section) == 0) {
         stage = GIR_STAGE_VERTEX;
         unit.text = passthrough_shader;
      }

      if (stage < GIR_STAGE_COUNT) {
         *GIR_PUSH(front->arena, stages[stage].units) = unit;
         has_shader = true;
      } else if (strstr(section->name, "shader") || strstr(section->name, "program")) {
         return gir_fail(front->diag, (struct gir_place){ source->file, section->first_line - 1 },
                         GALLITE_ERROR_UNSUPPORTED, "the section [%s] is not supported",
                         section->name);
      }
   }
   return has_shader ||
          gir_fail(front->diag, (struct gir_place){ source->file }, GALLITE_ERROR_SYNTAX,
                   "there is no [%s] or [%s] section", gir_stage_titles[GIR_STAGE_VERTEX],
                   gir_stage_titles[GIR_STAGE_FRAGMENT]);
}

bool glsl_add_source(const struct glsl_front *front, const struct gir_glsl_source *source,
                     struct glsl_stage stages[GIR_STAGE_COUNT], struct gir_program *program)
{
   if (source->is_shader_test)
      return add_shader_test(front, source, stages, program);

   const char *text = glsl_clean_text(front->arena, front->diag, source);
   *GIR_PUSH(front->arena, stages[source->stage].units) =
      (struct glsl_unit){ { source->file, 1 }, text, front->options->default_version };
   return text;
}

static struct gir_shader *read_stage(const struct glsl_front *front, struct glsl_stage *stage,
                                     const struct gir_shader *previous)
{
   struct glsl_module module;
   if (!glsl_expand(front, stage) || !glsl_compile(front, stage, &module))
      return NULL;
   if (module.highp.uses.count)
      front->options->notes->highp = module.highp;

   const struct gir_spirv_options options = {
      .file = stage->places.items[0].file,
      .optimize = front->options->optimize,
      .invariant_outputs = stage->invariant_outputs,
      .only_floats = front->options->only_floats,
      .previous = previous,
      .glsl_lines = stage->places.items,
      .num_glsl_lines = stage->places.count,
   };
   return gir_read_spirv(front->arena, front->diag, module.words,
                         module.num_words * sizeof(*module.words), &options);
}

bool gir_read_glsl(struct gir_arena *arena, struct gir_diag *diag,
                   const struct gir_glsl_source *sources, size_t num_sources,
                   const struct gir_glsl_options *options, struct gir_program *program)
{
   const struct glsl_front front = { arena, diag, options };
   struct glsl_stage stages[GIR_STAGE_COUNT] = { 0 };
   *program = (struct gir_program){ 0 };

   for (size_t i = 0; i < num_sources; i++) {
      if (!glsl_add_source(&front, &sources[i], stages, program))
         return false;
   }
   const struct gir_shader *previous = NULL;
   for (enum gir_stage stage = 0; stage < GIR_STAGE_COUNT; stage++) {
      stages[stage].stage = stage;
      if (stages[stage].units.count &&
          !(previous = program->stages[stage] = read_stage(&front, &stages[stage], previous)))
         return false;
   }
   return gir_link_program(program);
}
