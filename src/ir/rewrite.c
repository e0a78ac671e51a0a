#include "ir/rewrite.h"

#include "ir/instr_inline.h"
#include "ir/live.h"
#include "ir/validate.h"

#include <assert.h>

struct gir_rewriter *gir_rewrite_into(struct gir_builder *b, const struct gir_impl *old,
                                      gir_rewrite_hook *hook, void *data)
{
   struct gir_arena *arena = b->shader->arena;
   struct gir_rewriter *rw = GIR_NEW_UNSET(arena, struct gir_rewriter, 1);
   *rw = (struct gir_rewriter){ .b = b, .old = old, .hook = hook, .data = data };
   rw->blocks = gir_find_blocks(arena, old);
   rw->live = gir_find_live_lanes(arena, old, &rw->blocks);
   rw->map = GIR_NEW(arena, struct gir_src, old->instrs.count);
   rw->phi_slots = GIR_NEW_UNSET(arena, gir_slot, old->instrs.count);
   rw->boolean_bit_size = 1;
   return rw;
}

struct gir_rewriter *gir_rewrite_begin(struct gir_shader *shader, const struct gir_impl *old,
                                       gir_rewrite_hook *hook, void *data)
{
   struct gir_builder *b = GIR_NEW_UNSET(shader->arena, struct gir_builder, 1);
   *b = gir_builder_create(shader, old->instrs.count + old->instrs.count / 2, true);
   return gir_rewrite_into(b, old, hook, data);
}

void gir_rewrite_only_changes(struct gir_rewriter *rw)
{
   rw->copies = GIR_NEW(rw->b->shader->arena, gir_def, rw->old->instrs.count);

   /* A copy finds its words where they were, and notes only its type. */
   struct gir_impl *impl = rw->b->impl;
   assert(impl->instrs.count == 1);
   GIR_RESERVE(rw->b->shader->arena, impl->words, rw->old->words.count);
   impl->words.count = rw->old->words.count;
   memcpy(impl->words.items, rw->old->words.items, impl->words.count * sizeof(uint32_t));
   impl->contains = rw->old->contains & ~gir_mask(GIR_INSTR_TYPE_COUNT);
}

bool gir_rewrite_end(struct gir_rewriter *rw)
{
   struct gir_shader *shader = rw->b->shader;
   if (shader->diag->error)
      return false;

   gir_function_set_impl(rw->old->function, rw->b->impl);
   return gir_check_pass(shader);
}

bool gir_rewrite(struct gir_shader *shader, struct gir_function *function, gir_rewrite_hook *hook,
                 void *data)
{
   struct gir_rewriter *rw = gir_rewrite_begin(shader, function->impl, hook, data);
   gir_rewrite_all(rw);
   return gir_rewrite_end(rw);
}

bool gir_rewrite_changes(struct gir_shader *shader, gir_rewrite_hook *hook, void *data)
{
   struct gir_rewriter *rw = gir_rewrite_begin(shader, shader->entry->impl, hook, data);
   gir_rewrite_only_changes(rw);
   gir_rewrite_all(rw);
   return gir_rewrite_end(rw);
}

/* ---- Instructions ---- */

void gir_rewrite_alu_srcs(const struct gir_rewriter *rw, gir_def def,
                          struct gir_src srcs[GIR_MAX_ALU_SRCS])
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   const struct gir_src *src = gir_srcs(rw->old, instr), *end = src + instr->num_srcs;
   unsigned live = rw->live[def];
   bool narrows = live != gir_mask(instr->num_components);
   for (; src < end; src++)
      *srcs++ = gir_rewrite_src(rw, narrows ? gir_pick(*src, live) : *src);
}

void gir_rewrite_alu_result(struct gir_rewriter *rw, gir_def def, struct gir_src result)
{
   rw->map[def] = gir_spread(result, rw->live[def], gir_instr(rw->old, def)->num_components);
}

/* A source that nothing reads was not rewritten, and stays undefined. */
static struct gir_src rewrite_if_live(const struct gir_rewriter *rw, struct gir_src src)
{
   if (!rw->live[src.def])
      src.def = GIR_UNDEF;
   return gir_rewrite_src(rw, src);
}

struct gir_tex gir_rewrite_tex(const struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   struct gir_tex tex = gir_tex_unpack(rw->old, instr);
   gir_for_each_bit (kind, gir_words(rw->old, instr)[GIR_TEX_WORD_SRC_MASK])
      tex.srcs[kind] = gir_rewrite_src(rw, tex.srcs[kind]);
   return tex;
}

static void copy_alu(struct gir_rewriter *rw, gir_def def, const struct gir_instr *instr)
{
   struct gir_src srcs[GIR_MAX_COMPONENTS];
   if (instr->op == GIR_OP_vec) {
      unsigned count = 0;
      gir_for_each_bit (lane, rw->live[def])
         srcs[count++] = gir_rewrite_src(rw, gir_srcs(rw->old, instr)[lane]);
      gir_rewrite_alu_result(rw, def, gir_vec(rw->b, srcs, count));
   } else {
      gir_rewrite_alu_srcs(rw, def, srcs);
      gir_rewrite_alu_result(rw, def, gir_build_alu(rw->b, instr->op, instr->bit_size, srcs));
   }
}

static struct gir_src copy_other(struct gir_rewriter *rw, const struct gir_instr *instr)
{
   const uint32_t *words = gir_words(rw->old, instr);
   struct gir_src *srcs = GIR_NEW_UNSET(rw->b->shader->arena, struct gir_src, instr->num_srcs);
   for (unsigned i = 0; i < instr->num_srcs; i++)
      srcs[i] = rewrite_if_live(rw, gir_srcs(rw->old, instr)[i]);

   if (instr->type == GIR_INSTR_INTRINSIC && instr->num_srcs) {
      struct gir_indices indices = gir_unpack_indices(rw->old, instr);
      return gir_build_intrinsic(rw->b, instr->op, instr->num_components, instr->bit_size, srcs,
                                 &indices);
   }
   if (instr->type != GIR_INSTR_DEREF)
      return gir_build(rw->b, *instr, srcs, words);

   /* A parent may have become a real variable, whose mode its children take. */
   uint32_t index = words[GIR_DEREF_WORD_INDEX];
   switch (instr->op) {
   case GIR_DEREF_VAR: return gir_deref_var(rw->b, index);
   case GIR_DEREF_ARRAY: return gir_deref_array(rw->b, srcs[0], srcs[1]);
   case GIR_DEREF_STRUCT: return gir_deref_struct(rw->b, srcs[0], index);
   default:
      return gir_deref_cast(rw->b, srcs[0], words[GIR_DEREF_WORD_TYPE], words[GIR_DEREF_WORD_MODE]);
   }
}

void gir_rewrite_copy(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   switch (instr->type) {
   case GIR_INSTR_ALU: copy_alu(rw, def, instr); break;
   case GIR_INSTR_CONST:
      rw->map[def] = instr->num_components == 1 && instr->bit_size == 32
                        ? gir_build_scalar(rw->b, *gir_words(rw->old, instr))
                        : gir_build(rw->b, *instr, NULL, gir_words(rw->old, instr));
      break;
   case GIR_INSTR_UNDEF:
      rw->map[def] = gir_rewrite_src(rw, gir_undef(instr->num_components, instr->bit_size));
      break;
   case GIR_INSTR_TEX: {
      struct gir_tex tex = gir_rewrite_tex(rw, def);
      rw->map[def] = gir_build_tex(rw->b, &tex);
      break;
   }
   case GIR_INSTR_JUMP:
      gir_rewrite_edge(rw, gir_block_of(&rw->blocks, def));
      gir_jump(rw->b, instr->op);
      break;
   case GIR_INSTR_CF:
      if (instr->op == GIR_CF_LOOP)
         gir_rewrite_loop(rw, def, NULL, 0);
      else
         gir_rewrite_if(rw, def, gir_rewrite_src(rw, gir_srcs(rw->old, instr)[0]));
      break;
   default: rw->map[def] = copy_other(rw, instr); break;
   }
}

/* Fails if the instruction has lost lanes, or reads something that has changed. */
static GIR_ALWAYS_INLINE bool copy_as_it_is(struct gir_rewriter *rw, gir_def def,
                                            const struct gir_instr *instr)
{
   unsigned num_srcs = instr->num_srcs;
   if (instr->type == GIR_INSTR_ALU
          ? rw->live[def] != gir_mask(instr->num_components)
          : instr->type == GIR_INSTR_UNDEF || instr->type >= GIR_INSTR_JUMP)
      return false;

   struct gir_impl *impl = rw->b->impl;
   gir_impl_reserve(rw->b->shader->arena, impl, num_srcs, 0);
   const struct gir_src *from = gir_srcs(rw->old, instr);
   struct gir_src *to = &impl->srcs.items[impl->srcs.count];
   for (const struct gir_src *end = from + num_srcs; from < end; from++, to++) {
      *to = *from;
      if (!(to->def = rw->copies[from->def]))
         return false;
   }

   impl->contains |= 1u << instr->type;
   gir_def copy = rw->copies[def] = gir_impl_commit(impl, instr);
   rw->map[def] = gir_make_src(copy, instr->num_components, instr->bit_size);
   return true;
}

/* A change spreads no further than the first instruction that comes out with its old shape.
 * Patterns look through gathers and negations, so those pass it on. */
static void note_unchanged(struct gir_rewriter *rw, gir_def def, const struct gir_instr *old)
{
   const struct gir_impl *impl = rw->b->impl;
   gir_def last = impl->instrs.count - 1;
   const struct gir_instr *copy = gir_instr(impl, last);
   if (copy->type == old->type && copy->op == old->op && copy->flags == old->flags &&
       gir_src_equal(rw->map[def], gir_make_src(last, old->num_components, old->bit_size)) &&
       copy->num_components == old->num_components && !gir_is_alu(old, GIR_OP_vec) &&
       !gir_is_alu(old, GIR_OP_fneg))
      rw->copies[def] = last;
}

static void rewrite_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   rw->b->loc = instr->loc;
   rw->b->alu_flags = instr->flags & ~GIR_DIVERGENT;
   if ((rw->hook && rw->hook(rw, def)) || (rw->copies && copy_as_it_is(rw, def, instr)))
      return;
   gir_rewrite_copy(rw, def);
   if (rw->copies)
      note_unchanged(rw, def, instr);
}

/* Takes the instructions whose types are in a mask. */
static void rewrite_each(struct gir_rewriter *rw, gir_def first, gir_def end, unsigned types)
{
   const struct gir_diag *diag = rw->b->shader->diag;
   const struct gir_instr *instrs = rw->old->instrs.items;
   if (rw->b->unreachable || diag->error)
      return;

   for (gir_def def = first; def < end; def++) {
      const struct gir_instr *instr = &instrs[def];
      if (!(types >> instr->type & 1))
         continue;
      if (rw->live[def]) {
         if (rw->marked && !rw->marked[def] && copy_as_it_is(rw, def, instr))
            continue;
         rewrite_instr(rw, def);
         if (rw->b->unreachable || diag->error)
            return;
      }
      if (instr->type == GIR_INSTR_CF)
         def = gir_after_phis(rw->old, gir_closer(rw->old, &rw->blocks, def)) - 1;
   }
}

enum { GLOBAL_TYPES = 1 << GIR_INSTR_CONST | 1 << GIR_INSTR_UNDEF };

void gir_rewrite_range(struct gir_rewriter *rw, gir_def first, gir_def end)
{
   rewrite_each(rw, first, end, ~(unsigned)GLOBAL_TYPES);
}

void gir_rewrite_all(struct gir_rewriter *rw)
{
   /* A constant is visible outside its arm, which the rewrite may skip. So those go first. */
   unsigned first = rw->blocks.count > 1 ? GLOBAL_TYPES : 0;
   if (first)
      rewrite_each(rw, 1, rw->old->instrs.count, first);
   rewrite_each(rw, 1, rw->old->instrs.count, ~first);
}

/* ---- Control flow ---- */

void gir_rewrite_body(struct gir_rewriter *rw, gir_def marker)
{
   gir_rewrite_range(rw, gir_after_phis(rw->old, marker), gir_partner(&rw->blocks, marker));
}

void gir_rewrite_open_phis(struct gir_rewriter *rw, gir_def marker)
{
   for (gir_def phi = marker + 1, end = gir_after_phis(rw->old, marker); phi < end; phi++) {
      struct gir_src shape = gir_whole(rw->old, phi);
      shape = gir_rewrite_src(rw, gir_undef(shape.num_components, shape.bit_size));
      rw->phi_slots[phi] = gir_new_slots(rw->b, 1, shape.num_components, shape.bit_size);
   }
}

void gir_rewrite_edge(struct gir_rewriter *rw, const struct gir_block *from)
{
   if (!from->target || rw->b->unreachable || rw->b->shader->diag->error)
      return;

   for (gir_def phi = from->target + 1, end = gir_after_phis(rw->old, from->target); phi < end;
        phi++) {
      struct gir_src src = gir_srcs(rw->old, gir_instr(rw->old, phi))[from->edge];
      if (!rw->live[phi])
         continue;
      src = rw->phi_src_hook ? rw->phi_src_hook(rw, phi, src) : gir_rewrite_src(rw, src);
      gir_write_slot(rw->b, rw->phi_slots[phi], src, rw->live[phi]);
   }
}

void gir_rewrite_take_phis(struct gir_rewriter *rw, gir_def marker)
{
   for (gir_def phi = marker + 1, end = gir_after_phis(rw->old, marker); phi < end; phi++)
      rw->map[phi] = gir_read_slot(rw->b, rw->phi_slots[phi]);
}

void gir_rewrite_retire_phis(struct gir_rewriter *rw, gir_def marker)
{
   for (gir_def phi = marker + 1, end = gir_after_phis(rw->old, marker); phi < end; phi++)
      gir_retire_slot(rw->b, rw->phi_slots[phi]);
}

static void rewrite_body_and_edge(struct gir_rewriter *rw, gir_def marker)
{
   gir_rewrite_body(rw, marker);
   gir_rewrite_edge(rw, gir_block_of(&rw->blocks, gir_partner(&rw->blocks, marker) - 1));
}

void gir_rewrite_if(struct gir_rewriter *rw, gir_def marker, struct gir_src condition)
{
   gir_def otherwise = gir_partner(&rw->blocks, marker), end = gir_partner(&rw->blocks, otherwise);

   gir_rewrite_open_phis(rw, end);
   gir_push_if(rw->b, condition);
   rewrite_body_and_edge(rw, marker);
   gir_push_else(rw->b);
   rewrite_body_and_edge(rw, otherwise);
   gir_pop_if(rw->b);
   gir_rewrite_take_phis(rw, end);
   gir_rewrite_retire_phis(rw, end);
}

/* The live lanes of a header phi that some back edge changes. */
static unsigned lanes_changed(const struct gir_rewriter *rw, gir_def phi)
{
   const struct gir_instr *instr = gir_instr(rw->old, phi);
   unsigned changed = 0;
   for (unsigned edge = 1; edge < instr->num_srcs; edge++) {
      gir_for_each_bit (lane, rw->live[phi]) {
         struct gir_src next = gir_chase_lane(rw->old, gir_srcs(rw->old, instr)[edge], lane);
         changed |= (unsigned)(next.def != phi || next.swizzle != lane) << lane;
      }
   }
   return changed && instr->num_components > GIR_MAX_SWIZZLE ? rw->live[phi] : changed;
}

void gir_rewrite_loop(struct gir_rewriter *rw, gir_def marker, const struct gir_carry *carried,
                      uint32_t num_carried)
{
   gir_def end = gir_partner(&rw->blocks, marker), body = gir_after_phis(rw->old, marker);
   gir_rewrite_open_phis(rw, marker);
   gir_rewrite_open_phis(rw, end);
   gir_rewrite_edge(rw, gir_block_of(&rw->blocks, marker - 1));

   struct gir_carry *all =
      GIR_NEW_UNSET(rw->b->shader->arena, struct gir_carry, num_carried + body - marker);
   uint32_t count = 0;
   for (; count < num_carried; count++)
      all[count] = carried[count];
   for (gir_def phi = marker + 1; phi < body; phi++) {
      all[count] = (struct gir_carry){ rw->phi_slots[phi], lanes_changed(rw, phi) };
      count += all[count].mask != 0;
   }

   gir_push_loop(rw->b, all, count);
   gir_rewrite_take_phis(rw, marker);
   gir_rewrite_retire_phis(rw, marker);
   rewrite_body_and_edge(rw, marker);
   gir_pop_loop(rw->b);
   gir_rewrite_take_phis(rw, end);
   gir_rewrite_retire_phis(rw, end);
}
