/* Texture instructions. Every field is packed into the instruction's words and sources, so every
 * field counts for CSE and survives cloning without being named again. */
#pragma once

#include "ir/instr.h"

enum gir_tex_op {
   GIR_TEX_tex, /* implicit level of detail, which is 0 outside fragment shaders */
   GIR_TEX_txb, /* the same, plus a bias */
   GIR_TEX_txl, /* explicit level */
   GIR_TEX_txd, /* explicit gradients */
   GIR_TEX_OP_COUNT
};

enum gir_tex_dim { GIR_DIM_1D, GIR_DIM_2D, GIR_DIM_3D, GIR_DIM_CUBE, GIR_DIM_RECT, GIR_DIM_COUNT };

enum gir_tex_flag {
   GIR_TEX_ARRAY = 1 << 0,  /* the coordinate ends with a layer */
   GIR_TEX_SHADOW = 1 << 1, /* the comparison's result fills all four lanes */
   GIR_TEX_TEXTURE_NON_UNIFORM = 1 << 2,
   GIR_TEX_SAMPLER_NON_UNIFORM = 1 << 3,
};

#define GIR_TEX_SRCS(SRC)                                                     \
   SRC(coord)                                                                 \
   SRC(projector) /* divides the coordinate and the comparator */             \
   SRC(comparator)                                                            \
   SRC(bias)                                                                  \
   SRC(lod)                                                                   \
   SRC(ddx)                                                                   \
   SRC(ddy)                                                                   \
   SRC(offset)         /* in texels */                                        \
   SRC(texture_deref)  /* stands for `texture` until variables are lowered */ \
   SRC(texture_offset) /* added to `texture` and `sampler`; below `range` */

enum gir_tex_src {
#define AS_ENUM(name) GIR_TEX_SRC_##name,
   GIR_TEX_SRCS(AS_ENUM)
#undef AS_ENUM
      GIR_TEX_SRC_COUNT
};

enum gir_tex_word {
   GIR_TEX_WORD_SRC_MASK, /* a bit for each enum gir_tex_src present; sources are in that order */
   GIR_TEX_WORD_DIM,
   GIR_TEX_WORD_FLAGS,
   GIR_TEX_WORD_TEXTURE,
   GIR_TEX_WORD_SAMPLER,
   GIR_TEX_WORD_RANGE,
   GIR_TEX_WORD_COUNT
};

/* The unpacked form. The result is four 32-bit floats. */
struct gir_tex {
   enum gir_tex_op op;
   enum gir_tex_dim dim;
   unsigned flags; /* enum gir_tex_flag */
   uint32_t texture, sampler, range;
   struct gir_src srcs[GIR_TEX_SRC_COUNT]; /* GIR_NO_SRC where absent */
};

static inline bool gir_tex_has(const struct gir_tex *tex, enum gir_tex_src src)
{
   return tex->srcs[src].num_components;
}

/* Not counting a layer. */
static inline unsigned gir_dim_components(enum gir_tex_dim dim)
{
   return dim == GIR_DIM_1D ? 1 : dim == GIR_DIM_3D || dim == GIR_DIM_CUBE ? 3 : 2;
}

struct gir_tex gir_tex_unpack(const struct gir_impl *impl, const struct gir_instr *instr);

/* Returns the number of sources. */
unsigned gir_tex_pack(const struct gir_tex *tex, struct gir_src srcs[GIR_TEX_SRC_COUNT],
                      uint32_t words[GIR_TEX_WORD_COUNT]);
