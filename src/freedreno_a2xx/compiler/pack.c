/* Fills an instruction around the operation that leads it: ready operations of the same kind take
 * the vector half's spare lanes, and another takes the scalar half. */
#include "freedreno_a2xx/compiler/scheduler.h"

/* Whether one source of an instruction can read both, if the first has the sign `neg`. */
static inline bool are_together(const struct v4_operand *operand, bool neg,
                                const struct v4_operand *beside)
{
   if (operand->value->kind != beside->value->kind)
      return false;
   if (operand->value->kind == V4_IMMEDIATE)
      return neg == beside->neg || v4_is_literal(operand);
   return operand->value->home.reg == beside->value->home.reg && neg == beside->neg &&
          operand->abs == beside->abs;
}

/* ---- The vector half ---- */

/* What stands in each source when an operation is said with the leader's opcode. */
enum term { A, B, C, ZERO, ONE, ANY };
typedef uint8_t form[V4_MAX_SRCS];

struct forms {
   uint8_t count;
   form items[4];
};

/* clang-format off */
#define FORMS(...) { sizeof((form[]){ __VA_ARGS__ }) / sizeof(form), { __VA_ARGS__ } }
#define COMMUTING FORMS({ A, B }, { B, A })

/* By the leader's opcode: how to say another of the same, and how to say a move. A product with a
 * factor of 0 is 0 on this GPU, whatever the other factor is. */
static const struct {
   struct forms same, move;
} forms_by_leader[GIR_FIRST_MODERN_OP] = {
   [GIR_OP_mov] = { FORMS({ A }) },
   [GIR_OP_ffract] = { FORMS({ A }) },
   [GIR_OP_ftrunc] = { FORMS({ A }) },
   [GIR_OP_ffloor] = { FORMS({ A }) },
   [GIR_OP_seq] = { COMMUTING },
   [GIR_OP_sne] = { COMMUTING },
   [GIR_OP_sge] = { FORMS({ A, B }) },
   [GIR_OP_slt] = { FORMS({ A, B }) },
   [GIR_OP_fmin] = { COMMUTING, FORMS({ A, A }) },
   [GIR_OP_fmax] = { COMMUTING, FORMS({ A, A }) },
   [GIR_OP_fadd] = { COMMUTING, FORMS({ A, ZERO }, { ZERO, A }) },
   [GIR_OP_fmul] = { COMMUTING, FORMS({ A, ONE }, { ONE, A }, { ANY, A }) },
   [GIR_OP_fcsel] = { FORMS({ A, B, C }), FORMS({ ANY, A, A }) },
   [GIR_OP_ffma] = { FORMS({ A, B, C }, { B, A, C }),
                     FORMS({ A, ONE, ZERO }, { ONE, A, ZERO }, { ANY, ZERO, A }, { ZERO, ANY, A }) },
};

static const struct forms product_as_multiply_add = FORMS({ A, B, ZERO }, { B, A, ZERO });
static const struct forms sum_as_multiply_add =
   FORMS({ A, ONE, B }, { ONE, A, B }, { B, ONE, A }, { ONE, B, A });
/* clang-format on */

/* Or NULL. */
static inline const struct forms *forms_of(const struct v4_op *op, const struct v4_op *leader)
{
   if (op->op == leader->op)
      return &forms_by_leader[leader->op].same;
   if (op->exact)
      return NULL;
   if (op->op == GIR_OP_mov)
      return &forms_by_leader[leader->op].move;
   if (leader->op != GIR_OP_ffma)
      return NULL;
   return op->op == GIR_OP_fmul   ? &product_as_multiply_add
          : op->op == GIR_OP_fadd ? &sum_as_multiply_add
                                  : NULL;
}

enum { MAX_COPIES = 2 };

struct joining {
   const uint8_t *terms;
   struct a2xx_copy copies[MAX_COPIES];
   uint8_t flipped, copied; /* masks of sources */
};

/* Any term but ANY. */
static inline const struct v4_operand *operand_for(struct a2xx_scheduler *s, enum term term,
                                                   const struct v4_op *op)
{
   if (term < ZERO)
      return &op->srcs[term];
   struct v4_operand *literal = &s->literals[term - ZERO];
   if (!literal->value)
      *literal = v4_literal(s->program, term == ONE);
   return literal;
}

/* It reads nothing that the leader does not, so it is not counted. */
static struct v4_operand anything_of(struct v4_operand leading)
{
   leading.swizzle = v4_splat(gir_first_bit(leading.reads));
   leading.reads = 0;
   return leading;
}

static bool is_literal_within(const struct v4_operand *src, float most)
{
   if (src->value->kind != V4_IMMEDIATE || !v4_is_single(src->reads) || !v4_is_literal(src))
      return false;
   float value = gir_bits_float(a2xx_origin_under(src, gir_first_bit(src->reads), false).value);
   return value >= 0 && value <= most;
}

/* An index out of range loads what nobody knows, which must not reach other lanes. */
static bool may_read_anything(const struct a2xx_scheduler *s, const struct v4_op *leader,
                              const struct v4_op *move)
{
   return !s->program->loads.count &&
          (leader->op != GIR_OP_fmul || is_literal_within(&move->srcs[0], 0));
}

static inline bool try_form(struct a2xx_scheduler *s, const struct v4_op *leader,
                            const struct v4_op *op, const form terms, unsigned max_copies,
                            struct joining *joining)
{
   unsigned flipped = 0, copied = 0, num_copies = 0;
#pragma GCC unroll 3
   for (unsigned i = 0; i < V4_MAX_SRCS; i++) {
      if (i && i == leader->num_srcs)
         break;
      if (terms[i] == ANY && !may_read_anything(s, leader, op))
         return false;
      if (terms[i] == ANY)
         continue;

      /* A product can have its sign on either factor. */
      const struct v4_operand *src = operand_for(s, terms[i], op), *beside = &leader->srcs[i];
      if (i == 0 && src->neg != beside->neg && src->value->kind == V4_TEMP && terms[1] != ANY &&
          (leader->op == GIR_OP_fmul || leader->op == GIR_OP_ffma))
         flipped = 3;

      bool neg = src->neg != (flipped >> i & 1);
      if (are_together(src, neg, beside))
         continue;
      if (num_copies == max_copies || !a2xx_might_copy(s, src, beside))
         return false;

      struct v4_operand moved = *src;
      moved.neg = neg;
      if (!a2xx_plan_copy(s, &moved, beside, joining->copies, num_copies++))
         return false;
      copied |= 1u << i;
   }
   joining->terms = terms;
   joining->flipped = flipped;
   joining->copied = copied;
   return true;
}

static void join(struct a2xx_scheduler *s, const struct v4_op *leader, struct v4_op *op,
                 const struct joining *joining)
{
   const uint8_t *terms = joining->terms;
   unsigned count = leader->num_srcs;

   /* Only a move's source may come to be read twice. */
   if (op->num_srcs == 1 && count > 1 && terms[count - 1] == A && terms[count - 2] == A)
      op->srcs[0].value->uses += v4_one_for_each(op->srcs[0].reads);

   struct v4_operand srcs[V4_MAX_SRCS];
   const struct a2xx_copy *copy = joining->copies;
   for (unsigned i = 0; i < count; i++) {
      srcs[i] = terms[i] == ANY ? anything_of(leader->srcs[i]) : *operand_for(s, terms[i], op);
      srcs[i].neg = srcs[i].neg != (joining->flipped >> i & 1);
      if (joining->copied >> i & 1)
         a2xx_make_copy(s, &srcs[i], &leader->srcs[i], copy++);
   }
   op->op = leader->op;
   op->num_srcs = count;
   memcpy(op->srcs, srcs, sizeof(srcs));
}

static bool try_to_join(struct a2xx_scheduler *s, const struct v4_op *leader, struct v4_op *op,
                        const struct forms *forms, unsigned max_copies)
{
   struct joining joining, best;
   best.terms = NULL;
   for (const form *terms = forms->items; terms < forms->items + forms->count; terms++) {
      if (!try_form(s, leader, op, *terms, max_copies, &joining))
         continue;
      best = joining;
      if (!joining.copied)
         break;
      max_copies = v4_count(joining.copied) - 1;
   }
   if (best.terms)
      join(s, leader, op, &best);
   return best.terms;
}

static bool suits_outmod(const struct v4_op *op, const struct v4_op *leader)
{
   return op->outmod == leader->outmod ||
          (op->op == GIR_OP_mov && is_literal_within(&op->srcs[0], 1));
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

bool a2xx_widen_vector(struct a2xx_scheduler *s, struct a2xx_issue *issue, bool may_copy)
{
   struct v4_op *leader = issue->vector[0];
   if (leader->mask == V4_ALL_LANES || leader->kind != V4_ALU ||
       !forms_by_leader[leader->op].same.count)
      return false;

   bool missed = false;
   for (struct a2xx_candidate *candidate = s->ready + s->num_ready; candidate-- > s->ready;) {
      struct v4_op *op = candidate->op;
      unsigned width = candidate->width ? width_with(issue, candidate) : V4_LANES + 1;
      if (width > V4_LANES)
         continue;

      /* As a product, a move has room for moves of either sign, and for zeros. */
      if (leader->op == GIR_OP_mov && issue->count == 1 && op->dest == leader->dest &&
          leader->srcs[0].value->kind == V4_TEMP) {
         leader->op = GIR_OP_fmul;
         leader->srcs[leader->num_srcs++] = *operand_for(s, ONE, leader);
         missed = true;
      }

      const struct forms *forms = forms_of(op, leader);
      if (!forms || !suits_outmod(op, leader))
         continue;
      if (try_to_join(s, leader, op, forms, may_copy ? MAX_COPIES : 0)) {
         issue->width = width;
         issue->vector[issue->count++] = a2xx_take(s, candidate);
      } else {
         missed = true;
      }
   }
   return missed;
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
      if (op->num_srcs == 2 && !are_together(&op->srcs[1], op->srcs[1].neg, &op->srcs[0])) {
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
