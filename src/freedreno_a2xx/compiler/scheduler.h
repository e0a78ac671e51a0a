/* What the parts of the scheduler share.
 *
 * The schedule is a list of rows, each some fetches and then one ALU instruction. It grows at its
 * end, from the operations whose inputs are done, and results get their lanes as they are placed.
 *
 *    schedule.c   what is ready, and what goes next
 *    pack.c       what else can go into the same instruction
 *    copy.c       moves in earlier idle halves, which bring operands together for that
 *    alu.c, fetch.c, flow.c   how arithmetic, fetches and control flow are spelt
 *    registers.c, constants.c, emit.c */
#pragma once

#include "freedreno_a2xx/compiler/steps.h"
#include "vec4/search.h"
#include "vec4/table.h"

enum {
   /* Allocation goes on past the real limit, so that a refusal can say how many are needed. */
   A2XX_COUNTED_REGS = 250,

   A2XX_MAX_WINDOW = 96,
   A2XX_IDLE_ROWS = 4,
};

/* What an operation can take. One that takes the whole instruction leaves no scalar half. */
enum a2xx_unit { A2XX_VECTOR = 1, A2XX_SCALAR = 2, A2XX_EITHER = 3, A2XX_WHOLE = 4 };

/* Each instruction has a moment, counted from 1 in the order of the program. */
typedef uint32_t a2xx_moment;

struct a2xx_lanes {
   uint8_t reg, mask;
};

struct a2xx_row_fetch {
   struct a2xx_fetch fetch;
   struct a2xx_lanes read;
   a2xx_moment moment;
   uint32_t attribute;
   struct a2xx_row_fetch *next;
};

struct a2xx_row {
   struct a2xx_row_fetch *fetches;
   struct a2xx_alu alu;
   a2xx_moment moment; /* of its ALU instruction; 0 if it has none */
   uint8_t rank;       /* of its export; or 0 */
   bool starts_loop;   /* a loop's body begins after it */
   uint32_t repeats;   /* it jumps back to the body that begins after this row, plus 1; or 0 */
   bool skips;         /* it jumps forward, if its predicate holds */
   uint32_t lands;     /* the row whose jump lands after it, plus 1; or 0 */
};

static inline struct a2xx_alu a2xx_idle_alu(enum a2xx_predicate predicate)
{
   const struct a2xx_src idle = { .swizzle = A2XX_SWIZZLE_XYZW };
   return (struct a2xx_alu){ .src = { idle, idle, idle }, .predicate = predicate };
}

struct a2xx_reg {
   a2xx_moment last_read[V4_LANES]; /* of a free lane */
   struct a2xx_row_fetch *lookup;   /* the latest that wrote to it; or NULL */
   const struct v4_op *claimant;    /* needs a lane here for a copy, until it is placed; or NULL */
};

struct a2xx_candidate {
   struct v4_op *op;
   uint32_t urgency;
   uint8_t units; /* enum a2xx_unit */
   uint8_t width; /* the lanes that its result needs; 0 if it cannot share the vector half */

   /* For the choice of a leader: its units, but 0 for a vector export; and a bonus for an export.
    */
   uint8_t claim, bonus;
};

/* The operations of one ALU instruction. Those of the vector half have one opcode, and each of
 * their sources is in one register or among the constants. */
struct a2xx_issue {
   struct v4_op *vector[V4_LANES], *scalar;
   unsigned count, width;
};

enum a2xx_knob {
   A2XX_WINDOW, /* how many operations of the order may be candidates at once */

   /* How many registers may be taken to fetch early or to keep operands together; and how many to
    * leave a lane beside a lone component. */
   A2XX_CHEAP_REGS,
   A2XX_ROOMY_REGS,

   /* What an operation adds to the urgency of those before it. */
   A2XX_STEP,
   A2XX_TRANSCENDENTAL_STEP,
   A2XX_NOISE,

   /* For the scalar half: the favour of what only it can do, and the cost of needing a copy. */
   A2XX_SCALAR_BONUS,
   A2XX_COPY_COST,
   A2XX_KNOBS,
};

struct a2xx_scheduler {
   struct v4_program *program;
   struct gir_arena *arena;
   uint8_t settings[A2XX_KNOBS];
   uint32_t block;
   GIR_ARRAY(struct a2xx_row) rows;
   struct a2xx_row_fetch *fetches, **fetches_end; /* that the next row will start with */
   a2xx_moment now, block_start;

   struct a2xx_candidate *ready;
   unsigned num_ready;

   /* The block's latest rows that have a free scalar half, the newest last. */
   uint32_t idle_rows[A2XX_IDLE_ROWS];
   unsigned num_idle;

   unsigned num_regs;
   uint8_t vacant[A2XX_COUNTED_REGS]; /* lanes */
   struct a2xx_reg *regs;
   uint8_t
      reg_for_reader[GIR_FIRST_MODERN_OP]; /* where the last narrow operand of each opcode went */

   struct v4_table constants;
   uint32_t open_constant,
      open_lanes; /* the slot that is being filled, and at most how many it has left */
   struct v4_operand literals[2]; /* 0 and 1, once they are needed */
   uint16_t constant_hints[64];   /* by a hash of an origin: a slot that may have it, plus 1 */

   /* Nested conditions: see flow.c. */
   const bool *diverges; /* from a2xx_find_divergence() */
   struct a2xx_src counter;
   unsigned depth;
   GIR_ARRAY(struct a2xx_open_loop) loops;
   GIR_ARRAY(uint32_t)
   skips, breaks; /* the `lands` of the jumps that open ifs and loops have made */

   unsigned features;
   bool exports_parameters;
   struct v4_source_map source_map; /* by moment */
};

/* For a part of the instruction added last. */
static inline void a2xx_map_source(struct a2xx_scheduler *s, enum a2xx_part part, uint32_t loc)
{
   if (s->program->target->maps_source)
      v4_map_row(s->arena, &s->source_map, s->now)->of_units[part] = loc;
}

/* It takes the fetches that wait for it, and is predicated inside control flow. */
static inline struct a2xx_row *a2xx_add_row(struct a2xx_scheduler *s)
{
   struct a2xx_row *row = GIR_PUSH(s->arena, s->rows);
   *row =
      (struct a2xx_row){ s->fetches, a2xx_idle_alu(s->depth ? A2XX_IF_P : A2XX_ALWAYS), ++s->now };
   s->fetches = NULL;
   s->fetches_end = &s->fetches;
   return row;
}

/* ---- registers.c ---- */

void a2xx_start_registers(struct a2xx_scheduler *s, const struct a2xx_inputs *inputs);

/* Counts a read as done now, and frees the lanes that die by it. */
static inline void a2xx_consume(struct a2xx_scheduler *s, const struct v4_operand *src)
{
   struct v4_value *value = src->value;
   if (value->kind != V4_TEMP)
      return;

   value->uses -= v4_one_for_each(src->reads);
   unsigned freed = v4_picked(value->home.lanes, src->reads & ~v4_counted_lanes(value->uses));
   a2xx_moment *last_read = s->regs[value->home.reg].last_read, now = s->now;
   s->vacant[value->home.reg] |= freed;
   gir_for_each_bit (lane, freed)
      last_read[lane] = now;
}

/* A phi has writers in several blocks, and a copy must wait for the one that was placed last. */
static inline void a2xx_note_placed(const struct a2xx_scheduler *s, struct v4_op *op)
{
   op->moment = s->now;
   if (op->dest && (op->dest->is_phi || op->dest->fixed))
      v4_note_writer(op);
}

/* The components that a value takes lanes for when it is first written. */
static inline unsigned a2xx_allocated_components(const struct v4_value *value)
{
   return value->carried ? value->mask : value->live;
}

/* Whether this many lanes can be had with no more than `max_regs` registers. */
bool a2xx_has_room(const struct a2xx_scheduler *s, unsigned count, unsigned max_regs);

/* Gives lanes of one register to those results of the operations that have none. */
void a2xx_allocate(struct a2xx_scheduler *s, struct v4_op *const *ops, unsigned count);

/* ---- constants.c ---- */

/* Finds a slot for the lanes of `mask`. */
struct v4_home a2xx_find_constant(struct a2xx_scheduler *s, const struct v4_slot *origins,
                                  unsigned mask);

/* The swizzle is by lane of the operand's operation. */
static inline void a2xx_point_at(struct a2xx_scheduler *s, struct a2xx_src *src,
                                 const struct v4_operand *operand)
{
   struct v4_value *value = operand->value;
   if (!value->has_home) {
      value->home = a2xx_find_constant(s, &value->origins, value->live);
      value->has_home = true;
   }
   src->index = value->home.reg;
   src->swizzle = v4_compose(value->home.lanes, operand->swizzle);
   src->is_reg = value->kind == V4_TEMP;
   src->neg = operand->neg;
   src->abs = operand->abs;
}

static inline struct a2xx_src a2xx_locate(struct a2xx_scheduler *s,
                                          const struct v4_operand *operand)
{
   struct a2xx_src src = { 0 };
   a2xx_point_at(s, &src, operand);
   return src;
}

/* Likewise, with its one component in every lane. */
struct a2xx_src a2xx_locate_scalar(struct a2xx_scheduler *s, const struct v4_operand *operand);
struct a2xx_src a2xx_literal(struct a2xx_scheduler *s, float value);

/* What a component must be to be read with `neg`. Only a literal can change its sign. */
struct v4_origin a2xx_origin_under(const struct v4_operand *immediate, unsigned component,
                                   bool neg);

/* ---- copy.c ---- */

/* How to bring one component beside another operand. */
struct a2xx_copy {
   struct a2xx_row_fetch
      *lookup; /* that can write it, if it is 0 or 1; else the newest idle row does */
   uint8_t reg, lane;
};

/* A quick test, which most fail. */
static inline bool a2xx_might_copy(const struct a2xx_scheduler *s, const struct v4_operand *operand,
                                   const struct v4_operand *beside)
{
   return v4_is_single(operand->reads) && beside->value->kind == V4_TEMP &&
          s->vacant[beside->value->home.reg];
}

/* Plans that after `count` other copies, and changes nothing. */
bool a2xx_plan_copy(const struct a2xx_scheduler *s, const struct v4_operand *operand,
                    const struct v4_operand *beside, struct a2xx_copy *copies, unsigned count);

/* Changes the operand to read the copy, with the modifiers of `beside`. Do them in order. */
void a2xx_make_copy(struct a2xx_scheduler *s, struct v4_operand *operand,
                    const struct v4_operand *beside, const struct a2xx_copy *copy);

/* ---- pack.c ---- */

/* These take from the ready operations what fits beside those of the issue. Only with `may_copy` do
 * they spend idle halves on it. The first returns whether another try might take more. */
bool a2xx_widen_vector(struct a2xx_scheduler *s, struct a2xx_issue *issue, bool may_copy);
void a2xx_choose_scalar(struct a2xx_scheduler *s, struct a2xx_issue *issue);

static inline struct v4_op *a2xx_take(struct a2xx_scheduler *s, struct a2xx_candidate *candidate)
{
   struct v4_op *op = candidate->op;
   *candidate = s->ready[--s->num_ready];
   return op;
}

static inline const struct v4_output *a2xx_export_of(const struct v4_op *op)
{
   return op->dest ? op->dest->export : NULL;
}

/* ---- alu.c ---- */

unsigned a2xx_able_units(const struct v4_op *op);

/* The operands must be together, and the result have its lanes. */
void a2xx_spell_scalar(struct a2xx_scheduler *s, struct a2xx_alu *alu, const struct v4_op *op);

/* Adds the row, and keeps the registers' books. */
void a2xx_add_issue(struct a2xx_scheduler *s, const struct a2xx_issue *issue);

/* ---- fetch.c ---- */

void a2xx_add_texture_fetch(struct a2xx_scheduler *s, struct v4_op *op);
void a2xx_add_vertex_fetch(struct a2xx_scheduler *s, struct v4_op *op);

/* ---- flow.c ---- */

void a2xx_reserve_counter(struct a2xx_scheduler *s);

/* Adds the rows that take the current block to the next. */
void a2xx_end_block(struct a2xx_scheduler *s);

/* ---- emit.c ---- */

void a2xx_emit(struct a2xx_scheduler *s, bool binning, struct a2xx_binary *binary);
