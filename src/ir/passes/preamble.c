/* Moves the largest expressions on uniforms and constants into a function of their own, wherever
 * they stand: they have no effects, and the host's time is not counted for each pixel. Needs SSA.
 * A forward sweep finds them, a backward one gives their results lanes, and each of the two
 * functions is then a rewrite with its own live lanes. */
#include "ir/live.h"
#include "ir/passes/passes.h"
#include "ir/rewrite.h"

enum { SLOT_LANES = 4 };

enum kind {
   VARIES,
   UNIFORM,  /* but as cheap to get in the shader as from the preamble */
   COMPUTED, /* from uniforms and constants */
};

struct result {
   uint32_t slot;
   unsigned mask; /* 0 if the def is not stored */
};

struct mover {
   const struct gir_impl *old;
   struct gir_rewriter *rw;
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
                      gir_index(m->old, instr, GIR_INDEX_base) < m->num_uniforms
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
      enum kind source = m->kinds[gir_srcs(m->old, instr)[i].def];
      if (source == VARIES)
         return VARIES;
      kind = GIR_MAX(kind, source);
   }
   return kind;
}

/* A boolean comes back through a comparison, so to store a comparison would gain nothing. */
static bool is_worth_storing(const struct mover *m, gir_def def)
{
   const struct gir_instr *instr = gir_instr(m->old, def);
   if (m->kinds[def] != COMPUTED)
      return false;
   return instr->bit_size == 32 ||
          (instr->bit_size == 1 && gir_op_infos[instr->op].result_type != GIR_BOOL);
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
      *GIR_PUSH(m->rw->b->shader->arena, m->with_room[room - count]) = slot;
   m->results[def] = (struct result){ slot, gir_mask(count) << (SLOT_LANES - room) };
   return true;
}

static void choose_results(struct mover *m)
{
   const struct gir_impl *impl = m->old;
   gir_for_each_def_reverse (def, impl) {
      if (m->kinds[def] == VARIES || !gir_instr(impl, def)->num_srcs)
         continue;
      if (m->in_shader[def] && is_worth_storing(m, def) && place(m, def))
         m->in_preamble[def] |= m->in_shader[def];
      else if (m->in_shader[def])
         gir_mark_live_sources(impl, def, m->in_shader);
      if (m->in_preamble[def])
         gir_mark_live_sources(impl, def, m->in_preamble);
   }
}

static void store_result(struct gir_builder *b, struct result result, struct gir_src value)
{
   if (value.bit_size == 1)
      value = GIR_ALU(b, b2f, value);
   value = gir_spread(value, result.mask, SLOT_LANES);
   struct gir_indices indices = { .base = result.slot, .write_mask = result.mask };
   gir_build_intrinsic(b, GIR_INTRINSIC_store_preamble, 0, 0, &value, &indices);
}

static void build_preamble(const struct mover *m)
{
   struct gir_shader *shader = m->rw->b->shader;
   struct gir_builder b = gir_builder_create(shader, 4 * SLOT_LANES * m->num_slots, true);
   struct gir_rewriter host = *m->rw;
   host.b = &b;
   host.hook = NULL;
   host.live = m->in_preamble;
   gir_rewrite_only_changes(&host);

   gir_for_each_def (def, host.old) {
      if (!host.live[def])
         continue;
      gir_rewrite_instr(&host, def);
      if (m->results[def].mask)
         store_result(&b, m->results[def], gir_pick(host.map[def], m->in_shader[def]));
   }

   shader->preamble = gir_add_function(shader, "preamble");
   gir_function_set_impl(shader->preamble, b.impl);
}

static bool load_result(struct gir_rewriter *rw, gir_def def)
{
   struct result result = ((const struct mover *)rw->data)->results[def];
   if (!result.mask)
      return false;

   struct gir_indices indices = { .base = result.slot };
   struct gir_src value =
      gir_build_intrinsic(rw->b, GIR_INTRINSIC_load_preamble, SLOT_LANES, 32, NULL, &indices);
   value = gir_pick(value, result.mask);
   if (gir_instr(rw->old, def)->bit_size == 1)
      value = GIR_ALU(rw->b, fneu, value, gir_float_like(rw->b, 0, value));
   gir_rewrite_alu_result(rw, def, value);
   return true;
}

bool gir_opt_preamble(struct gir_shader *shader, uint32_t max_slots, uint32_t num_uniforms)
{
   const struct gir_impl *impl = shader->entry->impl;
   struct gir_arena *arena = shader->arena;
   if (shader->preamble || !max_slots)
      return true;

   struct mover m = { .old = impl, .max_slots = max_slots, .num_uniforms = num_uniforms };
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

   m.rw = gir_rewrite_begin_given(shader, impl, load_result, &m, m.kinds);
   m.in_shader = m.rw->live;
   m.in_preamble = GIR_NEW(arena, uint16_t, impl->instrs.count);
   m.results = GIR_NEW(arena, struct result, impl->instrs.count);
   choose_results(&m);
   if (!m.num_slots)
      return true;

   build_preamble(&m);
   gir_rewrite_only_changes(m.rw);
   gir_rewrite_all(m.rw);
   return gir_rewrite_end(m.rw);
}
