/* The intrinsics, and the constant indices that they carry as words. */
#pragma once

#include "ir/instr.h"

#define GIR_INDICES(INDEX)                                                           \
   INDEX(base)           /* first slot, array element or parameter */                \
   INDEX(range)          /* an offset is below this; any other is undefined */       \
   INDEX(write_mask)     /* lane i of the value goes to lane i of the destination */ \
   INDEX(access)         /* enum gir_access */                                       \
   INDEX(convert)        /* enum gir_convert */                                      \
   INDEX(num_components) /* these three describe a register */                       \
   INDEX(bit_size)                                                                   \
   INDEX(num_array_elems) /* 0 if it is no array */

enum gir_index {
#define AS_ENUM(name) GIR_INDEX_##name,
   GIR_INDICES(AS_ENUM)
#undef AS_ENUM
      GIR_INDEX_COUNT
};

/* What the host does to a uniform's bits, for GPUs that have only floats. */
enum gir_convert { GIR_CONVERT_NONE, GIR_CONVERT_INT_TO_FLOAT, GIR_CONVERT_UINT_TO_FLOAT };

enum gir_intrinsic_property {
   GIR_HAS_DEF = 1 << 0,
   GIR_CAN_ELIMINATE = 1 << 1,
   GIR_CAN_REORDER = 1 << 2,
   GIR_DIVERGES = 1 << 3, /* even if no source does */

   GIR_EFFECT = 0,
   GIR_READ = GIR_HAS_DEF | GIR_CAN_ELIMINATE | GIR_DIVERGES,
   GIR_PURE = GIR_HAS_DEF | GIR_CAN_ELIMINATE | GIR_CAN_REORDER,
   GIR_INPUT = GIR_PURE | GIR_DIVERGES,
};

/* Inputs, outputs, uniforms and preamble results are arrays of slots of four 32-bit lanes, and a
 * load gives all four. `discard` ends the invocation, but is no jump: its block goes on. */
/* clang-format off */
#define GIR_INTRINSICS(OP, I) \
   /* name                  srcs  kind     indices */ \
   OP(load_deref,            1, GIR_READ,   I(access))                 /* deref */ \
   OP(store_deref,           2, GIR_EFFECT, I(write_mask) | I(access)) /* deref, value */ \
   OP(load_param,            0, GIR_INPUT,  I(base)) \
   OP(load_input,            0, GIR_INPUT,  I(base)) \
   OP(store_output,          1, GIR_EFFECT, I(base) | I(write_mask))   /* value */ \
   OP(load_uniform,          0, GIR_PURE,   I(base) | I(convert)) \
   OP(load_uniform_indirect, 1, GIR_PURE,   I(base) | I(range) | I(convert)) /* offset */ \
   OP(load_preamble,         0, GIR_PURE,   I(base)) \
   OP(store_preamble,        1, GIR_EFFECT, I(base) | I(write_mask))   /* value */ \
   OP(load_frag_coord,       0, GIR_INPUT,  0) /* x, y, depth, 1/w */ \
   OP(load_window_position,  0, GIR_INPUT,  0) /* the same, with w itself */ \
   OP(load_front_face,       0, GIR_INPUT,  0) /* a boolean; 1.0 or 0.0 where it has 32 bits */ \
   OP(load_point_coord,      0, GIR_INPUT,  0) /* s, t */ \
   OP(load_vertex_id,        0, GIR_INPUT,  0) \
   OP(load_instance_id,      0, GIR_INPUT,  0) \
   OP(discard,               0, GIR_EFFECT, 0) \
   OP(discard_if,            1, GIR_EFFECT, 0)                         /* condition */ \
   OP(decl_reg,              0, GIR_READ,   I(num_components) | I(bit_size) | I(num_array_elems)) \
   OP(load_reg,              1, GIR_READ,   I(base))                   /* decl */ \
   OP(load_reg_indirect,     2, GIR_READ,   I(base))                   /* decl, offset */ \
   OP(store_reg,             2, GIR_EFFECT, I(base) | I(write_mask))   /* decl, value */ \
   OP(store_reg_indirect,    3, GIR_EFFECT, I(base) | I(write_mask))   /* decl, value, offset */
/* clang-format on */

enum gir_intrinsic {
#define AS_ENUM(name, ...) GIR_INTRINSIC_##name,
   GIR_INTRINSICS(AS_ENUM, )
#undef AS_ENUM
      GIR_INTRINSIC_COUNT
};

struct gir_intrinsic_info {
   const char *name;
   uint8_t num_srcs;
   uint8_t properties; /* enum gir_intrinsic_property */
   uint16_t indices;   /* a bit for each enum gir_index; the words hold them in that order */
};

extern const struct gir_intrinsic_info gir_intrinsic_infos[GIR_INTRINSIC_COUNT];
extern const char *const gir_index_names[GIR_INDEX_COUNT];

/* Every index by name. An intrinsic takes those that it has. */
struct gir_indices {
#define AS_MEMBER(name) uint32_t name;
   GIR_INDICES(AS_MEMBER)
#undef AS_MEMBER
};

static inline bool gir_is_intrinsic(const struct gir_instr *instr, enum gir_intrinsic op)
{
   return instr->type == GIR_INSTR_INTRINSIC && instr->op == op;
}

/* The intrinsic must have this index. */
static inline uint32_t gir_index(const struct gir_impl *impl, const struct gir_instr *instr,
                                 enum gir_index index)
{
   unsigned before = gir_intrinsic_infos[instr->op].indices & gir_mask(index);
   return gir_words(impl, instr)[gir_count_bits(before)];
}

/* Returns the number of words. */
unsigned gir_pack_indices(enum gir_intrinsic op, const struct gir_indices *indices,
                          uint32_t words[GIR_INDEX_COUNT]);
struct gir_indices gir_unpack_indices(const struct gir_impl *impl, const struct gir_instr *instr);
