/* Fills an instruction around the operation that leads it: ready operations of the same kind take
 * the vector half's spare lanes, and another takes the scalar half. */
#include "freedreno_a2xx/compiler/scheduler.h"

/* Whether one source of an instruction can read both. */
static inline bool are_together(const struct v4_operand *operand, const struct v4_operand *beside)
{
   if (operand->value->kind != beside->value->kind)
      return false;
   if (operand->value->kind == V4_IMMEDIATE)
      return operand->neg == beside->neg || v4_is_literal(operand);
   return operand->value->home.reg == beside->value->home.reg && operand->neg == beside->neg &&
          operand->abs == beside->abs;
}

/* ---- The vector half ---- */

/* What stands in each source when an operation is said with the leader's opcode. */
enum term { A, B, C, ZERO, ONE, ANY };

struct form {
   uint8_t op, terms[V4_MAX_SRCS];
};

/* Each list ends with an opcode that is no operation's. */
#define FORM(op, ...) \
   {                  \
      GIR_OP_##op,    \
      {               \
         __VA_ARGS__  \
      }               \
   }
#define FORMS(...)              \
   (const struct form[])        \
   {                            \
      __VA_ARGS__, FORM(vec, 0) \
   }
#define COMMUTING(op) FORM(op, A, B), FORM(op, B, A)

/* A product with a factor of 0 is 0 on this GPU, whatever the other factor is. */
static const struct form *const forms[GIR_FIRST_MODERN_OP] = {
   [GIR_OP_mov] = FORMS(FORM(mov, A)),
   [GIR_OP_ffract] = FORMS(FORM(ffract, A)),
   [GIR_OP_ftrunc] = FORMS(FORM(ftrunc, A)),
   [GIR_OP_ffloor] = FORMS(FORM(ffloor, A)),
   [GIR_OP_seq] = FORMS(COMMUTING(seq)),
   [GIR_OP_sne] = FORMS(COMMUTING(sne)),
   [GIR_OP_sge] = FORMS(FORM(sge, A, B)),
   [GIR_OP_slt] = FORMS(FORM(slt, A, B)),
   [GIR_OP_fmin] = FORMS(COMMUTING(fmin), FORM(mov, A, A)),
   [GIR_OP_fmax] = FORMS(COMMUTING(fmax), FORM(mov, A, A)),
   [GIR_OP_fadd] = FORMS(COMMUTING(fadd), FORM(mov, A, ZERO), FORM(mov, ZERO, A)),
   [GIR_OP_fmul] = FORMS(COMMUTING(fmul), FORM(mov, A, ONE), FORM(mov, ONE, A), FORM(mov, ANY, A)),
   [GIR_OP_fcsel] = FORMS(FORM(fcsel, A, B, C), FORM(mov, ANY, A, A)),
   [GIR_OP_ffma] = FORMS(FORM(ffma, A, B, C), FORM(ffma, B, A, C), FORM(fmul, A, B, ZERO),
                         FORM(fmul, B, A, ZERO), FORM(fadd, A, ONE, B), FORM(fadd, ONE, A, B),
                         FORM(fadd, B, ONE, A), FORM(fadd, ONE, B, A), FORM(mov, A, ONE, ZERO),
                         FORM(mov, ONE, A, ZERO), FORM(mov, ANY, ZERO, A), FORM(mov, ZERO, ANY, A)),
};

enum { MAX_COPIES = 2 };

struct joining {
   struct v4_operand srcs[V4_MAX_SRCS];
   struct a2xx_copy copies[V4_MAX_SRCS];
   unsigned copied, num_copies; /* a mask of sources, and their number */
};

static struct v4_operand operand_for(struct a2xx_scheduler *s, enum term term,
                                     const struct v4_op *op, const struct v4_operand *leading)
{
   if (term < ZERO)
      return op->srcs[term];
   if (term < ANY) {
      struct v4_operand *literal = &s->literals[term - ZERO];
      if (!literal->value)
         *literal = v4_literal(s->program, term == ONE);
      return *literal;
   }

   /* It reads nothing that the leader does not, so it is not counted. */
   struct v4_operand any = *leading;
   any.swizzle = v4_splat(gir_first_bit(leading->reads));
   any.reads = 0;
   return any;
}

static bool is_literal_within(const struct v4_operand *src, float most)
{
   if (src->value->kind != V4_IMMEDIATE || !v4_is_single(src->reads) || !v4_is_literal(src))
      return false;
   float value = gir_bits_float(a2xx_origin_under(src, gir_first_bit(src->reads), false).value);
   return value >= 0 && value <= most;
}

static bool try_form(struct a2xx_scheduler *s, const struct v4_op *leader, const struct v4_op *op,
                     const struct form *form, unsigned max_copies, struct joining *joining)
{
   /* A product can have its sign on either factor. */
   bool is_product = leader->op == GIR_OP_fmul || leader->op == GIR_OP_ffma, flips = false;
   joining->copied = joining->num_copies = 0;
   for (unsigned i = 0; i < leader->num_srcs; i++) {
      struct v4_operand *src = &joining->srcs[i];
      *src = operand_for(s, form->terms[i], op, &leader->srcs[i]);
      /* An index out of range loads what nobody knows, which must not reach other lanes. */
      if (form->terms[i] == ANY && s->program->loads.count)
         return false;
      if (form->terms[i] == ANY && leader->op == GIR_OP_fmul && !is_literal_within(&op->srcs[0], 0))
         return false;
      if (form->terms[i] == ANY)
         continue;
      if (i == 0 && is_product && src->value->kind == V4_TEMP)
         flips = src->neg != leader->srcs[0].neg && form->terms[1] != ANY;
      src->neg = src->neg != (flips && i < 2);

      if (are_together(src, &leader->srcs[i]))
         continue;
      if (joining->num_copies == max_copies ||
          !a2xx_plan_copy(s, src, &leader->srcs[i], joining->copies, joining->num_copies++))
         return false;
      joining->copied |= 1u << i;
   }
   return true;
}

static void join(struct a2xx_scheduler *s, const struct v4_op *leader, struct v4_op *op,
                 const struct form *form, const struct joining *joining)
{
   /* Only a move's source may come to be read twice. */
   if (op->num_srcs == 1 && leader->num_srcs > 1 && form->terms[leader->num_srcs - 1] == A &&
       form->terms[leader->num_srcs - 2] == A)
      op->srcs[0].value->uses += v4_one_for_each(op->srcs[0].reads);

   const struct a2xx_copy *copy = joining->copies;
   op->op = leader->op;
   op->num_srcs = leader->num_srcs;
   memcpy(op->srcs, joining->srcs, sizeof(op->srcs));
   gir_for_each_bit (i, joining->copied)
      a2xx_make_copy(s, &op->srcs[i], &leader->srcs[i], copy++);
}

static bool try_to_join(struct a2xx_scheduler *s, const struct v4_op *leader, struct v4_op *op,
                        bool may_copy)
{
   if ((op->outmod != leader->outmod &&
        !(op->op == GIR_OP_mov && is_literal_within(&op->srcs[0], 1))) ||
       (op->exact && op->op != leader->op))
      return false;

   struct joining joining, best;
   const struct form *best_form = NULL;
   unsigned max_copies = may_copy ? MAX_COPIES : 0;
   for (const struct form *form = forms[leader->op]; form->op != GIR_OP_vec; form++) {
      if (form->op != op->op || !try_form(s, leader, op, form, max_copies, &joining))
         continue;
      best = joining;
      best_form = form;
      if (!joining.num_copies)
         break;
      max_copies = joining.num_copies - 1;
   }
   if (best_form)
      join(s, leader, op, best_form, &best);
   return best_form;
}

/* The lanes that the issue's results would take with this one's; more than four if they cannot
 * share a register. A copy may yet take a vacant lane, so none is counted on. */
static unsigned width_with(const struct a2xx_issue *issue, const struct a2xx_candidate *candidate)
{
   const struct v4_value *dest = candidate->op->dest, *leading = issue->vector[0]->dest;
   if (dest == leading)
      return issue->width;
   return dest->has_home || leading->has_home || dest->fixed || leading->fixed
             ? V4_LANES + 1
             : issue->width + candidate->width;
}

void a2xx_widen_vector(struct a2xx_scheduler *s, struct a2xx_issue *issue, bool may_copy)
{
   struct v4_op *leader = issue->vector[0];
   if (leader->mask == V4_ALL_LANES || leader->kind != V4_ALU || !forms[leader->op])
      return;

   for (struct a2xx_candidate *candidate = s->ready + s->num_ready; candidate-- > s->ready;) {
      if (!candidate->width)
         continue;
      unsigned width = width_with(issue, candidate);

      /* As a product, a move has room for moves of either sign, and for zeros. */
      if (leader->op == GIR_OP_mov && issue->count == 1 && candidate->op->dest == leader->dest &&
          leader->srcs[0].value->kind == V4_TEMP) {
         leader->op = GIR_OP_fmul;
         leader->srcs[leader->num_srcs++] = operand_for(s, ONE, leader, NULL);
      }
      if (width <= V4_LANES && try_to_join(s, leader, candidate->op, may_copy)) {
         issue->width = width;
         issue->vector[issue->count++] = a2xx_take(s, candidate);
      }
   }
}

/* ---- The scalar half ---- */

void a2xx_choose_scalar(struct a2xx_scheduler *s, struct a2xx_issue *issue)
{
   struct a2xx_candidate *best = NULL;
   struct a2xx_copy copy, best_copy;
   uint32_t best_score = 0;
   int best_copied = -1;

   for (struct a2xx_candidate *candidate = s->ready; candidate < s->ready + s->num_ready;
        candidate++) {
      const struct v4_op *op = candidate->op;
      uint32_t score = candidate->urgency + s->settings[A2XX_COPY_COST] +
                       (candidate->units == A2XX_SCALAR ? s->settings[A2XX_SCALAR_BONUS] : 0);
      if (!(candidate->units & A2XX_SCALAR) || score <= best_score ||
          a2xx_export_of(op) != a2xx_export_of(issue->vector[0]))
         continue;

      int copied = -1;
      if (op->num_srcs == 2 && !are_together(&op->srcs[1], &op->srcs[0])) {
         score -= s->settings[A2XX_COPY_COST];
         copied = score > best_score && a2xx_plan_copy(s, &op->srcs[1], &op->srcs[0], &copy, 0);
         if (!copied &&
             !(score > best_score && a2xx_plan_copy(s, &op->srcs[0], &op->srcs[1], &copy, 0)))
            continue;
         best_copy = copy;
      }
      best = candidate;
      best_score = score;
      best_copied = copied;
   }
   if (!best)
      return;

   issue->scalar = a2xx_take(s, best);
   if (best_copied >= 0)
      a2xx_make_copy(s, &issue->scalar->srcs[best_copied], &issue->scalar->srcs[!best_copied],
                     &best_copy);
}
