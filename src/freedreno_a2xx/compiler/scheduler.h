/* What the parts of the scheduler share.
 *
 * The schedule is a list of rows, each some fetches and then one ALU instruction. Operations are
 * taken in their order, and each goes into the earliest row of its block that has a unit and lanes
 * for it. A register is added only where the last row has no room, or to let a fetch join others.
 * schedule.c places operations, alu.c spells them, flow.c adds the predicates, and emit.c turns the
 * rows into a binary. */
#pragma once

#include "freedreno_a2xx/compiler/steps.h"
#include "vec4/lanes.h"
#include "vec4/table.h"

/* Allocation goes on past the real limit, so that a refusal can say how many are needed. */
enum { A2XX_COUNTED_REGS = 250 };

enum a2xx_unit { A2XX_VECTOR = 1, A2XX_SCALAR = 2, A2XX_BOTH = 3 };

struct a2xx_lanes {
   uint8_t reg, mask;
};

struct a2xx_row_fetch {
   struct a2xx_fetch fetch;
   struct a2xx_lanes read;
   uint32_t attribute;
   struct a2xx_row_fetch *next;
};

struct a2xx_row {
   struct a2xx_row_fetch *fetches, *last_fetch;
   struct a2xx_alu alu;
   struct a2xx_lanes reads[V4_MAX_SRCS];
   uint8_t units;    /* enum a2xx_unit */
   uint8_t rank;     /* of its export; or 0 */
   bool starts_loop; /* a loop's body begins after it */
   uint32_t repeats; /* it ends a loop's body, which begins after this row, plus 1; or 0 */
};

static inline struct a2xx_row a2xx_empty_row(enum a2xx_predicate predicate)
{
   const struct a2xx_src idle = { .swizzle = A2XX_SWIZZLE_XYZW };
   return (struct a2xx_row){ .alu = { .src = { idle, idle, idle }, .predicate = predicate } };
}

/* An operand where it has come to be, with a lane for each lane of its operation. */
struct a2xx_operand {
   struct a2xx_src src;
   uint8_t lanes[V4_LANES];
};

struct a2xx_scheduler {
   struct v4_program *program;
   struct gir_arena *arena;
   GIR_ARRAY(struct a2xx_row) rows;
   uint32_t first_row;     /* of the block */
   uint32_t last_gradient; /* the row of the latest fetch that reads the quad */
   uint32_t rank_ends[A2XX_RANK_PARAMETERS + 1]; /* the row after the last export of each */
   struct v4_file file;
   uint8_t dying[A2XX_COUNTED_REGS];

   struct v4_table constants;
   uint16_t constant_hints[128]; /* by a hash of an origin: a slot that may have it, plus 1 */

   /* What a0 holds, from which row, and until which it is read. */
   struct a2xx_operand address;
   const struct v4_value *address_value;
   uint32_t address_from, address_until;

   /* Nested conditions: see flow.c. */
   struct a2xx_operand counter;
   unsigned depth;
   GIR_ARRAY(struct a2xx_open_loop) loops;

   unsigned features;
   bool discards;
};

/* ---- alu.c ---- */

/* Finds a register's lanes, or a place among the constants. */
struct a2xx_operand a2xx_locate(struct a2xx_scheduler *s, const struct v4_operand *operand,
                                unsigned width);
struct a2xx_operand a2xx_literal(struct a2xx_scheduler *s, float value);

/* Those that could do the operation: enum a2xx_unit. A vector operation of three sources takes
 * both. */
unsigned a2xx_able_units(const struct v4_op *op, const struct a2xx_operand *srcs);

/* Lane i of the operation goes to lane `places[i]` of `dest`. */
void a2xx_fill_half(struct a2xx_row *row, enum a2xx_unit unit, const struct v4_op *op,
                    const struct a2xx_operand *srcs, unsigned dest, const uint8_t *places);

/* These take the first lane of each operand. */
void a2xx_fill_scalar(struct a2xx_row *row, enum a2xx_scalar_op op, struct a2xx_operand a,
                      struct a2xx_operand b);
void a2xx_fill_splat(struct a2xx_row *row, unsigned index, struct a2xx_operand operand);

bool a2xx_has_opcode(const struct v4_op *op);

/* ---- schedule.c ---- */

/* Adds rows up to this one if there are none. A new row is predicated inside control flow. */
struct a2xx_row *a2xx_row_at(struct a2xx_scheduler *s, uint32_t index);

/* Records that a row's ALU instruction has read the operation's sources. */
void a2xx_note_reads(struct a2xx_scheduler *s, const struct v4_op *op, uint32_t row);

/* ---- flow.c ---- */

/* Adds the rows that take the current block to the next. */
void a2xx_end_block(struct a2xx_scheduler *s);

/* ---- emit.c ---- */

void a2xx_emit(struct a2xx_scheduler *s, bool binning, struct a2xx_binary *binary);
