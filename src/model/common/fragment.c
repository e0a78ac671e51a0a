/* The depth and stencil tests, and blending in float. */
#include "model/common/fragment.h"

static unsigned stencil_result(enum model_stencil_op op, unsigned stencil, unsigned reference)
{
   switch (op) {
   case MODEL_STENCIL_ZERO: return 0;
   case MODEL_STENCIL_REPLACE: return reference;
   case MODEL_STENCIL_INCREMENT: return stencil + (stencil < 0xff);
   case MODEL_STENCIL_DECREMENT: return stencil - (stencil > 0);
   case MODEL_STENCIL_INVERT: return ~stencil;
   case MODEL_STENCIL_INCREMENT_WRAP: return stencil + 1;
   case MODEL_STENCIL_DECREMENT_WRAP: return stencil - 1;
   default: return stencil;
   }
}

bool model_test_depth_stencil(const struct model_depth_stencil *state, uint32_t depth,
                              uint32_t *stored)
{
   uint32_t stencil = *stored & 0xff, old_depth = *stored >> 8;
   bool stencil_passes =
      model_compare(state->stencil_function, state->reference & state->compare_mask,
                    stencil & state->compare_mask);
   bool passes = stencil_passes && model_compare(state->depth_function, depth, old_depth);
   if (state->write_mask) {
      unsigned op = passes           ? state->on_pass
                    : stencil_passes ? state->on_depth_fail
                                     : state->on_stencil_fail;
      stencil ^= (stencil ^ stencil_result(op, stencil, state->reference)) & state->write_mask;
   }
   *stored = (passes && state->depth_write ? depth : old_depth) << 8 | stencil;
   return passes;
}

/* `operands` is indexed by enum model_factor. */
static inline float4 factor(unsigned code, const float4 *operands)
{
   float4 value = operands[code % MODEL_FACTOR_INVERT];
   if (code & MODEL_FACTOR_ALPHA)
      value = float4_all(value[3]);
   return code & MODEL_FACTOR_INVERT ? 1.0f - value : value;
}

static inline float4 apply(struct model_blend_function function, const float4 *operands)
{
   float4 source = operands[MODEL_FACTOR_SOURCE], dest = operands[MODEL_FACTOR_DEST];
   float4 s = source * factor(function.source, operands),
          d = dest * factor(function.dest, operands);
   switch (function.equation) {
   case MODEL_BLEND_SUBTRACT: return s - d;
   case MODEL_BLEND_REVERSE_SUBTRACT: return d - s;
   case MODEL_BLEND_MIN: return float4_min(source, dest);
   case MODEL_BLEND_MAX: return float4_max(source, dest);
   case MODEL_BLEND_MIN_OF_SUM: return float4_min(s + d, dest);
   case MODEL_BLEND_MAX_OF_SUM: return float4_max(s + d, dest);
   default: return s + d;
   }
}

float4 model_blend(const struct model_blend *blend, float4 source, float4 second_source,
                   float4 dest)
{
   const float4 operands[MODEL_FACTOR_INVERT] = {
      [MODEL_FACTOR_SOURCE] = source,
      [MODEL_FACTOR_DEST] = dest,
      [MODEL_FACTOR_CONSTANT] = blend->constant,
      [MODEL_FACTOR_SATURATE] = float4_min(float4_all(source[3]), float4_all(1 - dest[3])),
      [MODEL_FACTOR_SECOND_SOURCE] = second_source,
   };
   return float4_select((int4){ -1, -1, -1, 0 }, apply(blend->colour, operands),
                        apply(blend->alpha, operands));
}
