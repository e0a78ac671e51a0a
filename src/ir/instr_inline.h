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

static GIR_ALWAYS_INLINE gir_def gir_append_inline(struct gir_arena *arena, struct gir_impl *impl,
                                                   struct gir_instr instr,
                                                   const struct gir_src *srcs,
                                                   const uint32_t *words)
{
   GIR_RESERVE(arena, impl->srcs, instr.num_srcs);
   instr.first_src = impl->srcs.count;
   impl->srcs.count += instr.num_srcs;
   for (unsigned i = 0; i < instr.num_srcs; i++)
      gir_srcs(impl, &instr)[i] = srcs[i];

   GIR_RESERVE(arena, impl->words, instr.num_words);
   instr.first_word = impl->words.count;
   impl->words.count += instr.num_words;
   for (unsigned i = 0; i < instr.num_words; i++)
      gir_words(impl, &instr)[i] = words[i];

   impl->contains |= gir_content_inline(&instr, srcs);
   *GIR_PUSH(arena, impl->instrs) = instr;
   return impl->instrs.count - 1;
}
