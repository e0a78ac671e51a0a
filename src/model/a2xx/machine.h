/* The state of a running group, shared by the model's own files. */
#pragma once

#include "model/a2xx/arith.h"
#include "util/bits.h"

#define A2XX_STACK_DEPTH 4 /* of loops, and of calls */

/* What the texture unit keeps for the next lookup, in the order of the opcodes that set it. */
enum a2xx_latch { A2XX_LATCH_LOD, A2XX_LATCH_ACROSS, A2XX_LATCH_DOWN, A2XX_LATCH_COUNT };

struct a2xx_thread {
   struct a2xx_value regs[A2XX_REG_COUNT];
   struct a2xx_scalar predicate, address, previous;
   struct a2xx_value latches[A2XX_LATCH_COUNT];
   struct a2xx_value memory_address;
   struct a2xx_invocation *invocation;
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
   struct a2xx_group *group;
   struct gir_diag *diag;
   struct gir_place place; /* of the running instruction */

   struct a2xx_thread threads[A2XX_THREADS];
   unsigned present; /* a mask of threads */
   struct a2xx_outstanding outstanding;
   unsigned set_latches; /* 1 << enum a2xx_latch */

   struct a2xx_loop loops[A2XX_STACK_DEPTH];
   uint32_t returns[A2XX_STACK_DEPTH];
   unsigned loop_depth, call_depth;
};

/* Records the group's first fault. The instruction may go on, but no other starts. */
void a2xx_fault(struct a2xx_machine *m, enum a2xx_fault fault, const char *format, ...)
   GIR_PRINTF(3, 4);

/* The threads whose predicate is `value`. */
unsigned a2xx_threads_where(struct a2xx_machine *m, bool value);
int a2xx_loop_index(struct a2xx_machine *m);
unsigned a2xx_resolve_reg(struct a2xx_machine *m, unsigned reg, bool relative);

/* The serialize rules. They hold for the group, whichever of its threads an instruction runs in. */
void a2xx_check_read(struct a2xx_machine *m, unsigned reg, unsigned lanes);
/* `fetch` is the instruction that writes, or NULL for the ALU. */
void a2xx_check_write(struct a2xx_machine *m, unsigned reg, unsigned lanes,
                      const struct a2xx_fetch *fetch);

void a2xx_run_alu(struct a2xx_machine *m, const struct a2xx_alu *alu);
void a2xx_run_fetch(struct a2xx_machine *m, const struct a2xx_fetch *fetch);

static inline struct a2xx_value a2xx_swizzle(const struct a2xx_value *value, unsigned swizzle)
{
   struct a2xx_value result = { 0 };
   for (unsigned i = 0; i < 4; i++) {
      result.lanes[i] = value->lanes[a2xx_swizzle_lane(swizzle, i)];
      result.poison |= (value->poison >> a2xx_swizzle_lane(swizzle, i) & 1) << i;
   }
   return result;
}

/* The register's lanes behind those of a swizzled operand. */
static inline unsigned a2xx_source_lanes(unsigned swizzle, unsigned operand_lanes)
{
   unsigned lanes = 0;
   gir_for_each_bit (lane, operand_lanes)
      lanes |= 1u << a2xx_swizzle_lane(swizzle, lane);
   return lanes;
}

static inline void a2xx_write(struct a2xx_value *dest, const struct a2xx_value *value,
                              unsigned mask)
{
   gir_for_each_bit (lane, mask)
      dest->lanes[lane] = value->lanes[lane];
   dest->poison = (dest->poison & ~mask) | (value->poison & mask);
}
