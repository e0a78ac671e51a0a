#include "ir/tex.h"

struct gir_tex gir_tex_unpack(const struct gir_impl *impl, const struct gir_instr *instr)
{
   const uint32_t *words = gir_words(impl, instr);
   struct gir_tex tex = {
      .op = instr->op,
      .dim = words[GIR_TEX_WORD_DIM],
      .flags = words[GIR_TEX_WORD_FLAGS],
      .texture = words[GIR_TEX_WORD_TEXTURE],
      .sampler = words[GIR_TEX_WORD_SAMPLER],
      .range = words[GIR_TEX_WORD_RANGE],
      .component = words[GIR_TEX_WORD_COMPONENT],
   };
   const struct gir_src *src = gir_srcs(impl, instr);
   gir_for_each_bit (kind, words[GIR_TEX_WORD_SRC_MASK])
      tex.srcs[kind] = *src++;
   return tex;
}

unsigned gir_tex_pack(const struct gir_tex *tex, struct gir_src srcs[GIR_TEX_SRC_COUNT],
                      uint32_t words[GIR_TEX_WORD_COUNT])
{
   unsigned count = 0, mask = 0;
   for (unsigned kind = 0; kind < GIR_TEX_SRC_COUNT; kind++) {
      if (gir_tex_has(tex, kind)) {
         srcs[count++] = tex->srcs[kind];
         mask |= 1u << kind;
      }
   }
   words[GIR_TEX_WORD_SRC_MASK] = mask;
   words[GIR_TEX_WORD_DIM] = tex->dim;
   words[GIR_TEX_WORD_FLAGS] = tex->flags;
   words[GIR_TEX_WORD_TEXTURE] = tex->texture;
   words[GIR_TEX_WORD_SAMPLER] = tex->sampler;
   words[GIR_TEX_WORD_RANGE] = tex->range;
   words[GIR_TEX_WORD_COMPONENT] = tex->component;
   return count;
}
