/* A chain is what one instruction does along its pipeline: a lookup, an operation in a multiplier,
 * and one in an adder, each handing its result to the next without a register. */
#include "lima_pp/compiler/steps.h"

enum pp_op pp_op_of(const struct v4_op *op)
{
   switch (op->op) {
   case GIR_OP_mov: return PP_OP_MOV;
   case GIR_OP_fmul: return PP_OP_MUL;
   case GIR_OP_fadd: return PP_OP_ADD;
   case GIR_OP_fmin: return PP_OP_MIN;
   case GIR_OP_fmax: return PP_OP_MAX;
   case GIR_OP_slt: return PP_OP_GT;
   case GIR_OP_sge: return PP_OP_GE;
   case GIR_OP_seq: return PP_OP_EQ;
   case GIR_OP_sne: return PP_OP_NE;
   case GIR_OP_ffract: return PP_OP_FRACT;
   case GIR_OP_ffloor: return PP_OP_FLOOR;
   case GIR_OP_fceil: return PP_OP_CEIL;
   case GIR_OP_fsum: return op->src_widths[0] == 3 ? PP_OP_SUM3 : PP_OP_SUM4;
   case GIR_OP_fddx: return PP_OP_DFDX;
   case GIR_OP_fddy: return PP_OP_DFDY;
   case GIR_OP_fcsel: return PP_OP_SEL;
   case GIR_OP_frcp: return PP_OP_RCP;
   case GIR_OP_fsqrt: return PP_OP_SQRT;
   case GIR_OP_frsq: return PP_OP_RSQRT;
   case GIR_OP_fexp2: return PP_OP_EXP2;
   case GIR_OP_flog2: return PP_OP_LOG2;
   case GIR_OP_fsin_turns: return PP_OP_SIN;
   case GIR_OP_fcos_turns: return PP_OP_COS;
   default: return PP_OP_UNKNOWN;
   }
}

struct chainer {
   struct v4_program *program;
   uint32_t block;
   uint32_t *condition_reads; /* by value: selects in its own block that it decides */
   uint32_t *depths;          /* by value: the longest path of operations that ends in it */
};

static bool runs_on(const struct v4_op *op, unsigned units)
{
   return op->kind == V4_ALU && pp_op_infos[pp_op_of(op)].proven_units & units;
}

static bool is_select(const struct v4_op *op)
{
   return op->kind == V4_ALU && op->op == GIR_OP_fcsel;
}

static bool can_lead(const struct v4_op *op)
{
   if (!op || !runs_on(op, PP_MULS) || !v4_can_sink(op))
      return false;
   for (unsigned i = 0; i < op->num_srcs; i++) {
      if (op->srcs[i].value->kind == V4_FORWARDED)
         return false;
   }
   return true;
}

static void forward(struct v4_op *writer, struct v4_op *leader, const struct v4_operand *reader)
{
   writer->dest->kind = V4_FORWARDED;
   writer->dest->forwarder = writer;
   writer->dest->reader = reader;
   leader->first_position = GIR_MIN(leader->first_position, writer->position);
}

/* A select's condition is whatever the scalar multiplier gives. A comparison that only decides
 * selects is repeated for each, since it costs no more than the test that is needed otherwise. */
static void chain_select(struct chainer *c, struct v4_op *select)
{
   struct v4_operand *condition = &select->srcs[0];
   struct v4_value *stored = condition->value;
   struct v4_op *test = v4_sole_writer(select, 0, c->block);
   struct v4_op *lead = GIR_NEW_UNSET(c->program->shader->arena, struct v4_op, 1);

   if (can_lead(test) && c->condition_reads[stored->index] == stored->num_reads) {
      *lead = *test;
      v4_copy_lane(lead, 0, v4_lane_writing(test, condition->components[0]));
      lead->width = 1;
      v4_count_reads(lead, 1);
      stored->uses[condition->components[0]]--;
   } else {
      /* Only 0 and 1 are proven as conditions, and x != -x needs no constant. */
      *lead = (struct v4_op){ V4_ALU,
                              GIR_OP_sne,
                              .width = 1,
                              .num_srcs = 2,
                              .srcs = { *condition, *condition },
                              .position = select->position,
                              .loc = select->loc };
      lead->srcs[1].neg ^= true;
      stored->uses[condition->components[0]]++;
      stored->num_reads++;
      c->condition_reads[stored->index] = 0;
   }
   lead->components[0] = 0;
   lead->dest = v4_new_value(c->program, V4_TEMP, 1);
   *condition = (struct v4_operand){ lead->dest };
   forward(lead, select, condition);
}

/* Of two candidates the later one is chained, as the other has time to reach a register. */
static void chain_product(const struct chainer *c, struct v4_op *op)
{
   struct v4_op *best = NULL;
   unsigned best_index = 0;
   for (unsigned i = 0; i < op->num_srcs; i++) {
      struct v4_op *writer = v4_sole_writer(op, i, c->block);
      if (op->srcs[i].value->num_reads == 1 && can_lead(writer) &&
          (!best || c->depths[writer->dest->index] >= c->depths[best->dest->index])) {
         best = writer;
         best_index = i;
      }
   }
   if (best)
      forward(best, op, &op->srcs[best_index]);
}

static uint32_t depth_of(const struct chainer *c, const struct v4_op *op)
{
   uint32_t depth = 0;
   for (unsigned i = 0; i < op->num_srcs; i++)
      depth = GIR_MAX(depth, c->depths[op->srcs[i].value->index]);
   return depth + 1;
}

static unsigned count_reads(const struct v4_op *op, const struct v4_value *value)
{
   unsigned count = 0;
   for (unsigned i = 0; i < op->num_srcs; i++) {
      const struct v4_value *read = op->srcs[i].value;
      count += read->kind == V4_FORWARDED ? count_reads(read->forwarder, value) : read == value;
   }
   return count;
}

static bool can_sink_lookup(const struct v4_op *tex)
{
   return tex && tex->kind == V4_TEX && !tex->srcs[0].value->carried &&
          (tex->num_srcs == 1 || !tex->srcs[1].value->carried);
}

/* Chains a lookup that nothing but this chain reads, for `op` or what is forwarded to it. */
static bool chain_lookup(const struct chainer *c, struct v4_op *leader, struct v4_op *op)
{
   for (unsigned i = 0; i < op->num_srcs; i++) {
      const struct v4_value *value = op->srcs[i].value;
      if (value->kind == V4_FORWARDED && chain_lookup(c, leader, value->forwarder))
         return true;

      struct v4_op *tex = v4_sole_writer(op, i, c->block);
      if (can_sink_lookup(tex) && v4_write_mask(tex) == value->mask &&
          count_reads(leader, value) == value->num_reads) {
         forward(tex, leader, &op->srcs[i]);
         return true;
      }
   }
   return false;
}

static bool is_unread(const struct v4_op *op)
{
   for (unsigned lane = 0; lane < op->width; lane++) {
      if (op->dest->uses[op->components[lane]])
         return false;
   }
   return !op->dest->carried;
}

static void drop_chained(struct v4_block *block)
{
   uint32_t kept = 0;
   for (uint32_t i = 0; i < block->ops.count; i++) {
      struct v4_op *op = block->ops.items[i];
      if (op->dest && is_unread(op))
         v4_count_reads(op, -1);
      else if (!op->dest || op->dest->kind != V4_FORWARDED)
         block->ops.items[kept++] = op;
   }
   block->ops.count = kept;
}

static void chain_block(struct chainer *c, struct v4_block *block)
{
   for (uint32_t i = 0; i < block->ops.count; i++) {
      const struct v4_op *op = block->ops.items[i];
      if (is_select(op) && op->srcs[0].value->block == c->block)
         c->condition_reads[op->srcs[0].value->index]++;
   }

   for (uint32_t i = 0; i < block->ops.count; i++) {
      struct v4_op *op = block->ops.items[i];
      if (!op->dest)
         continue;
      c->depths[op->dest->index] = GIR_MAX(c->depths[op->dest->index], depth_of(c, op));
      if (is_select(op))
         chain_select(c, op);
      else if (runs_on(op, PP_ADDS) && !v4_needs_quad(op))
         chain_product(c, op);
      v4_note_writer(op);
   }
   drop_chained(block);

   for (uint32_t i = 0; i < block->ops.count; i++) {
      if (block->ops.items[i]->kind == V4_ALU)
         chain_lookup(c, block->ops.items[i], block->ops.items[i]);
   }
   drop_chained(block);
}

void pp_form_chains(struct v4_program *program)
{
   struct gir_arena *arena = program->shader->arena;
   struct chainer c = { program, 0, GIR_NEW(arena, uint32_t, program->num_values),
                        GIR_NEW(arena, uint32_t, program->num_values) };
   for (; c.block < program->num_blocks; c.block++)
      chain_block(&c, &program->blocks[c.block]);
}
