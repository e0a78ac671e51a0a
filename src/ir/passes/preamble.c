/* Moves the largest expressions on uniforms and constants into a function of their own, wherever
 * they stand: they have no effects, and the host's time is not counted for each pixel. Needs SSA.
 * A forward sweep finds them, and a backward one gives their results lanes. Nothing has to be
 * inserted, so the shader is changed in place. */
#include "ir/live.h"
#include "ir/passes/passes.h"
#include "ir/src.h"
#include "ir/validate.h"

enum { SLOT_LANES = 4 };

enum kind {
   VARIES,
   UNIFORM,  /* but as cheap to get in the shader as from the preamble */
   COMPUTED, /* from uniforms and constants */
};

struct result {
   uint32_t slot;
   uint16_t lanes; /* a swizzle: where each component of the def is */
   uint8_t mask;   /* those lanes; 0 if the def is not stored */
};

struct mover {
   struct gir_arena *arena;
   struct gir_impl *impl;
   uint8_t *kinds;                    /* by def: enum kind */
   uint16_t *in_shader, *in_preamble; /* by def: the lanes that each needs */
   struct result *results;            /* by def */
   uint32_t num_slots, max_slots, num_uniforms;
   GIR_ARRAY(uint32_t) with_room[SLOT_LANES]; /* slots, by their number of free lanes */
};

static enum kind classify(const struct mover *m, const struct gir_instr *instr)
{
   enum kind kind = COMPUTED;
   switch (instr->type) {
   case GIR_INSTR_UNDEF:
   case GIR_INSTR_CONST: return UNIFORM;
   case GIR_INSTR_INTRINSIC:
      if (instr->op != GIR_INTRINSIC_load_uniform_indirect)
         return instr->op == GIR_INTRINSIC_load_uniform &&
                      gir_index(m->impl, instr, GIR_INDEX_base) < m->num_uniforms
                   ? UNIFORM
                   : VARIES;
      break;
   case GIR_INSTR_ALU:
      if (gir_op_has(instr->op, GIR_DERIVATIVE) || instr->num_components > SLOT_LANES)
         return VARIES;
      if (instr->op == GIR_OP_mov || instr->op == GIR_OP_vec || instr->op == GIR_OP_fneg ||
          instr->op == GIR_OP_fabs)
         kind = UNIFORM;
      break;
   default: return VARIES;
   }

   for (unsigned i = 0; i < instr->num_srcs; i++) {
      enum kind source = m->kinds[gir_srcs(m->impl, instr)[i].def];
      if (source == VARIES)
         return VARIES;
      kind = GIR_MAX(kind, source);
   }
   return kind;
}

/* Takes the fullest slot that has room. Returns false if there is none. */
static bool place(struct mover *m, gir_def def)
{
   unsigned count = gir_count_bits(m->in_shader[def]), room = count;
   while (room < SLOT_LANES && !m->with_room[room].count)
      room++;
   if (room == SLOT_LANES && m->num_slots == m->max_slots)
      return false;

   uint32_t slot =
      room == SLOT_LANES ? m->num_slots++ : m->with_room[room].items[--m->with_room[room].count];
   if (room > count)
      *GIR_PUSH(m->arena, m->with_room[room - count]) = slot;

   unsigned mask = gir_mask(count) << (SLOT_LANES - room);
   struct gir_src packed = gir_pick(gir_undef(SLOT_LANES, 32), mask);
   m->results[def] =
      (struct result){ slot, gir_spread(packed, m->in_shader[def], SLOT_LANES).swizzle, mask };
   return true;
}

static void choose_results(struct mover *m)
{
   const struct gir_impl *impl = m->impl;
   gir_for_each_def_reverse (def, impl) {
      if (m->kinds[def] == VARIES || !gir_instr(impl, def)->num_srcs)
         continue;
      if (m->in_shader[def] && m->kinds[def] == COMPUTED && gir_instr(impl, def)->bit_size == 32 &&
          place(m, def))
         m->in_preamble[def] |= m->in_shader[def];
      else if (m->in_shader[def])
         gir_mark_live_sources(impl, def, m->in_shader);
      if (m->in_preamble[def])
         gir_mark_live_sources(impl, def, m->in_preamble);
   }
}

/* Dead lanes are computed too, from undefs where their sources stay behind. */
static gir_def copy_to(const struct mover *m, struct gir_impl *preamble, gir_def def,
                       const gir_def *copies)
{
   const struct gir_instr *instr = gir_instr(m->impl, def);
   gir_def copy = gir_impl_append(m->arena, preamble, *instr, gir_srcs(m->impl, instr),
                                  gir_words(m->impl, instr));
   struct gir_src *srcs = gir_srcs(preamble, gir_instr(preamble, copy));
   for (unsigned i = 0; i < instr->num_srcs; i++)
      srcs[i].def = copies[srcs[i].def];
   return copy;
}

static void store_result(const struct mover *m, struct gir_impl *preamble, gir_def def,
                         gir_def copy)
{
   struct result result = m->results[def];
   struct gir_src value =
      gir_spread(gir_pick(gir_whole(preamble, copy), m->in_shader[def]), result.mask, SLOT_LANES);
   struct gir_instr store = { GIR_INSTR_INTRINSIC, GIR_INTRINSIC_store_preamble, .num_words = 2,
                              .num_srcs = 1, .loc = gir_instr(preamble, copy)->loc };
   gir_impl_append(m->arena, preamble, store, &value,
                   (const uint32_t[]){ result.slot, result.mask });
}

static void load_result(const struct mover *m, gir_def def)
{
   struct gir_instr *instr = gir_instr(m->impl, def);
   *instr = (struct gir_instr){ GIR_INSTR_INTRINSIC, GIR_INTRINSIC_load_preamble,
                                SLOT_LANES,          32,
                                .num_words = 1,      .first_word = m->impl->words.count,
                                .loc = instr->loc };
   *GIR_PUSH(m->arena, m->impl->words) = m->results[def].slot;
   m->in_shader[def] = m->results[def].mask;
}

/* What the shader no longer needs becomes an undef there. */
static struct gir_impl *move_out(const struct mover *m)
{
   struct gir_impl *impl = m->impl;
   struct gir_impl *preamble = gir_impl_create(m->arena, impl->instrs.count);
   gir_def *copies = GIR_NEW(m->arena, gir_def, impl->instrs.count);
   gir_for_each_def (def, impl) {
      if (!m->in_preamble[def])
         continue;

      struct gir_instr *instr = gir_instr(impl, def);
      copies[def] = copy_to(m, preamble, def, copies);
      if (m->results[def].mask) {
         store_result(m, preamble, def, copies[def]);
         load_result(m, def);
      } else if (!m->in_shader[def]) {
         *instr = (struct gir_instr){ GIR_INSTR_UNDEF, 0, instr->num_components, instr->bit_size };
      }
   }
   impl->contains |= 1 << GIR_INSTR_INTRINSIC | 1 << GIR_INSTR_UNDEF;
   return preamble;
}

static void follow_results(const struct mover *m)
{
   for (struct gir_src *src = m->impl->srcs.items, *end = src + m->impl->srcs.count; src < end;
        src++) {
      const struct result *result = &m->results[src->def];
      if (result->mask)
         *src = gir_swizzle_short((struct gir_src){ src->def, result->lanes, SLOT_LANES, 32 },
                                  src->swizzle, src->num_components);
   }
}

bool gir_opt_preamble(struct gir_shader *shader, uint32_t max_slots, uint32_t num_uniforms)
{
   struct gir_impl *impl = shader->entry->impl;
   struct gir_arena *arena = shader->arena;
   if (shader->preamble || !max_slots)
      return true;

   struct mover m = { arena, impl, .max_slots = max_slots, .num_uniforms = num_uniforms };
   bool has_work = false;
   m.kinds = GIR_NEW_UNSET(arena, uint8_t, impl->instrs.count);
   m.kinds[GIR_UNDEF] = UNIFORM;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      m.kinds[def] = instr->flags & GIR_DIVERGENT ? VARIES : classify(&m, instr);
      has_work |= m.kinds[def] == COMPUTED;
   }
   if (!has_work)
      return true;

   struct gir_blocks blocks = gir_find_blocks(arena, impl);
   m.in_shader = gir_find_live_lanes_given(arena, impl, &blocks, m.kinds);
   m.in_preamble = GIR_NEW(arena, uint16_t, impl->instrs.count);
   m.results = GIR_NEW(arena, struct result, impl->instrs.count);
   choose_results(&m);
   impl->known_live = m.in_shader;
   if (!m.num_slots)
      return true;

   shader->preamble = gir_add_function(shader, "preamble");
   gir_function_set_impl(shader->preamble, move_out(&m));
   follow_results(&m);
   return gir_check_pass(shader);
}
