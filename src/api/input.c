#include "api/input.h"

#include "api/kind.h"
#include "api/target_tgsi.h"
#include "clc/clc.h"
#include "ir/serialize/serialize.h"
#include "ir/text/text.h"
#include "spirv/spirv.h"
#include "tgsi/tgsi.h"

struct input {
   struct gallite_source source;
   struct api_kind kind;
};

struct reading {
   const struct api_request *request;
   bool optimize;
   struct gir_arena *arena;
   struct gir_diag *diag;
   struct input *inputs;
   struct gir_program program;
   bool *constants_taken;
};

struct gallite_source api_without_bom(struct gallite_source source)
{
   static const char bom[] = { '\xef', '\xbb', '\xbf' };
   if (source.size >= sizeof(bom) && memcmp(source.bytes, bom, sizeof(bom)) == 0) {
      source.bytes = (const char *)source.bytes + sizeof(bom);
      source.size -= sizeof(bom);
   }
   return source;
}

static struct gir_place place_of(const struct input *input)
{
   return (struct gir_place){ input->source.name };
}

static bool identify(struct reading *r, struct gallite_source source, struct input *input)
{
   if (!source.bytes && source.size)
      return api_fail_argument(r->diag, "a source has a size, but no bytes");

   /* The shader's places outlive the call. */
   source.name = source.name ? gir_strndup(r->arena, source.name, strlen(source.name)) : "<source>";
   source.bytes = source.bytes ? source.bytes : "";
   input->source = api_without_bom(source);
   if (source.size > GALLITE_MAX_SOURCE_SIZE)
      return gir_fail_limit(r->diag, place_of(input), "bytes of source", source.size,
                            GALLITE_MAX_SOURCE_SIZE);

   if (source.kind)
      return api_find_kind(source.kind, &input->kind) ||
             api_fail_argument(r->diag, "there is no kind of source '%s'", source.kind);
   if (!api_kind_of_name(source.name, &input->kind))
      input->kind = api_kind_of_bytes(input->source.bytes, input->source.size);
   return true;
}

static bool fail_stage(struct reading *r)
{
   struct gir_text names = { r->arena };
   gir_for_each_bit (stage, r->request->stages)
      gir_text_printf(&names, "%s%s", names.chars.count ? " or " : "", gir_stage_names[stage]);
   return gir_fail(r->diag, place_of(r->inputs), GALLITE_ERROR_STAGE,
                   "there is no %s shader here to compile for %s", gir_text_string(&names),
                   r->request->target->name);
}

static bool is_glsl(const struct input *input)
{
   return input->kind.language == API_GLSL || input->kind.language == API_SHADER_TEST;
}

/* The GPUs with limits of their own are those of GL 2. */
static bool has_only_floats(const struct api_request *request)
{
   return request->target->glsl_limits ||
          (request->target == &api_target_tgsi && request->settings[API_TGSI_ONLY_FLOATS]);
}

static bool read_glsl(struct reading *r)
{
   const struct api_request *request = r->request;
   struct gir_glsl_source *sources =
      GIR_NEW_UNSET(r->arena, struct gir_glsl_source, request->num_sources);
   unsigned possible_stages = 0;

   for (size_t i = 0; i < request->num_sources; i++) {
      const struct input *input = &r->inputs[i];
      bool is_shader_test = input->kind.language == API_SHADER_TEST;
      enum gir_stage stage = input->kind.stage;
      if (stage == GIR_STAGE_COUNT && !is_shader_test && gir_count_bits(request->stages) > 1)
         return gir_fail(r->diag, place_of(input), GALLITE_ERROR_STAGE,
                         "the name of this GLSL source does not tell its stage; choose one");
      if (stage == GIR_STAGE_COUNT)
         stage = gir_first_bit(request->stages);
      possible_stages |= 1u << stage;
      sources[i] = (struct gir_glsl_source){ input->source.name, input->source.bytes,
                                             input->source.size, is_shader_test, stage };
   }
   if (!(possible_stages & request->stages) && !request->target->complete)
      return fail_stage(r);

   struct gir_glsl_options options = {
      .optimize = r->optimize,
      .only_floats = has_only_floats(request),
      .defines = request->defines.items,
      .num_defines = request->defines.count,
      .include_paths = request->include_paths.items,
      .num_include_paths = request->include_paths.count,
      .limits = request->target->glsl_limits,
      .notes = request->notes,
   };
   return gir_read_glsl(r->arena, r->diag, sources, request->num_sources, &options, &r->program);
}

static struct gir_shader *read_spirv(struct reading *r, const struct gallite_source *source)
{
   const struct api_request *request = r->request;
   const struct gir_spirv_options options = {
      .file = source->name,
      .optimize = r->optimize,
      .only_floats = has_only_floats(request),
      .combines_samplers = request->target == &api_target_tgsi,
      .entry = request->entry,
      .stages = request->stages,
      .constants = request->constants.items,
      .constants_taken = r->constants_taken,
      .num_constants = request->constants.count,
   };
   return gir_read_spirv(r->arena, r->diag, source->bytes, source->size, &options);
}

static struct gir_shader *read_shader(struct reading *r, const struct input *input)
{
   const struct gallite_source *source = &input->source;
   switch (input->kind.language) {
   case API_TGSI:
      return tgsi_read(r->arena, r->diag, source->name, source->bytes, source->size, r->optimize);
   case API_SPIRV: return read_spirv(r, source);
   case API_IR_TEXT: return gir_parse(r->arena, r->diag, source->name, source->bytes, source->size);
   default: return gir_deserialize(r->arena, r->diag, source->name, source->bytes, source->size);
   }
}

static const char *unless_empty(const char *text)
{
   return text && *text ? text : NULL;
}

/* The library is loaded only for a kernel that calls it. */
static bool link_kernel(struct reading *r, struct gir_shader *kernel)
{
   uint32_t import = 0;
   while (import < kernel->functions.count && kernel->functions.items[import]->impl)
      import++;
   if (import == kernel->functions.count)
      return true;

   const struct gir_function *missing = kernel->functions.items[import];
   if (!r->request->libclc)
      return gir_fail(r->diag, gir_clc_first_call(kernel, missing), GALLITE_ERROR_LINK,
                      "%s is not defined; the kernel must be linked with libclc", missing->name);

   const struct gir_clc_options options = { unless_empty(r->request->libclc),
                                            unless_empty(r->request->cache),
                                            kernel->info[GIR_INFO_address_bits] };
   const struct gir_shader *library = gir_clc_load(r->arena, r->diag, &options);
   return library && gir_clc_link(kernel, library);
}

/* TGSI and IR come with their varyings already placed, so only SPIR-V is linked. */
static bool read_stage_by_stage(struct reading *r)
{
   for (size_t i = 0; i < r->request->num_sources; i++) {
      struct gir_shader *shader = read_shader(r, &r->inputs[i]);
      if (!shader)
         return false;
      if (!shader->entry && r->request->target != &api_target_ir)
         return gir_fail(r->diag, place_of(&r->inputs[i]), GALLITE_ERROR_INVALID,
                         "the shader has no entry point");
      if (r->program.stages[shader->stage])
         return gir_fail(r->diag, place_of(&r->inputs[i]), GALLITE_ERROR_LINK,
                         "there is already a %s shader", gir_stage_names[shader->stage]);
      if (shader->entry && shader->info[GIR_INFO_address_bits] && !link_kernel(r, shader))
         return false;
      r->program.stages[shader->stage] = shader;
   }
   return r->inputs->kind.language != API_SPIRV || gir_link_program(&r->program);
}

/* A misspelt name would otherwise compile another shader than was meant. */
static bool check_options_taken(const struct reading *r)
{
   const struct api_request *request = r->request;
   for (uint32_t i = 0; i < request->constants.count; i++) {
      if (!r->constants_taken[i])
         return gir_fail(r->diag, place_of(r->inputs), GALLITE_ERROR_INVALID,
                         "no specialisation constant matches '%s'", request->constants.items[i]);
   }
   return !request->entry || r->inputs->kind.language == API_SPIRV ||
          !strcmp(request->entry, "main") ||
          gir_fail(r->diag, place_of(r->inputs), GALLITE_ERROR_STAGE,
                   "there is no entry point '%s'; only SPIR-V has several", request->entry);
}

struct gir_shader *api_read(const struct api_request *request, bool optimize,
                            struct gir_arena *arena, struct gir_diag *diag,
                            struct gir_program *stages)
{
   struct input *inputs = GIR_NEW_UNSET(arena, struct input, request->num_sources);
   struct reading r = { request, optimize, arena, diag, inputs };
   r.constants_taken = GIR_NEW(arena, bool, request->constants.count);
   for (size_t i = 0; i < request->num_sources; i++) {
      if (!identify(&r, request->sources[i], &inputs[i]))
         return NULL;
      if (inputs[i].kind.language != inputs->kind.language &&
          !(is_glsl(&inputs[i]) && is_glsl(inputs))) {
         gir_fail(diag, place_of(&inputs[i]), GALLITE_ERROR_LINK,
                  "this cannot be linked with %s, which is in another language",
                  inputs->source.name);
         return NULL;
      }
   }
   if (!(is_glsl(inputs) ? read_glsl(&r) : read_stage_by_stage(&r)) || !check_options_taken(&r) ||
       (request->target->complete && !request->target->complete(&r.program)))
      return NULL;
   if (stages)
      *stages = r.program;

   for (unsigned stage = gir_bit_width(request->stages); stage-- > 0;) {
      if (request->stages >> stage & 1 && r.program.stages[stage])
         return r.program.stages[stage];
   }
   fail_stage(&r);
   return NULL;
}
