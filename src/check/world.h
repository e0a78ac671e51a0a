/* What lies around a shader besides its scene: other vertices, buffers, images and system values.
 * All of it follows from one seed, so two shaders can be given the same. */
#pragma once

#include "check/random.h"
#include "ir/interp/interp.h"

struct check_word {
   uint32_t bits;
   bool defined;
   bool incidental; /* it is compared, but agreeing shows nothing of what the shader computes */
};

struct check_world {
   uint64_t seed;
   uint32_t num_output_slots;

   /* What a shader can write: storage buffers, counters, and then shared memory. */
   uint32_t *memory, *initial_memory;
   bool *undefined;
   uint32_t memory_size;

   /* Emits and writes to images. Each is a word for its kind, and then what it carries. */
   struct check_word *effects[GIR_QUAD];
   uint32_t num_effects[GIR_QUAD]; /* kept or not */
   uint32_t effect_size, max_effects;

   /* Private. */
   struct gir_run resources;
   uint32_t *constants;
   uint32_t num_constants;
};

/* From the shader's arena. */
struct check_world *check_create_world(const struct gir_shader *shader,
                                       const struct gir_interp *interp);

/* Makes it as it is before any run with this seed, and sets that run's resources. */
void check_reset_world(struct check_world *world, uint64_t seed, struct gir_run *run);

void check_serve(struct check_world *world, const struct gir_request *request, uint32_t result[4]);

static inline void check_copy_slots(const struct gir_result_slot *slots, uint32_t count,
                                    struct check_word *words)
{
   for (uint32_t i = 0; i < 4 * count; i++)
      words[i] =
         (struct check_word){ slots[i / 4].words[i % 4], slots[i / 4].defined >> i % 4 & 1 };
}
