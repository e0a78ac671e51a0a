/* What the printer and the parser agree on: the words, and what goes without saying. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/shader.h"

enum { GIR_TEXT_VERSION = 1 };

#define GIR_LANE_LETTERS "xyzwefghijklmnop"
#define GIR_SCALAR_LETTERS "?fiub" /* by enum gir_alu_type */

/* The words for an enum's values, or for a mask's bits. */
struct gir_words {
   const char *what;
   const char *const *names;
   unsigned count;
};

extern const struct gir_words gir_stage_words, gir_mode_words, gir_access_words, gir_semantic_words,
   gir_interpolation_words, gir_precision_words, gir_convert_words, gir_index_words,
   gir_instr_flag_words, gir_dim_words, gir_tex_flag_words, gir_tex_src_words, gir_info_words,
   gir_sampling_words, gir_atomic_op_words, gir_memory_words, gir_format_words;

/* The words for an index's values, or NULL if it is a number. */
const struct gir_words *gir_index_values(enum gir_index index, bool *is_mask);

/* NULL past the type's last opcode. */
const char *gir_opcode_name(enum gir_instr_type type, unsigned op);

/* Sets the shape that an instruction has unless the text gives one. Wrong sources or words give a
 * wrong shape, which the validator then reports. */
void gir_infer_shape(const struct gir_shader *shader, const struct gir_function *function,
                     const struct gir_impl *impl, struct gir_instr *instr,
                     const struct gir_src *srcs, const uint32_t *words);

/* The shape of the vector that a deref or a register holds, as a source; otherwise one word. */
struct gir_src gir_pointee_shape(const struct gir_shader *shader, const struct gir_impl *impl,
                                 struct gir_src pointer);

struct gir_indices gir_default_indices(enum gir_intrinsic op, const struct gir_src *srcs);

/* Whether `base` is written as the first operand. */
bool gir_base_leads(enum gir_intrinsic op);

/* How a literal reads in this place: a whole number is a float where this is GIR_FLOAT. */
enum gir_alu_type gir_alu_literal_type(enum gir_op op, unsigned index);
enum gir_alu_type gir_tex_literal_type(enum gir_tex_op op, enum gir_tex_src kind);

static inline bool gir_is_word_char(int c)
{
   return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}
