/* Carries out the [test] section of a .shader_test on the interpreter.
 *
 * There is no framebuffer. A draw runs the vertex shader and keeps its triangles with a copy of the
 * state, and a probe replays the draws at its own pixel. */
#pragma once

#include "glsl/shader_test.h"
#include "ir/interp/interp.h"

enum { MAX_NUMBERS = 32, NUM_TEXTURE_UNITS = 8, NUM_CLIP_PLANES = 8 };

struct gl;
struct command;
typedef void command_handler(struct gl *gl, const struct command *command);

/* A line is words and numbers; brackets and commas mean nothing. */
struct command_form {
   const char *words;    /* a `*` at the end matches anything */
   unsigned num_numbers; /* at least */
   command_handler *run; /* or NULL, if it changes nothing here */
   unsigned variant;
};

struct command {
   const struct command_form *form;
   const char *rest; /* what the `*` matched */
   double numbers[MAX_NUMBERS];
   unsigned num_numbers;
   uint32_t line;
};

struct attribute {
   const char *name;
   unsigned num_components;
};

struct vertex_data {
   GIR_ARRAY(struct attribute) attributes;
   GIR_ARRAY(float) values; /* vertex by vertex */
   unsigned stride;
};

struct script {
   const char *lacks; /* what keeps the harness from running it; or NULL */
   unsigned width, height;
   bool has_vertex_shader, has_fragment_shader;
   struct vertex_data vertex_data;
   GIR_ARRAY(struct command) commands;
};

enum comparison { COMPARE_LESS = 1, COMPARE_EQUAL = 2, COMPARE_GREATER = 4 };

/* Four plain rectangles, or depths that rise from left to right. Filtering is nearest. */
struct texture {
   double width, height, split_x, split_y;
   float quarters[4][4]; /* bottom left, bottom right, top left, top right */
   unsigned passes;      /* enum comparison: of the reference against the depth */
};

struct raster_state {
   bool two_sided, flat, tests_depth;
   unsigned clip_enables;
   double clip_planes[NUM_CLIP_PLANES][4];
   struct texture textures[NUM_TEXTURE_UNITS];
};

struct stage {
   const struct gir_shader *shader;
   struct gir_interp *interp;
   uint32_t *uniforms, num_uniforms;
   uint32_t *units, num_samplers; /* the texture unit of each of the shader's samplers */
};

struct triangle {
   const struct gir_result_slot *vertices[3]; /* the last one provokes */
};

struct draw {
   struct raster_state state;
   struct stage fragment;
   GIR_ARRAY(struct triangle) triangles;
};

struct pixel {
   float color[4], depth;
};

struct gl {
   struct gir_arena *arena;
   struct gir_diag *diag;
   struct gir_place place;
   const struct script *script;

   struct stage vertex, fragment;
   struct raster_state state;
   struct texture *bound_texture;
   float color[4], tolerance[4];
   struct pixel clear_value, background;
   GIR_ARRAY(struct draw) draws; /* since the last clear */
};

#define FAIL(gl, ...) gir_fail((gl)->diag, (gl)->place, GALLITE_ERROR_INTERNAL, __VA_ARGS__)

/* script.c. Looks only at the text, so that no outcome can decide whether a test counts. */
struct script parse_script(struct gir_arena *arena, const struct gir_shader_test *test);

/* commands.c. Returns false after reporting the first command that fails. */
const struct command_form *find_command_form(const char *words, unsigned num_numbers);
bool run_script(const struct script *script, const struct gir_program *program, const char *file);

/* uniforms.c. A path is a name with its indices and members, as in "lights[2].color". */
bool start_stage(struct stage *stage, const struct gir_shader *shader);
void set_uniform(struct gl *gl, const char *path, const double *values, unsigned count);

/* draw.c */
enum primitive { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };
void draw_arrays(struct gl *gl, const struct vertex_data *data, enum primitive primitive,
                 uint32_t first, uint32_t count);
const struct gir_variable *find_output(const struct gir_shader *shader, enum gir_semantic semantic,
                                       uint32_t semantic_index);

/* pixel.c */
float round_to_unorm8(float value);
struct pixel read_pixel(struct gl *gl, unsigned x, unsigned y);

/* texture.c */
bool run_stage(struct gl *gl, const struct stage *stage, const struct raster_state *state,
               struct gir_run *run);
