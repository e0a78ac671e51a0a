#include "ir/instr.h"

#include "ir/intrinsic.h"

struct gir_impl *gir_impl_create(struct gir_arena *arena, uint32_t expected_instrs)
{
   struct gir_impl *impl = GIR_NEW(arena, struct gir_impl, 1);
   GIR_RESERVE(arena, impl->instrs, expected_instrs + 1);
   GIR_RESERVE(arena, impl->srcs, 2 * expected_instrs + 1);
   GIR_RESERVE(arena, impl->words, expected_instrs + 1);
   impl->instrs.items[impl->instrs.count++] = (struct gir_instr){
      .type = GIR_INSTR_UNDEF,
      .num_components = GIR_MAX_COMPONENTS,
      .bit_size = 32,
   };
   return impl;
}

uint32_t gir_instr_content(const struct gir_instr *instr, const struct gir_src *srcs)
{
   uint32_t content = 1u << instr->type;
   if (instr->bit_size == 1)
      content |= GIR_CONTAINS_BOOLEANS;
   if (instr->type == GIR_INSTR_ALU && gir_op_infos[instr->op].uses_integers &&
       (instr->bit_size > 1 || (instr->num_srcs && srcs[0].bit_size > 1)))
      content |= GIR_CONTAINS_INTEGERS;
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_load_uniform_indirect) ||
       (instr->type == GIR_INSTR_TEX && instr->num_srcs > 1))
      content |= GIR_CONTAINS_INTEGERS;
   if (gir_is_cf(instr, GIR_CF_ENDLOOP))
      content |= GIR_CONTAINS_LOOP;
   return content;
}

gir_def gir_impl_append(struct gir_arena *arena, struct gir_impl *impl, struct gir_instr instr,
                        const struct gir_src *srcs, const uint32_t *words)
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

   impl->contains |= gir_instr_content(&instr, srcs);
   *GIR_PUSH(arena, impl->instrs) = instr;
   return impl->instrs.count - 1;
}
