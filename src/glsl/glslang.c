/* Compiles one stage to SPIR-V with glslang.
 *
 * glslang promises SPIR-V only for modern GLSL. It makes it for the old versions too, if it is told
 * of no client and no target, and is given one program for each stage. */
#include "glsl/front.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <inttypes.h>
#include <pthread.h>

enum { GLSL_ES_100 = 100, GLSL_110 = 110, GLSL_130 = 130, GLSL_140 = 140, SPIRV_1_0 = 0x00010000 };

/* Accepts, with a warning, what drivers commonly do: `1.0f` in 1.10, or no default precision. */
static const glslang_messages_t messages = GLSLANG_MSG_RELAXED_ERRORS_BIT;

static const glslang_stage_t glslang_stages[GIR_STAGE_COUNT] = {
   [GIR_STAGE_VERTEX] = GLSLANG_STAGE_VERTEX,
   [GIR_STAGE_TESS_CTRL] = GLSLANG_STAGE_TESSCONTROL,
   [GIR_STAGE_TESS_EVAL] = GLSLANG_STAGE_TESSEVALUATION,
   [GIR_STAGE_GEOMETRY] = GLSLANG_STAGE_GEOMETRY,
   [GIR_STAGE_FRAGMENT] = GLSLANG_STAGE_FRAGMENT,
   [GIR_STAGE_COMPUTE] = GLSLANG_STAGE_COMPUTE,
};

/* Each of these would harm some other shader, so it waits until glslang fails for want of it. */
enum remedy {
   /* The generator lacks the noise functions. */
   ZERO_NOISE = 1 << 0,
   /* Old GLSL lets a shader hide them with its own, whatever those return. */
   OWN_NOISE = 1 << 1,
   /* glslang does not fold two matrix functions, so they cannot initialise a constant. */
   COMPUTED_CONSTANTS = 1 << 2,
   /* Mesa has min, max and clamp of integers in every version, and shaders rely on it. */
   INTEGER_FUNCTIONS = 1 << 3,
};

/* One try at compiling the stage. */
struct attempt {
   const struct glsl_front *front;
   const struct glsl_stage *stage;
   unsigned guessed_version;
   unsigned remedies;

   glslang_shader_t **shaders;
   glslang_program_t *program;

   struct gir_text log;
   enum gallite_error error;
   const char *complaint; /* of the generator, or NULL */
   struct glsl_module module;
   const char *crash; /* its cause, or NULL */
};

/* The attempt that has this thread in glslang, or NULL. */
static _Thread_local struct attempt *running;

bool gir_glslang_is_running(void)
{
   return running;
}

void gir_abandon_glslang(const char *cause)
{
   running->crash = cause;
   gir_arena_exhausted(running->front->arena);
}

static glslang_resource_t resources_for(const struct gir_glsl_limits *limits)
{
   enum { FIXED_FUNCTION_UNITS = 8, DESKTOP_DRAW_BUFFERS = 8 };
   glslang_resource_t resources = *glslang_default_resource();
   resources.max_lights = resources.max_clip_planes = FIXED_FUNCTION_UNITS;
   resources.max_texture_units = resources.max_texture_coords = FIXED_FUNCTION_UNITS;
   resources.max_draw_buffers = DESKTOP_DRAW_BUFFERS;
   resources.max_varying_vectors = resources.max_varying_floats / 4;
   if (!limits)
      return resources;

   resources.max_draw_buffers = (int)limits->draw_buffers;
   resources.max_vertex_attribs = (int)limits->vertex_attribs;
   resources.max_varying_vectors = (int)limits->varying_vectors;
   resources.max_vertex_uniform_vectors = (int)limits->vertex_uniform_vectors;
   resources.max_fragment_uniform_vectors = (int)limits->fragment_uniform_vectors;
   resources.max_vertex_texture_image_units = (int)limits->vertex_texture_units;
   resources.max_texture_image_units = (int)limits->fragment_texture_units;

   resources.max_varying_floats = 4 * resources.max_varying_vectors;
   resources.max_varying_components = resources.max_varying_floats;
   resources.max_vertex_uniform_components = 4 * resources.max_vertex_uniform_vectors;
   resources.max_fragment_uniform_components = 4 * resources.max_fragment_uniform_vectors;
   resources.max_combined_texture_image_units =
      resources.max_vertex_texture_image_units + resources.max_texture_image_units;
   return resources;
}

static const char *macros_for(const struct attempt *attempt, const struct glsl_unit *unit)
{
   /* ftransform() crashes the generator. */
   struct gir_text preamble = { attempt->front->arena };
   gir_text_printf(&preamble, "#ifndef GL_ES\n"
                              "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)\n"
                              "#endif\n");
   if (unit->draws_instanced)
      gir_text_printf(&preamble, "#define gl_InstanceIDARB gl_InstanceID\n");

   /* Zero is what GLSL 4.40 settled on. */
   for (int n = 1; n <= 4; n++) {
      if (attempt->remedies & OWN_NOISE)
         gir_text_printf(&preamble, "#define noise%d own_noise%d\n", n, n);
      else if (attempt->remedies & ZERO_NOISE)
         gir_text_printf(&preamble, "#define noise%d(seed) (vec4(0.0).%.*s)\n", n, n, "xyzw");
   }

   const struct gir_glsl_options *options = attempt->front->options;
   for (size_t i = 0; i < options->num_defines; i++) {
      const char *define = options->defines[i], *equals = strchrnul(define, '=');
      gir_text_printf(&preamble, "#define %.*s %s\n", (int)(equals - define), define,
                      *equals ? equals + 1 : "");
   }
   return gir_text_string(&preamble);
}

static const char *extensions_for(const struct attempt *attempt)
{
   struct gir_text preamble = { attempt->front->arena };
   gir_text_printf(&preamble, "#extension GL_ARB_texture_rectangle : enable\n");
   /* glslang asks for this even in vertex shaders, where texture2DLod() is part of GLSL. */
   if (attempt->stage->stage == GIR_STAGE_VERTEX)
      gir_text_printf(&preamble, "#extension GL_ARB_shader_texture_lod : enable\n");
   if (attempt->remedies & COMPUTED_CONSTANTS)
      gir_text_printf(&preamble, "#extension GL_ARB_shading_language_420pack : enable\n");
   return gir_text_string(&preamble);
}

static bool is_es(unsigned version)
{
   return version == GLSL_ES_100 || version == 300 || version == 310 || version == 320;
}

static bool check_shape(struct attempt *attempt, const char *preprocessed)
{
   struct glsl_excess excess = glsl_check_shape(attempt->front->arena, preprocessed);
   if (!excess.what)
      return true;

   attempt->error = GALLITE_ERROR_LIMIT;
   gir_text_printf(&attempt->log,
                   "ERROR: 0:%" PRIu32 ": %s: needs %" PRIu64 ", the limit is %" PRIu64 "\n",
                   excess.line, excess.what, excess.needs, excess.limit);
   return false;
}

/* The preprocessor makes two static strings on first use, behind a guard that TSan cannot see in a
 * distribution's build, so one thread goes first. It keeps the input's version, since each version
 * costs a table of built-ins. */
static void prime_preprocessor(glslang_input_t input)
{
   static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
   static bool primed;
   pthread_mutex_lock(&lock);
   if (!primed) {
      input.code = "two tokens";
      glslang_shader_t *shader = glslang_shader_create(&input);
      primed = glslang_shader_preprocess(shader, &input);
      glslang_shader_delete(shader);
   }
   pthread_mutex_unlock(&lock);
}

static bool parse(struct attempt *attempt, uint32_t index, const glslang_resource_t *resources)
{
   const struct glsl_unit *unit = &attempt->stage->units.items[index];
   unsigned version = unit->version           ? unit->version
                      : unit->default_version ? unit->default_version
                                              : attempt->guessed_version;
   const glslang_input_t input = {
      .language = GLSLANG_SOURCE_GLSL,
      .stage = glslang_stages[attempt->stage->stage],
      .code = unit->code,
      .default_version = (int)version,
      .default_profile = is_es(version) ? GLSLANG_ES_PROFILE : GLSLANG_NO_PROFILE,
      .messages = messages,
      .resource = resources,
   };
   prime_preprocessor(input);
   glslang_shader_t *shader = attempt->shaders[index] = glslang_shader_create(&input);

   /* glslang knows gl_InstanceID only from the version that took it in. */
   unsigned needed = unit->draws_instanced                   ? GLSL_140
                     : attempt->remedies & INTEGER_FUNCTIONS ? GLSL_130
                                                             : 0;
   if (!is_es(version) && version < needed)
      glslang_shader_set_glsl_version(shader, (int)needed);

   /* The parser reads the preprocessor's output, where an #extension would precede #version. */
   glslang_shader_set_preamble(shader, macros_for(attempt, unit));
   bool parsed = glslang_shader_preprocess(shader, &input);
   if (parsed && !check_shape(attempt, glslang_shader_get_preprocessed_code(shader)))
      return false;
   if (parsed && attempt->front->options->notes && attempt->stage->stage == GIR_STAGE_FRAGMENT)
      glsl_find_highp(attempt->front->arena, attempt->stage,
                      glslang_shader_get_preprocessed_code(shader), &attempt->module.highp);

   glslang_shader_set_preamble(shader, is_es(version) ? "" : extensions_for(attempt));
   parsed = parsed && glslang_shader_parse(shader, &input);
   gir_text_printf(&attempt->log, "%s", glslang_shader_get_info_log(shader));
   attempt->error = parsed ? GALLITE_OK : GALLITE_ERROR_INVALID;
   return parsed;
}

static void generate(struct attempt *attempt)
{
   struct gir_arena *arena = attempt->front->arena;
   glslang_stage_t stage = glslang_stages[attempt->stage->stage];
   glslang_spv_options_t options = { .generate_debug_info = true, .disable_optimizer = true };
   glslang_program_set_source_file(attempt->program, stage, "");
   glslang_program_SPIRV_generate_with_options(attempt->program, stage, &options);

   const char *complaint = glslang_program_SPIRV_get_messages(attempt->program);
   if (complaint && *complaint) {
      attempt->complaint = gir_strndup(arena, complaint, strcspn(complaint, "\n"));
      attempt->error = GALLITE_ERROR_UNSUPPORTED;
      return;
   }
   struct glsl_module *module = &attempt->module;
   module->num_words = glslang_program_SPIRV_get_size(attempt->program);
   module->words = gir_memdup(arena, glslang_program_SPIRV_get_ptr(attempt->program),
                              module->num_words, sizeof(uint32_t));
   module->words[1] = SPIRV_1_0;
}

static void run_glslang(void *data)
{
   struct attempt *attempt = data;
   glslang_resource_t resources = resources_for(attempt->front->options->limits);
   attempt->program = glslang_program_create();
   for (uint32_t i = 0; i < attempt->stage->units.count; i++) {
      if (!parse(attempt, i, &resources))
         return;
      glslang_program_add_shader(attempt->program, attempt->shaders[i]);
   }

   if (glslang_program_link(attempt->program, messages)) {
      generate(attempt);
   } else {
      gir_text_printf(&attempt->log, "%s", glslang_program_get_info_log(attempt->program));
      attempt->error = GALLITE_ERROR_LINK;
   }
}

static struct attempt try_compile(const struct glsl_front *front, const struct glsl_stage *stage,
                                  unsigned guessed_version, unsigned remedies)
{
   struct attempt attempt = { front, stage, guessed_version, remedies, .log.arena = front->arena };
   attempt.shaders = GIR_NEW(front->arena, glslang_shader_t *, stage->units.count);

   running = &attempt;
   bool finished = gir_arena_guard(front->arena, run_glslang, &attempt);
   running = NULL;
   glslang_program_delete(attempt.program);
   for (uint32_t i = 0; i < stage->units.count; i++)
      glslang_shader_delete(attempt.shaders[i]);

   if (attempt.crash) {
      attempt.error = GALLITE_ERROR_UNSUPPORTED;
      gir_text_printf(&attempt.log, "ERROR: glslang crashes on this shader (%s)\n", attempt.crash);
   } else if (!finished) {
      gir_arena_exhausted(front->arena);
   }
   return attempt;
}

static bool needs_guess(const struct glsl_stage *stage)
{
   for (uint32_t i = 0; i < stage->units.count; i++) {
      if (!stage->units.items[i].version && !stage->units.items[i].default_version)
         return true;
   }
   return false;
}

/* Of two attempts, the one that gets further is likely what the author meant. */
static unsigned long progress(const struct attempt *attempt)
{
   switch (attempt->error) {
   case GALLITE_ERROR_LIMIT:
   case GALLITE_ERROR_INVALID: return glsl_first_error_line(gir_text_string(&attempt->log));
   case GALLITE_ERROR_LINK: return UINT32_MAX - 2;
   case GALLITE_ERROR_UNSUPPORTED: return UINT32_MAX - 1;
   default: return UINT32_MAX;
   }
}

static bool mentions(const struct glsl_stage *stage, const char *name)
{
   for (uint32_t i = 0; i < stage->units.count; i++) {
      if (strstr(stage->units.items[i].code, name))
         return true;
   }
   return false;
}

static unsigned wanted_remedies(const struct attempt *attempt)
{
   const char *log = gir_text_string(&attempt->log);
   unsigned remedies = attempt->remedies | (attempt->complaint ? ZERO_NOISE : 0);
   if (strstr(log, "'noise") && strstr(log, "must have the same return type"))
      remedies |= OWN_NOISE;
   if (strstr(log, "'non-constant initializer'") &&
       (mentions(attempt->stage, "transpose") || mentions(attempt->stage, "matrixCompMult")))
      remedies |= COMPUTED_CONSTANTS;
   if (strstr(log, "'min' : no matching") || strstr(log, "'max' : no matching") ||
       strstr(log, "'clamp' : no matching"))
      remedies |= INTEGER_FUNCTIONS;
   return remedies;
}

/* glslang's tables of built-ins are costly, and stay for the life of the process. */
static void start_glslang(void)
{
   glslang_initialize_process();
}

static bool has_warnings(const struct attempt *attempt)
{
   return strstr(gir_text_string(&attempt->log), "WARNING");
}

/* A shader that first tests for highp can do without it, so only what it asks for anyway counts. */
static void drop_optional_highp(struct attempt *best)
{
   if (!mentions(best->stage, GLSL_HIGHP_MACRO))
      return;
   struct glsl_stage modest = glsl_hide_highp_macro(best->front->arena, best->stage);
   struct attempt other = try_compile(best->front, &modest, best->guessed_version, best->remedies);
   if (!other.error)
      best->module.highp = other.module.highp;
}

bool glsl_compile(const struct glsl_front *front, const struct glsl_stage *stage,
                  struct glsl_module *module)
{
   static pthread_once_t started = PTHREAD_ONCE_INIT;
   pthread_once(&started, start_glslang);

   struct attempt best = try_compile(front, stage, GLSL_ES_100, 0);
   if ((best.error || has_warnings(&best)) && needs_guess(stage)) {
      struct attempt desktop = try_compile(front, stage, GLSL_110, 0);
      if (best.error ? progress(&desktop) > progress(&best)
                     : !desktop.error && !has_warnings(&desktop))
         best = desktop;
   }
   while (best.error && wanted_remedies(&best) != best.remedies) {
      struct attempt next = try_compile(front, stage, best.guessed_version, wanted_remedies(&best));
      if (progress(&next) <= progress(&best))
         break;
      best = next;
   }

   glsl_report_log(front->diag, stage, gir_text_string(&best.log), best.error);
   if (best.error && !front->diag->error)
      gir_fail(front->diag, stage->places.items[0], best.error, "glslang cannot compile this: %s",
               best.complaint ? best.complaint : gir_text_string(&best.log));
   if (!best.error && best.module.highp.uses.count)
      drop_optional_highp(&best);
   *module = best.module;
   return !best.error;
}
