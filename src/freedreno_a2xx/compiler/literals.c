/* Regroups arithmetic so that its literals meet and merge. The algebra has put each second. */
#include "freedreno_a2xx/compiler/writers.h"

#include <math.h>

static bool is_literal(const struct v4_operand *src)
{
   return src->value->kind == V4_IMMEDIATE && !v4_is_modified(src) && v4_is_literal(src);
}

static float literal_in(const struct v4_operand *src, unsigned lane)
{
   return gir_bits_float(src->value->origins.lanes[v4_lane(src->swizzle, lane)].value);
}

void a2xx_distribute(struct v4_program *program, struct v4_op *op, uint32_t block)
{
   struct v4_operand via = op->srcs[0];
   struct v4_op *sum =
      via.value->num_reads == 1 && is_literal(&op->srcs[1]) ? a2xx_open_writer(&via, block) : NULL;
   if (!sum || sum->op != GIR_OP_fadd || !is_literal(&sum->srcs[1]) || !v4_can_sink(sum, op) ||
       (op->op == GIR_OP_ffma && !is_literal(&op->srcs[2])))
      return;

   struct v4_value *addend = v4_new_value(program, V4_IMMEDIATE, op->mask);
   gir_for_each_bit (lane, op->mask) {
      float merged =
         literal_in(&sum->srcs[1], v4_lane(via.swizzle, lane)) * literal_in(&op->srcs[1], lane);
      merged = (via.neg ? -merged : merged) +
               (op->op == GIR_OP_ffma ? literal_in(&op->srcs[2], lane) : 0);
      if (!isfinite(merged))
         return;
      addend->origins.lanes[lane] = (struct v4_origin){ V4_LITERAL, gir_float_bits(merged) };
   }
   addend->live = op->mask;

   op->op = GIR_OP_ffma;
   op->num_srcs = V4_MAX_SRCS;
   op->srcs[0] = a2xx_signed_through(sum->srcs[0], &via, op->mask);
   op->srcs[2] = (struct v4_operand){ addend, V4_XYZW, op->mask };
   v4_remove_writers(via.value);
}

/* A copy of a literal, times a factor. It has no value if a lane would leave the normal range. */
static struct v4_operand scaled(struct v4_program *program, struct v4_operand literal, float factor)
{
   struct v4_value *value = v4_new_value(program, V4_IMMEDIATE, literal.reads);
   gir_for_each_bit (component, literal.reads) {
      float old = gir_bits_float(literal.value->origins.lanes[component].value);
      if (old != 0 && !isnormal(old * factor))
         return (struct v4_operand){ 0 };
      value->origins.lanes[component] =
         (struct v4_origin){ V4_LITERAL, gir_float_bits(old * factor) };
   }
   value->live = literal.reads;
   literal.value = value;
   return literal;
}

/* The product of a literal that is the same in all lanes, if nothing else reads it; or NULL. */
static const struct v4_op *scaling_of(const struct v4_op *reader, const struct v4_operand *src,
                                      uint32_t block)
{
   unsigned reads = reader->srcs[0].value == reader->srcs[1].value ? 2 : 1;
   const struct v4_op *writer =
      src->value->num_reads == reads ? a2xx_open_writer(src, block) : NULL;
   return writer && writer->op == GIR_OP_fmul && is_literal(&writer->srcs[1]) &&
                v4_is_single(writer->srcs[1].reads) && v4_can_sink(writer, reader)
             ? writer
             : NULL;
}

void a2xx_merge_factors(struct v4_program *program, struct v4_op *op, uint32_t block)
{
   struct v4_op *product = op->srcs[0].value->num_reads == 1 && is_literal(&op->srcs[1])
                              ? a2xx_open_writer(&op->srcs[0], block)
                              : NULL;
   if (!product || product->op != GIR_OP_fmul)
      return;

   const struct v4_op *scalings[] = { scaling_of(product, &product->srcs[0], block),
                                      scaling_of(product, &product->srcs[1], block) };
   bool is_square = product->srcs[0].value == product->srcs[1].value;
   if (is_square ? !scalings[0] || !scalings[1] : !scalings[0] && !scalings[1])
      return;

   float factor = 1;
   for (unsigned i = 0; i < 2; i++)
      factor *=
         scalings[i] ? literal_in(&scalings[i]->srcs[1], gir_first_bit(scalings[i]->mask)) : 1;
   struct v4_operand merged = scaled(program, op->srcs[1], factor);
   if (!merged.value)
      return;

   op->srcs[1] = merged;
   for (unsigned i = 0; i < 2; i++) {
      struct v4_operand via = product->srcs[i];
      if (!scalings[i])
         continue;
      product->srcs[i] = a2xx_signed_through(scalings[i]->srcs[0], &via, product->mask);
      if (!--via.value->num_reads)
         v4_remove_writers(via.value);
   }
}
