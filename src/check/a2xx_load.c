/* Holds the compiler to its account of a binary, where no run would show that it is wrong. */
#include "check/a2xx.h"
#include "model/a2xx/proven.h"

static bool is_listed(const struct a2xx_binary *code, uint32_t slot, const struct a2xx_fetch *fetch)
{
   uint32_t attribute =
      (fetch->slot - A2XX_FIRST_BUFFER_SLOT) * A2XX_BUFFERS_PER_SLOT + fetch->vertex.buffer;
   for (uint32_t i = 0; i < code->num_attribute_fetches; i++) {
      if (code->attribute_fetches[i].slot == slot)
         return code->attribute_fetches[i].attribute == attribute;
   }
   return false;
}

static bool counts_match(const struct a2xx_binary *code, const struct a2xx_program *program)
{
   uint32_t instrs = 0, vertex_fetches = 0;
   for (const struct a2xx_cf *cf = program->cfs; cf < program->cfs + program->cf_count; cf++) {
      for (unsigned i = 0; i < cf->count; i++, instrs++) {
         struct a2xx_fetch fetch = a2xx_decode_fetch(a2xx_slot_words(program, cf->address + i));
         if (!(a2xx_sequence_of(cf, i) & A2XX_SEQUENCE_FETCH) || fetch.op != A2XX_FETCH_VERTEX)
            continue;
         if (!is_listed(code, cf->address + i, &fetch))
            return false;
         vertex_fetches++;
      }
   }
   return instrs == code->num_instrs && vertex_fetches == code->num_attribute_fetches;
}

static bool account_is_right(const struct gallite_program *program,
                             const struct a2xx_shader *shader, struct gir_arena *arena,
                             struct gir_diag *diag)
{
   const struct a2xx_binary *code = program->code;
   struct gir_place place = gir_place_of(program->shader, 0);
   struct a2xx_program decoded;
   unsigned features;
   if (!a2xx_decode_program(shader->code, arena, &decoded, diag) ||
       !a2xx_check_proven(&decoded, shader, &features, diag))
      return false;

   /* The static checker cannot see how far an index reaches. */
   if (features & A2XX_FEATURE_ADDRESS_REGISTER && code->num_constants > A2XX_PROVEN_CONSTANTS)
      features |= A2XX_FEATURE_HIGH_CONSTANTS;
   if (features != code->features)
      return gir_fail(diag, place, GALLITE_ERROR_INTERNAL,
                      "the statistics are wrong about the feature '%s'",
                      a2xx_feature_names[gir_first_bit(code->features ^ features)]);
   if (code->num_constants > A2XX_CONSTANT_COUNT || code->num_parameters > A2XX_PARAMETER_COUNT ||
       !counts_match(code, &decoded))
      return gir_fail(diag, place, GALLITE_ERROR_INTERNAL,
                      "the compiler's account of the code is wrong");
   return true;
}

struct check_machine *check_load_a2xx(const struct gallite_program *program,
                                      struct api_bytes binary, struct gir_arena *arena,
                                      struct gir_diag *diag)
{
   const struct a2xx_binary *code = program->code;
   struct a2xx_shader shader = {
      .code = { binary.data, binary.size / sizeof(uint32_t),
                gir_place_of(program->shader, 0).file },
      .stage = program->shader->stage == GIR_STAGE_VERTEX ? A2XX_STAGE_VERTEX : A2XX_STAGE_PIXEL,
      .register_count = code->num_registers,
      .input_count = code->num_parameters + code->reads_generated_parameter,
      .counts_vertices = program->is_binning,
      .features = code->features,
   };
   bool is_mutant = binary.data != program->binary.data;
   if (!is_mutant && !account_is_right(program, &shader, arena, diag))
      return NULL;

   struct check_machine machine = { program, code, a2xx_model_create(&shader, arena, diag) };
   return machine.model ? gir_memdup(arena, &machine, 1, sizeof(machine)) : NULL;
}
