/* The state of a running quad, shared by the model's own files. */
#pragma once

#include "model/utgard/pp.h"
#include "util/bits.h"

struct pp_value {
   float lanes[4];
   unsigned poison; /* a mask of lanes */
};

#define PP_POISON ((struct pp_value){ .poison = 0xf })

struct pp_thread {
   struct pp_value regs[PP_REG_UNIFORM + 1]; /* by number, so the pipeline registers too */
   struct pp_value results[PP_ALU_COUNT];    /* ^vmul and ^smul are the first two */
   struct pp_value coordinate;               /* the varying unit's result, unrounded */
   struct pp_value *stack;                   /* slot -k is item k - 1 */
   struct pp_fragment *fragment;
   uint32_t next; /* an instruction's index */
};

/* An instruction, with what need be worked out only once. */
struct pp_step {
   const struct pp_instr *instr;
   enum pp_op ops[PP_ALU_COUNT];
   struct pp_shape shapes[PP_ALU_COUNT];
   unsigned written_lanes[PP_ALU_COUNT];
   float literals[8];
};

struct pp_machine {
   const struct pp_draw *draw;
   struct pp_quad *quad;
   const char *file;
   struct gir_diag *diag;

   struct pp_thread threads[PP_QUAD_THREADS];
   const struct pp_step *step;
   unsigned active; /* the threads that are at `step` */
};

/* Records the quad's first fault. The instruction may go on, but no other starts. */
void pp_fault(struct pp_machine *m, enum pp_fault fault, const char *format, ...) GIR_PRINTF(3, 4);

/* The units, each for all active threads. */
void pp_run_varying(struct pp_machine *m);
void pp_run_sampler(struct pp_machine *m);
void pp_run_load(struct pp_machine *m);
void pp_run_store(struct pp_machine *m);
void pp_run_alu(struct pp_machine *m, enum pp_unit unit);

/* Reads a scalar that must not be poison; `use` names it in the fault. */
float pp_read_defined(struct pp_machine *m, const struct pp_thread *thread, struct pp_src src,
                      const char *use);

static inline struct pp_value pp_swizzle(const struct pp_value *value, struct pp_src src)
{
   struct pp_value result = { 0 };
   for (unsigned i = 0; i < 4; i++) {
      result.lanes[i] = value->lanes[pp_src_lane(src, i)];
      result.poison |= (value->poison >> pp_src_lane(src, i) & 1) << i;
   }
   return result;
}

static inline void pp_write(struct pp_value *dest, const struct pp_value *value, unsigned mask)
{
   gir_for_each_bit (lane, mask)
      dest->lanes[lane] = value->lanes[lane];
   dest->poison = (dest->poison & ~mask) | (value->poison & mask);
}

/* The lane, counted from the start of slot 0, at which an access starts. */
static inline int pp_first_lane(const struct pp_access *access)
{
   return (int16_t)access->index * (int)pp_access_lanes(access);
}

/* k, for an access to stack slot -k. */
static inline unsigned pp_stack_depth(const struct pp_access *access)
{
   return (3 - pp_first_lane(access)) / 4;
}
