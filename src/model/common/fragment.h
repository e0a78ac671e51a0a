/* What happens to a fragment after its shader: the tests, blending and logic operations. */
#pragma once

#include "model/common/vector.h"

#include <stdbool.h>

/* A mask of the outcomes that pass, which is how GL and both GPUs number the functions. */
enum model_compare {
   MODEL_NEVER = 0,
   MODEL_LESS = 1,
   MODEL_EQUAL = 2,
   MODEL_GREATER = 4,
   MODEL_ALWAYS = 7,
};

/* The incoming value, or the stencil reference, is on the left. NaN counts as greater. */
static inline bool model_compare(unsigned function, double left, double right)
{
   return function & (left < right ? MODEL_LESS : left == right ? MODEL_EQUAL : MODEL_GREATER);
}

enum model_stencil_op {
   MODEL_STENCIL_KEEP,
   MODEL_STENCIL_ZERO,
   MODEL_STENCIL_REPLACE,
   MODEL_STENCIL_INCREMENT,
   MODEL_STENCIL_DECREMENT,
   MODEL_STENCIL_INVERT,
   MODEL_STENCIL_INCREMENT_WRAP,
   MODEL_STENCIL_DECREMENT_WRAP,
};

/* For one facing. A test that is off is MODEL_ALWAYS with nothing to write. */
struct model_depth_stencil {
   uint8_t depth_function, stencil_function; /* enum model_compare */
   bool depth_write;
   uint8_t on_stencil_fail, on_depth_fail, on_pass; /* enum model_stencil_op */
   uint8_t reference, compare_mask, write_mask;
};

/* `stored` has the depth above eight bits of stencil. Updates it, and gives whether both pass. */
bool model_test_depth_stencil(const struct model_depth_stencil *state, uint32_t depth,
                              uint32_t *stored);

/* Add MODEL_FACTOR_ALPHA to take the alpha for every lane, and MODEL_FACTOR_INVERT for 1 minus it.
 */
enum model_factor {
   MODEL_FACTOR_SOURCE,
   MODEL_FACTOR_DEST,
   MODEL_FACTOR_CONSTANT,
   MODEL_FACTOR_ZERO,
   MODEL_FACTOR_SATURATE, /* min(source alpha, 1 - destination alpha), in every lane */
   MODEL_FACTOR_SECOND_SOURCE,
   MODEL_FACTOR_INVERT = 8,
   MODEL_FACTOR_ALPHA = 16,
   MODEL_FACTOR_ONE = MODEL_FACTOR_ZERO | MODEL_FACTOR_INVERT,
};

/* S and D are the source and the destination, times their factors. */
enum model_equation {
   MODEL_BLEND_ADD,
   MODEL_BLEND_SUBTRACT, /* S - D */
   MODEL_BLEND_REVERSE_SUBTRACT,
   MODEL_BLEND_MIN, /* GL's: without factors */
   MODEL_BLEND_MAX,
   MODEL_BLEND_MIN_OF_SUM, /* min(S + D, the plain destination) */
   MODEL_BLEND_MAX_OF_SUM,
};

struct model_blend_function {
   uint8_t equation;     /* enum model_equation */
   uint8_t source, dest; /* enum model_factor */
};

struct model_blend {
   struct model_blend_function colour, alpha;
   float4 constant;
};

/* Clamps nothing: for a normalized target, saturate the sources first. */
float4 model_blend(const struct model_blend *blend, float4 source, float4 second_source,
                   float4 dest);

/* Each bit of the result is bit 2 * source + destination of the table. */
static inline uint32_t model_logic_op(unsigned table, uint32_t source, uint32_t dest)
{
   return (table & 1 ? ~source & ~dest : 0) | (table & 2 ? ~source & dest : 0) |
          (table & 4 ? source & ~dest : 0) | (table & 8 ? source & dest : 0);
}
