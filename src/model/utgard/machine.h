/* The state of a running group, shared by the model's own files.
 *
 * A row is one lane of one register in every thread. The units work a row at a time, so decoding
 * is paid once for the group, and a value that is the same in all its quads is computed once. */
#pragma once

#include "model/utgard/pp.h"
#include "util/bits.h"

#define PP_ALL_THREADS UINT64_MAX
#define PP_JUNK 0.375f /* what poison reads as */

struct pp_row {
   float4 *quads;   /* room for a whole group */
   unsigned varies; /* all ones, or 0 if the first quad stands for every one */
   uint64_t poison; /* a set of threads */
};

/* These take register numbers that proven code does not use. */
enum {
   PP_REG_VMUL = PP_REG_COUNT,
   PP_REG_SMUL,
   PP_REG_RESULT,     /* of any other unit, on its way to a register */
   PP_REG_COORDINATE, /* the varying unit's result, unrounded */
};

/* An ALU unit's work, lane by lane. */
struct pp_alu_step {
   enum pp_op op;
   uint8_t lanes;      /* those of the operands that are needed */
   uint8_t a[4], b[4]; /* rows: 4 * register + lane */
   uint8_t written_lanes;
   bool scalar_result; /* in lane 0, wherever it goes */
};

/* An instruction, with what need be worked out only once. */
struct pp_step {
   const struct pp_instr *instr;
   struct pp_alu_step alus[PP_ALU_COUNT];
   float literals[8];
};

/* Threads that are waiting at an instruction. */
struct pp_path {
   uint32_t step;
   uint64_t threads;
};

struct pp_model {
   struct pp_shader shader;
   struct pp_step *steps;
   unsigned stack_slots; /* those that the code uses */
   bool discards;

   const struct pp_draw *draw;
   struct pp_group *group;
   struct gir_diag *diag;

   struct pp_row rows[4 * (PP_REG_UNIFORM + 1)];
   struct pp_row *stack; /* slot -k starts at row 4 * (k - 1) */

   struct pp_path paths[PP_GROUP_QUADS * PP_QUAD_THREADS];
   unsigned path_count;

   const struct pp_step *step;
   uint64_t threads, active;     /* all, and those that are at `step` */
   unsigned first, end;          /* the quads that hold the active threads */
   int4 enables[PP_GROUP_QUADS]; /* the same threads, as conditions */
};

/* Visits the quads of a row that are needed now. */
#define pp_for_each_quad(q, m, varies) \
   for (unsigned q = (m)->first & (varies), q##_end = (varies) ? (m)->end : 1; q < q##_end; q++)

static inline float4 pp_quad_of(const struct pp_row *row, unsigned quad)
{
   return row->quads[quad & row->varies];
}

static inline struct pp_row *pp_register(struct pp_model *m, unsigned reg)
{
   return &m->rows[(size_t)4 * reg];
}

static inline void pp_fill(struct pp_row *row, float4 value, uint64_t poison)
{
   *row = (struct pp_row){ row->quads, 0, poison };
   row->quads[0] = value;
}

static inline void pp_fill_poison(struct pp_row *row)
{
   pp_fill(row, float4_all(PP_JUNK), PP_ALL_THREADS);
}

static inline uint64_t pp_threads_where(int4 condition, unsigned quad)
{
   int4 bits = condition & (int4){ 1, 2, 4, 8 };
   return (uint64_t)(bits[0] | bits[1] | bits[2] | bits[3]) << 4 * quad;
}

static inline int4 pp_condition_of(uint64_t threads, unsigned quad)
{
   return ((int32_t)(threads >> 4 * quad & 0xf) & (int4){ 1, 2, 4, 8 }) != 0;
}

/* Records the group's first fault. The instruction may go on, but no other starts. */
void pp_fault(struct pp_model *m, enum pp_fault fault, const char *format, ...) GIR_PRINTF(3, 4);

/* The units, each for all active threads. */
void pp_run_varying(struct pp_model *m);
void pp_run_sampler(struct pp_model *m);
void pp_run_load(struct pp_model *m);
void pp_run_store(struct pp_model *m);
void pp_run_alu(struct pp_model *m, enum pp_unit unit);

struct pp_alu_step pp_prepare_alu(const struct pp_instr *instr, enum pp_unit unit);

/* Reads a scalar that must not be poison; `use` names it in the fault. */
const struct pp_row *pp_read_defined(struct pp_model *m, struct pp_src src, const char *use);

/* Gives each quad its own copy. */
void pp_spread(const struct pp_model *m, struct pp_row *row);

/* Both change only the active threads. A move leaves anything in `from`. */
void pp_copy(const struct pp_model *m, struct pp_row *to, const struct pp_row *from);
void pp_move(const struct pp_model *m, struct pp_row *to, struct pp_row *from);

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
