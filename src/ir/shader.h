/* A shader: its types, variables and functions. It lives in an arena, which its passes use too. */
#pragma once

#include "ir/format.h"
#include "ir/info.h"
#include "ir/type.h"
#include "util/diag.h"

/* The name is the stage's file extension. */
#define GIR_STAGES(STAGE)   \
   STAGE(VERTEX, "vert")    \
   STAGE(TESS_CTRL, "tesc") \
   STAGE(TESS_EVAL, "tese") \
   STAGE(GEOMETRY, "geom")  \
   STAGE(FRAGMENT, "frag")  \
   STAGE(COMPUTE, "comp")

enum gir_stage {
#define AS_ENUM(stage, name) GIR_STAGE_##stage,
   GIR_STAGES(AS_ENUM)
#undef AS_ENUM
      GIR_STAGE_COUNT
};

extern const char *const gir_stage_names[GIR_STAGE_COUNT];

/* Whether its inputs, or else its outputs, may be per vertex. */
static inline bool gir_stage_has_vertices(enum gir_stage stage, bool is_input)
{
   return stage == GIR_STAGE_TESS_CTRL ||
          (is_input && (stage == GIR_STAGE_TESS_EVAL || stage == GIR_STAGE_GEOMETRY));
}

enum gir_mode {
   GIR_MODE_FUNCTION_TEMP, /* each call of a function that names it has its own, undefined at first
                            */
   GIR_MODE_SHADER_TEMP,   /* one for each invocation */
   GIR_MODE_INPUT,
   GIR_MODE_OUTPUT,
   GIR_MODE_UNIFORM, /* samplers too */

   /* Resources. Such a variable only declares a binding, which intrinsics name: it has no derefs.
    */
   GIR_MODE_UBO,     /* an array of slots. Binding 0 needs no variable: it is the uniforms. */
   GIR_MODE_SSBO,    /* words, as many as are bound */
   GIR_MODE_SHARED,  /* likewise */
   GIR_MODE_COUNTER, /* a word or an array of them, from word `location` of its binding */
   GIR_MODE_IMAGE,
   GIR_MODE_COUNT
};

static inline bool gir_mode_has_slots(enum gir_mode mode)
{
   return mode >= GIR_MODE_INPUT && mode <= GIR_MODE_UNIFORM;
}

static inline bool gir_mode_is_resource(enum gir_mode mode)
{
   return mode >= GIR_MODE_UBO;
}

enum gir_access {
   GIR_ACCESS_NON_READABLE = 1 << 0,
   GIR_ACCESS_NON_WRITABLE = 1 << 1,
   GIR_ACCESS_RESTRICT = 1 << 2,
   GIR_ACCESS_VOLATILE = 1 << 3,
   GIR_ACCESS_COHERENT = 1 << 4,
   GIR_ACCESS_NON_UNIFORM = 1 << 5,
};

/* What an input or output means. The slots of an array count on from `semantic_index`. */
enum gir_semantic {
   GIR_SEMANTIC_GENERIC, /* matched by name, or by index if it has none */
   GIR_SEMANTIC_POSITION,
   GIR_SEMANTIC_COLOR, /* primary and secondary */
   GIR_SEMANTIC_BACK_COLOR,
   GIR_SEMANTIC_FOG,
   GIR_SEMANTIC_TEXCOORD,
   GIR_SEMANTIC_POINT_SIZE,
   GIR_SEMANTIC_CLIP_VERTEX,
   GIR_SEMANTIC_CLIP_DISTANCE,
   GIR_SEMANTIC_EDGE_FLAG,
   GIR_SEMANTIC_FRAG_COLOR,   /* for every colour buffer */
   GIR_SEMANTIC_FRAG_DATA,    /* for one */
   GIR_SEMANTIC_FRAG_DEPTH,   /* in lane x */
   GIR_SEMANTIC_FRAG_STENCIL, /* likewise */
   GIR_SEMANTIC_SAMPLE_MASK,
   GIR_SEMANTIC_PRIMITIVE_ID,
   GIR_SEMANTIC_LAYER,
   GIR_SEMANTIC_VIEWPORT_INDEX,
   GIR_SEMANTIC_VIEWPORT_MASK,
   GIR_SEMANTIC_PATCH, /* generic, with one value for the whole patch */
   GIR_SEMANTIC_TESS_LEVEL_OUTER,
   GIR_SEMANTIC_TESS_LEVEL_INNER,
   GIR_SEMANTIC_COUNT
};

enum gir_interpolation {
   GIR_INTERP_PERSPECTIVE,
   GIR_INTERP_LINEAR,
   GIR_INTERP_FLAT,
   GIR_INTERP_COLOR, /* flat under flat shading, otherwise perspective */
   GIR_INTERP_COUNT
};

/* Where in the pixel an input is interpolated. */
enum gir_sampling { GIR_AT_CENTER, GIR_AT_CENTROID, GIR_AT_SAMPLE };

enum gir_precision { GIR_PRECISION_FULL, GIR_PRECISION_RELAXED };

/* Inputs, outputs and uniforms each fill an array of slots: four 32-bit lanes, with a vector from
 * lane x and a boolean as an integer that is true unless 0. Readers place every such variable, and
 * it stays declared, in its place, after its derefs are lowered. */
struct gir_variable {
   const char *name; /* or NULL */
   gir_type_id type;
   enum gir_mode mode;
   unsigned access;       /* enum gir_access */
   uint32_t location;     /* first slot */
   uint32_t texture_unit; /* of its first sampler */
   enum gir_semantic semantic;
   uint32_t semantic_index;
   enum gir_interpolation interpolation;
   enum gir_precision precision;
   bool invariant;
   bool per_vertex; /* each vertex has these slots; the type is that of one */
   enum gir_sampling sampling;
   unsigned unused_lanes;  /* a mask, of those within the type's width */
   unsigned streams;       /* of a geometry shader's output: two bits for each lane, x lowest */
   uint32_t binding;       /* of a resource */
   enum gir_format format; /* of an image */
   const uint32_t *initializer; /* of a uniform: four words for each slot; or NULL */
};

struct gir_param {
   uint8_t num_components, bit_size;
};

struct gir_function {
   const char *name;
   uint32_t index; /* in the shader's functions */
   uint32_t num_params;
   const struct gir_param *params;
   struct gir_impl *impl; /* set by gir_function_set_impl() alone; NULL if only declared */
};

struct gir_shader {
   struct gir_arena *arena;
   struct gir_diag *diag;
   enum gir_stage stage;
   uint32_t info[GIR_INFO_COUNT];
   GIR_ARRAY(struct gir_type) types;
   GIR_ARRAY(struct gir_variable) variables;
   GIR_ARRAY(struct gir_function *) functions;
   GIR_ARRAY(struct gir_place) places; /* the first is the file as a whole */
   struct gir_function *entry;         /* NULL in a library */
   struct gir_function *preamble;      /* runs when uniforms change; or NULL */
};

struct gir_shader *gir_shader_create(struct gir_arena *arena, struct gir_diag *diag,
                                     enum gir_stage stage, const char *file);

/* These keep the pointers that they are given. */
gir_type_id gir_add_type(struct gir_shader *shader, struct gir_type type);
uint32_t gir_add_variable(struct gir_shader *shader, struct gir_variable variable);
struct gir_function *gir_add_function(struct gir_shader *shader, const char *name);

/* These find an equal type before they add one. */
gir_type_id gir_vector_type(struct gir_shader *shader, enum gir_alu_type scalar, unsigned bit_size,
                            unsigned num_components);
gir_type_id gir_array_type(struct gir_shader *shader, gir_type_id element, uint32_t length);

/* Ties the two together, and unties whatever either was tied to. `impl` may be NULL. */
void gir_function_set_impl(struct gir_function *function, struct gir_impl *impl);

static inline const struct gir_type *gir_type(const struct gir_shader *shader, gir_type_id id)
{
   return &shader->types.items[id];
}

/* Returns a value for gir_instr.loc. */
static inline uint32_t gir_add_place(struct gir_shader *shader, struct gir_place place)
{
   *GIR_PUSH(shader->arena, shader->places) = place;
   return shader->places.count - 1;
}

static inline struct gir_place gir_place_of(const struct gir_shader *shader, uint32_t loc)
{
   return shader->places.items[loc];
}

/* The variable that covers a slot, or NULL. */
const struct gir_variable *gir_variable_at(const struct gir_shader *shader, enum gir_mode mode,
                                           uint32_t slot);

/* The slots of a mode, up to the end of its last variable. */
uint32_t gir_count_slots(const struct gir_shader *shader, enum gir_mode mode);
