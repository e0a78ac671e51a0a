/* Runs Utgard fragment programs, on one 2x2 quad or on a group of them at a time.
 *
 * Only proven code is loaded (proven.h). Registers and the stack start as poison, which spreads
 * through arithmetic and is a fault when it reaches an output, a branch, an index or a texture
 * coordinate. Arithmetic is that of arith.h. */
#pragma once

#include "lima_pp/isa/isa.h"
#include "model/common/vector.h"

/* Thread t is at column t & 1 and row t >> 1, where row 0 comes first in memory. */
#define PP_QUAD_THREADS 4
#define PP_DEFAULT_STEP_LIMIT (1u << 20)

/* The code, and what the render state says about it. */
struct pp_shader {
   struct isa_code code;
   unsigned first_length;
   unsigned stack_slots;
   uint32_t output_lanes; /* bit 4 * register + lane */
};

struct pp_lookup {
   unsigned texture;
   bool cube;
   enum pp_lod_mode lod_mode;
   unsigned threads; /* those that sample; the others' coordinates and lod repeat the first's */
   /* Already divided, if projective. A varying that came directly has not been rounded. */
   float coords[PP_QUAD_THREADS][4];
   float lod[PP_QUAD_THREADS];
};

struct pp_draw {
   const float (*uniforms)[4]; /* rounded as they are loaded */
   unsigned uniform_count;
   unsigned varying_slots;

   /* Gives the number of coordinates that this texture takes, or 0 if there is no such texture. */
   unsigned (*sample)(void *data, const struct pp_lookup *lookup, float texels[PP_QUAD_THREADS][4]);
   void *sample_data;

   uint32_t step_limit; /* instructions a thread; 0 for the default */

   /* Computes in IEEE float instead, so that a wrong result cannot be blamed on fp16. */
   bool wide;
   /* If not NULL, const0 and const1 of each instruction, in place of those in the code. */
   const float (*literals)[8];

   const uint16_t (*half_uniforms)[4]; /* serve if `uniforms` is NULL */
   /* GL lets a shader use undefined values, wild indices and varyings that nothing wrote. If this
    * is set, they only give junk. */
   bool lenient;
   uint64_t defects; /* 1 << enum pp_op: these give 1 minus the right result */
};

struct pp_fragment {
   /* In. */
   float varyings[PP_VARYING_SLOTS][4];
   float fragcoord[4], pointcoord[2];
   bool front_facing;
   bool helper; /* not covered: it has no outputs, and a wild index only gives it poison */

   /* Out. */
   float regs[PP_REG_COUNT][4];
   uint32_t poison; /* bit 4 * register + lane */
   bool discarded;
   uint32_t executed; /* instructions */
};

enum pp_fault {
   PP_FAULT_NONE,
   PP_FAULT_POISON,
   PP_FAULT_RANGE,     /* no such uniform, varying or texture */
   PP_FAULT_CONDITION, /* a select on something other than 0 or 1 */
   PP_FAULT_STEP_LIMIT,
};

/* Things that valid shaders do, but whose result on the GPU is not known. */
enum pp_guess {
   PP_GUESS_DERIVATIVE = 1 << 0, /* a neighbour was elsewhere or gone; taken to be 0 */
   PP_GUESS_LOD = 1 << 1,        /* likewise, for a lookup's implicit level of detail */
   PP_GUESS_NAN_BRANCH = 1 << 2, /* taken to be neither less, equal nor greater */
};

struct pp_quad {
   struct pp_fragment fragments[PP_QUAD_THREADS];
   enum pp_fault fault; /* out */
   unsigned guesses;    /* out: enum pp_guess */
};

/* Decodes and checks the code; NULL if it is refused. A model serves one host thread at a time. */
struct pp_model *pp_model_create(const struct pp_shader *shader, struct gir_arena *arena,
                                 struct gir_diag *diag);

/* Stops at the first fault, and reports it with its word. */
bool pp_model_run(struct pp_model *model, const struct pp_draw *draw, struct pp_quad *quad,
                  struct gir_diag *diag);

/* Thread t of quad q is bit 4 * q + t of a set. No quad's results depend on the others. */
#define PP_GROUP_QUADS 16

/* What the varying unit can read; the varyings' lanes come first. */
enum pp_input {
   PP_INPUT_FRAGCOORD = 4 * PP_VARYING_SLOTS,
   PP_INPUT_POINTCOORD = PP_INPUT_FRAGCOORD + 4,
   PP_INPUT_FACING = PP_INPUT_POINTCOORD + 2,
};

struct pp_group {
   unsigned quad_count;
   uint64_t helpers;
   void (*read_input)(void *data, unsigned input, float4 quads[PP_GROUP_QUADS]);
   void *input_data;

   /* Out. */
   uint64_t discarded;
   int4 executed[PP_GROUP_QUADS];
   enum pp_fault fault;
   unsigned guesses;
};

bool pp_model_run_group(struct pp_model *model, const struct pp_draw *draw, struct pp_group *group,
                        struct gir_diag *diag);

/* One lane of a register in each quad, as the last run left it. */
const float4 *pp_model_output(struct pp_model *model, unsigned reg, unsigned lane);

bool pp_model_discards(const struct pp_model *model);
