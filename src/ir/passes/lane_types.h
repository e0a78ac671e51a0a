/* Infers, lane by lane, which 32-bit values are integers and which are floats.
 *
 * An opcode says what it reads and makes. Constants and uniforms are just bits, and take their type
 * from each use. Selects and phis pass values on, so the lanes that they join form a class with one
 * type. Bitwise opcodes count as selects, which is what they are on masks. */
#pragma once

#include "ir/rewrite.h"

enum gir_lane_fact {
   GIR_MADE_AS_FLOAT = 1 << 0,
   GIR_MADE_AS_INT = 1 << 1,
   GIR_READ_AS_FLOAT = 1 << 2,
   GIR_READ_AS_INT = 1 << 3, /* and not just compared with 0 */
   GIR_NOT_MASK = 1 << 4,    /* may be other than 0 and all ones */
   GIR_NOT_BOOLEAN = 1 << 5, /* may be other than those and 1.0 */
   GIR_COMPLEMENTED = 1 << 6,
};

/* How a use needs a value. For GIR_USE_TRUTH it matters only whether it is 0. */
enum gir_use { GIR_USE_FLOAT, GIR_USE_INT, GIR_USE_TRUTH };

struct gir_lane_types {
   const struct gir_shader *shader;
   const struct gir_impl *impl;
   uint32_t *first_node; /* by def, for those that pass values on; otherwise 0 */
   GIR_ARRAY(struct gir_lane_node) nodes;
   bool untyped_uniforms;
};

/* Looks at live lanes only. Returns false after an error: a value is used as both types. */
bool gir_infer_lane_types(struct gir_lane_types *types, const struct gir_rewriter *rw);

/* The enum gir_lane_fact of one lane. */
unsigned gir_lane_facts(const struct gir_lane_types *types, struct gir_src src, unsigned lane);

/* How one lane of a select or phi needs the values that it passes on. */
enum gir_use gir_lane_use(const struct gir_lane_types *types, gir_def def, unsigned lane);

/* How any other instruction needs one lane of a source. */
enum gir_use gir_src_use(const struct gir_impl *impl, const struct gir_instr *instr, unsigned index,
                         unsigned lane);

static inline bool gir_is_uniform_load(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_load_uniform) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_load_uniform_indirect);
}

static inline bool gir_is_id_load(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_load_vertex_id) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_load_instance_id);
}

/* If a lane of an `iand` keeps the low bits of a value, how many. Otherwise 0. */
unsigned gir_low_bits_kept(const struct gir_impl *impl, const struct gir_instr *instr,
                           unsigned lane);

/* The source of a bitwise opcode that is not a constant in this lane, or the first. */
unsigned gir_variable_operand(const struct gir_impl *impl, const struct gir_instr *instr,
                              unsigned lane);
