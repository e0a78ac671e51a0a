/* What the shared steps must know about a GPU and about one compilation. */
#pragma once

#include "ir/rewrite.h"
#include "ir/validate.h"
#include "vec4/origin.h"

/* In the IR, the slots of V4_DRIVER origins are uniforms from here on. */
enum { V4_DRIVER_UNIFORMS = GIR_MAX_SLOTS - 32 };

/* A vector that the program must deliver. */
struct v4_output {
   struct v4_slot lanes; /* V4_INPUT origins, which here name lanes of the shader's output slots */

   /* 0 if it must be in a register at the end. Otherwise it is exported: written straight by ALU
    * operations, never read back, and after every export of a lower rank. */
   uint8_t rank;
   uint8_t number;         /* the target's own */
   struct v4_value *value; /* set by v4_select(); NULL if the shader writes none of it */
};

struct v4_target {
   const char *name;
   bool compares_in_branch;  /* else a branch or discard tests one source against 0 */
   bool has_more_outmods;    /* V4_POSITIVE and V4_TRUNCATE */
   bool broadcasts;          /* a sum or a transcendental function can write several lanes */
   bool fetches_derivatives; /* in the texture unit: from a register, to a register */
   bool fetches_inputs;      /* by V4_FETCH; else they are varyings */
   bool aligns_coordinates;  /* the sampler takes a varying only from certain lanes */
   bool maps_source;         /* see source_map.h */
   unsigned varying_slots;

   /* An input slot that the GPU fills itself, plus 1; or 0. */
   uint32_t system_slot;

   struct v4_output *outputs; /* by rising rank */
   unsigned num_outputs;
};

/* The first lanes of an output slot, in order. */
static inline struct v4_slot v4_output_lanes(uint32_t slot, unsigned count)
{
   struct v4_slot lanes = { 0 };
   for (unsigned lane = 0; lane < count; lane++)
      lanes.lanes[lane] = (struct v4_origin){ V4_INPUT, 4 * slot + lane };
   return lanes;
}

/* The slot of an output variable with this meaning, or -1. */
int64_t v4_find_output(const struct gir_shader *shader, enum gir_semantic semantic, uint32_t index);

/* That of the first colour buffer. GL drops what is written to buffers that a GPU lacks. */
int64_t v4_find_color_output(const struct gir_shader *shader);

/* The vertex shader's output slot that feeds an input slot of the fragment shader, or -1. */
int64_t v4_find_producer(const struct gir_shader *vertex, const struct gir_shader *fragment,
                         uint32_t slot);

/* Refuses a shader that has what only a compiler may add: registers, or the driver's uniforms. */
bool v4_check_input(const struct gir_shader *shader);

/* ---- For a target's lowering pass (lower.c) ---- */

/* Expands what no such GPU has. With `half`, every constant factor that it makes fits fp16. */
struct gir_src v4_lower_alu(struct gir_builder *b, enum gir_op op, const struct gir_src *srcs,
                            bool half);

#define V4_OP(name) (UINT64_C(1) << GIR_OP_##name)
_Static_assert(GIR_OP_fneu < 64, "each float opcode has a bit");

/* Which instructions a target replaces, and by what. */
struct v4_lowering {
   uint64_t lacked; /* a V4_OP() for each, beyond those of v4_lower_alu() */
   bool (*lacks_other)(const struct gir_impl *impl, const struct gir_instr *instr);
   struct gir_src (*alu)(struct gir_builder *b, enum gir_op op, const struct gir_src *srcs);
   struct gir_src (*other)(struct gir_rewriter *rw, gir_def def, bool y_follows_rows);
   bool half;                  /* it computes in fp16 */
   bool zero_annuls;           /* 0 times anything is 0, wherever the product may run */
   bool selects_whole_vectors; /* by one condition */
   bool y_follows_rows;
   bool negates_fddy;
};

static inline struct gir_src v4_load_driver_slot(struct gir_builder *b, unsigned slot)
{
   return gir_load_uniform(b, V4_DRIVER_UNIFORMS + slot);
}

/* As two operations, which a target may fuse. */
static inline struct gir_src v4_multiply_add(struct gir_builder *b, struct gir_src x,
                                             struct gir_src y, struct gir_src z)
{
   return GIR_ALU(b, fadd, GIR_ALU(b, fmul, x, y), z);
}

/* The whole pass, which also lowers booleans. It rewrites nothing if nothing needs it. */
bool v4_lower(struct gir_shader *shader, const struct v4_lowering *lowering);
