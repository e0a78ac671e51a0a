/* One forward sweep that makes each operation one that an instruction can be. */
#include "freedreno_a2xx/compiler/steps.h"

struct preparer {
   struct v4_program *program;
   struct a2xx_inputs *inputs;
   uint32_t block;
   struct v4_block prepared;
};

static void append(struct preparer *p, struct v4_op *op)
{
   *GIR_PUSH(p->program->shader->arena, p->prepared.ops) = op;
}

/* Counts what a new operation reads; `op` must have all but its destination. */
static struct v4_operand compute(struct preparer *p, const struct v4_op *reader, struct v4_op op,
                                 struct v4_value *dest)
{
   struct v4_op *added = gir_memdup(p->program->shader->arena, &op, 1, sizeof(op));
   added->dest = dest ? dest : v4_new_value(p->program, V4_TEMP, v4_write_mask(&op));
   added->dest->first_block = added->dest->block = p->block;
   added->position = added->first_position = reader->position;
   added->loc = reader->loc;
   v4_count_reads(added, 1);
   append(p, added);
   return (struct v4_operand){ added->dest, { 0, 1, 2, 3 } };
}

static struct v4_operand literal(struct preparer *p, float value)
{
   struct v4_operand operand = { v4_new_value(p->program, V4_IMMEDIATE, 1) };
   operand.value->origins = GIR_NEW(p->program->shader->arena, struct v4_slot, 1);
   operand.value->origins->lanes[0] = (struct v4_origin){ V4_LITERAL, gir_float_bits(value) };
   return operand;
}

static struct v4_operand swizzled(struct v4_operand operand, unsigned swizzle)
{
   struct v4_operand result = operand;
   for (unsigned lane = 0; lane < V4_LANES; lane++)
      result.components[lane] = operand.components[swizzle >> 4 * lane & 3];
   return result;
}

/* ---- Operands ---- */

/* Parameters arrive in registers, with the generated one after them. */
static void read_from_register(struct preparer *p, struct v4_operand *operand)
{
   enum { VERTEX_COUNTER = 2 };
   const struct v4_value *input = operand->value;
   unsigned reg = input->home.reg;
   if (input->kind == V4_SYSTEM) {
      reg = p->program->target->fetches_inputs ? VERTEX_COUNTER : p->program->num_varyings;
      p->inputs->generated = true;
   }

   if (!p->inputs->values[reg])
      p->inputs->values[reg] = v4_new_value(p->program, V4_TEMP, gir_mask(V4_LANES));
   operand->value = p->inputs->values[reg];
   for (unsigned lane = 0; lane < V4_LANES && input->kind == V4_VARYING; lane++)
      operand->components[lane] = input->home.lanes[operand->components[lane] & 3];
}

/* A constant has no absolute value, but max(c, -c) is one. */
static void move_to_register(struct preparer *p, struct v4_op *op, unsigned index)
{
   struct v4_operand src = op->srcs[index];
   struct v4_op move = { V4_ALU,
                         src.abs ? GIR_OP_fmax : GIR_OP_mov,
                         .width = v4_src_width(op, index),
                         .num_srcs = src.abs ? 2 : 1,
                         .components = { 0, 1, 2, 3 },
                         .srcs = { src, src } };
   move.srcs[0].abs = move.srcs[1].abs = move.srcs[0].neg = false;
   move.srcs[1].neg = true;
   op->srcs[index] = compute(p, op, move, NULL);
   op->srcs[index].neg = src.neg;
}

static bool is_fetch(const struct preparer *p, const struct v4_op *op)
{
   return op->kind == V4_TEX || (op->kind == V4_ALU && !v4_is_arithmetic(p->program->target, op));
}

static bool needs_register(const struct preparer *p, const struct v4_op *op,
                           const struct v4_operand *src)
{
   return src->value->kind == V4_IMMEDIATE && (src->abs || is_fetch(p, op));
}

/* The texture unit wants the face, and the place on it from 1 to 2. That overwrites lanes which
 * nothing else reads. */
static void project_onto_cube(struct preparer *p, struct v4_op *lookup)
{
   struct v4_operand direction = lookup->srcs[0];
   struct v4_op cube = { V4_CUBE,
                         .width = 4,
                         .num_srcs = 2,
                         .src_widths = { 4, 4 },
                         .components = { 0, 1, 2, 3 },
                         .srcs = { swizzled(direction, GIR_SWIZZLE(2, 2, 0, 1)),
                                   swizzled(direction, GIR_SWIZZLE(1, 0, 2, 2)) } };
   struct v4_operand face = compute(p, lookup, cube, NULL), major = swizzled(face, 2);
   face.value->fixed = true;
   major.abs = true;

   struct v4_op invert = { V4_ALU, GIR_OP_frcp, .width = 1, .num_srcs = 1, .srcs = { major } };
   struct v4_operand scale = swizzled(compute(p, lookup, invert, NULL), 0);
   struct v4_op place = { V4_ALU,
                          GIR_OP_ffma,
                          .width = 2,
                          .num_srcs = 3,
                          .components = { 0, 1 },
                          .srcs = { face, scale, literal(p, 1.5f) } };
   lookup->srcs[0] = swizzled(compute(p, lookup, place, face.value), GIR_SWIZZLE(1, 0, 3, 0));
}

static bool is_dot2(const struct v4_op *op)
{
   return op->kind == V4_ALU && op->op == GIR_OP_fdot && op->src_widths[0] == 2;
}

static bool is_ready(const struct preparer *p, const struct v4_op *op)
{
   for (unsigned i = 0; i < op->num_srcs; i++) {
      const struct v4_operand *src = &op->srcs[i];
      if (src->value->kind == V4_VARYING || src->value->kind == V4_SYSTEM ||
          needs_register(p, op, src))
         return false;
   }
   return !is_dot2(op) && !(op->kind == V4_TEX && op->dim == GIR_DIM_CUBE) &&
          (op->kind != V4_DISCARD || op->num_srcs);
}

static void fix_operands(struct preparer *p, struct v4_op *op)
{
   v4_count_reads(op, -1);
   for (unsigned i = 0; i < op->num_srcs; i++) {
      if (op->srcs[i].value->kind == V4_VARYING || op->srcs[i].value->kind == V4_SYSTEM)
         read_from_register(p, &op->srcs[i]);
      else if (needs_register(p, op, &op->srcs[i]))
         move_to_register(p, op, i);
   }

   if (op->kind == V4_TEX && op->dim == GIR_DIM_CUBE)
      project_onto_cube(p, op);
   if (is_dot2(op) || (op->kind == V4_DISCARD && !op->num_srcs)) {
      op->src_widths[op->num_srcs] = 1;
      op->srcs[op->num_srcs++] = literal(p, op->kind == V4_DISCARD);
   }
   v4_count_reads(op, 1);
}

/* ---- Multiply-adds ---- */

/* Whether a multiply-add rounds twice is not known, so exact operations stay apart. */
static struct v4_op *fusable_product(const struct preparer *p, const struct v4_op *sum,
                                     unsigned index)
{
   struct v4_op *product = v4_sole_writer(sum, index, p->block);
   bool fusable = product && product->kind == V4_ALU && product->op == GIR_OP_fmul &&
                  !product->outmod && !product->exact && !sum->exact && !sum->srcs[index].abs &&
                  sum->srcs[index].value->num_reads == 1 && v4_can_sink(product);
   return fusable ? product : NULL;
}

/* Of two products the later is fused, since the other's operands have been kept for longer. */
static void fuse(const struct preparer *p, struct v4_op *sum)
{
   struct v4_op *products[] = { fusable_product(p, sum, 0), fusable_product(p, sum, 1) };
   unsigned index = products[1] && (!products[0] || products[1]->position > products[0]->position);
   struct v4_op *product = products[index];
   if (!product)
      return;

   v4_count_reads(sum, -1);
   v4_count_reads(product, -1);
   struct v4_operand fused = sum->srcs[index];
   sum->op = GIR_OP_ffma;
   sum->srcs[sum->num_srcs++] = sum->srcs[!index];
   for (unsigned i = 0; i < 2; i++) {
      sum->srcs[i] = product->srcs[i];
      for (unsigned lane = 0; lane < sum->width; lane++)
         sum->srcs[i].components[lane] =
            product->srcs[i].components[v4_lane_writing(product, fused.components[lane])];
   }
   sum->srcs[0].neg ^= fused.neg;
   product->width = 0;
   v4_count_reads(sum, 1);
}

static void prepare_block(struct preparer *p, struct v4_block *block)
{
   p->prepared = (struct v4_block){ 0 };
   GIR_RESERVE(p->program->shader->arena, p->prepared.ops, block->ops.count);
   for (uint32_t i = 0; i < block->ops.count; i++) {
      struct v4_op *op = block->ops.items[i];
      if (!is_ready(p, op))
         fix_operands(p, op);
      if (op->kind == V4_ALU && op->op == GIR_OP_fadd)
         fuse(p, op);
      v4_note_writer(op);
      append(p, op);
   }

   block->ops = p->prepared.ops;
   block->ops.count = 0;
   for (uint32_t i = 0; i < p->prepared.ops.count; i++) {
      struct v4_op *op = p->prepared.ops.items[i];
      if (op->width || !op->dest)
         block->ops.items[block->ops.count++] = op;
   }
}

void a2xx_prepare(struct v4_program *program, struct a2xx_inputs *inputs)
{
   struct preparer p = { program, inputs };
   *inputs = (struct a2xx_inputs){ 0 };
   for (; p.block < program->num_blocks; p.block++)
      prepare_block(&p, &program->blocks[p.block]);
}
