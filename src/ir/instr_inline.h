/* The bodies of gir_instr_content() and gir_impl_append(). The builder inlines them where it knows
 * an instruction's type and source count, which leaves a fraction of the work. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/tex.h"

static GIR_ALWAYS_INLINE uint32_t gir_content_inline(const struct gir_instr *instr,
                                                     const struct gir_src *srcs)
{
   uint32_t content = 1u << instr->type;
   if (instr->bit_size == 1)
      content |= GIR_CONTAINS_BOOLEANS;
   if (instr->type == GIR_INSTR_ALU && gir_op_infos[instr->op].uses_integers &&
       (instr->bit_size > 1 || (instr->num_srcs && srcs[0].bit_size > 1)))
      content |=
         GIR_CONTAINS_INTEGERS | (instr->op >= GIR_FIRST_MODERN_OP ? GIR_CONTAINS_MODERN : 0);
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_load_uniform_indirect) ||
       (instr->type == GIR_INSTR_TEX && instr->num_srcs > 1))
      content |= GIR_CONTAINS_INTEGERS;
   if (instr->type == GIR_INSTR_TEX && instr->op >= GIR_TEX_tg4)
      content |= GIR_CONTAINS_MODERN;
   if (instr->type == GIR_INSTR_INTRINSIC && instr->op >= GIR_FIRST_MODERN_INTRINSIC) {
      bool pins = gir_intrinsic_infos[instr->op].properties & GIR_PINS_OUTPUTS;
      content |= GIR_CONTAINS_MODERN | (pins ? GIR_CONTAINS_PINNED_OUTPUTS : 0);
   }
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_decl_reg))
      content |= GIR_CONTAINS_REGISTERS;
   if (gir_is_cf(instr, GIR_CF_ENDLOOP))
      content |= GIR_CONTAINS_LOOP;
   return content;
}

void gir_impl_grow(struct gir_arena *arena, struct gir_impl *impl, unsigned num_srcs,
                   unsigned num_words);

/* To append in steps: make room, write the sources after the last ones, and commit. */
static GIR_ALWAYS_INLINE void gir_impl_reserve(struct gir_arena *arena, struct gir_impl *impl,
                                               unsigned num_srcs, unsigned num_words)
{
   if (impl->instrs.count == impl->instrs.capacity ||
       num_srcs > impl->srcs.capacity - impl->srcs.count ||
       num_words > impl->words.capacity - impl->words.count)
      gir_impl_grow(arena, impl, num_srcs, num_words);
}

/* `instr` has its `first_word` already. */
static GIR_ALWAYS_INLINE gir_def gir_impl_commit(struct gir_impl *impl,
                                                 const struct gir_instr *instr)
{
   uint32_t def = impl->instrs.count++, first_src = impl->srcs.count;
   impl->srcs.count += instr->num_srcs;

   struct gir_instr *added = gir_instr(impl, def);
   *added = *instr;
   added->first_src = first_src;
   return def;
}

static GIR_ALWAYS_INLINE gir_def gir_append_inline(struct gir_arena *arena, struct gir_impl *impl,
                                                   struct gir_instr instr,
                                                   const struct gir_src *srcs,
                                                   const uint32_t *words)
{
   gir_impl_reserve(arena, impl, instr.num_srcs, instr.num_words);
   impl->contains |= gir_content_inline(&instr, srcs);
   instr.first_word = impl->words.count;
   impl->words.count += instr.num_words;
   for (unsigned i = 0; i < instr.num_words; i++)
      gir_words(impl, &instr)[i] = words[i];

   struct gir_src *added = &impl->srcs.items[impl->srcs.count];
   for (unsigned i = 0; i < instr.num_srcs; i++)
      added[i] = srcs[i];
   return gir_impl_commit(impl, &instr);
}
