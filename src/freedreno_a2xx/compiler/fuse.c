/* Makes multiply-adds. Whether one rounds twice is not known, so exact operations stay apart. The
 * GPU computes in fp32, so the others may also be regrouped to make more. */
#include "freedreno_a2xx/compiler/writers.h"

struct fuser {
   struct v4_program *program;
   uint32_t block;
   uint32_t *sum_reads; /* by value: its readers that could take it as a product */
};

static inline struct v4_op *product_in(const struct fuser *f, const struct v4_operand *src)
{
   struct v4_op *writer = a2xx_open_writer(src, f->block);
   return writer && writer->op == GIR_OP_fmul ? writer : NULL;
}

static void swap_sources(struct v4_op *op)
{
   struct v4_operand first = op->srcs[0];
   op->srcs[0] = op->srcs[1];
   op->srcs[1] = first;
}

/* Puts the product that a sum should take first. Of two the later is better, since the other's
 * operands have been kept for longer. */
static void choose_product(struct fuser *f, struct v4_op *sum)
{
   const struct v4_op *a = product_in(f, &sum->srcs[0]), *b = product_in(f, &sum->srcs[1]);
   if (a && b) {
      bool a_alone = a->dest->num_reads == 1, b_alone = b->dest->num_reads == 1;
      b = (a_alone != b_alone ? b_alone : b->position > a->position) ? b : NULL;
   }
   if (b)
      swap_sources(sum);
   if (a || b)
      f->sum_reads[sum->srcs[0].value->index]++;
}

/* A product is fused only if all its readers take it, so that it goes away. */
static bool take_product(const struct fuser *f, struct v4_op *sum)
{
   struct v4_operand fused = sum->srcs[0];
   struct v4_op *product = product_in(f, &fused);
   if (!product || f->sum_reads[fused.value->index] != fused.value->num_reads ||
       !v4_can_sink(product, sum))
      return false;

   sum->op = GIR_OP_ffma;
   sum->srcs[sum->num_srcs++] = sum->srcs[1];
   sum->srcs[0] = a2xx_signed_through(product->srcs[0], &fused, sum->mask);
   sum->srcs[1] = a2xx_seen_through(product->srcs[1], &fused, sum->mask);

   f->sum_reads[fused.value->index]--;
   if (!--fused.value->num_reads)
      v4_remove_writers(fused.value);
   return true;
}

/* The writer of a source that nothing else reads, lane for lane. */
static struct v4_op *private_writer(const struct fuser *f, const struct v4_op *reader,
                                    const struct v4_operand *src)
{
   struct v4_op *writer =
      src->value->num_reads == 1 && !src->neg ? a2xx_open_writer(src, f->block) : NULL;
   return writer && v4_count(writer->mask) == v4_count(reader->mask) && src->reads == writer->mask
             ? writer
             : NULL;
}

static bool is_ready_for(const struct v4_operand *src, const struct v4_op *op)
{
   if (src->value->kind != V4_TEMP || src->value->is_phi)
      return !src->value->is_phi;
   for (unsigned left = src->reads; left;) {
      if (v4_take_writer(src->value, &left)->position > op->position)
         return false;
   }
   return true;
}

/* (a * b + ... + c * d) + e starts from e instead, which turns the first product into a
 * multiply-add, and lets the last one stand for the whole sum. */
static bool start_with_addend(const struct fuser *f, struct v4_op *sum, unsigned index,
                              struct v4_op *last)
{
   enum { MAX_PRODUCTS = 8 };
   struct v4_operand chained = sum->srcs[index], addend = sum->srcs[!index];
   struct v4_op *first = last;
   v4_swizzle lanes = chained.swizzle;
   for (unsigned count = 0; first && first->op == GIR_OP_ffma && count < MAX_PRODUCTS; count++) {
      lanes = v4_compose(first->srcs[2].swizzle, lanes);
      first = private_writer(f, first, &first->srcs[2]);
   }
   if (!first || first->op != GIR_OP_fmul || !is_ready_for(&addend, first) ||
       !v4_can_sink(last, sum))
      return false;

   first->op = GIR_OP_ffma;
   addend.swizzle = v4_compose(addend.swizzle, v4_invert(lanes, sum->mask));
   first->srcs[first->num_srcs++] = addend;

   sum->op = GIR_OP_ffma;
   sum->num_srcs = V4_MAX_SRCS;
   for (unsigned i = 0; i < V4_MAX_SRCS; i++)
      sum->srcs[i] = a2xx_seen_through(last->srcs[i], &chained, sum->mask);
   v4_remove_writers(chained.value);
   return true;
}

static void fuse_sum(const struct fuser *f, struct v4_op *sum)
{
   if (take_product(f, sum))
      return;
   for (unsigned index = 0; index < 2; index++) {
      struct v4_op *last = private_writer(f, sum, &sum->srcs[index]);
      if (last && last->op == GIR_OP_ffma && start_with_addend(f, sum, index, last))
         return;
   }
}

static bool is_open(const struct v4_op *op, enum gir_op code)
{
   return v4_is_alu(op, code) && op->mask && !op->exact;
}

void a2xx_fuse(struct v4_program *program)
{
   struct fuser f = { program, 0, GIR_NEW(program->arena, uint32_t, program->num_values) };
   v4_for_each_block (block, program) {
      f.block = block - program->blocks;
      v4_for_each_op (op, block) {
         if (is_open(op, GIR_OP_fadd))
            choose_product(&f, op);
      }

      v4_for_each_op (op, block) {
         if (is_open(op, GIR_OP_fadd))
            fuse_sum(&f, op);
         else if (is_open(op, GIR_OP_fmul) || is_open(op, GIR_OP_fdot))
            a2xx_merge_factors(program, op, f.block);
         if (is_open(op, GIR_OP_ffma) ||
             (is_open(op, GIR_OP_fmul) && !f.sum_reads[op->dest->index]))
            a2xx_distribute(program, op, f.block);
         if (op->dest && op->dest->carried)
            v4_note_writer(op);
      }
   }
}
