#include "ir/instr.h"

#include "ir/instr_inline.h"

struct gir_impl *gir_impl_create(struct gir_arena *arena, uint32_t expected_instrs)
{
   struct gir_impl *impl = GIR_NEW(arena, struct gir_impl, 1);
   GIR_START(arena, impl->instrs, expected_instrs + 1);
   GIR_START(arena, impl->srcs, 2 * expected_instrs + 1);
   GIR_START(arena, impl->words, 2 * expected_instrs + 1);
   impl->instrs.items[impl->instrs.count++] = (struct gir_instr){
      .type = GIR_INSTR_UNDEF,
      .num_components = GIR_MAX_COMPONENTS,
      .bit_size = 32,
   };
   return impl;
}

__attribute__((cold, noinline)) void gir_impl_grow(struct gir_arena *arena, struct gir_impl *impl,
                                                   unsigned num_srcs, unsigned num_words)
{
   GIR_RESERVE(arena, impl->instrs, 1);
   GIR_RESERVE(arena, impl->srcs, num_srcs);
   GIR_RESERVE(arena, impl->words, num_words);
}

uint32_t gir_instr_content(const struct gir_instr *instr, const struct gir_src *srcs)
{
   return gir_content_inline(instr, srcs);
}

gir_def gir_impl_append(struct gir_arena *arena, struct gir_impl *impl, struct gir_instr instr,
                        const struct gir_src *srcs, const uint32_t *words)
{
   return gir_append_inline(arena, impl, instr, srcs, words);
}
