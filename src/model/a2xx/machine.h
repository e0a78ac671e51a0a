/* The state of a running wave, shared by the model's own files. */
#pragma once

#include "model/a2xx/arith.h"
#include "util/bits.h"

#define A2XX_STACK_DEPTH 4 /* of loops, and of calls */

/* What the texture unit keeps for the next lookup, in the order of the opcodes that set it. */
enum a2xx_latch { A2XX_LATCH_LOD, A2XX_LATCH_ACROSS, A2XX_LATCH_DOWN, A2XX_LATCH_COUNT };

/* A source, and the lanes of it (after the swizzle) on which something depends. */
struct a2xx_operand {
   struct a2xx_src src;
   enum a2xx_addressing addressing;
   uint8_t lanes, source_lanes; /* the second: the register's lanes behind them */
};

/* The vector half's three, then the scalar half's `a` and `b`. */
enum { A2XX_OPERAND_A = 3, A2XX_OPERAND_B, A2XX_OPERAND_COUNT };

/* A decoded slot. Only a clause says which of the two kinds it is. */
struct a2xx_step {
   struct a2xx_fetch fetch;
   struct a2xx_alu alu;
   struct a2xx_operand operands[A2XX_OPERAND_COUNT];
   bool vector_is_wrong, scalar_is_wrong; /* the shader's defect */
};

struct a2xx_model {
   struct a2xx_shader shader;
   struct a2xx_program program;
   struct a2xx_step *steps; /* by slot */
};

/* By register, the lanes that fetches have used since the last wait. */
struct a2xx_outstanding {
   uint8_t written[A2XX_REG_COUNT];
   uint8_t read[2][A2XX_REG_COUNT]; /* by the texture unit, and by vertex fetches */
};

struct a2xx_loop {
   int index, step;
   unsigned left;
};

struct a2xx_machine {
   const struct a2xx_shader *shader;
   const struct a2xx_draw *draw;
   struct a2xx_wave *wave;
   struct gir_diag *diag;
   struct gir_place place; /* of the running instruction */

   unsigned quads;
   a2xx_threads present, predicate, no_predicate;
   struct a2xx_lane address, previous, latches[A2XX_LATCH_COUNT][3];
   struct a2xx_vector memory_address;
   struct a2xx_outstanding outstanding;
   unsigned set_latches; /* 1 << enum a2xx_latch */

   struct a2xx_loop loops[A2XX_STACK_DEPTH];
   uint32_t returns[A2XX_STACK_DEPTH];
   unsigned loop_depth, call_depth;
};

/* Records the wave's first fault. The instruction may go on, but no other starts. */
void a2xx_fault(struct a2xx_machine *m, enum a2xx_fault fault, const char *format, ...)
   GIR_PRINTF(3, 4);

/* The threads whose predicate is `value`. */
a2xx_threads a2xx_threads_where(struct a2xx_machine *m, bool value);
int a2xx_loop_index(struct a2xx_machine *m);
unsigned a2xx_resolve_reg(struct a2xx_machine *m, unsigned reg, bool relative);

/* The serialize rules. They hold for the wave, whichever of its threads an instruction runs in. */
void a2xx_check_read(struct a2xx_machine *m, unsigned reg, unsigned lanes);
/* `fetch` is the instruction that writes, or NULL for the ALU. */
void a2xx_check_write(struct a2xx_machine *m, unsigned reg, unsigned lanes,
                      const struct a2xx_fetch *fetch);

/* Fills in the rest of the step from its `alu`. */
void a2xx_prepare_alu(struct a2xx_step *step, const char *defect);
void a2xx_run_alu(struct a2xx_machine *m, const struct a2xx_step *step);
void a2xx_run_fetch(struct a2xx_machine *m, const struct a2xx_fetch *fetch);

/* The register's lanes behind those of a swizzled operand. */
static inline unsigned a2xx_source_lanes(unsigned swizzle, unsigned operand_lanes)
{
   unsigned lanes = 0;
   gir_for_each_bit (lane, operand_lanes)
      lanes |= 1u << a2xx_swizzle_lane(swizzle, lane);
   return lanes;
}

static inline void a2xx_write(const struct a2xx_machine *m, struct a2xx_lane *dest,
                              const struct a2xx_lane *value, a2xx_threads active)
{
   unsigned quads = m->quads;
   if (active == m->present) {
      for (unsigned q = 0; q < quads; q++)
         dest->quads[q] = value->quads[q];
   } else {
      for (unsigned q = 0; q < quads; q++)
         dest->quads[q] =
            float4_select(a2xx_quad_condition(active, q), value->quads[q], dest->quads[q]);
   }
   dest->poison = (dest->poison & ~active) | (value->poison & active);
}

static inline struct a2xx_value a2xx_value_of(const struct a2xx_vector *vector, unsigned thread)
{
   struct a2xx_value value = { 0 };
   for (unsigned i = 0; i < 4; i++) {
      bool poison = vector->lanes[i].poison >> thread & 1;
      value.lanes[i] = poison ? 0 : a2xx_thread_value(&vector->lanes[i], thread);
      value.poison |= (unsigned)poison << i;
   }
   return value;
}
