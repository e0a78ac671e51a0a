/* What compilers for GPUs with four-lane float registers work on, between the IR and the machine.
 *
 * Operations read and write components of values. A value is a virtual register: its components
 * share one machine register, in any lanes. Each component is written once, except in a value that
 * stands for a phi. Dependence and liveness are by component, never by value. */
#pragma once

#include "vec4/target.h"

enum { V4_LANES = 4, V4_MAX_SRCS = 3 };

enum v4_value_kind {
   V4_TEMP,
   V4_IMMEDIATE, /* literals and uniforms */
   V4_VARYING,
   V4_SYSTEM,    /* an input that the GPU makes */
   V4_FORWARDED, /* goes from its writer to its reader inside one instruction */
};

/* A register, or a varying slot, and the lane of each component. */
struct v4_home {
   uint8_t reg;
   uint8_t lanes[V4_LANES];
};

/* Where a temporary is at the end of the schedule so far. */
struct v4_residence {
   uint8_t resident; /* components that have lanes */
   uint8_t written;
   bool saved;    /* the stack has all that is written */
   bool reloaded; /* it has its lanes only until the block ends */
   bool exported;
   bool in_memory; /* a phi that lives on the stack */
   struct v4_home on_stack;
   uint32_t stack_slot;
   uint32_t next_read;
};

struct v4_value {
   uint8_t kind;                   /* enum v4_value_kind */
   uint8_t mask;                   /* the components that exist */
   uint8_t system;                 /* enum gir_intrinsic */
   bool fixed;                     /* component i must be in lane i */
   const struct v4_output *export; /* that it is; or NULL */
   bool is_phi;
   bool carried; /* a phi that is written again after it is read */
   struct v4_home home;

   uint32_t first_block;            /* where it is first written */
   uint32_t block;                  /* where it is complete: the same, or a phi's own */
   struct v4_op *writers[V4_LANES]; /* by component; the latest that a sweep has seen */
   struct v4_op *forwarder;         /* the writer of a forwarded value, */
   const struct v4_operand *reader; /* and the first operand that reads it */
   struct v4_slot *origins;         /* of an immediate or a varying */

   /* Set by v4_prune(). */
   uint32_t uses[V4_LANES]; /* by component: operands that read it */
   uint32_t num_reads;      /* operands that read any */

   /* Set by v4_order(). A loop may read `held` components again until the end of `held_until`. */
   uint8_t held;
   uint32_t held_until;

   /* Scheduling counts `uses` down, and keeps this. */
   struct v4_residence at;

   uint32_t index; /* for tables by value */
};

struct v4_operand {
   struct v4_value *value;
   uint8_t components[V4_LANES]; /* by lane of the operation */
   bool neg, abs;
   uint32_t next_read; /* how far into the order the value is read next, or UINT32_MAX */
};

enum v4_op_kind {
   V4_ALU,
   V4_TEX,     /* sources: the coordinate, with any projector last; a bias or level */
   V4_LOAD,    /* of an indexed uniform; source: the offset */
   V4_DISCARD, /* if `op` holds of its two sources; always, if it has none */
   V4_BRANCH,  /* likewise; it is last in its block */
   V4_FETCH,   /* of the input slot `base` */
   V4_CUBE,    /* a cube map's face and the place on it, from two swizzles of a direction */
   V4_EXPORT,  /* the source is an output */
};

enum v4_outmod { V4_PLAIN, V4_SATURATE, V4_POSITIVE, V4_TRUNCATE };

struct v4_op {
   uint8_t kind;   /* enum v4_op_kind */
   uint8_t op;     /* enum gir_op, or enum gir_tex_op */
   uint8_t outmod; /* enum v4_outmod */
   uint8_t width;  /* lanes written */
   uint8_t num_srcs;
   uint8_t src_widths[V4_MAX_SRCS]; /* of an operation that is not lanewise */
   uint8_t components[V4_LANES];    /* by lane: the component of `dest` that it writes */
   uint8_t fetched[V4_LANES];       /* by lane of a lookup or load: the lane of what arrives */
   bool inverted;                   /* a branch that is taken unless `op` holds */
   bool exact;
   bool projective;
   uint8_t dim;         /* enum gir_tex_dim */
   uint8_t origin_kind; /* of a load */
   struct v4_value *dest;
   struct v4_operand srcs[V4_MAX_SRCS];
   uint32_t base, range;    /* a load's slots; `base` is also a texture unit, or a branch's block */
   uint32_t position;       /* grows through the program as it was written */
   uint32_t first_position; /* the least of its own and those of what is forwarded to it */
   uint32_t next_read;      /* of `dest`, as in an operand */
   uint32_t loc;
};

struct v4_block {
   GIR_ARRAY(struct v4_op *) ops;

   /* The structure that its branch came from, for a target that predicates instead. */
   const struct gir_instr *jump; /* or NULL */
   const struct gir_instr
      *marker; /* after it; NULL at the end, and for an `if` that is not needed */

   uint32_t loop;     /* the first block of the innermost loop around it, or 0 */
   uint32_t loop_end; /* in such a first block: the loop's last */
};

struct v4_program {
   struct gir_shader *shader;
   const struct v4_target *target;
   struct v4_block *blocks;
   uint32_t num_blocks, num_values;
   GIR_ARRAY(const struct v4_op *) loads; /* every V4_LOAD */
   struct v4_slot *varyings;
   unsigned num_varyings;
};

struct v4_value *v4_new_value(struct v4_program *program, enum v4_value_kind kind, unsigned mask);

static inline bool v4_is_lanewise(const struct v4_op *op)
{
   return op->kind == V4_ALU && !gir_op_has(op->op, GIR_REDUCES);
}

static inline unsigned v4_src_width(const struct v4_op *op, unsigned index)
{
   return v4_is_lanewise(op) ? op->width : op->src_widths[index];
}

static inline unsigned v4_component_mask(const uint8_t *components, unsigned width)
{
   /* Every step asks this of every operand, so it is spelt without a loop. */
   if (width <= 1)
      return width << components[0];
   return 1u << components[0] | 1u << components[1] | 1u << components[width - 2] |
          1u << components[width - 1];
}

static inline unsigned v4_read_mask(const struct v4_op *op, unsigned index)
{
   return v4_component_mask(op->srcs[index].components, v4_src_width(op, index));
}

static inline unsigned v4_write_mask(const struct v4_op *op)
{
   return v4_component_mask(op->components, op->width);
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

static inline unsigned v4_lane_writing(const struct v4_op *op, unsigned component)
{
   unsigned lane = 0;
   while (op->components[lane] != component)
      lane++;
   return lane;
}

/* ---- For forward sweeps, which note each writer as they pass it ---- */

static inline void v4_note_writer(struct v4_op *op)
{
   for (unsigned lane = 0; lane < op->width; lane++)
      op->dest->writers[op->components[lane]] = op;
}

/* The one operation of the block that writes all that an operand reads, or NULL. */
struct v4_op *v4_sole_writer(const struct v4_op *reader, unsigned index, uint32_t block);

/* Whether the operation would read the same where the sweep is now. */
bool v4_can_sink(const struct v4_op *op);

/* Adds `step` to the counts of all that the operation reads. */
void v4_count_reads(const struct v4_op *op, int step);

/* Copies a lane of an operation, with all that it reads and writes, onto another. */
void v4_copy_lane(struct v4_op *op, unsigned to, unsigned from);

/* ---- The steps, in order ---- */

/* Selects operations for a shader that has only floats and no phis, coalesces them, and lays out
 * its varyings. */
bool v4_translate(struct gir_shader *shader, const struct v4_target *target,
                  struct v4_program *program);

/* The parts of that. With `gather_varyings`, one operand may read lanes of several input slots. */
bool v4_select(struct v4_program *program, bool gather_varyings);

/* Removes moves by writing results straight to where the moves put them, and folds their output
 * modifiers. It prunes before and after. */
void v4_coalesce(struct v4_program *program);

/* Removes lanes and operations that nothing reads, and counts the uses of the rest. */
void v4_prune(struct v4_program *program);

/* Gives every varying operand a slot and lanes. The table is whole only if the slots are within
 * the target's limit. */
void v4_lay_out_varyings(struct v4_program *program, bool as_declared);

/* Asks the target about each operation, and stops at the first that it reports. */
bool v4_check_operations(const struct v4_program *program,
                         bool (*check)(const struct gir_shader *, const struct v4_op *));

/* Removes branches around and to nothing, for a target that really branches. */
void v4_thread_branches(struct v4_program *program);

/* Orders each block so that few lanes are live at once. By now a target has taken the writers of
 * forwarded values out of their blocks: they count as part of their readers. */
void v4_order(struct v4_program *program);
