/* Rewrites a loop's body once for each trip, inside a loop that never repeats. The builder folds
 * the counters and their tests, and removes that loop unless other breaks need it. Needs SSA. Outer
 * loops go first, so an inner bound may depend on an outer counter. Growth has a fixed bound. */
#include "ir/passes/passes.h"
#include "ir/passes/trip_count.h"

/* A loop that is tested at the top starts once more than it iterates. */
enum {
   MAX_TRIPS = 32 + 1,

   /* Where much of a trip is overhead: a chain of selects, or the counter and test of a small loop.
    */
   MAX_WASTEFUL_TRIPS = 128 + 1,
   SMALL_LOOP = 12,

   MAX_LOOP_SIZE = 4096, /* instructions, after unrolling */
   MAX_GROWTH = 16384,   /* for the whole shader */
};

struct loop {
   uint32_t size;  /* of one trip, with the inner loops that are sure to be unrolled */
   uint32_t trips; /* if they are known before any rewriting */
   bool indexes;   /* a variable, by an index that is not constant */
};

struct unroller {
   struct gir_rewriter *rw;
   struct loop *loops; /* by block: the loop that it begins */
   uint32_t budget;
   bool has_work;

   gir_def with_continues; /* the innermost such loop that is being unrolled, or 0 */
   gir_slot broke;         /* tells why its trip ended */
};

static struct loop *loop_at(const struct unroller *u, gir_def marker)
{
   return &u->loops[u->rw->blocks.index_of[marker]];
}

static uint32_t trips_to_unroll(const struct unroller *u, gir_def marker, bool rewritten)
{
   const struct loop *loop = loop_at(u, marker);
   uint32_t limit = loop->indexes || loop->size <= SMALL_LOOP ? MAX_WASTEFUL_TRIPS : MAX_TRIPS;
   if (!gir_loop_repeats(&u->rw->blocks, marker))
      return 0;
   return gir_trip_count(u->rw, marker, rewritten, GIR_MIN(limit, MAX_LOOP_SIZE / loop->size + 1));
}

/* Sums sizes from the inside out. Code outside all loops adds to the first block's entry. */
static void measure_loops(struct unroller *u)
{
   const struct gir_rewriter *rw = u->rw;
   gir_for_each_def (def, rw->old) {
      const struct gir_instr *instr = gir_instr(rw->old, def);
      struct loop *around = loop_at(u, gir_block_of(&rw->blocks, def)->loop);

      if (gir_is_cf(instr, GIR_CF_ENDLOOP)) {
         gir_def marker = gir_partner(&rw->blocks, def);
         struct loop *loop = loop_at(u, marker);
         loop->trips = trips_to_unroll(u, marker, false);
         u->has_work |= loop->trips != 0;
         around->size += loop->size * (loop->trips > 1 ? loop->trips - 1 : 1);
         around->size = GIR_MIN(around->size, MAX_GROWTH);
         around->indexes |= loop->indexes;
      } else if (rw->live[def] && instr->type != GIR_INSTR_CONST) {
         around->size++;
         around->indexes |= instr->type == GIR_INSTR_DEREF && instr->op == GIR_DEREF_ARRAY &&
                            !gir_is_const(rw->old, gir_srcs(rw->old, instr)[1]);
      }
   }
}

static bool has_continues(const struct gir_rewriter *rw, gir_def marker)
{
   bool falls_back = gir_falls_through(rw->old, &rw->blocks, marker);
   return gir_block_of(&rw->blocks, marker)->num_preds > 1u + falls_back;
}

static void emit_trip(struct gir_rewriter *rw, gir_def marker)
{
   gir_rewrite_body(rw, marker);
   gir_rewrite_edge(rw, gir_last_block(&rw->blocks, marker));
}

/* The trip gets a loop of its own, for `continue` to leave. A `break` leaves both, by a flag. */
static void emit_trip_with_continues(struct unroller *u, gir_def marker)
{
   struct gir_builder *b = u->rw->b;
   gir_def outer = u->with_continues;
   gir_slot outer_broke = u->broke, broke = gir_new_slots(b, 1, 1, 1);
   gir_write_slot(b, broke, gir_imm_bool(b, false), 1);

   u->with_continues = marker;
   u->broke = broke;
   gir_push_loop(b, NULL, 0);
   emit_trip(u->rw, marker);
   gir_jump(b, GIR_JUMP_BREAK);
   gir_pop_loop(b);
   u->with_continues = outer;
   u->broke = outer_broke;

   gir_retire_slot(b, broke);
   gir_push_if(b, gir_read_slot(b, broke));
   gir_jump(b, GIR_JUMP_BREAK);
   gir_pop_if(b);
}

static void unroll(struct unroller *u, gir_def marker, uint32_t trips)
{
   struct gir_rewriter *rw = u->rw;
   gir_def end = gir_partner(&rw->blocks, marker);
   bool continues = has_continues(rw, marker);

   gir_rewrite_open_phis(rw, end);
   gir_rewrite_open_phis(rw, marker);
   gir_rewrite_edge(rw, gir_block_of(&rw->blocks, marker - 1));
   gir_push_loop(rw->b, NULL, 0);

   for (uint32_t trip = 0; trip < trips && !rw->b->unreachable; trip++) {
      /* Fresh slots are undefined on the way to a break, so the counters stay constant. */
      gir_rewrite_take_phis(rw, marker);
      gir_rewrite_retire_phis(rw, marker);
      gir_rewrite_open_phis(rw, marker);
      if (continues)
         emit_trip_with_continues(u, marker);
      else
         emit_trip(rw, marker);
   }

   /* Nothing arrives here, though the builder may not see that. */
   gir_rewrite_retire_phis(rw, marker);
   gir_jump(rw->b, GIR_JUMP_BREAK);
   gir_pop_loop(rw->b);
   gir_rewrite_take_phis(rw, end);
   gir_rewrite_retire_phis(rw, end);
}

static bool try_unroll(struct unroller *u, gir_def marker)
{
   const struct loop *loop = loop_at(u, marker);
   uint32_t trips = loop->trips ? loop->trips : trips_to_unroll(u, marker, true);
   if (!trips)
      return false;

   /* The size includes inner loops, which then charge for themselves. */
   uint32_t span = gir_partner(&u->rw->blocks, marker) - marker;
   if ((uint64_t)(trips - 1) * loop->size > u->budget)
      return false;
   u->budget -= (trips - 1) * GIR_MIN(loop->size, span);
   unroll(u, marker, trips);
   return true;
}

static bool unroll_instr(struct gir_rewriter *rw, gir_def def)
{
   struct unroller *u = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (gir_is_cf(instr, GIR_CF_LOOP))
      return try_unroll(u, def);
   if (instr->type != GIR_INSTR_JUMP || instr->op == GIR_JUMP_RETURN)
      return false;

   const struct gir_block *block = gir_block_of(&rw->blocks, def);
   if (block->loop != u->with_continues)
      return false;
   if (instr->op == GIR_JUMP_BREAK)
      gir_write_slot(rw->b, u->broke, gir_imm_bool(rw->b, true), 1);
   gir_rewrite_edge(rw, block);
   gir_jump(rw->b, GIR_JUMP_BREAK);
   return true;
}

bool gir_unroll_loops(struct gir_shader *shader)
{
   if (!(shader->entry->impl->contains & GIR_CONTAINS_LOOP))
      return true;

   struct unroller u = { .budget = MAX_GROWTH };
   u.rw = gir_rewrite_begin(shader, shader->entry->impl, unroll_instr, &u);
   u.loops = GIR_NEW(shader->arena, struct loop, u.rw->blocks.count);
   measure_loops(&u);
   if (!u.has_work)
      return true;

   gir_rewrite_all(u.rw);
   return gir_rewrite_end(u.rw);
}
