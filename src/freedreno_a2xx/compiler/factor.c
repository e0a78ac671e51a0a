/* Moves a factor to where it is applied once, or to one lane, which the scalar half can do. */
#include "freedreno_a2xx/compiler/writers.h"

static struct v4_op *private_product(const struct v4_op *reader, const struct v4_operand *src,
                                     uint32_t block)
{
   struct v4_op *writer = src->value->num_reads == 1 ? a2xx_open_writer(src, block) : NULL;
   return writer && writer->op == GIR_OP_fmul && v4_can_sink(writer, reader) ? writer : NULL;
}

/* Gives a copy of the operation a result of its own, and returns that. */
static struct v4_operand add_inner(struct v4_program *program, struct v4_op **inner,
                                   const struct v4_op *op, unsigned mask, uint32_t block)
{
   *inner = gir_memdup(program->arena, op, 1, sizeof(*op));
   struct v4_value *result = (*inner)->dest = v4_new_value(program, V4_TEMP, mask);
   (*inner)->mask = result->live = mask;
   (*inner)->outmod = V4_PLAIN;
   result->first_block = result->block = block;
   result->num_reads = 1;
   v4_note_writer(*inner);
   return (struct v4_operand){ result, v4_is_single(mask) ? v4_splat(gir_first_bit(mask)) : V4_XYZW,
                               mask };
}

/* (v * a) * b is v * (a * b), for a vector v and scalars a and b. `index` is that of v * a. */
static struct v4_op *join_scalars(struct v4_program *program, struct v4_op *op, unsigned index,
                                  uint32_t block)
{
   struct v4_operand via = op->srcs[index];
   const struct v4_op *product = private_product(op, &via, block);
   unsigned scalar = product && v4_is_single(product->srcs[1].reads);
   if (!product || !v4_is_single(product->srcs[scalar].reads))
      return NULL;

   struct v4_operand factor = a2xx_seen_through(product->srcs[scalar], &via, op->mask);
   op->srcs[index] = a2xx_signed_through(product->srcs[!scalar], &via, op->mask);
   v4_remove_writers(via.value);

   struct v4_op *inner;
   op->srcs[!index] = add_inner(program, &inner, op, op->mask & -op->mask, block);
   inner->op = GIR_OP_fmul;
   inner->num_srcs = 2;
   inner->srcs[index] = factor;
   return inner;
}

static bool are_same(const struct v4_operand *a, const struct v4_operand *b, unsigned lanes)
{
   return a->value == b->value && a->neg == b->neg && a->abs == b->abs &&
          v4_blend(a->swizzle, b->swizzle, lanes) == a->swizzle;
}

/* c ? a * k : b * k is (c ? a : b) * k. */
static struct v4_op *move_out_of_select(struct v4_program *program, struct v4_op *op,
                                        uint32_t block)
{
   const struct v4_operand arms[] = { op->srcs[1], op->srcs[2] };
   const struct v4_op *first = private_product(op, &arms[0], block),
                      *second = first ? private_product(op, &arms[1], block) : NULL;
   for (unsigned pair = 0; second && pair < 4; pair++) {
      struct v4_operand common = first->srcs[pair & 1], other = second->srcs[pair >> 1];
      common.swizzle = v4_compose(common.swizzle, arms[0].swizzle);
      other.swizzle = v4_compose(other.swizzle, arms[1].swizzle);
      if (arms[0].neg || arms[1].neg || !are_same(&common, &other, op->mask))
         continue;

      struct v4_op *inner;
      op->srcs[1] = add_inner(program, &inner, op, op->mask, block);
      op->srcs[0] = a2xx_seen_through(first->srcs[pair & 1], &arms[0], op->mask);
      op->op = GIR_OP_fmul;
      op->num_srcs = 2;
      inner->srcs[1] = a2xx_seen_through(first->srcs[!(pair & 1)], &arms[0], op->mask);
      inner->srcs[2] = a2xx_seen_through(second->srcs[!(pair >> 1)], &arms[1], op->mask);
      v4_remove_writers(arms[0].value);
      v4_remove_writers(arms[1].value);
      return inner;
   }
   return NULL;
}

struct v4_op *a2xx_move_factor(struct v4_program *program, struct v4_op *op, uint32_t block)
{
   if (op->op == GIR_OP_fcsel)
      return move_out_of_select(program, op, block);
   unsigned vector = v4_is_single(op->srcs[0].reads);
   return v4_is_single(op->srcs[1].reads) != vector ? join_scalars(program, op, vector, block)
                                                    : NULL;
}
