/* What compilers for GPUs with four-lane float registers work on, between the IR and the machine.
 *
 * Operations read and write components of values. A value is a virtual register: its components
 * share one machine register, in any lanes. Each component is written once, except in a value that
 * stands for a phi. Dependence and liveness are by component, never by value. */
#pragma once

#include "vec4/swizzle.h"
#include "vec4/target.h"

enum { V4_MAX_SRCS = 3 };

enum v4_value_kind {
   V4_TEMP,
   V4_IMMEDIATE, /* literals and uniforms */
   V4_VARYING,
   V4_SYSTEM,    /* an input that the GPU makes */
   V4_FORWARDED, /* goes from its writer to its reader inside one instruction */
   V4_RENAMED,   /* is now part of `into`, in the components that `home` names */
};

/* A register, or a slot of a table, and the lane of each component. */
struct v4_home {
   uint8_t reg;
   v4_swizzle lanes;
};

struct v4_value {
   uint8_t kind;   /* enum v4_value_kind */
   uint8_t mask;   /* the components that exist */
   uint8_t live;   /* those that something reads */
   uint8_t system; /* enum gir_intrinsic */
   bool fixed;     /* component i must be in lane i */
   bool is_phi;
   bool carried; /* a phi that is written again after it is read */
   bool has_home;
   struct v4_home home;

   /* Set by v4_link(). A loop may read `held` components again until the end of `held_until`. */
   uint8_t held;
   uint32_t held_until;

   uint32_t first_block; /* where it is first written */
   uint32_t block;       /* where it is complete: the same, or a phi's own */
   uint32_t num_reads;   /* operands that read any of it */
   uint32_t index;       /* for tables by value */
   v4_counts uses;       /* set by v4_link(): operands that read each component, modulo 2^16 */
   const struct v4_output *export; /* that it is; or NULL */

   union {
      struct v4_op *writers[V4_LANES]; /* by component; the latest that a sweep has seen */
      struct v4_slot origins;          /* of an immediate or a varying */
      struct v4_value *into;
   };
};

struct v4_operand {
   struct v4_value *value;
   v4_swizzle swizzle; /* by lane of the operation */
   uint8_t reads;      /* the components that this comes to */
   bool neg, abs;

   /* For a target that keeps to the order: what no later operand reads, and how far into the order
    * the value is read next. */
   uint32_t dies : 4, next_read : 28;
};

enum v4_op_kind {
   V4_ALU,
   V4_TEX,     /* sources: the coordinate, with any projector last; a bias or level */
   V4_LOAD,    /* of an indexed uniform; source: the offset */
   V4_DISCARD, /* if `op` holds of its two sources; always, if it has none */
   V4_BRANCH,  /* likewise; it is last in its block */
   V4_FETCH,   /* of the input slot `base` */
   V4_CUBE,    /* a cube map's face and the place on it, from two swizzles of a direction */
   V4_ADDRESS, /* makes its source the offset of the loads that read its result */
   V4_EXPORT,  /* the source is an output */
};

enum v4_outmod { V4_PLAIN, V4_SATURATE, V4_POSITIVE, V4_TRUNCATE };

/* Lane i of an operation writes component i of its `dest`. */
struct v4_op {
   uint8_t kind;   /* enum v4_op_kind */
   uint8_t op;     /* enum gir_op, or enum gir_tex_op */
   uint8_t outmod; /* enum v4_outmod */
   uint8_t mask;   /* the lanes that it has; with a `dest`, 0 means that it has been removed */
   uint8_t num_srcs;
   uint8_t src_lanes[V4_MAX_SRCS]; /* 0 for a source that is read lane for lane */
   v4_swizzle fetched;             /* by lane of a lookup or load: the lane of what arrives */
   bool inverted;                  /* a branch that is taken unless `op` holds */
   bool exact;
   bool projective;
   uint8_t dim;         /* enum gir_tex_dim */
   uint8_t origin_kind; /* of a load */
   uint8_t units;       /* the target's own: those that can run it */
   struct v4_value *dest;
   struct v4_operand srcs[V4_MAX_SRCS];
   uint32_t base, range; /* a load's slots; `base` is also a texture unit, or a branch's block */
   uint32_t position;    /* grows through the program as it was written, and then as ordered */
   uint32_t loc;

   /* The writer of a forwarded value, which is in no block: it counts as part of this operation,
    * and so does what is chained to it. */
   struct v4_op *chained;

   /* Set by v4_link(): what must come before it in its block, and what after. */
   struct v4_edge *inputs, *users;
   uint32_t num_inputs;
   uint32_t linked_in; /* its block, plus 1 */

   /* The target's own: how soon it should be placed, and when it runs once it has been. */
   uint32_t urgency, moment;
};

struct v4_edge {
   struct v4_op *input, *user;
   struct v4_edge *next_input, *next_user;
};

struct v4_block {
   GIR_ARRAY(struct v4_op *) ops;
   GIR_ARRAY(struct v4_operand) holds; /* set by v4_link(): what counts as read at its very end */

   /* The structure that its branch came from, for a target that predicates instead. */
   const struct gir_instr *jump;   /* or NULL */
   const struct gir_instr *marker; /* after it; NULL at the end, and for a needless `if` */

   uint32_t loop;     /* the first block of the innermost loop around it, or 0 */
   uint32_t loop_end; /* in such a first block: the loop's last */
};

struct v4_program {
   struct gir_shader *shader;
   struct gir_arena *arena;
   const struct v4_target *target;
   struct v4_block *blocks;
   uint32_t num_blocks, num_values, num_ops;
   GIR_ARRAY(const struct v4_op *) loads; /* every V4_LOAD */
   GIR_ARRAY(struct v4_value *) inputs;   /* every V4_VARYING */
   GIR_ARRAY(struct v4_op *) lookups;     /* every V4_TEX whose coordinate is one */
   struct v4_slot *varyings;
   unsigned num_varyings;
   bool discards;
   uint32_t attempt; /* see search.h */
};

#define v4_for_each_block(block, program)           \
   for (struct v4_block *block = (program)->blocks; \
        block < (program)->blocks + (program)->num_blocks; block++)

#define v4_for_each_op(op, block)                                                             \
   for (struct v4_op **op##_at = (block)->ops.items, **op##_end = GIR_END((block)->ops), *op; \
        op##_at < op##_end && (op = *op##_at, 1); op##_at++)

#define v4_for_each_src(src, op)                                                                 \
   for (struct v4_operand *src = (op)->srcs, *src##_end = src + (op)->num_srcs; src < src##_end; \
        src++)

static inline struct v4_value *v4_new_value(struct v4_program *program, enum v4_value_kind kind,
                                            unsigned mask)
{
   struct v4_value *value = GIR_NEW_UNSET(program->arena, struct v4_value, 1);
   *value = (struct v4_value){ kind, mask, .index = program->num_values++ };
   return value;
}

/* In two parts, each small enough for the host compiler to clear in line. */
static inline struct v4_op *v4_new_op(struct v4_program *program, enum v4_op_kind kind,
                                      unsigned code)
{
   struct v4_op *op = GIR_NEW_UNSET(program->arena, struct v4_op, 1);
   memset(op, 0, offsetof(struct v4_op, base));
   memset(&op->base, 0, sizeof(*op) - offsetof(struct v4_op, base));
   op->kind = kind;
   op->op = code;
   return op;
}

struct v4_operand v4_literal(struct v4_program *program, float value);

static inline bool v4_is_alu(const struct v4_op *op, enum gir_op code)
{
   return op->kind == V4_ALU && op->op == code;
}

static inline bool v4_is_removed(const struct v4_op *op)
{
   return op->dest && !op->mask;
}

static inline bool v4_is_modified(const struct v4_operand *operand)
{
   return operand->neg || operand->abs;
}

/* Of an immediate. */
static inline bool v4_is_literal(const struct v4_operand *operand)
{
   gir_for_each_bit (component, operand->reads) {
      if (operand->value->origins.lanes[component].kind != V4_LITERAL)
         return false;
   }
   return true;
}

/* The lanes of the operation that read a source. */
static inline unsigned v4_src_lanes(const struct v4_op *op, const struct v4_operand *src)
{
   unsigned own = op->src_lanes[src - op->srcs];
   return own ? own : op->mask;
}

/* Whether it is the work of an ALU, and so can have an output modifier and write an export. */
static inline bool v4_is_arithmetic(const struct v4_target *target, const struct v4_op *op)
{
   return op->kind == V4_ALU &&
          !(target->fetches_derivatives && gir_op_has(op->op, GIR_DERIVATIVE));
}

static inline bool v4_writes_one_lane(const struct v4_target *target, const struct v4_op *op)
{
   return op->kind == V4_ALU && !target->broadcasts &&
          gir_op_has(op->op, GIR_REDUCES | GIR_TRANSCENDENTAL);
}

/* Whether it reads the other pixels of the quad. */
static inline bool v4_needs_quad(const struct v4_op *op)
{
   return op->kind == V4_TEX ? op->op != GIR_TEX_txl
                             : op->kind == V4_ALU && gir_op_has(op->op, GIR_DERIVATIVE);
}

/* Sets what a source reads, and counts that in its value. */
static inline void v4_count_read(struct v4_operand *src, unsigned lanes)
{
   struct v4_value *value = src->value;
   value->live |= src->reads = v4_picked(src->swizzle, lanes);
   value->num_reads++;
}

static inline void v4_count_reads(struct v4_op *op)
{
   for (unsigned i = 0, count = op->num_srcs; i < count; i++)
      v4_count_read(&op->srcs[i], op->src_lanes[i] ? op->src_lanes[i] : op->mask);
}

/* Gives the operation the `lanes`, each of which does what the lane that `from` picks did. It
 * leaves `reads` as it was. */
void v4_move_lanes(struct v4_op *op, unsigned lanes, v4_swizzle from);

/* ---- For forward sweeps, which note each writer as they pass it ---- */

static inline void v4_note_writer(struct v4_op *op)
{
   struct v4_op **writers = op->dest->writers;
   if (op->mask == op->dest->mask) {
      writers[0] = writers[1] = writers[2] = writers[3] = op;
   } else {
      gir_for_each_bit (component, op->mask)
         writers[component] = op;
   }
}

/* Takes the first of some components, and any others that are known to share its writer. Gives
 * that, or NULL if there is none. */
static inline struct v4_op *v4_take_writer(const struct v4_value *value, unsigned *components)
{
   struct v4_op *writer = value->writers[gir_first_bit(*components)];
   *components &= (*components - 1) & (writer && !value->is_phi ? ~writer->mask : V4_ALL_LANES);
   return writer;
}

/* The one operation of the block that writes all that an operand reads, or NULL. */
static inline struct v4_op *v4_sole_writer(const struct v4_operand *src, uint32_t block)
{
   const struct v4_value *value = src->value;
   if (value->kind != V4_TEMP || value->is_phi || value->fixed || value->block != block)
      return NULL;

   struct v4_op *writer = value->writers[gir_first_bit(src->reads)];
   return writer && !(src->reads & ~writer->mask) ? writer : NULL;
}

/* For a value whose readers have all taken over its writers' work. */
void v4_remove_writers(struct v4_value *value);

/* Whether the operation would read the same where `reader` is. */
bool v4_can_sink(const struct v4_op *op, const struct v4_op *reader);

/* ---- The steps, in order ---- */

/* Selects operations for a shader that has only floats and no phis, coalesces them, and lays out
 * its varyings. Blocks may still list operations that have been removed. */
bool v4_translate(struct gir_shader *shader, const struct v4_target *target,
                  struct v4_program *program);

/* The parts of that. With `gather_varyings`, one operand may read lanes of several input slots. */
bool v4_select(struct v4_program *program, bool gather_varyings);

/* Removes lanes and operations that nothing reads. */
void v4_prune(struct v4_program *program);

/* Removes moves by writing results straight to where the moves put them, and folds their output
 * modifiers. */
void v4_coalesce(struct v4_program *program);

/* Gives every varying a slot and lanes. The table is whole only if the slots are within the
 * target's limit. */
void v4_lay_out_varyings(struct v4_program *program, bool as_declared);

/* Drops what has been removed or chained from the blocks, and builds their dependence graphs. */
void v4_link(struct v4_program *program);

/* Removes branches around and to nothing, for a target that really branches. */
void v4_thread_branches(struct v4_program *program);

/* Whether that sends branches past a block other than the last, so that nothing can be put there.
 * The one before a loop stays, as the last place for what must happen only once. */
static inline bool v4_is_bypassed(const struct v4_program *program, uint32_t block)
{
   return !program->blocks[block].ops.count && program->blocks[block + 1].loop != block + 1;
}

/* Orders each block of more than `least` operations so that few lanes are live at once. */
void v4_order(struct v4_program *program, uint32_t least);
