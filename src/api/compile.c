/* Contexts, and the way from source bytes to a binary. */
#include "api/input.h"
#include "api/program.h"

#include <locale.h>
#include <stdlib.h>

struct gallite_context {
   struct gallite_program program; /* first, so that it leads back to its context */
   struct gir_arena arena;
   locale_t c_locale;
};

const char *gallite_version(void)
{
   return GALLITE_VERSION;
}

struct gallite_context *gallite_context_create(void)
{
   struct gallite_context *context = calloc(1, sizeof(*context));
   if (context)
      context->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
   if (context && context->c_locale)
      return context;
   free(context);
   return NULL;
}

void gallite_context_destroy(struct gallite_context *context)
{
   if (!context)
      return;
   gir_arena_finish(&context->arena);
   freelocale(context->c_locale);
   free(context);
}

bool api_guard(struct gallite_program *program, void (*work)(void *data), void *data)
{
   struct gallite_context *context = (struct gallite_context *)program;
   locale_t callers = uselocale(context->c_locale);
   bool finished = gir_arena_guard(&context->arena, work, data);
   uselocale(callers);
   return finished;
}

struct call {
   struct gallite_context *context;
   const struct api_arguments *arguments;
};

static void compile(void *data)
{
   struct call *call = data;
   struct gallite_program *program = &call->context->program;
   struct gir_arena *arena = &call->context->arena;
   struct gir_diag *diag = &program->diag;

   struct api_request request;
   if (!api_parse_request(call->arguments, arena, diag, &request))
      return;
   program->target = request.target;
   memcpy(program->settings, request.settings, sizeof(program->settings));
   program->is_binning = request.binning;
   program->notes = request.notes;
   program->shader = api_read(&request, true, arena, diag, &program->stages);
   if (program->shader && program->shader->stage == GIR_STAGE_VERTEX)
      program->next_stage = program->stages.stages[GIR_STAGE_FRAGMENT];
   if (!program->shader || !request.target->compile(program, &request))
      return;
   if (request.warnings_as_errors && diag->log.chars.count)
      gir_fail(diag, gir_place_of(program->shader, 0), GALLITE_ERROR_WARNING,
               "warnings are treated as errors");
}

struct gallite_program *api_compile(struct gallite_context *context,
                                    const struct api_arguments *arguments)
{
   gir_arena_reset(&context->arena);
   context->program = (struct gallite_program){ .diag.log.arena = &context->arena };

   struct call call = { context, arguments };
   if (!api_guard(&context->program, compile, &call))
      context->program.diag.error = GALLITE_ERROR_OUT_OF_MEMORY;
   return &context->program;
}

/* Profilers count from this symbol, so no optimiser may put a copy in its place. */
#if __has_attribute(noclone)
__attribute__((noclone))
#endif
__attribute__((noinline)) struct gallite_program *
gallite_compile(struct gallite_context *context, const char *target,
                const struct gallite_source *sources, size_t num_sources,
                const struct gallite_option *options, size_t num_options)
{
   return api_compile(
      context, &(struct api_arguments){ target, sources, num_sources, options, num_options });
}
