/* Runs Adreno 2xx programs, on a wave of up to 64 pixels or vertices in lockstep.
 *
 * Only proven code is loaded (proven.h). Whatever the hardware does not fill starts as poison, and
 * so is any result that the sources leave open. Poison spreads through arithmetic to the exports,
 * and is a fault where it would decide what runs. So is touching a fetch's registers too early. */
#pragma once

#include "freedreno_a2xx/isa/program.h"
#include "model/a2xx/lane.h"

#define A2XX_DEFAULT_STEP_LIMIT (1u << 20)

struct a2xx_value {
   float lanes[4];
   unsigned poison; /* a mask of lanes */
};

#define A2XX_POISON ((struct a2xx_value){ .poison = 0xf })

/* The code, and what the state registers say about it. */
struct a2xx_shader {
   struct isa_code code;
   enum a2xx_stage stage;
   unsigned register_count;
   unsigned input_count; /* pixel stage: the parameters, the generated one included */
   bool counts_vertices; /* vertex stage: r2.x is filled */
   unsigned features;    /* enum a2xx_feature: those that it may rely on */
   const char *defect;   /* if not NULL, the name of an ALU operation that is to go wrong */
};

/* One quad's. */
struct a2xx_lookup {
   const struct a2xx_fetch *fetch;
   unsigned threads; /* those that sample; the others' coordinates count only for gradients */
   float coords[A2XX_THREADS][3];
   float lod[A2XX_THREADS];             /* the register's and the instruction's, summed */
   float gradients[A2XX_THREADS][2][3]; /* across and down, if the fetch has `computed_lod` */
};

struct a2xx_bytes {
   const uint8_t *data;
   size_t size;
};

/* Whether the GPU takes a jump at which threads disagree is not known. Right code survives both. */
enum a2xx_jump_rule { A2XX_JUMPS_MUST_AGREE, A2XX_JUMP_IF_ANY, A2XX_JUMP_IF_ALL };

/* Any of the tables and callbacks may be NULL; using one that is, is a fault. */
struct a2xx_draw {
   const float (*constants)[4]; /* the stage's window */
   unsigned constant_count;
   const float (*store)[4]; /* from entry 0, for absolute addressing */
   unsigned store_count;
   const uint32_t *bool_constants; /* A2XX_BOOL_CONSTANTS bits */
   const uint32_t *loop_constants; /* A2XX_LOOP_CONSTANTS words */

   /* Gives no data if there is no such buffer. */
   struct a2xx_bytes (*vertex_buffer)(void *data, unsigned slot, unsigned buffer);
   /* Gives the number of coordinates that this texture takes, or 0 if there is no such texture. */
   unsigned (*sample)(void *data, const struct a2xx_lookup *lookup, float texels[A2XX_THREADS][4]);
   void (*export_memory)(void *data, unsigned thread, const struct a2xx_value *address,
                         const struct a2xx_value *value);
   void *data;

   enum a2xx_jump_rule jump_rule;
   uint32_t step_limit; /* instructions, control flow included; 0 for the default */
};

enum a2xx_fault {
   A2XX_FAULT_NONE,
   A2XX_FAULT_POISON,
   A2XX_FAULT_SERIALIZE,
   A2XX_FAULT_RANGE, /* no such constant, register, buffer or texture; a stack is full or empty */
   A2XX_FAULT_DIVERGENCE,
   A2XX_FAULT_STEP_LIMIT,
};

struct a2xx_wave {
   /* In: how many threads, and the values of a pixel's inputs or of lane x of a vertex's r0 and r2,
    * in whole quads. All else is set to poison first. */
   unsigned thread_count;
   struct a2xx_vector regs[A2XX_REG_COUNT];

   /* Out. A lane that was not exported is poison. */
   struct a2xx_vector outputs[A2XX_PARAMETER_COUNT]; /* the parameters, or the colour */
   struct a2xx_vector position, point_size;
   a2xx_threads killed; /* they still run to the end */
   enum a2xx_fault fault;
   uint32_t executed;       /* ALU and fetch instructions */
   bool diverged;           /* so the jump rule mattered */
   bool missed_a_neighbour; /* a gradient was taken while part of a quad was switched off */
};

/* Decodes and checks the code; NULL if it is refused. */
const struct a2xx_model *a2xx_model_create(const struct a2xx_shader *shader,
                                           struct gir_arena *arena, struct gir_diag *diag);

const struct a2xx_program *a2xx_model_program(const struct a2xx_model *model);

/* Stops at the first fault, and reports it with its word. Host threads may share a model. */
bool a2xx_model_run_wave(const struct a2xx_model *model, const struct a2xx_draw *draw,
                         struct a2xx_wave *wave, struct gir_diag *diag);

/* The same for one quad, or up to four vertices, laid out by thread. */

/* A vertex or a pixel. */
struct a2xx_invocation {
   /* In. */
   float vertex_index, vertex_count;
   struct a2xx_value inputs[A2XX_PARAMETER_COUNT + 1];

   /* Out. */
   struct a2xx_value outputs[A2XX_PARAMETER_COUNT];
   struct a2xx_value position, point_size;
   bool killed;
};

struct a2xx_group {
   struct a2xx_invocation invocations[A2XX_THREADS];
   unsigned vertex_count; /* vertex stage: how many of those there are */

   /* Out. */
   enum a2xx_fault fault;
   uint32_t executed;
   bool diverged, missed_a_neighbour;
};

bool a2xx_model_run(const struct a2xx_model *model, const struct a2xx_draw *draw,
                    struct a2xx_group *group, struct gir_diag *diag);
