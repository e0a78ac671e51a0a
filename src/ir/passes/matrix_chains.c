/* A matrix times a vector is a sum of columns, each scaled by one number. If every column is itself
 * such a sum of the same vectors, the scales can be combined first: 8 operations for two 4x4
 * matrices and a vector, in place of 20. It is one rewrite, and looks a bounded way at each sum. */
#include "ir/algebra.h"
#include "ir/passes/passes.h"
#include "ir/rewrite.h"

enum { MAX_TERMS = 4 };

struct combination {
   struct term {
      struct gir_src vector;
      struct gir_src scale; /* one lane; or none, for 1 */
   } terms[MAX_TERMS];
   unsigned count;
};

struct chain {
   struct combination outer, columns[MAX_TERMS];
};

static bool is_scaled(const struct gir_impl *impl, struct gir_src src, struct term *term)
{
   struct gir_src factors[GIR_MAX_ALU_SRCS];
   if (!gir_match_inexact(impl, src, GIR_OP_fmul, factors) ||
       gir_is_splat(factors[0]) == gir_is_splat(factors[1]))
      return false;
   bool scale = gir_is_splat(factors[1]);
   *term = (struct term){ factors[!scale], gir_channel(factors[scale], 0) };
   return true;
}

/* Takes the terms of a sum from the last. With `unscaled_last`, that one may lack a scale. */
static bool match_combination(const struct gir_impl *impl, struct gir_src sum, bool unscaled_last,
                              struct combination *found)
{
   struct gir_src parts[GIR_MAX_ALU_SRCS];
   for (found->count = 0; found->count < MAX_TERMS;) {
      struct term *term = &found->terms[found->count++];
      if (!gir_match_inexact(impl, sum, GIR_OP_fadd, parts))
         return found->count > 1 && is_scaled(impl, sum, term);

      /* Operands are in the order of their defs, and a column is computed before what scales any.
       */
      bool unscaled = unscaled_last && found->count == 1 && !is_scaled(impl, parts[1], term);
      if (unscaled)
         *term = (struct term){ parts[0] };
      else if (!is_scaled(impl, parts[1], term))
         return false;
      sum = parts[unscaled];
   }
   return false;
}

static bool match_chain(const struct gir_impl *impl, gir_def def, struct chain *chain)
{
   if (!gir_is_alu(gir_instr(impl, def), GIR_OP_fadd) ||
       gir_instr(impl, def)->num_components > GIR_MAX_SWIZZLE ||
       !match_combination(impl, gir_whole(impl, def), true, &chain->outer))
      return false;

   const struct combination *first = chain->columns;
   for (unsigned i = 0; i < chain->outer.count; i++) {
      struct combination *column = &chain->columns[i];
      if (!match_combination(impl, chain->outer.terms[i].vector, false, column) ||
          column->count != first->count)
         return false;
      for (unsigned k = 0; k < column->count; k++) {
         if (!gir_src_equal(column->terms[k].vector, first->terms[k].vector))
            return false;
      }
   }
   return true;
}

/* Adds up a combination in the new impl, from its first term. */
static struct gir_src build_sum(struct gir_builder *b, const struct combination *combination)
{
   struct gir_src sum = GIR_NO_SRC;
   for (unsigned i = combination->count; i-- > 0;) {
      struct term term = combination->terms[i];
      struct gir_src value =
         term.scale.num_components ? GIR_ALU(b, fmul, term.vector, term.scale) : term.vector;
      sum = sum.num_components ? GIR_ALU(b, fadd, sum, value) : value;
   }
   return sum;
}

static struct gir_src rewritten(const struct gir_rewriter *rw, struct gir_src src)
{
   return src.num_components ? gir_rewrite_src(rw, src) : src;
}

static bool regroup(struct gir_rewriter *rw, gir_def def)
{
   struct chain chain;
   if (!match_chain(rw->old, def, &chain))
      return false;

   struct combination inner = chain.outer, result = chain.columns[0];
   for (unsigned i = 0; i < inner.count; i++) {
      struct gir_src scales[MAX_TERMS];
      for (unsigned k = 0; k < result.count; k++)
         scales[result.count - 1 - k] = rewritten(rw, chain.columns[i].terms[k].scale);
      inner.terms[i] =
         (struct term){ gir_vec(rw->b, scales, result.count), rewritten(rw, inner.terms[i].scale) };
   }

   struct gir_src scales = build_sum(rw->b, &inner);
   for (unsigned k = 0; k < result.count; k++)
      result.terms[k] = (struct term){ rewritten(rw, result.terms[k].vector),
                                       gir_channel(scales, result.count - 1 - k) };
   rw->map[def] = build_sum(rw->b, &result);
   return true;
}

static bool has_chain(const struct gir_impl *impl)
{
   struct chain chain;
   gir_for_each_def (def, impl) {
      if (match_chain(impl, def, &chain))
         return true;
   }
   return false;
}

/* Each round takes one matrix off a longer chain. */
bool gir_opt_matrix_chains(struct gir_shader *shader)
{
   enum { MAX_ROUNDS = 2 };
   for (unsigned round = 0; round < MAX_ROUNDS && has_chain(shader->entry->impl); round++) {
      if (!gir_rewrite(shader, shader->entry, regroup, NULL))
         return false;
   }
   return true;
}
