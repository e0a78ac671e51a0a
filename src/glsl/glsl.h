/* Reads GLSL sources or a .shader_test into linked shaders: see docs/inputs.md. */
#pragma once

#include "ir/shader.h"

/* The text needs no terminator. */
struct gir_glsl_source {
   const char *file;
   const char *text;
   size_t length;
   bool is_shader_test;
   enum gir_stage stage; /* unless it is a .shader_test */
};

/* The target's values for GLSL's gl_Max* constants. */
struct gir_glsl_limits {
   unsigned draw_buffers, vertex_attribs, varying_vectors;
   unsigned vertex_uniform_vectors, fragment_uniform_vectors;
   unsigned vertex_texture_units, fragment_texture_units;
};

/* A place where a shader asks for highp numbers. */
struct gir_highp {
   struct gir_place place;
   const char *name; /* of what it declares; NULL for a default precision */
   bool is_integer;
};

struct gir_highp_list {
   GIR_ARRAY(struct gir_highp) uses;
};

/* What only the source can tell an analysis. */
struct gir_glsl_notes {
   GIR_ARRAY(struct gir_glsl_source) includes; /* as they were read */
   struct gir_highp_list highp;                /* in the fragment stage */
};

/* All zeros is a good default. */
struct gir_glsl_options {
   bool optimize;    /* if not, the shaders say just what the sources do: a reference for checks */
   bool only_floats; /* see struct gir_spirv_options */

   /* For a source that has no #version and no [require] section. 0 takes it as GLSL ES 1.00, or
    * else as GLSL 1.10. */
   unsigned default_version;

   const char *const *defines; /* NAME or NAME=VALUE */
   size_t num_defines;
   const char *const *include_paths;
   size_t num_include_paths;
   const struct gir_glsl_limits *limits; /* NULL for those of a desktop GPU */
   struct gir_glsl_notes *notes;         /* to fill in; or NULL */
};

struct gir_program {
   struct gir_shader *stages[GIR_STAGE_COUNT]; /* NULL where there is none */
   unsigned patch_vertices;                    /* as a .shader_test draws them; or 0 */
};

/* As in "vertex shader". */
extern const char *const gir_stage_titles[GIR_STAGE_COUNT];

/* Compiles the sources, of which several may share a stage, and links the stages. Each shader is
 * as gir_read_spirv() leaves it. Returns false after reporting the errors. */
bool gir_read_glsl(struct gir_arena *arena, struct gir_diag *diag,
                   const struct gir_glsl_source *sources, size_t num_sources,
                   const struct gir_glsl_options *options, struct gir_program *program);

/* For a program's handler of fatal signals, since a library may not install one. The second is
 * only for when the first is true of this thread: gir_read_glsl() then goes on as after any error,
 * but some of glslang's memory is lost. */
bool gir_glslang_is_running(void);
void gir_abandon_glslang(const char *cause);

/* The last step of gir_read_glsl(), for shaders straight from gir_read_spirv().
 *
 * Each varying gets the same location and semantic in both stages, and one that the later
 * does not read becomes a temporary, unless a control shader writes it. Each stage keeps its own
 * uniform slots and texture units, and uniforms of one name have one type. A stage on its own keeps
 * all that it writes. Variables that a shader never uses are dropped. */
bool gir_link_program(const struct gir_program *program);
