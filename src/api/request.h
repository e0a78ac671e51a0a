/* The arguments of gallite_compile(), checked and with their names looked up. */
#pragma once

#include "api/target.h"

struct api_arguments {
   const char *target;
   const struct gallite_source *sources;
   size_t num_sources;
   const struct gallite_option *options;
   size_t num_options;
   bool source_map; /* keep where each instruction comes from; gallite_compile() does not */
};

struct api_request {
   const struct api_target *target;
   const struct gallite_source *sources;
   size_t num_sources;
   unsigned stages; /* a bit for each enum gir_stage that will do; the last one found is taken */
   bool preamble, binning, warnings_as_errors, search, source_map;
   unsigned warnings;            /* a bit for each enum pp_warning */
   struct gir_glsl_notes *notes; /* for those and the source map; else NULL */
   uint32_t settings[API_MAX_SETTINGS];
   GIR_ARRAY(const char *) defines, include_paths, constants;
   const char *entry, *libclc, *cache; /* or NULL */
};

bool api_parse_request(const struct api_arguments *arguments, struct gir_arena *arena,
                       struct gir_diag *diag, struct api_request *request);

/* GIR_STAGE_COUNT if there is none. */
enum gir_stage api_find_stage(const char *name);

/* Sets one of `settings` from NAME or NAME=N. False if the target has no such setting. */
bool api_apply_setting(const struct api_target *target, const char *text,
                       uint32_t settings[API_MAX_SETTINGS]);

/* Changes a set of warnings by NAME or no-NAME. False if there is no such warning. */
bool api_apply_warning(const char *text, unsigned *warnings);

/* Of the "no-" that the text starts with; or 0. */
static inline size_t api_negation_length(const char *text)
{
   return strncmp(text, "no-", strlen("no-")) == 0 ? strlen("no-") : 0;
}

/* These count from 0, and give NULL after the last. */
const char *api_warning_name(size_t index);
const char *api_level_name(size_t index);

/* Reports a fault of the call itself. Returns false. */
#define api_fail_argument(diag, ...) \
   gir_fail(diag, (struct gir_place){ 0 }, GALLITE_ERROR_ARGUMENT, __VA_ARGS__)
