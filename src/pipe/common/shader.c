#include "pipe/common/shader.h"

#include "api/input.h"
#include "ir/interp/interp.h"
#include "ir/passes/passes.h"
#include "ir/serialize/serialize.h"
#include "pipe/common/screen.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static void note_variable(struct pipe_shader_facts *facts, const struct gir_variable *variable)
{
   if (variable->mode == GIR_MODE_INPUT) {
      facts->has_flat_inputs |= variable->interpolation == GIR_INTERP_FLAT;
      facts->has_color_inputs |= variable->interpolation == GIR_INTERP_COLOR;
   } else if (variable->mode == GIR_MODE_OUTPUT) {
      facts->writes_back_colors |= variable->semantic == GIR_SEMANTIC_BACK_COLOR;
      facts->writes_colors |= facts->writes_back_colors || variable->semantic == GIR_SEMANTIC_COLOR;
      facts->writes_depth |= variable->semantic == GIR_SEMANTIC_FRAG_DEPTH;
   }
}

static bool find_facts(const struct gir_shader *ir, struct pipe_shader_facts *facts)
{
   *facts = (struct pipe_shader_facts){ gir_count_slots(ir, GIR_MODE_UNIFORM),
                                        gir_count_slots(ir, GIR_MODE_INPUT) };
   for (uint32_t i = 0; i < ir->variables.count; i++)
      note_variable(facts, &ir->variables.items[i]);

   const struct gir_impl *impl = ir->entry->impl;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      facts->reads_facing |= gir_is_intrinsic(instr, GIR_INTRINSIC_load_front_face);
      facts->reads_point_coord |= gir_is_intrinsic(instr, GIR_INTRINSIC_load_point_coord);
      if (instr->type != GIR_INSTR_TEX)
         continue;

      struct gir_tex tex = gir_tex_unpack(impl, instr);
      if (tex.texture >= PIPE_MAX_UNITS)
         return gir_fail_limit(ir->diag, gir_place_of(ir, instr->loc), "texture units",
                               tex.texture + UINT64_C(1), PIPE_MAX_UNITS);
      facts->units |= 1u << tex.texture;
      facts->shadow_units |= (unsigned)gir_tex_compares(&tex) << tex.texture;
      facts->dims[tex.texture] = tex.dim;
   }
   return facts->num_constants <= PIPE_MAX_CONSTANTS ||
          gir_fail_limit(ir->diag, gir_place_of(ir, 0), "uniform vectors", facts->num_constants,
                         PIPE_MAX_CONSTANTS);
}

/* Loops stay rolled where they can: a compiler may find that they fit only so. */
static bool prepare(struct gir_shader *ir)
{
   if (ir->preamble)
      return gir_fail(ir->diag, gir_place_of(ir, 0), GALLITE_ERROR_UNSUPPORTED,
                      "this IR has been compiled already: it has a preamble");
   return gir_inline_functions(ir) &&
          (!gir_impl_has(ir->entry->impl, GIR_INSTR_DEREF) || gir_optimize(ir)) &&
          gir_lower_tex(ir, &(struct gir_lower_tex_options){ .texture_offset = true });
}

static bool has_initializers(const struct gir_shader *ir)
{
   for (uint32_t i = 0; i < ir->variables.count; i++) {
      if (ir->variables.items[i].initializer)
         return true;
   }
   return false;
}

struct creation {
   struct api_arguments arguments;
   enum gir_stage stage;
   struct gir_diag diag;

   struct gir_shader *ir;
   struct pipe_shader_facts facts;
   const void *bytes;
   size_t size;
};

static void read_sources(void *data)
{
   struct creation *c = data;
   struct gir_arena *arena = c->diag.log.arena;
   struct api_request request;
   if (!api_parse_request(&c->arguments, arena, &c->diag, &request))
      return;

   request.stages = 1u << c->stage;
   c->ir = api_read(&request, true, arena, &c->diag, NULL);
   if (!c->ir || !prepare(c->ir) || !find_facts(c->ir, &c->facts))
      return;
   if (request.warnings_as_errors && c->diag.log.chars.count)
      gir_fail(&c->diag, gir_place_of(c->ir, 0), GALLITE_ERROR_WARNING,
               "warnings are treated as errors");
   c->bytes = gir_serialize(c->ir, &c->size);
}

struct gallite_shader *
gallite_shader_create(struct gallite_screen *screen, enum gallite_stage stage,
                      const struct gallite_source *sources, size_t num_sources,
                      const struct gallite_option *options, size_t num_options)
{
   if (!pipe_check_stage(screen, stage))
      return NULL;
   struct creation c = { { gallite_screen_target(screen), sources, num_sources, options,
                           num_options },
                         stage == GALLITE_STAGE_VERTEX ? GIR_STAGE_VERTEX : GIR_STAGE_FRAGMENT,
                         { .log.arena = &screen->scratch } };
   gir_arena_reset(&screen->scratch);
   pipe_run_compiler(screen, &c.diag, read_sources, &c);
   if (c.diag.error) {
      pipe_fail_diag(screen, &c.diag);
      return NULL;
   }

   struct gallite_shader *shader = pipe_calloc(screen, 1, sizeof(*shader) + c.size);
   if (!shader)
      return NULL;
   XXH128_hash_t hash = XXH3_128bits(c.bytes, c.size);
   *shader = (struct gallite_shader){ screen, 1, stage, c.facts, NULL, { hash.low64, hash.high64 },
                                      c.size };
   memcpy(shader->ir, c.bytes, c.size);
   if (!has_initializers(c.ir))
      return shader;

   shader->initializers = pipe_calloc(screen, c.facts.num_constants, sizeof(*shader->initializers));
   if (!shader->initializers) {
      free(shader);
      return NULL;
   }
   gir_apply_initializers(c.ir, *shader->initializers, c.facts.num_constants);
   return shader;
}

void gallite_shader_destroy(struct gallite_shader *shader)
{
   if (!shader || --shader->references)
      return;
   free(shader->initializers);
   free(shader);
}

struct gir_shader *pipe_shader_ir(const struct gallite_shader *shader, struct gir_diag *diag)
{
   return gir_deserialize(diag->log.arena, diag, "<shader>", shader->ir, shader->size);
}

struct search {
   const struct gallite_shader *shader;
   enum gallite_binding binding;
   const char *name;
   struct gir_diag diag;
   int32_t found;
};

static void find_variable(void *data)
{
   struct search *s = data;
   const struct gir_shader *ir = pipe_shader_ir(s->shader, &s->diag);
   enum gir_mode mode = s->binding == GALLITE_BINDING_ATTRIBUTE ? GIR_MODE_INPUT : GIR_MODE_UNIFORM;
   bool is_texture = s->binding == GALLITE_BINDING_TEXTURE;
   for (uint32_t i = 0; ir && i < ir->variables.count; i++) {
      const struct gir_variable *variable = &ir->variables.items[i];
      const struct gir_type *type = gir_type(ir, variable->type);
      if (variable->mode == mode && variable->name && strcmp(variable->name, s->name) == 0 &&
          (is_texture ? type->num_samplers : type->num_slots))
         s->found = (int32_t)(is_texture ? variable->texture_unit : variable->location);
   }
}

int32_t gallite_shader_find(const struct gallite_shader *shader, enum gallite_binding binding,
                            const char *name)
{
   struct gallite_screen *screen = shader->screen;
   struct search search = { shader, binding, name, { .log.arena = &screen->scratch }, -1 };
   gir_arena_reset(&screen->scratch);
   if ((unsigned)binding <= GALLITE_BINDING_TEXTURE)
      pipe_run_compiler(screen, &search.diag, find_variable, &search);
   return search.found;
}
