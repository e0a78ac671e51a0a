/* If-conversion. Needs SSA. Where it is cheap, both arms of an `if` run and its phis become
 * selects. So does the whole of a loop that never repeats: the first break whose condition holds
 * chooses the values. Effects cannot run unasked, so a discard, or an `if` that only guards a jump,
 * takes the condition of its path. One sweep sums the costs, and one rewrite follows. */
#include "ir/passes/passes.h"
#include "ir/rewrite.h"

enum { TEX_COST = 4, TOO_COSTLY = 1 << 24 };

/* Of running some code whether or not it is wanted. */
struct cost {
   uint32_t keeping_jumps;
   uint32_t as_selects; /* if the loop around it is flattened too */
   bool breaks;         /* from that loop */
   bool discards;
};

/* What the ifs around some code say about a condition. */
enum outcome { OPEN, IS_TRUE, IS_FALSE };

/* For an `if` or a `loop`. */
struct plan {
   uint8_t outcome; /* enum outcome */
   bool flatten;
   bool breaks, discards;
   bool needs_path; /* something inside takes the condition of its path */
};

struct exit {
   struct gir_src condition;
   uint32_t edge;
};

/* Conditions are GIR_NO_SRC for always. */
struct flattener {
   struct gir_rewriter *rw;
   struct plan *plans; /* by block: for the marker that begins it */
   uint8_t *outcomes;  /* by def, while measuring: enum outcome */
   struct gir_flatten_limits limits;
   unsigned divergent_depth; /* while measuring */
   bool has_work;

   struct gir_src path;          /* since the start of the innermost flattened loop */
   struct gir_src running;       /* that loop was reached, and has not been left */
   GIR_ARRAY(struct exit) exits; /* of the open flattened loops */
};

static struct plan *plan_of(const struct flattener *f, gir_def marker)
{
   return &f->plans[f->rw->blocks.index_of[marker]];
}

/* ---- Costs ---- */

static uint32_t sum(uint32_t a, uint32_t b)
{
   return GIR_MIN(a + b, TOO_COSTLY);
}

static void add_cost(struct cost *total, struct cost part)
{
   total->keeping_jumps = sum(total->keeping_jumps, part.keeping_jumps);
   total->as_selects = sum(total->as_selects, part.as_selects);
   total->breaks |= part.breaks;
   total->discards |= part.discards;
}

static uint32_t instr_cost(const struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   switch (instr->type) {
   case GIR_INSTR_UNDEF:
   case GIR_INSTR_CONST: return 0;
   case GIR_INSTR_ALU:
      if (instr->op == GIR_OP_mov || instr->op == GIR_OP_vec || instr->op == GIR_OP_fneg ||
          instr->op == GIR_OP_fabs)
         return 0;
      return gir_op_has(instr->op, GIR_TRANSCENDENTAL) ? gir_count_bits(rw->live[def]) : 1;
   case GIR_INSTR_TEX: {
      unsigned indirect = 1 << GIR_TEX_SRC_texture_deref | 1 << GIR_TEX_SRC_texture_offset;
      return gir_words(rw->old, instr)[GIR_TEX_WORD_SRC_MASK] & indirect ? TOO_COSTLY : TEX_COST;
   }
   case GIR_INSTR_INTRINSIC:
      if (instr->op == GIR_INTRINSIC_discard || instr->op == GIR_INTRINSIC_discard_if)
         return instr->op == GIR_INTRINSIC_discard_if;
      /* The condition may be what keeps an offset in range. */
      return gir_intrinsic_infos[instr->op].properties & GIR_CAN_REORDER && !instr->num_srcs
                ? 0
                : TOO_COSTLY;
   default: return TOO_COSTLY;
   }
}

static uint32_t count_selects(const struct gir_rewriter *rw, gir_def marker)
{
   uint32_t count = 0;
   for (gir_def phi = marker + 1, end = gir_after_phis(rw->old, marker); phi < end; phi++) {
      const struct gir_instr *instr = gir_instr(rw->old, phi);
      uint32_t defined = 0;
      for (unsigned i = 0; i < instr->num_srcs && rw->live[phi]; i++)
         defined += !gir_is_undef(rw->old, gir_srcs(rw->old, instr)[i]);
      count = sum(count, defined ? defined - 1 : 0);
   }
   return count;
}

static struct cost measure_body(struct flattener *f, gir_def marker, struct cost *before_break);

static struct cost measure_arm(struct flattener *f, gir_def marker, struct gir_src condition,
                               enum outcome outcome)
{
   uint8_t outer = f->outcomes[condition.def];
   if (gir_instr(f->rw->old, condition.def)->num_components == 1)
      f->outcomes[condition.def] = outcome;
   struct cost cost = measure_body(f, marker, NULL);
   f->outcomes[condition.def] = outer;
   return cost;
}

static struct cost measure_if(struct flattener *f, gir_def marker)
{
   gir_def otherwise = gir_partner(&f->rw->blocks, marker);
   struct gir_src condition = gir_srcs(f->rw->old, gir_instr(f->rw->old, marker))[0];
   bool first_stays = gir_falls_through(f->rw->old, &f->rw->blocks, marker);
   bool second_stays = gir_falls_through(f->rw->old, &f->rw->blocks, otherwise);
   struct plan *plan = plan_of(f, marker);

   /* An inlined function often repeats a test of its caller. */
   if (f->outcomes[condition.def] != OPEN && first_stays && second_stays) {
      plan->outcome = f->outcomes[condition.def];
      f->has_work = true;
      return measure_body(f, plan->outcome == IS_TRUE ? marker : otherwise, NULL);
   }

   bool diverges = gir_instr(f->rw->old, condition.def)->flags & GIR_DIVERGENT;
   f->divergent_depth += diverges;
   struct cost first = measure_arm(f, marker, condition, IS_TRUE);
   struct cost second = measure_arm(f, otherwise, condition, IS_FALSE);
   f->divergent_depth -= diverges;

   uint32_t selects = count_selects(f->rw, gir_partner(&f->rw->blocks, otherwise));
   struct cost cost = { selects, selects };
   add_cost(&cost, first);
   add_cost(&cost, second);

   bool in_loop = gir_block_of(&f->rw->blocks, marker)->loop;
   bool can_skip = !diverges && !(f->limits.skips_only_together && (f->divergent_depth || in_loop));
   plan->flatten = first_stays && second_stays &&
                   cost.keeping_jumps <= (can_skip ? f->limits.most_if_uniform : f->limits.most);
   plan->breaks = cost.breaks;
   plan->discards = cost.discards;
   plan->needs_path = cost.discards || cost.breaks || cost.as_selects == TOO_COSTLY;
   f->has_work |= plan->flatten;

   if (!plan->flatten) {
      bool only_guards_jump = first_stays != second_stays &&
                              (first_stays ? first : second).keeping_jumps == 0 &&
                              !(first_stays ? first : second).discards;
      cost.keeping_jumps = only_guards_jump ? 1 : TOO_COSTLY;
      if (!cost.breaks)
         cost.as_selects = TOO_COSTLY;
   }
   return cost;
}

static struct cost measure_loop(struct flattener *f, gir_def marker)
{
   const struct gir_rewriter *rw = f->rw;
   struct cost always = { 0 }, guarded = measure_body(f, marker, &always);
   uint32_t cost = sum(guarded.as_selects, count_selects(rw, gir_partner(&rw->blocks, marker)));

   struct plan *plan = plan_of(f, marker);
   plan->flatten =
      !gir_loop_repeats(&rw->blocks, marker) && guarded.breaks && cost <= f->limits.most;
   plan->discards = always.discards || guarded.discards;
   f->has_work |= plan->flatten;

   cost = plan->flatten ? sum(cost, always.as_selects) : TOO_COSTLY;
   return (struct cost){ cost, cost, .discards = plan->discards };
}

/* If `before_break` is given, what comes before the first way out is added there instead. */
static struct cost measure_body(struct flattener *f, gir_def marker, struct cost *before_break)
{
   const struct gir_rewriter *rw = f->rw;
   gir_def end = marker ? gir_partner(&rw->blocks, marker) : rw->old->instrs.count;
   struct cost total = { 0 };

   for (gir_def def = gir_after_phis(rw->old, marker); def < end; def++) {
      const struct gir_instr *instr = gir_instr(rw->old, def);
      struct cost cost = { 0 };
      if (instr->type == GIR_INSTR_CF) {
         if (rw->live[def])
            cost = instr->op == GIR_CF_IF ? measure_if(f, def) : measure_loop(f, def);
         def = gir_after_phis(rw->old, gir_closer(rw->old, &rw->blocks, def)) - 1;
      } else if (instr->type == GIR_INSTR_JUMP) {
         cost.breaks = instr->op == GIR_JUMP_BREAK;
         cost.as_selects = cost.breaks ? 0 : TOO_COSTLY;
      } else if (rw->live[def]) {
         cost.keeping_jumps = cost.as_selects = instr_cost(rw, def);
         cost.discards = gir_is_intrinsic(instr, GIR_INTRINSIC_discard) ||
                         gir_is_intrinsic(instr, GIR_INTRINSIC_discard_if);
      }
      add_cost(before_break && !total.breaks && !cost.breaks ? before_break : &total, cost);
   }
   return total;
}

/* ---- Rewriting ---- */

static struct gir_src both(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   if (!x.num_components || !y.num_components)
      return x.num_components ? x : y;
   return GIR_ALU(b, iand, x, y);
}

/* The earliest exit whose condition holds gives the values. The last needs no condition. */
static void select_phis(struct gir_rewriter *rw, gir_def marker, const struct exit *exits,
                        uint32_t num_exits)
{
   for (gir_def phi = marker + 1, end = gir_after_phis(rw->old, marker); phi < end; phi++) {
      const struct gir_src *srcs = gir_srcs(rw->old, gir_instr(rw->old, phi));
      if (!rw->live[phi])
         continue;

      struct gir_src value = gir_undef(1, 32);
      for (uint32_t i = num_exits; i--;) {
         struct gir_src taken = gir_rewrite_src(rw, gir_pick(srcs[exits[i].edge], rw->live[phi]));
         if (value.def == GIR_UNDEF)
            value = taken;
         else if (taken.def != GIR_UNDEF)
            value = GIR_ALU(rw->b, bcsel, exits[i].condition, taken, value);
      }
      gir_rewrite_alu_result(rw, phi, value);
   }
}

static void flatten_if(struct flattener *f, gir_def marker, struct gir_src condition)
{
   struct gir_rewriter *rw = f->rw;
   gir_def otherwise = gir_partner(&rw->blocks, marker), end = gir_partner(&rw->blocks, otherwise);
   struct gir_src outer = f->path;
   bool needs_path = plan_of(f, marker)->needs_path;

   if (needs_path)
      f->path = both(rw->b, outer, condition);
   gir_rewrite_body(rw, marker);
   if (needs_path && end > otherwise + 1)
      f->path = both(rw->b, outer, GIR_ALU(rw->b, inot, condition));
   gir_rewrite_body(rw, otherwise);
   f->path = outer;

   const struct exit arms[] = { { condition, 0 }, { GIR_NO_SRC, 1 } };
   rw->b->loc = gir_instr(rw->old, marker)->loc;
   rw->b->alu_flags = 0;
   if (!rw->b->unreachable)
      select_phis(rw, end, arms, gir_block_of(&rw->blocks, end)->num_preds);
}

/* An `if` that stays, inside one that went. Only its jumping arm does anything. */
static void guard_jump(struct flattener *f, gir_def marker, struct gir_src condition)
{
   struct gir_builder *b = f->rw->b;
   struct gir_src path = f->path;
   condition = gir_falls_through(f->rw->old, &f->rw->blocks, marker)
                  ? GIR_ALU(b, ior, GIR_ALU(b, inot, path), condition)
                  : GIR_ALU(b, iand, path, condition);
   f->path = GIR_NO_SRC;
   gir_rewrite_if(f->rw, marker, condition);
   f->path = path;
}

static void flatten_loop(struct flattener *f, gir_def marker)
{
   struct gir_rewriter *rw = f->rw;
   struct gir_src path = f->path, running = f->running;
   uint32_t first_exit = f->exits.count;

   if (plan_of(f, marker)->discards)
      f->running = both(rw->b, running, path);
   f->path = GIR_NO_SRC;
   select_phis(rw, marker, &(struct exit){ 0 }, 1);
   gir_rewrite_body(rw, marker);

   if (!rw->b->unreachable) {
      select_phis(rw, gir_partner(&rw->blocks, marker), GIR_FROM(f->exits, first_exit),
                  f->exits.count - first_exit);
   }
   f->exits.count = first_exit;
   f->path = path;
   f->running = running;
}

static bool flatten_cf(struct flattener *f, gir_def def, const struct gir_instr *instr)
{
   const struct plan *plan = plan_of(f, def);
   if (instr->op == GIR_CF_LOOP) {
      if (plan->flatten)
         flatten_loop(f, def);
      return plan->flatten;
   }

   struct gir_src condition = gir_rewrite_src(f->rw, gir_srcs(f->rw->old, instr)[0]);
   gir_def loop = gir_block_of(&f->rw->blocks, def)->loop;
   if (plan->outcome != OPEN)
      gir_rewrite_if(f->rw, def, gir_imm_bool(f->rw->b, plan->outcome == IS_TRUE));
   else if (plan->flatten || (plan->breaks && plan_of(f, loop)->flatten))
      flatten_if(f, def, condition);
   else if (f->path.num_components)
      guard_jump(f, def, condition);
   else
      return false;
   return true;
}

static bool flatten_break(struct flattener *f, const struct gir_block *block)
{
   struct gir_builder *b = f->rw->b;
   const struct plan *loop = plan_of(f, block->loop);
   if (!loop->flatten)
      return false;

   *GIR_PUSH(b->shader->arena, f->exits) = (struct exit){ f->path, block->edge };
   if (loop->discards && f->path.num_components)
      f->running = both(b, f->running, GIR_ALU(b, inot, f->path));
   return true;
}

static bool flatten_discard(struct flattener *f, const struct gir_instr *instr)
{
   struct gir_builder *b = f->rw->b;
   struct gir_src condition = both(b, f->running, f->path);
   if (!condition.num_components)
      return false;

   if (instr->num_srcs)
      condition = both(b, condition, gir_rewrite_src(f->rw, gir_srcs(f->rw->old, instr)[0]));
   gir_build_intrinsic(b, GIR_INTRINSIC_discard_if, 0, 0, &condition, NULL);
   return true;
}

static bool flatten_instr(struct gir_rewriter *rw, gir_def def)
{
   struct flattener *f = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   switch (instr->type) {
   case GIR_INSTR_CF: return flatten_cf(f, def, instr);
   case GIR_INSTR_JUMP:
      return instr->op == GIR_JUMP_BREAK && flatten_break(f, gir_block_of(&rw->blocks, def));
   case GIR_INSTR_INTRINSIC:
      return (instr->op == GIR_INTRINSIC_discard || instr->op == GIR_INTRINSIC_discard_if) &&
             flatten_discard(f, instr);
   default: return false;
   }
}

bool gir_opt_flatten_within(struct gir_shader *shader, struct gir_flatten_limits limits)
{
   if (!gir_impl_has(shader->entry->impl, GIR_INSTR_CF))
      return true;

   limits.most = GIR_MIN(limits.most, TOO_COSTLY - 1);
   limits.most_if_uniform = GIR_MIN(limits.most_if_uniform, TOO_COSTLY - 1);
   struct flattener f = { .limits = limits };
   f.rw = gir_rewrite_begin(shader, shader->entry->impl, flatten_instr, &f);
   if (f.rw->blocks.count == 1)
      return true;

   f.plans = GIR_NEW(shader->arena, struct plan, f.rw->blocks.count);
   f.outcomes = GIR_NEW(shader->arena, uint8_t, f.rw->old->instrs.count);
   measure_body(&f, 0, NULL);
   if (!f.has_work)
      return true;

   gir_rewrite_all(f.rw);
   return gir_rewrite_end(f.rw);
}
