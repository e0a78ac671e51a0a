/* Texture instructions. Every field is packed into the instruction's words and sources, so every
 * field counts for CSE and survives cloning without being named again. */
#pragma once

#include "ir/instr.h"

#define GIR_TEX_OPS(OP)                                                                          \
   OP(tex)             /* implicit level of detail, which is 0 outside fragment shaders */       \
   OP(txb)             /* the same, plus a bias */                                               \
   OP(txl)             /* explicit level */                                                      \
   OP(txd)             /* explicit gradients */                                                  \
   OP(tg4)             /* one component of the four texels of a bilinear fetch */                \
   OP(lod)             /* the level that `tex` would read in x, and in y that before clamping */ \
   OP(txf)             /* one texel, at an integer coordinate and level */                       \
   OP(txf_ms)          /* one sample, likewise */                                                \
   OP(txs)             /* the size of a level, and then the number of layers */                  \
   OP(query_levels)    /* in x */                                                                \
   OP(texture_samples) /* in x */

enum gir_tex_op {
#define AS_ENUM(name) GIR_TEX_##name,
   GIR_TEX_OPS(AS_ENUM)
#undef AS_ENUM
      GIR_TEX_OP_COUNT
};

enum gir_tex_dim {
   GIR_DIM_1D,
   GIR_DIM_2D,
   GIR_DIM_3D,
   GIR_DIM_CUBE,
   GIR_DIM_RECT, /* from here on there are no levels */
   GIR_DIM_BUFFER,
   GIR_DIM_MS, /* 2D, with samples */
   GIR_DIM_COUNT
};

enum gir_tex_flag {
   GIR_TEX_ARRAY = 1 << 0,  /* the coordinate ends with a layer */
   GIR_TEX_SHADOW = 1 << 1, /* the comparison's result fills all four lanes, but for `tg4` */
   GIR_TEX_TEXTURE_NON_UNIFORM = 1 << 2,
   GIR_TEX_SAMPLER_NON_UNIFORM = 1 << 3,
   GIR_TEX_INT = 1 << 4, /* texels are floats without one of these two */
   GIR_TEX_UINT = 1 << 5,
   GIR_TEX_STATE =
      1 << 6, /* only of a type: a sampler for other units' textures, with none itself */

   GIR_TEX_INTEGER = GIR_TEX_INT | GIR_TEX_UINT,
   GIR_TEX_TYPE_FLAGS = GIR_TEX_ARRAY | GIR_TEX_SHADOW | GIR_TEX_INTEGER,
};

#define GIR_TEX_SRCS(SRC)                                                     \
   SRC(coord)                                                                 \
   SRC(projector) /* divides the coordinate and the comparator */             \
   SRC(comparator)                                                            \
   SRC(bias)                                                                  \
   SRC(lod)                                                                   \
   SRC(ddx)                                                                   \
   SRC(ddy)                                                                   \
   SRC(offset) /* in texels */                                                \
   SRC(ms_index)                                                              \
   SRC(texture_deref)  /* stands for `texture` until variables are lowered */ \
   SRC(texture_offset) /* added to `texture` and `sampler`, or a lane for each; below `range` */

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
   GIR_TEX_WORD_COMPONENT,
   GIR_TEX_WORD_COUNT
};

/* The unpacked form. The result is four 32-bit lanes. */
struct gir_tex {
   enum gir_tex_op op;
   enum gir_tex_dim dim;
   unsigned flags; /* enum gir_tex_flag */
   uint32_t texture, sampler, range;
   unsigned component;                     /* of `tg4` */
   struct gir_src srcs[GIR_TEX_SRC_COUNT]; /* GIR_NO_SRC where absent */
};

static inline bool gir_tex_has(const struct gir_tex *tex, enum gir_tex_src src)
{
   return tex->srcs[src].num_components;
}

/* Not counting a layer. */
static inline unsigned gir_dim_components(enum gir_tex_dim dim)
{
   if (dim == GIR_DIM_1D || dim == GIR_DIM_BUFFER)
      return 1;
   return dim == GIR_DIM_3D || dim == GIR_DIM_CUBE ? 3 : 2;
}

/* Whether it asks about the texture as a whole, and so has no coordinate. */
static inline bool gir_tex_is_query(enum gir_tex_op op)
{
   return op >= GIR_TEX_txs;
}

/* The lanes of the coordinate. The level of detail does not depend on a layer. */
static inline unsigned gir_tex_coord_components(const struct gir_tex *tex)
{
   return gir_dim_components(tex->dim) + (tex->flags & GIR_TEX_ARRAY && tex->op != GIR_TEX_lod);
}

/* An image's cube has its face, or six times its layer plus that, as the third lane. */
static inline unsigned gir_image_coord_components(enum gir_tex_dim dim, bool is_array)
{
   return GIR_MIN(gir_dim_components(dim) + is_array, 3);
}

static inline bool gir_tex_compares(const struct gir_tex *tex)
{
   return tex->flags & GIR_TEX_SHADOW && tex->op <= GIR_TEX_tg4;
}

/* Buffers and samples cannot be filtered. */
static inline bool gir_tex_op_suits(enum gir_tex_op op, enum gir_tex_dim dim)
{
   return gir_tex_is_query(op) ||
          (dim == GIR_DIM_BUFFER ? op == GIR_TEX_txf
                                 : (dim == GIR_DIM_MS) == (op == GIR_TEX_txf_ms));
}

/* GIR_FLOAT or GIR_INT. */
static inline enum gir_alu_type gir_tex_src_type(enum gir_tex_op op, enum gir_tex_src src)
{
   return op < GIR_TEX_txf && src < GIR_TEX_SRC_offset ? GIR_FLOAT : GIR_INT;
}

struct gir_tex gir_tex_unpack(const struct gir_impl *impl, const struct gir_instr *instr);

/* Returns the number of sources. */
unsigned gir_tex_pack(const struct gir_tex *tex, struct gir_src srcs[GIR_TEX_SRC_COUNT],
                      uint32_t words[GIR_TEX_WORD_COUNT]);
