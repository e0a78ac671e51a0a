/* Builds loads and stores of any shape from those of 32-bit words, which are all that the IR's
 * buffers have. A lane must be aligned to its size, or to a word if it is larger. */
#pragma once

#include "ir/builder.h"

enum { GIR_WORD_BYTES = 4, GIR_SLOT_BYTES = 16 };

/* A place in memory. Its address is the sum of the three parts; a source may be GIR_NO_SRC. */
struct gir_bytes {
   enum gir_mode mode;         /* UBO, SSBO or SHARED; or that of a variable with an address */
   struct gir_indices indices; /* base, range and access */
   struct gir_src which;       /* added to `base`; or the variable's deref */
   struct gir_src slots, bytes;
   uint32_t offset;
};

/* The same bits in lanes of another size, the lowest first. Neither size is 1. */
struct gir_src gir_bitcast(struct gir_builder *b, struct gir_src value, unsigned bit_size);

/* Adds `index` times `stride` bytes. */
void gir_advance_bytes(struct gir_builder *b, struct gir_bytes *at, struct gir_src index,
                       uint32_t stride);

struct gir_src gir_load_bytes(struct gir_builder *b, struct gir_bytes at, unsigned num_components,
                              unsigned bit_size);

/* A store of less than a word changes no other byte, even if another invocation writes that. */
void gir_store_bytes(struct gir_builder *b, struct gir_bytes at, struct gir_src value);

/* Gives the old word. It is a swap if `compared` is a source. */
struct gir_src gir_atomic_bytes(struct gir_builder *b, struct gir_bytes at, enum gir_atomic_op op,
                                struct gir_src compared, struct gir_src data);

/* What an atomic makes of its data and the old word, in that order. */
enum gir_op gir_atomic_alu_op(enum gir_atomic_op op);
