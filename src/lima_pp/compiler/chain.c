/* A chain is what one instruction does along its pipeline: a lookup, an operation in a multiplier,
 * and one in an adder, each handing its result to the next without a register. */
#include "lima_pp/compiler/steps.h"

#define AS(ir, pp) [GIR_OP_##ir] = PP_OP_##pp + 1
const uint8_t pp_ops_by_opcode[GIR_OP_COUNT] = {
   AS(mov, MOV),      AS(fmul, MUL),       AS(fadd, ADD),       AS(fmin, MIN),   AS(fmax, MAX),
   AS(slt, GT),       AS(sge, GE),         AS(seq, EQ),         AS(sne, NE),     AS(ffract, FRACT),
   AS(ffloor, FLOOR), AS(fceil, CEIL),     AS(fsum, SUM3),      AS(fddx, DFDX),  AS(fddy, DFDY),
   AS(fcsel, SEL),    AS(frcp, RCP),       AS(fsqrt, SQRT),     AS(frsq, RSQRT), AS(fexp2, EXP2),
   AS(flog2, LOG2),   AS(fsin_turns, SIN), AS(fcos_turns, COS),
};

struct notes {
   uint32_t condition_reads; /* selects in its own block that it decides */
   uint32_t depth;           /* of the longest path of operations that ends in it */
};

struct chainer {
   struct v4_program *program;
   uint32_t block;
   struct notes *notes; /* by value */
};

static bool check_operation(const struct gir_shader *shader, const struct v4_op *op)
{
   if (op->kind == V4_ALU && !pp_ops_by_opcode[op->op])
      return gir_fail(shader->diag, gir_place_of(shader, op->loc), GALLITE_ERROR_UNSUPPORTED,
                      "the Mali-400 has no %s", gir_op_infos[op->op].name);
   if (op->kind == V4_TEX && op->base >= PP_MAX_SAMPLERS)
      return gir_fail_limit(shader->diag, gir_place_of(shader, op->loc), "samplers",
                            op->base + 1ull, PP_MAX_SAMPLERS);
   if (op->kind == V4_LOAD && op->range > PP_MAX_UNIFORM_SLOTS)
      return gir_fail_limit(shader->diag, gir_place_of(shader, op->loc), "uniform vectors",
                            op->range, PP_MAX_UNIFORM_SLOTS);
   return true;
}

static bool runs_on(const struct v4_op *op, unsigned units)
{
   return op->kind == V4_ALU && pp_op_infos[pp_op_of(op)].proven_units & units;
}

static inline bool can_lead(const struct chainer *c, const struct v4_op *op,
                            const struct v4_op *reader)
{
   return op && !op->chained && runs_on(op, PP_MULS) &&
          (!c->program->blocks[c->block].loop || v4_can_sink(op, reader));
}

static void forward(struct v4_op *writer, struct v4_op *reader)
{
   writer->dest->kind = V4_FORWARDED;
   reader->chained = writer;
}

/* A select's condition is whatever the scalar multiplier gives. A comparison that only decides
 * selects is repeated for each, since it costs no more than the test that is needed otherwise. */
static void chain_select(struct chainer *c, struct v4_op *select)
{
   struct v4_operand *condition = &select->srcs[0];
   struct v4_value *stored = condition->value;
   struct v4_op *test = v4_sole_writer(condition, c->block),
                *lead = v4_new_op(c->program, V4_ALU, GIR_OP_sne);
   uint32_t *condition_reads = &c->notes[stored->index].condition_reads;

   if (can_lead(c, test, select) && *condition_reads == stored->num_reads) {
      *lead = *test;
      v4_move_lanes(lead, 1, v4_splat(gir_first_bit(condition->reads)));
      v4_count_reads(lead);
      --*condition_reads;
      if (!--stored->num_reads)
         v4_remove_writers(stored);
   } else {
      /* Only 0 and 1 are proven as conditions, and x != -x needs no constant. */
      lead->mask = 1;
      lead->num_srcs = 2;
      lead->srcs[0] = *condition;
      lead->srcs[0].swizzle = v4_splat(gir_first_bit(condition->reads));
      lead->srcs[1] = lead->srcs[0];
      lead->srcs[1].neg = !condition->neg;
      stored->num_reads++;
      *condition_reads = 0;
   }
   lead->dest = v4_new_value(c->program, V4_TEMP, 1);
   *condition = (struct v4_operand){ lead->dest, .reads = 1 };
   forward(lead, select);
}

/* Of two candidates the later one is chained, as the other has time to reach a register. */
static void chain_product(const struct chainer *c, struct v4_op *op)
{
   struct v4_op *best = NULL;
   v4_for_each_src (src, op) {
      struct v4_op *writer = src->value->num_reads == 1 ? v4_sole_writer(src, c->block) : NULL;
      if (can_lead(c, writer, op) &&
          (!best || c->notes[writer->dest->index].depth >= c->notes[best->dest->index].depth))
         best = writer;
   }
   if (best)
      forward(best, op);
}

static void note_depth(const struct chainer *c, struct v4_op *op)
{
   uint32_t *depth = &c->notes[op->dest->index].depth;
   uint32_t deepest = *depth;
   v4_for_each_src (src, op)
      deepest = GIR_MAX(deepest, c->notes[src->value->index].depth + 1);
   *depth = deepest;
}

static unsigned count_reads(struct v4_op *chain, const struct v4_value *value)
{
   unsigned count = 0;
   for (; chain; chain = chain->chained) {
      v4_for_each_src (src, chain)
         count += src->value == value;
   }
   return count;
}

/* It must not pass a discard: whether a discarded pixel still serves its quad is not known. */
static bool can_sink_lookup(const struct v4_op *lookup, uint32_t last_discard)
{
   return lookup && lookup->kind == V4_TEX && lookup->position > last_discard &&
          lookup->mask == lookup->dest->mask && !lookup->srcs[0].value->carried &&
          (lookup->num_srcs == 1 || !lookup->srcs[1].value->carried);
}

/* Chains a lookup that nothing but this chain reads. */
static void chain_lookup(const struct chainer *c, struct v4_op *op, uint32_t last_discard)
{
   struct v4_op *last = op->chained ? op->chained : op;
   for (struct v4_op *link = last;; link = op) {
      v4_for_each_src (src, link) {
         struct v4_op *lookup = v4_sole_writer(src, c->block);
         if (can_sink_lookup(lookup, last_discard) &&
             count_reads(op, src->value) == src->value->num_reads) {
            forward(lookup, last);
            return;
         }
      }
      if (link == op)
         return;
   }
}

static bool chain_block(struct chainer *c, struct v4_block *block)
{
   bool has_lookups = false;
   v4_for_each_op (op, block) {
      if (v4_is_alu(op, GIR_OP_fcsel) && op->mask && op->srcs[0].value->block == c->block)
         c->notes[op->srcs[0].value->index].condition_reads++;
   }

   v4_for_each_op (op, block) {
      if (pp_has_threshold(op))
         pp_keep_thresholds(c->program, op);
      if (!op->mask)
         continue;
      if (!check_operation(c->program->shader, op))
         return false;
      has_lookups |= op->kind == V4_TEX;
      note_depth(c, op);
      if (v4_is_alu(op, GIR_OP_fcsel))
         chain_select(c, op);
      else if (runs_on(op, PP_ADDS) && !v4_needs_quad(op))
         chain_product(c, op);
      if (op->dest->carried)
         v4_note_writer(op);
   }
   if (!has_lookups)
      return true;

   uint32_t last_discard = 0;
   v4_for_each_op (op, block) {
      if (op->kind == V4_DISCARD)
         last_discard = op->position;
      else if (op->kind == V4_ALU && op->mask && op->dest->kind != V4_FORWARDED)
         chain_lookup(c, op, last_discard);
   }
   return true;
}

bool pp_form_chains(struct v4_program *program)
{
   struct chainer c = { program, 0, GIR_NEW(program->arena, struct notes, program->num_values) };
   for (; c.block < program->num_blocks; c.block++) {
      if (!chain_block(&c, &program->blocks[c.block]))
         return false;
   }
   return true;
}
