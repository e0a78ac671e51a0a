#include "check/tables.h"

#include "api/interface.h"

#include <math.h>

enum { MAX_PRINTED_SLOTS = 16 };

struct sources {
   struct gir_slots uniforms, inputs;
   const struct gir_result_slot *preamble;
   uint32_t num_preamble_slots;
};

bool check_driver_init(struct check_driver *driver, const struct gallite_program *program)
{
   *driver = (struct check_driver){ program->shader, program->target->describe(program) };
   if (!program->shader->preamble)
      return true;
   driver->interp = gir_interp_create(program->shader);
   return driver->interp;
}

static float fetch(const struct sources *sources, struct v4_origin origin)
{
   uint32_t slot = origin.value / 4, lane = origin.value % 4;
   struct gir_slots slots = origin.kind == V4_INPUT ? sources->inputs : sources->uniforms;
   const uint32_t *word = slot < slots.count ? &slots.words[origin.value] : NULL;

   switch (origin.kind) {
   case V4_UNUSED:
   case V4_DRIVER: break;
   case V4_LITERAL: return gir_bits_float(origin.value);
   case V4_INPUT:
   case V4_UNIFORM: return word ? gir_bits_float(*word) : NAN;
   case V4_INT_UNIFORM: return word ? (float)(int32_t)*word : NAN;
   case V4_UINT_UNIFORM: return word ? (float)*word : NAN;
   case V4_PREAMBLE:
      if (slot < sources->num_preamble_slots && sources->preamble[slot].written >> lane & 1)
         return gir_bits_float(sources->preamble[slot].words[lane]);
   }
   return NAN;
}

static void *gather(const struct sources *sources, const struct v4_slot *slots, uint32_t count,
                    struct gir_arena *arena)
{
   float *lanes = GIR_NEW_UNSET(arena, float, 4 * (size_t)count);
   for (uint32_t i = 0; i < 4 * count; i++)
      lanes[i] = fetch(sources, slots[i / 4].lanes[i % 4]);
   return lanes;
}

struct check_tables check_gather(const struct check_driver *driver, const struct check_scene *scene,
                                 struct gir_arena *arena)
{
   const struct api_interface *interface = &driver->interface;
   struct sources sources = { scene->run.uniforms };
   if (driver->interp)
      sources.preamble =
         gir_interp_run_preamble(driver->interp, &scene->run, &sources.num_preamble_slots);
   if (!sources.preamble)
      sources.num_preamble_slots = 0;

   struct check_tables tables = { gather(&sources, interface->uniforms, interface->num_uniforms,
                                         arena) };
   for (unsigned pixel = 0; driver->shader->stage == GIR_STAGE_FRAGMENT && pixel < GIR_QUAD;
        pixel++) {
      sources.inputs = scene->run.invocations[pixel].inputs;
      tables.varyings[pixel] =
         gather(&sources, interface->varyings, interface->num_varyings, arena);
   }
   return tables;
}

static void print_table(const struct gir_shader *shader, const struct v4_slot *slots,
                        uint32_t count, float (*values)[4], struct gir_text *out)
{
   for (uint32_t slot = 0; slot < GIR_MIN(count, MAX_PRINTED_SLOTS); slot++) {
      gir_text_printf(out, " ");
      for (unsigned lane = 0; lane < 4; lane++) {
         const char *name = api_origin_name(shader, slots[slot].lanes[lane]);
         if (name && slots[slot].lanes[lane].kind != V4_DRIVER)
            gir_text_printf(out, "  %s = %.9g", name, values[slot][lane]);
      }
      gir_text_printf(out, "\n");
   }
}

static void print_attributes(const struct check_driver *driver, struct gir_slots inputs,
                             struct gir_text *out)
{
   for (uint32_t slot = 0; slot < GIR_MIN(inputs.count, MAX_PRINTED_SLOTS); slot++) {
      gir_text_printf(out, "   %s =", api_input_name(driver->shader, slot));
      for (unsigned lane = 0; lane < 4; lane++)
         gir_text_printf(out, " %.9g%c", gir_bits_float(inputs.words[4 * slot + lane]),
                         lane < 3 ? ',' : '\n');
   }
}

void check_print_inputs(const struct check_driver *driver, const struct check_scene *scene,
                        const struct check_tables *tables, unsigned pixel, struct gir_text *out)
{
   const struct api_interface *interface = &driver->interface;
   if (driver->shader->stage == GIR_STAGE_VERTEX)
      print_attributes(driver, scene->run.invocations[pixel].inputs, out);
   else
      print_table(driver->shader, interface->varyings, interface->num_varyings,
                  tables->varyings[pixel], out);
   print_table(driver->shader, interface->uniforms, interface->num_uniforms, tables->uniforms, out);
}
