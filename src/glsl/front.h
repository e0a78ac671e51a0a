/* The steps from GLSL source to SPIR-V, for one stage. */
#pragma once

#include "glsl/glsl.h"

struct glsl_front {
   struct gir_arena *arena;
   struct gir_diag *diag;
   const struct gir_glsl_options *options;
};

/* One of the shaders that make up a stage. */
struct glsl_unit {
   struct gir_place start;
   const char *text;         /* clean */
   unsigned default_version; /* 0 to guess */

   /* Set by glsl_expand(). */
   const char *code;
   unsigned version; /* of its #version, or 0 */
   bool draws_instanced;
};

struct glsl_stage {
   enum gir_stage stage;
   GIR_ARRAY(struct glsl_unit) units;

   /* Set by glsl_expand(). glslang knows one file name and counts lines itself, so the lines of all
    * units and their includes are numbered through, and these arrays are indexed by that number. */
   GIR_ARRAY(struct gir_place) places;
   GIR_ARRAY(const char *) lines; /* each ends at a newline */
   bool invariant_outputs;
};

struct glsl_module {
   uint32_t *words;
   size_t num_words;
   struct gir_highp_list highp; /* of a fragment stage, if the options ask for notes */
};

/* The text as a string, without a byte order mark, in ASCII with one `?` for any other character,
 * and with a plain newline after every line. Returns NULL after reporting an error. */
const char *glsl_clean_text(struct gir_arena *arena, struct gir_diag *diag,
                            const struct gir_glsl_source *source);

/* These return false after reporting an error. The first sorts a source's shaders by stage. */
bool glsl_add_source(const struct glsl_front *front, const struct gir_glsl_source *source,
                     struct glsl_stage stages[GIR_STAGE_COUNT], struct gir_program *program);
bool glsl_expand(const struct glsl_front *front, struct glsl_stage *stage);
bool glsl_check_macros(const struct glsl_front *front, const struct glsl_stage *stage,
                       const char *code);
bool glsl_compile(const struct glsl_front *front, const struct glsl_stage *stage,
                  struct glsl_module *module);

struct glsl_excess {
   const char *what; /* NULL if the code is within every limit */
   uint32_t line;
   uint64_t needs, limit;
};

struct glsl_excess glsl_check_shape(struct gir_arena *arena, const char *preprocessed);

#define GLSL_HIGHP_MACRO "GL_FRAGMENT_PRECISION_HIGH"

/* A copy whose code finds that macro undefined. GLSL does not allow an #undef of it. */
struct glsl_stage glsl_hide_highp_macro(struct gir_arena *arena, const struct glsl_stage *stage);

/* `code` is the preprocessor's output for one unit. */
void glsl_find_highp(struct gir_arena *arena, const struct glsl_stage *stage, const char *code,
                     struct gir_highp_list *list);

/* Reports the errors and warnings in one of glslang's logs, at their true places. */
void glsl_report_log(struct gir_diag *diag, const struct glsl_stage *stage, const char *log,
                     enum gallite_error error);

/* The line number of the log's first error, or 0. */
unsigned long glsl_first_error_line(const char *log);

static inline bool glsl_starts_with(const char *text, const char *prefix)
{
   return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline const char *glsl_skip_blanks(const char *text)
{
   return text + strspn(text, " \t");
}

static inline const char *glsl_next_line(const char *text)
{
   text = strchrnul(text, '\n');
   return *text ? text + 1 : text;
}
