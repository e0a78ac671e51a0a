#include "check/observation.h"

#include <inttypes.h>

static uint32_t first_effect(const struct check_world *world)
{
   return 1 + 4 * world->num_output_slots;
}

static uint32_t words_per_invocation(const struct check_world *world)
{
   return first_effect(world) + world->max_effects * world->effect_size;
}

struct check_layout check_lay_out(const struct check_reference *source)
{
   struct check_world *world = check_create_world(source->shader, source->interp);
   return (struct check_layout){ world,
                                 GIR_QUAD * words_per_invocation(world) + world->memory_size };
}

bool check_observe(const struct check_reference *shader, const struct check_layout *layout,
                   const struct check_scene *scene, struct check_noise *noise, uint32_t max_steps,
                   struct check_word *words)
{
   struct check_world *world = layout->world;
   struct check_scene whole = *scene;
   whole.world = world;
   check_reset_world(world, scene->textures.seed, &whole.run);
   memset(words, 0, layout->num_words * sizeof(*words));
   struct gir_run run;
   if (!check_interpret(shader, &whole, noise, max_steps, &run))
      return false;

   /* Invocations reach one another through memory and votes, so one that strays spoils all. */
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      if (run.invocations[i].undefined_flow)
         return true;
   }

   for (unsigned i = 0; i < GIR_QUAD; i++, words += words_per_invocation(world)) {
      const struct gir_invocation *invocation = &run.invocations[i];
      size_t kept = GIR_MIN(world->num_effects[i], world->max_effects);
      words[0] = (struct check_word){ 2 * world->num_effects[i] + invocation->discarded, true,
                                      .incidental = true };
      if (!invocation->discarded)
         check_copy_slots(invocation->outputs, world->num_output_slots, &words[1]);
      memcpy(&words[first_effect(world)], world->effects[i],
             kept * world->effect_size * sizeof(*words));
   }
   for (uint32_t i = 0; i < world->memory_size; i++)
      words[i] = (struct check_word){ world->memory[i], !world->undefined[i],
                                      .incidental = world->memory[i] == world->initial_memory[i] };
   return true;
}

const char *check_word_name(const struct check_layout *layout, uint32_t index,
                            struct gir_arena *arena)
{
   const struct check_world *world = layout->world;
   uint32_t size = words_per_invocation(world), word = index % size;
   struct gir_text name = { arena };
   if (index >= GIR_QUAD * size) {
      gir_text_printf(&name, "word %" PRIu32 " of memory", index - GIR_QUAD * size);
      return gir_text_string(&name);
   }

   uint32_t in_effects = word - first_effect(world);
   if (!word)
      gir_text_printf(&name, "the count of discards and effects");
   else if (word < first_effect(world))
      gir_text_printf(&name, "OUT[%" PRIu32 "].%c", (word - 1) / 4, "xyzw"[(word - 1) % 4]);
   else
      gir_text_printf(&name, "word %" PRIu32 " of emit or image write %" PRIu32,
                      in_effects % world->effect_size, in_effects / world->effect_size);
   gir_text_printf(&name, " in invocation %" PRIu32, index / size);
   return gir_text_string(&name);
}
