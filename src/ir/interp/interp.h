/* The interpreter: the meaning of any valid shader, from a reader's output to fully lowered code.
 *
 * It knows which lanes are undefined: undefs, variables and registers before their first store,
 * reads out of range, signed division by 0, derivatives and implicit levels of detail in divergent
 * flow, and whatever is computed from these. Such a lane still has repeatable bits.
 *
 * A run's invocations are one subgroup, and also one workgroup or patch. They go in step, so every
 * barrier holds by itself, and an atomic serves them in rising order. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/shader.h"

enum {
   /* A fragment shader's invocations are the pixels (x, y), (x+1, y), (x, y+1) and (x+1, y+1). */
   GIR_QUAD = 4,
   GIR_MAX_PATCH = 32, /* invocations of one run */
   GIR_DEFAULT_MAX_STEPS = 1 << 22,
};

/* Slots that the caller supplies, of four words each. Any beyond `count` are undefined. */
struct gir_slots {
   const uint32_t *words;
   uint32_t count;
};

/* A slot that a shader computes. */
struct gir_result_slot {
   uint32_t words[4];
   uint8_t written; /* the lanes that were stored */
   uint8_t defined; /* those of them that hold a defined value */
};

/* Memory of `count` words. A load beyond them is undefined, and a store there changes nothing. */
struct gir_buffer {
   uint32_t *words;
   uint32_t count;
   bool *undefined; /* by word. Without it, to store an undefined value is `undefined_flow`. */
};

/* By binding. */
struct gir_buffers {
   const struct gir_buffer *items;
   uint32_t count;
};

/* An intrinsic that only the world outside the shader can serve: a system value that the run does
 * not hold, interpolation, the framebuffer, an image, the clock, or an emit. */
struct gir_request {
   enum gir_intrinsic op;
   unsigned invocation;
   struct gir_indices indices;                /* `base` includes the offset, and `range` is 0 */
   uint32_t srcs[GIR_MAX_INTRINSIC_SRCS][4];  /* 0 for the offset, and where undefined or absent */
   uint8_t undefined[GIR_MAX_INTRINSIC_SRCS]; /* lanes */
   const struct gir_result_slot *outputs;     /* the invocation's, as they are now */
};

struct gir_invocation {
   /* From the caller. */
   struct gir_slots inputs;
   float frag_coord[4], point_coord[2];
   bool front_face;
   uint32_t vertex_id, instance_id;

   /* From the run. The outputs, gir_interp_num_slots() of them, last until the next run. */
   const struct gir_result_slot *outputs;
   bool discarded;      /* it went on as a helper, and its outputs mean nothing */
   bool undefined_flow; /* a branch, a discard or the place of a store was undefined */
};

/* One invocation's part in a lookup. What the instruction lacks is 0. Integers are whole floats
 * here, and so are the texels of an integer texture and the answers to a query. */
struct gir_lookup_point {
   float coord[4], comparator; /* after projection */
   float bias, lod, sample;
   float ddx[3], ddy[3]; /* those of `txd`; for `tex` and `txb`, the quad's differences */
   int32_t offset[3];
};

struct gir_lookup {
   enum gir_tex_op op;
   enum gir_tex_dim dim;
   unsigned flags; /* enum gir_tex_flag */
   uint32_t texture, sampler;
   unsigned component; /* of `tg4` */
   unsigned wanted;    /* a bit for each invocation whose texel is used */
   struct gir_lookup_point points[GIR_QUAD];
};

/* An ALU instruction that reads or gives floats, in one invocation. */
struct gir_float_step {
   const struct gir_instr *instr;
   unsigned invocation;
   unsigned num_lanes; /* of each operand */
   const struct gir_operand *operands;
   uint64_t *result;   /* may be changed */
   unsigned undefined; /* lanes of the result; may be changed */
};

struct gir_run {
   struct gir_slots uniforms;
   const struct gir_result_slot *preamble; /* from gir_interp_run_preamble(); NULL runs it anew */
   unsigned num_invocations;               /* 1 to 4, and 0 means 1. Fragment shaders run 4. */
   struct gir_invocation invocations[GIR_QUAD];

   /* If set, it stands for `invocations`, and up to GIR_MAX_PATCH may run: as many as a control
    * shader has vertices, or a compute shader's workgroup is wide. */
   struct gir_invocation *patch;
   uint64_t max_steps; /* about as many instructions; 0 means GIR_DEFAULT_MAX_STEPS */

   const struct gir_slots
      *vertices; /* the inputs of each vertex, in the stages that have several */
   uint32_t num_vertices;
   struct gir_buffers ubos, ssbos, counters; /* uniform buffer 0 is `uniforms` */
   struct gir_buffer shared;

   /* All are optional. Without `texture` or `external`, what they would give is undefined. Helpers
    * make no request that has an effect. The preamble is the host's work, and is not shown to
    * `float_step`. */
   void (*external)(void *data, const struct gir_request *request, uint32_t result[4]);
   void (*texture)(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4]);
   void (*float_step)(void *data, struct gir_float_step *step);
   void *data;

   /* `texture` does not use the quad's differences, as for a texture without mipmaps. A lookup is
    * then defined in divergent flow too. */
   bool ignores_neighbours;
};

enum gir_run_status { GIR_RUN_DONE, GIR_RUN_OUT_OF_STEPS };

/* Takes all the memory that runs need from the shader's arena. Later passes on the shader do not
 * affect it. Returns NULL after an error: no entry point, a call of a function that has no impl,
 * or too many variables. */
struct gir_interp *gir_interp_create(const struct gir_shader *shader);

/* The input, output or uniform slots that the shader declares or uses. */
uint32_t gir_interp_num_slots(const struct gir_interp *interp, enum gir_mode mode);

enum gir_run_status gir_interp_run(struct gir_interp *interp, struct gir_run *run);

/* Reads the run's uniforms, textures and step limit. Returns `*count` slots, which last until the
 * preamble runs again, or NULL if it ran out of steps. */
const struct gir_result_slot *gir_interp_run_preamble(struct gir_interp *interp,
                                                      const struct gir_run *run, uint32_t *count);

/* Copies each uniform's initializer to its place among `num_slots` slots, and leaves the rest. */
void gir_apply_initializers(const struct gir_shader *shader, uint32_t *uniforms,
                            uint32_t num_slots);
