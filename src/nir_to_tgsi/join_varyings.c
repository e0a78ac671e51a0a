/* Varyings may share slots, each with its own lanes, and attributes may alias. TGSI declares a
 * register once, so each run of variables that overlap is declared as one array of slots. */
#include "nir_to_tgsi/selector.h"

#include <stdlib.h>

static bool is_varying(const struct gir_variable *variable)
{
   return variable->mode == GIR_MODE_INPUT || variable->mode == GIR_MODE_OUTPUT;
}

static uint32_t end_of(const struct gir_shader *shader, const struct gir_variable *variable)
{
   return variable->location + gir_type(shader, variable->type)->num_slots;
}

static bool may_overlap(const struct gir_shader *shader)
{
   uint32_t ends[GIR_MODE_COUNT] = { 0 };
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (is_varying(variable) && variable->location < ends[variable->mode])
         return true;
      ends[variable->mode] = end_of(shader, variable);
   }
   return false;
}

static int compare_places(const void *first, const void *second)
{
   const struct gir_variable *a = first, *b = second;
   return a->mode != b->mode ? (int)a->mode - (int)b->mode : (int)a->location - (int)b->location;
}

/* Variables with other meanings stay apart, and are refused later. */
static bool continues(const struct gir_shader *shader, const struct gir_variable *run,
                      const struct gir_variable *next)
{
   return is_varying(run) && next->mode == run->mode && next->location < end_of(shader, run) &&
          next->semantic == run->semantic && next->per_vertex == run->per_vertex &&
          next->semantic_index - next->location == run->semantic_index - run->location &&
          next->interpolation == run->interpolation && next->sampling == run->sampling;
}

static unsigned streams_of(const struct gir_shader *shader, const struct gir_variable *variable)
{
   unsigned streams = 0;
   gir_for_each_bit (lane, ntt_mask_of(shader, variable))
      streams |= variable->streams & 3u << 2 * lane;
   return streams;
}

static void join(struct gir_shader *shader, struct gir_variable *run,
                 const struct gir_variable *next)
{
   uint32_t end = GIR_MAX(end_of(shader, run), end_of(shader, next));
   unsigned lanes = ntt_mask_of(shader, run) | ntt_mask_of(shader, next);
   run->streams = streams_of(shader, run) | streams_of(shader, next);
   run->unused_lanes = TGSI_ALL_CHANNELS & ~lanes;
   run->invariant |= next->invariant;
   run->type =
      gir_array_type(shader, gir_vector_type(shader, GIR_UINT, 32, 4), end - run->location);
}

const struct gir_shader *ntt_join_varyings(struct gir_shader *shader)
{
   if (!may_overlap(shader))
      return shader;

   uint32_t count = shader->variables.count, kept = 0;
   struct gir_variable *all =
      gir_memdup(shader->arena, shader->variables.items, count, sizeof(*all));
   qsort(all, count, sizeof(*all), compare_places);
   for (uint32_t i = 0; i < count; i++) {
      if (kept && continues(shader, &all[kept - 1], &all[i]))
         join(shader, &all[kept - 1], &all[i]);
      else
         all[kept++] = all[i];
   }

   struct gir_shader *copy = gir_memdup(shader->arena, shader, 1, sizeof(*shader));
   copy->variables.items = all;
   copy->variables.count = kept;
   return copy;
}
