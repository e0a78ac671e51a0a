/* Lays out a program from its instructions, given in the order in which they run.
 *
 * The builder forms the clauses, and only proven ones: a clause holds one kind of instruction (ALU,
 * vertex fetch or texture unit) and ends once the predicate or a0 is set. Where to serialize is the
 * caller's to say. Nothing is limited until a2xx_finish(), so ask a2xx_slot_count() first. */
#pragma once

#include "freedreno_a2xx/isa/isa.h"
#include "util/arena.h"

/* Start with `{ .arena = arena }`. */
struct a2xx_builder {
   struct gir_arena *arena;
   GIR_ARRAY(struct a2xx_cf) cfs;
   GIR_ARRAY(struct a2xx_slot) slots;
   uint8_t clause_kind, clause_room;
};

/* These give the index in `slots`. The program's slot is a2xx_cf_slot_count() further on. */
uint32_t a2xx_add_alu(struct a2xx_builder *b, const struct a2xx_alu *alu, bool serialize);
uint32_t a2xx_add_fetch(struct a2xx_builder *b, const struct a2xx_fetch *fetch, bool serialize);

/* Keeps the next `count` instructions in one clause, as set_lod and its fetch must be. */
static inline void a2xx_keep_together(struct a2xx_builder *b, unsigned count)
{
   if (b->clause_room < count)
      b->clause_room = 0;
}

/* The target for a jump to whatever is added next. */
static inline uint32_t a2xx_label(struct a2xx_builder *b)
{
   b->clause_room = 0;
   return b->cfs.count;
}

void a2xx_add_alloc(struct a2xx_builder *b, enum a2xx_buffer buffer, unsigned export_count);

/* Gives the jump's index in `cfs`, where the caller may set `address` later. `when` is A2XX_ALWAYS,
 * A2XX_IF_P or A2XX_IF_NOT_P. */
uint32_t a2xx_add_jump(struct a2xx_builder *b, enum a2xx_predicate when, uint32_t target);

static inline uint32_t a2xx_cf_slot_count(const struct a2xx_builder *b)
{
   return (b->cfs.count + 1) / 2;
}

static inline uint32_t a2xx_slot_count(const struct a2xx_builder *b)
{
   return a2xx_cf_slot_count(b) + b->slots.count;
}

/* Writes a2xx_slot_count() slots, which must be at most A2XX_STORE_SLOTS. The last thing added must
 * be an ALU or fetch instruction: its clause ends the program. */
void a2xx_finish(const struct a2xx_builder *b, uint32_t *words);
