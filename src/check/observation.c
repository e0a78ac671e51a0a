#include "check/observation.h"

#include <inttypes.h>

static uint32_t words_per_invocation(const struct check_layout *layout)
{
   return 1 + 4 * layout->num_output_slots;
}

struct check_layout check_lay_out(const struct check_reference *source)
{
   struct check_layout layout = { gir_interp_num_slots(source->interp, GIR_MODE_OUTPUT) };
   layout.num_words = GIR_QUAD * words_per_invocation(&layout);
   return layout;
}

static void observe_slots(const struct gir_result_slot *slots, uint32_t count,
                          struct check_word *words)
{
   for (uint32_t i = 0; i < 4 * count; i++)
      words[i] =
         (struct check_word){ slots[i / 4].words[i % 4], slots[i / 4].defined >> i % 4 & 1 };
}

bool check_observe(const struct check_reference *shader, const struct check_layout *layout,
                   const struct check_scene *scene, struct check_noise *noise, uint32_t max_steps,
                   struct check_word *words)
{
   memset(words, 0, layout->num_words * sizeof(*words));
   struct gir_run run;
   if (!check_interpret(shader, scene, noise, max_steps, &run))
      return false;

   uint32_t num_slots =
      GIR_MIN(layout->num_output_slots, gir_interp_num_slots(shader->interp, GIR_MODE_OUTPUT));
   for (unsigned i = 0; i < GIR_QUAD; i++, words += words_per_invocation(layout)) {
      const struct gir_invocation *invocation = &run.invocations[i];
      if (invocation->undefined_flow)
         continue;
      words[0] = (struct check_word){ invocation->discarded, true };
      if (!invocation->discarded)
         observe_slots(invocation->outputs, num_slots, &words[1]);
   }
   return true;
}

bool check_is_flow_word(const struct check_layout *layout, uint32_t index)
{
   return index % words_per_invocation(layout) == 0;
}

const char *check_word_name(const struct check_layout *layout, uint32_t index,
                            struct gir_arena *arena)
{
   struct gir_text name = { arena };
   uint32_t word = index % words_per_invocation(layout);
   if (word)
      gir_text_printf(&name, "OUT[%" PRIu32 "].%c", (word - 1) / 4, "xyzw"[(word - 1) % 4]);
   else
      gir_text_printf(&name, "the discard");
   gir_text_printf(&name, " of invocation %" PRIu32, index / words_per_invocation(layout));
   return gir_text_string(&name);
}
