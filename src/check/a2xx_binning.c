/* The a20x binning pass: each vertex writes its place among the bins to each of eight buffers. */
#include "check/a2xx.h"

#include <math.h>

#define TOLERANCE 0x1p-18f

void check_prepare_binning(struct check_a2xx_run *run, struct a2xx_group *group)
{
   struct check_random random = { run->draw->scene->textures.seed };
   for (unsigned i = 4 * A2XX_DRIVER_VIEWPORT_SCALE; i < 4 * A2XX_DRIVER_SLOTS; i++)
      run->driver_slots[i / 4][i % 4] = check_random_between(&random, -2, 2);
   run->driver_slots[A2XX_DRIVER_VERTEX_COUNT][0] = (float)check_random_below(&random, 1000);
   for (unsigned t = 0; t < A2XX_THREADS; t++)
      group->invocations[t].vertex_count = (float)(5 + t);

   static const float fixed[CHECK_FIRST_DESCRIPTOR][4] = { { 0 },
                                                           { 20000, 1, 0.5f, 0 },
                                                           { 2, 0.75f, 0.375f, 0.25f } };
   memcpy(run->binning.store, fixed, sizeof(fixed));
   for (uint32_t i = 0; i < A2XX_BINNING_BUFFERS; i++) {
      const uint32_t descriptor[] = { 0x40000000 | (i + 1) << 16, 0, 0x4b00d000, 0x4b010000 };
      memcpy(run->binning.store[CHECK_FIRST_DESCRIPTOR + i], descriptor, sizeof(descriptor));
   }
}

void check_record_bin(void *run, unsigned thread, const struct a2xx_value *address,
                      const struct a2xx_value *value)
{
   struct check_binning *binning = &((struct check_a2xx_run *)run)->binning;
   unsigned index = binning->counts[thread]++;
   if (index < A2XX_BINNING_BUFFERS)
      binning->bins[thread][index] = (struct check_bin){ *address, *value };
}

static bool has_right_address(const struct check_a2xx_run *run, unsigned buffer,
                              const struct a2xx_invocation *vertex, const struct check_bin *bin)
{
   const float *descriptor = run->binning.store[CHECK_FIRST_DESCRIPTOR + buffer];
   float index = vertex->vertex_count + run->driver_slots[A2XX_DRIVER_VERTEX_COUNT][0];
   bool right = true;
   for (unsigned lane = 0; lane < 4; lane++)
      right &= bin->address.lanes[lane] == (lane == 1 ? index : descriptor[lane]);
   return right;
}

/* A vertex beside the eye has no place in the window. */
static bool has_right_value(const struct check_a2xx_run *run, unsigned buffer,
                            const struct a2xx_invocation *vertex, const struct check_bin *bin)
{
   const float *position = vertex->position.lanes;
   if (vertex->position.poison ||
       !(fabsf(position[3]) > 0x1p-100f && fabsf(position[3]) < 0x1p100f))
      return true;

   const float(*slots)[4] = run->driver_slots, (*own)[4] = &slots[A2XX_DRIVER_BINS + 2 * buffer];
   for (unsigned lane = 0; lane < 3; lane++) {
      float scaled = position[lane] / position[3] * slots[A2XX_DRIVER_VIEWPORT_SCALE][lane];
      float expected =
         (scaled + slots[A2XX_DRIVER_VIEWPORT_OFFSET][lane]) * own[1][lane] + own[0][lane];
      if (position[3] < 0)
         expected = 2 * A2XX_BIN_MIDDLE - expected;
      if (fabsf(scaled) < 0x1p100f &&
          (bin->value.poison >> lane & 1 ||
           !(fabsf(bin->value.lanes[lane] - expected) <= TOLERANCE * (4 + fabsf(scaled)))))
         return false;
   }
   return true;
}

const char *check_judge_bins(const struct check_a2xx_run *run, const struct a2xx_group *group)
{
   for (unsigned t = 0; t < A2XX_THREADS; t++) {
      if (run->binning.counts[t] != A2XX_BINNING_BUFFERS)
         return "a vertex does not write once to each binning buffer";
      for (unsigned buffer = 0; buffer < A2XX_BINNING_BUFFERS; buffer++) {
         const struct check_bin *bin = &run->binning.bins[t][buffer];
         if (!has_right_address(run, buffer, &group->invocations[t], bin))
            return "a vertex's bin goes to the wrong address";
         if (!has_right_value(run, buffer, &group->invocations[t], bin))
            return "a vertex's bin does not follow from its position";
      }
   }
   return NULL;
}
