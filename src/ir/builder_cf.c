/* Builds ifs, loops and jumps, and tells the slots where paths part and meet. */
#include "ir/builder_scope.h"

#include <assert.h>

static gir_def emit(struct gir_builder *b, enum gir_instr_type type, unsigned op,
                    struct gir_src condition)
{
   struct gir_instr instr = { type, op, .num_srcs = condition.num_components, .loc = b->loc };
   return gir_impl_append(b->shader->arena, b->impl, instr, &condition, NULL);
}

static struct gir_scope *innermost(struct gir_builder *b)
{
   assert(b->scopes.count);
   return &b->scopes.items[b->scopes.count - 1];
}

static struct gir_scope *push_scope(struct gir_builder *b, gir_def marker)
{
   struct gir_scope *scope = GIR_PUSH(b->shader->arena, b->scopes);
   *scope = (struct gir_scope){
      .marker = marker,
      .num_visible = b->visible.entries.count,
      .num_changes = b->changes.count,
      .outer_changes = b->scope_changes,
   };
   if (marker)
      b->scope_changes = b->changes.count + 1;
   return scope;
}

static void record_exit(struct gir_builder *b, struct gir_scope *scope)
{
   if (!b->unreachable) {
      struct gir_edge edge = gir_slots_snapshot(b, scope->num_changes);
      *GIR_PUSH(b->shader->arena, scope->exits) = edge;
   }
}

/* Ends an arm or a loop body: its defs and its writes go out of sight. */
static void end_body(struct gir_builder *b, const struct gir_scope *scope, enum gir_cf_op marker)
{
   gir_instr_set_truncate(&b->visible, scope->num_visible);
   gir_slots_roll_back(b, scope->num_changes);
   emit(b, GIR_INSTR_CF, marker, GIR_NO_SRC);
}

static void merge_exits(struct gir_builder *b, const struct gir_scope *scope, bool divergent)
{
   b->scope_changes = scope->outer_changes;
   b->unreachable = scope->exits.count == 0;
   gir_slots_merge(b, &scope->exits, scope->marker, divergent);
}

void gir_push_if(struct gir_builder *b, struct gir_src condition)
{
   condition = gir_chase_lane(b->impl, condition, 0);
   if (b->unreachable) {
      push_scope(b, 0);
   } else if (b->optimize && (gir_is_const(b->impl, condition) || condition.def == GIR_UNDEF)) {
      b->unreachable = condition.def == GIR_UNDEF || !gir_const_bits(b->impl, condition, 0);
      push_scope(b, 0)->runs_else = b->unreachable;
   } else {
      push_scope(b, emit(b, GIR_INSTR_CF, GIR_CF_IF, condition));
   }
}

static void end_if(struct gir_builder *b, struct gir_scope *scope)
{
   record_exit(b, scope);
   end_body(b, scope, GIR_CF_ENDIF);
   struct gir_src condition = gir_srcs(b->impl, gir_instr(b->impl, scope->marker))[0];
   merge_exits(b, scope, gir_instr(b->impl, condition.def)->flags & GIR_DIVERGENT);
}

void gir_push_else(struct gir_builder *b)
{
   struct gir_scope *scope = innermost(b);
   scope->in_else = true;
   if (!scope->marker) {
      scope->falls_through = !b->unreachable;
      b->unreachable = !scope->runs_else;
      return;
   }

   record_exit(b, scope);
   end_body(b, scope, GIR_CF_ELSE);
   b->unreachable = false;

   /* If the first arm jumps away, the second can follow the `if`, and needs no phis. */
   if (b->optimize && scope->exits.count == 0) {
      end_if(b, scope);
      scope->marker = 0;
   }
}

void gir_pop_if(struct gir_builder *b)
{
   struct gir_scope *scope = innermost(b);
   if (!scope->in_else)
      gir_push_else(b);

   if (scope->marker)
      end_if(b, scope);
   else
      b->unreachable &= !scope->falls_through;
   b->scopes.count--;
}

static void record_header_edge(struct gir_builder *b, struct gir_scope *loop)
{
   for (uint32_t i = 0; i < loop->num_carried && !b->unreachable; i++) {
      const struct gir_carry *carry = &loop->carried[i];
      struct gir_src src = gir_pick(gir_read_slot(b, carry->slot), carry->mask);
      *GIR_PUSH(b->shader->arena, loop->carried_srcs) =
         gir_slot_lanes(b, carry->slot) & carry->mask ? gir_bypass_vec(b, src)
                                                      : gir_undef(src.num_components, src.bit_size);
   }
}

void gir_push_loop(struct gir_builder *b, const struct gir_carry *carried, uint32_t num_carried)
{
   struct gir_arena *arena = b->shader->arena;
   struct gir_scope *loop =
      push_scope(b, b->unreachable ? 0 : emit(b, GIR_INSTR_CF, GIR_CF_LOOP, GIR_NO_SRC));
   loop->is_loop = true;
   if (b->unreachable)
      return;

   loop->carried = gir_memdup(arena, carried, num_carried, sizeof(*carried));
   loop->num_carried = num_carried;
   record_header_edge(b, loop);

   /* The phis get their sources when the loop ends. Until then, they may diverge. */
   for (uint32_t i = 0; i < num_carried; i++) {
      struct gir_src first = loop->carried_srcs.items[i];
      struct gir_instr phi = { GIR_INSTR_PHI,        0,
                               first.num_components, first.bit_size,
                               GIR_DIVERGENT,        .loc = b->loc };
      gir_impl_append(arena, b->impl, phi, NULL, NULL);
   }
   for (uint32_t i = 0; i < num_carried; i++) {
      unsigned width = gir_read_slot(b, carried[i].slot).num_components;
      struct gir_src phi = gir_whole(b->impl, loop->marker + 1 + i);
      gir_write_slot(b, carried[i].slot, gir_spread(phi, carried[i].mask, width), carried[i].mask);
   }
}

static void finish_header_phis(struct gir_builder *b, const struct gir_scope *loop)
{
   for (uint32_t i = 0; i < loop->num_carried; i++) {
      struct gir_instr *phi = gir_instr(b->impl, loop->marker + 1 + i);
      uint32_t num_edges = loop->carried_srcs.count / loop->num_carried;
      if (num_edges > UINT16_MAX) {
         gir_fail_limit(b->shader->diag, gir_place_of(b->shader, b->loc), "continues of one loop",
                        num_edges, UINT16_MAX);
         return;
      }
      phi->first_src = b->impl->srcs.count;
      phi->num_srcs = num_edges;
      for (uint32_t edge = 0; edge < num_edges; edge++) {
         *GIR_PUSH(b->shader->arena, b->impl->srcs) =
            loop->carried_srcs.items[edge * loop->num_carried + i];
      }
   }
}

/* Removes a loop that only ever breaks at its end. Its marker cannot leave the array, and becomes
 * an undef. */
static bool dissolve(struct gir_builder *b, const struct gir_scope *loop)
{
   const struct gir_instr *last = gir_instr(b->impl, b->impl->instrs.count - 1);
   if (loop->num_carried || loop->continues || loop->exits.count != 1 ||
       last->type != GIR_INSTR_JUMP || last->op != GIR_JUMP_BREAK)
      return false;

   gir_drop_last_instr(b->impl);
   *gir_instr(b->impl, loop->marker) = (struct gir_instr){ GIR_INSTR_UNDEF, 0, 1, 32 };
   b->scope_changes = loop->outer_changes;
   b->unreachable = false;
   return true;
}

void gir_pop_loop(struct gir_builder *b)
{
   struct gir_scope *loop = innermost(b);
   if (loop->marker && !dissolve(b, loop)) {
      record_header_edge(b, loop);
      finish_header_phis(b, loop);
      end_body(b, loop, GIR_CF_ENDLOOP);
      merge_exits(b, loop, true);
   }
   b->scopes.count--;
}

void gir_jump(struct gir_builder *b, enum gir_jump_op op)
{
   if (b->unreachable)
      return;

   if (op != GIR_JUMP_RETURN) {
      struct gir_scope *loop = innermost(b);
      while (!loop->is_loop)
         loop--;
      if (op == GIR_JUMP_BREAK)
         record_exit(b, loop);
      else
         record_header_edge(b, loop);
      loop->continues |= op == GIR_JUMP_CONTINUE;
   }
   emit(b, GIR_INSTR_JUMP, op, GIR_NO_SRC);
   b->unreachable = true;
}
