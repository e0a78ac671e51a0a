/* From a variant's constants to the uniforms that its code reads. */
#include "ir/interp/interp.h"
#include "pipe/common/screen.h"

void pipe_variant_set(struct pipe_variant *variant, uint32_t first, const void *vectors,
                      uint32_t count)
{
   static const uint32_t zeros[4];
   for (uint32_t i = 0; i < count; i++) {
      const void *vector =
         vectors ? (const char *)vectors + i * sizeof(zeros) : (const void *)zeros;
      variant->uniforms_are_stale |=
         memcmp(variant->constants[first + i], vector, sizeof(zeros)) != 0;
      memcpy(variant->constants[first + i], vector, sizeof(zeros));
   }
}

struct preamble_results {
   const struct gir_result_slot *slots;
   uint32_t count;
};

static float value_at(const struct pipe_variant *variant, struct preamble_results results,
                      struct v4_origin origin)
{
   uint32_t slot = origin.value / 4, lane = origin.value % 4;
   uint32_t constant = slot < variant->num_constants ? variant->constants[slot][lane] : 0;
   switch (origin.kind) {
   case V4_LITERAL: return gir_bits_float(origin.value);
   case V4_UNIFORM: return gir_bits_float(constant);
   case V4_INT_UNIFORM: return (float)(int32_t)constant;
   case V4_UINT_UNIFORM: return (float)constant;
   case V4_PREAMBLE:
      return slot < results.count ? gir_bits_float(results.slots[slot].words[lane]) : 0;
   default: return 0;
   }
}

bool pipe_variant_gather(struct gallite_screen *screen, struct pipe_variant *variant)
{
   if (!variant->uniforms_are_stale)
      return true;

   struct preamble_results results = { 0 };
   if (variant->preamble) {
      const struct gir_run run = { { *variant->constants, variant->num_constants } };
      results.slots = gir_interp_run_preamble(variant->preamble, &run, &results.count);
      if (!results.slots)
         return pipe_fail(screen, GALLITE_ERROR_LIMIT, "a loop over uniforms does not end");
   }

   for (uint32_t slot = 0; slot < variant->program.num_uniforms; slot++) {
      for (unsigned lane = 0; lane < 4; lane++)
         variant->uniforms[slot][lane] =
            value_at(variant, results, variant->program.uniforms[slot].lanes[lane]);
   }
   variant->uniforms_are_stale = false;
   return true;
}
