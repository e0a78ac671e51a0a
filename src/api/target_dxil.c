/* The target `dxil`: a signed container for D3D12. Its listing is in LLVM's syntax. */
#include "api/interface.h"
#include "api/program.h"
#include "api/request.h"
#include "dxil_tess/compile.h"
#include "dxil_tess/listing/listing.h"

enum { PATCH_VERTICES, VULKAN };

static const struct api_setting settings[API_MAX_SETTINGS] = {
   [PATCH_VERTICES] = { "patch-vertices", .has_number = true },
   [VULKAN] = { "vulkan" },
};

/* There is no preamble: D3D12 has no way to run one. */
static bool compile(struct gallite_program *program, const struct api_request *request)
{
   struct dxil_options options = { request->settings[VULKAN], request->settings[PATCH_VERTICES] };
   if (!options.input_points)
      options.input_points = program->stages.patch_vertices;

   const struct dxil_program *code = dxil_compile(program->shader, &program->stages, &options);
   if (code)
      program->binary = (struct api_bytes){ code->container, code->num_words * sizeof(uint32_t) };
   program->code = code;
   return code;
}

static uint64_t count_instrs(const struct bc_function *function)
{
   return function ? function->prologue.count + function->body.count : 0;
}

static uint64_t count_loops(const struct gir_shader *shader)
{
   uint64_t loops = 0;
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      const struct gir_impl *impl = shader->functions.items[i]->impl;
      gir_for_each_def (def, impl)
         loops += gir_is_cf(gir_instr(impl, def), GIR_CF_LOOP);
   }
   return loops;
}

static void list_statistics(const struct gallite_program *program,
                            struct api_statistic statistics[API_MAX_STATISTICS])
{
   const struct dxil_program *code = program->code;
   const struct api_statistic list[] = {
      { "instructions", count_instrs(code->entry_code) + count_instrs(code->patch_code) },
      { "patch_instructions", count_instrs(code->patch_code) },
      { "loops", count_loops(code->shader) },
      { "bytes", program->binary.size },
   };
   memcpy(statistics, list, sizeof(list));
}

static void describe_slots(const struct gir_shader *shader, gir_type_id id, uint32_t first,
                           struct v4_slot *slots)
{
   const struct gir_type *type = gir_type(shader, id);
   for (uint32_t i = 0; type->num_slots && i < type->length; i++) {
      if (type->kind == GIR_TYPE_VECTOR) {
         slots[first].lanes[i] = (struct v4_origin){ V4_UNIFORM, 4 * first + i };
         continue;
      }
      gir_type_id part = type->kind == GIR_TYPE_STRUCT ? type->members[i].type : type->element;
      describe_slots(shader, part, first, slots);
      first += gir_type(shader, part)->num_slots;
   }
}

/* The uniforms are constant buffer 0, a row for each slot. */
static void describe_uniforms(const struct gir_shader *shader, struct api_interface *interface)
{
   interface->num_uniforms = gir_count_slots(shader, GIR_MODE_UNIFORM);
   struct v4_slot *slots = GIR_NEW(shader->arena, struct v4_slot, interface->num_uniforms);
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode == GIR_MODE_UNIFORM)
         describe_slots(shader, variable->type, variable->location, slots);
   }
   interface->uniforms = slots;
}

/* An attribute is fetched by its row of the input signature. */
static void describe_attributes(const struct dxil_program *code, struct api_interface *interface)
{
   const struct gir_shader *shader = code->shader;
   GIR_ARRAY(struct api_attribute_fetch) fetches = { 0 };
   for (uint32_t slot = 0, end = gir_count_slots(shader, GIR_MODE_INPUT); slot < end; slot++) {
      const struct gir_variable *variable = gir_variable_at(shader, GIR_MODE_INPUT, slot);
      if (!variable)
         continue;
      struct dxil_site site = dxil_find_site(&code->inputs, dxil_meaning_of(variable, slot, 0));
      if (site.element)
         *GIR_PUSH(shader->arena, fetches) =
            (struct api_attribute_fetch){ site.element->row + site.row, slot };
   }
   interface->attribute_fetches = fetches.items;
   interface->num_attribute_fetches = fetches.count;
}

static const char *name_of(const struct gir_shader *shader, enum dxil_table table, uint32_t index)
{
   if (table == DXIL_TEXTURES || table == DXIL_SAMPLERS)
      return api_texture_name(shader, index);
   const struct gir_variable *variable = dxil_variable_at(shader, table, index);
   return variable ? variable->name : NULL;
}

static void describe_bindings(const struct dxil_program *code, struct api_interface *interface)
{
   static const char letters[DXIL_CLASS_COUNT] = {
      [DXIL_SRV] = 't', [DXIL_UAV] = 'u', [DXIL_CBV] = 'b', [DXIL_SAMPLER] = 's'
   };
   GIR_ARRAY(struct api_binding) bindings = { 0 };
   for (uint32_t i = 0; i < code->resources.count; i++) {
      const struct dxil_resource *resource = &code->resources.items[i];
      for (uint32_t index = resource->first; index - resource->first < resource->count; index++) {
         const char *name = name_of(code->shader, resource->table, index);
         *GIR_PUSH(code->shader->arena, bindings) =
            (struct api_binding){ name, letters[resource->class], index, resource->space };
      }
   }
   interface->bindings = bindings.items;
   interface->num_bindings = bindings.count;
}

static struct api_interface describe(const struct gallite_program *program)
{
   struct api_interface interface = { 0 };
   describe_uniforms(program->shader, &interface);
   describe_bindings(program->code, &interface);
   if (program->shader->stage == GIR_STAGE_VERTEX)
      describe_attributes(program->code, &interface);
   return interface;
}

static bool assemble(const struct gallite_source *source, struct gir_arena *arena,
                     struct gir_diag *diag, struct api_bytes *result)
{
   (void)arena;
   (void)result;
   return gir_fail(diag, (struct gir_place){ source->name }, GALLITE_ERROR_UNSUPPORTED,
                   "dxil has no assembler; compile the shader's source or its IR");
}

static bool disassemble(const struct gallite_source *source, struct gir_arena *arena,
                        struct gir_diag *diag, struct api_bytes *result)
{
   struct gir_text text = { arena };
   bool done = dxil_list(&text, diag, source->name, source->bytes, source->size);
   *result = (struct api_bytes){ text.chars.items, text.chars.count };
   return done;
}

const struct api_target api_target_dxil = {
   .name = "dxil",
   .stages = 1 << GIR_STAGE_VERTEX | 1 << GIR_STAGE_TESS_CTRL | 1 << GIR_STAGE_TESS_EVAL |
             1 << GIR_STAGE_FRAGMENT,
   .settings = settings,
   .complete = dxil_complete,
   .compile = compile,
   .list_statistics = list_statistics,
   .describe = describe,
   .assemble = assemble,
   .disassemble = disassemble,
};
