/* The arguments of gallite_compile(), checked and with their names looked up. */
#pragma once

#include "api/target.h"

struct api_arguments {
   const char *target;
   const struct gallite_source *sources;
   size_t num_sources;
   const struct gallite_option *options;
   size_t num_options;
};

struct api_request {
   const struct api_target *target;
   const struct gallite_source *sources;
   size_t num_sources;
   unsigned stages; /* a bit for each enum gir_stage that will do; the last one found is taken */
   bool preamble, binning, warnings_as_errors;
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

/* Reports a fault of the call itself. Returns false. */
#define api_fail_argument(diag, ...) \
   gir_fail(diag, (struct gir_place){ 0 }, GALLITE_ERROR_ARGUMENT, __VA_ARGS__)
