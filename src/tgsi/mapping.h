/* Which of TGSI's words mean which of the IR's. The reader indexes these tables, and the back end
 * searches them. Stages, locations and primitives have the same numbers in both. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/shader.h"
#include "tgsi/language.h"

/* Each returns its enum's COUNT for what the IR lacks. */
enum gir_semantic tgsi_varying_semantic(enum tgsi_semantic semantic);
enum gir_semantic tgsi_fragment_output_semantic(enum tgsi_semantic semantic);
enum gir_intrinsic tgsi_system_value(enum tgsi_semantic semantic);
enum gir_info tgsi_property_info(enum tgsi_property property);
enum gir_atomic_op tgsi_atomic_op(enum tgsi_opcode opcode);

/* The channel in which TGSI keeps what the IR has in lane x of such an output. */
static inline unsigned tgsi_first_channel(enum gir_semantic semantic)
{
   return semantic == GIR_SEMANTIC_FRAG_DEPTH ? 2 : semantic == GIR_SEMANTIC_FRAG_STENCIL;
}

struct tgsi_target_info {
   uint8_t dim;   /* enum gir_tex_dim; GIR_DIM_COUNT for UNKNOWN */
   uint8_t flags; /* GIR_TEX_ARRAY and GIR_TEX_SHADOW */
};

extern const struct tgsi_target_info tgsi_target_infos[TGSI_TARGET_COUNT];
extern const uint8_t tgsi_interpolations[TGSI_INTERPOLATION_COUNT]; /* enum gir_interpolation */
extern const uint8_t tgsi_texel_flags[TGSI_TEXEL_TYPE_COUNT];       /* enum gir_tex_flag */
extern const uint8_t tgsi_qualifier_access[TGSI_QUALIFIER_COUNT];   /* enum gir_access */
