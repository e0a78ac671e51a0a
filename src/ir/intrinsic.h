/* The intrinsics, and the constant indices that they carry as words. */
#pragma once

#include "ir/instr.h"
#include "ir/intrinsic_table.h"

#define GIR_INDICES(INDEX)                                                              \
   INDEX(base)           /* first slot, binding, counter, array element or parameter */ \
   INDEX(range)          /* an offset is below this; any other is undefined */          \
   INDEX(write_mask)     /* lane i of the value goes to lane i of the destination */    \
   INDEX(access)         /* enum gir_access */                                          \
   INDEX(convert)        /* enum gir_convert */                                         \
   INDEX(num_components) /* these three describe a register */                          \
   INDEX(bit_size)                                                                      \
   INDEX(num_array_elems) /* 0 if it is no array */                                     \
   INDEX(binding)         /* of a buffer of counters */                                 \
   INDEX(atomic_op)       /* enum gir_atomic_op */                                      \
   INDEX(image_dim)       /* enum gir_tex_dim */                                        \
   INDEX(image_array)     /* 1 if the coordinate ends with a layer */                   \
   INDEX(format)          /* enum gir_format */                                         \
   INDEX(stream)                                                                        \
   INDEX(memory) /* enum gir_memory */

enum gir_index {
#define AS_ENUM(name) GIR_INDEX_##name,
   GIR_INDICES(AS_ENUM)
#undef AS_ENUM
      GIR_INDEX_COUNT
};

/* What the host does to a uniform's bits, for GPUs that have only floats. */
enum gir_convert { GIR_CONVERT_NONE, GIR_CONVERT_INT_TO_FLOAT, GIR_CONVERT_UINT_TO_FLOAT };

enum gir_atomic_op {
   GIR_ATOMIC_IADD,
   GIR_ATOMIC_FADD,
   GIR_ATOMIC_XCHG,
   GIR_ATOMIC_IAND,
   GIR_ATOMIC_IOR,
   GIR_ATOMIC_IXOR,
   GIR_ATOMIC_UMIN,
   GIR_ATOMIC_UMAX,
   GIR_ATOMIC_IMIN,
   GIR_ATOMIC_IMAX,
   GIR_ATOMIC_COUNT
};

/* What a memory barrier orders, or a pointer may lead to. The first five are the bits of TGSI's
 * MEMBAR, and a barrier has no other. */
enum gir_memory {
   GIR_MEMORY_SSBO = 1 << 0,
   GIR_MEMORY_COUNTER = 1 << 1,
   GIR_MEMORY_IMAGE = 1 << 2,
   GIR_MEMORY_SHARED = 1 << 3,
   GIR_MEMORY_WORKGROUP = 1 << 4, /* only as its own workgroup sees it */
   GIR_MEMORY_PRIVATE = 1 << 5,   /* a temporary */
   GIR_MEMORY_UNIFORM = 1 << 6,

   /* OpenCL's address spaces. Its "local" is shared memory. */
   GIR_MEMORY_GLOBAL = GIR_MEMORY_SSBO,
   GIR_MEMORY_CONSTANT = GIR_MEMORY_SSBO | GIR_MEMORY_UNIFORM,
   GIR_MEMORY_GENERIC = GIR_MEMORY_SSBO | GIR_MEMORY_SHARED | GIR_MEMORY_PRIVATE,
};

enum gir_intrinsic_property {
   GIR_HAS_DEF = 1 << 0,
   GIR_CAN_ELIMINATE = 1 << 1,
   GIR_CAN_REORDER = 1 << 2,  /* any other stays in its place, under its own control flow */
   GIR_DIVERGES = 1 << 3,     /* even if no source does */
   GIR_PINS_OUTPUTS = 1 << 4, /* with it in a shader, no store to an output may move to the end */

   GIR_EFFECT = 0,
   GIR_ATOMIC = GIR_HAS_DEF | GIR_DIVERGES,
   GIR_READ = GIR_HAS_DEF | GIR_CAN_ELIMINATE | GIR_DIVERGES, /* of what changes, or other lanes */
   GIR_PURE = GIR_HAS_DEF | GIR_CAN_ELIMINATE | GIR_CAN_REORDER,
   GIR_INPUT = GIR_PURE | GIR_DIVERGES,
   GIR_OUT_EFFECT = GIR_EFFECT | GIR_PINS_OUTPUTS,
   GIR_OUT_READ = GIR_READ | GIR_PINS_OUTPUTS,
};

/* The shape of a result or a source, as a letter of the table's signatures. */
enum gir_operand_shape {
   GIR_SHAPE_NONE = '-',
   GIR_SHAPE_WORD = '1',   /* and up to '4': that many lanes of 32 bits */
   GIR_SHAPE_WORDS = 'n',  /* one to four such lanes */
   GIR_SHAPE_STORED = 's', /* the same, under the write mask */
   GIR_SHAPE_BOOL = 'b',
   GIR_SHAPE_OFFSET = 'o', /* one integer of any size */
   GIR_SHAPE_OWN = '?',    /* the intrinsic has rules of its own */
};

/* The lanes of a shape that is a digit. */
static inline unsigned gir_shape_words(char shape)
{
   return shape - GIR_SHAPE_WORD + 1;
}

enum gir_intrinsic {
#define AS_ENUM(name, ...) GIR_INTRINSIC_##name,
   GIR_INTRINSICS(AS_ENUM, )
#undef AS_ENUM
      GIR_INTRINSIC_COUNT
};

#define GIR_FIRST_MODERN_INTRINSIC GIR_INTRINSIC_load_input_indirect

enum { GIR_MAX_INTRINSIC_SRCS = 5, GIR_MAX_STREAMS = 4 };

struct gir_intrinsic_info {
   const char *name;
   char result, srcs[GIR_MAX_INTRINSIC_SRCS + 1]; /* enum gir_operand_shape */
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

static inline bool gir_has_index(enum gir_intrinsic op, enum gir_index index)
{
   return gir_intrinsic_infos[op].indices >> index & 1;
}

/* Which source a store with a write mask stores: the first, unless that says where to. */
static inline unsigned gir_stored_src(enum gir_intrinsic op)
{
   return gir_intrinsic_infos[op].srcs[0] != GIR_SHAPE_STORED;
}

/* The intrinsic must have this index. */
static inline uint32_t *gir_index_word(const struct gir_impl *impl, const struct gir_instr *instr,
                                       enum gir_index index)
{
   unsigned before = gir_intrinsic_infos[instr->op].indices & gir_mask(index);
   return &gir_words(impl, instr)[gir_count_bits(before)];
}

static inline uint32_t gir_index(const struct gir_impl *impl, const struct gir_instr *instr,
                                 enum gir_index index)
{
   return *gir_index_word(impl, instr, index);
}

/* The enum gir_access of an intrinsic on a buffer, an image or a pointer. 0 for any other. */
static inline unsigned gir_access_of(const struct gir_impl *impl, const struct gir_instr *instr)
{
   return instr->op >= GIR_FIRST_MODERN_INTRINSIC && gir_has_index(instr->op, GIR_INDEX_access)
             ? gir_index(impl, instr, GIR_INDEX_access)
             : 0;
}

/* Returns the number of words. */
unsigned gir_pack_indices(enum gir_intrinsic op, const struct gir_indices *indices,
                          uint32_t words[GIR_INDEX_COUNT]);
struct gir_indices gir_unpack_indices(const struct gir_impl *impl, const struct gir_instr *instr);
