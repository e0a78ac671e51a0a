/* The Adreno 2xx pipeline. */
#include "freedreno_a2xx/compiler/steps.h"
#include "ir/clone.h"
#include "ir/passes/passes.h"
#include "vec4/search.h"

enum { MAX_PREAMBLE_SLOTS = 32 };

/* Predicated instructions take their time whether they run or not, so flattening nearly always
 * pays. A jump saves that time, but its blocks share no instructions. */
static const struct gir_flatten_limits flattening = { 4096, 48, .skips_only_together = true };

static bool prepare_ir(struct gir_shader *shader, const struct a2xx_options *options, bool unroll)
{
   static const struct gir_lower_tex_options sampler = {
      .projector = true, .shadow = true, .gradients = true, .texture_offset = true
   };
   return (unroll ? gir_optimize(shader) : gir_lower_variables(shader)) &&
          (options->preamble || gir_opt_matrix_chains(shader)) && gir_lower_tex(shader, &sampler) &&
          gir_opt_flatten_within(shader, flattening) && gir_lower_ints_to_floats(shader) &&
          a2xx_lower(shader, options) &&
          (!options->binning || shader->stage != GIR_STAGE_VERTEX ||
           a2xx_add_binning_outputs(shader)) &&
          (!options->preamble ||
           gir_opt_preamble(shader, MAX_PREAMBLE_SLOTS, V4_DRIVER_UNIFORMS)) &&
          gir_phis_to_regs(shader);
}

struct limit {
   const char *what;
   uint32_t needs, most;
};

/* The first that is exceeded; else one with no name. */
static struct limit exceeded_limit(enum gir_stage stage, const struct a2xx_binary *binary)
{
   const struct limit limits[] = {
      { "instruction slots", binary->num_slots, a2xx_max_slots(stage) },
      { "registers", binary->num_registers, A2XX_REG_COUNT },
      { "constant vectors", binary->num_constants, a2xx_max_constants(stage) },
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(limits); i++) {
      if (limits[i].needs > limits[i].most)
         return limits[i];
   }
   return (struct limit){ 0 };
}

/* Gives the number of operations, or 0 after an error. */
static uint32_t make_attempt(struct gir_shader *shader, const struct v4_target *target,
                             bool binning, uint32_t attempt, struct a2xx_binary *binary)
{
   struct v4_program program;
   struct a2xx_inputs inputs;
   if (!v4_translate(shader, target, &program))
      return 0;
   program.attempt = attempt;
   a2xx_fuse(&program);
   if (!a2xx_prepare(&program, &inputs))
      return 0;

   v4_link(&program);
   *binary = (struct a2xx_binary){ .reads_generated_parameter =
                                      inputs.generated && !target->fetches_inputs };
   a2xx_describe_outputs(&program, binary);
   a2xx_schedule(&program, &inputs, binning && target->fetches_inputs, binary);
   return program.num_ops + 1;
}

/* More registers mean fewer threads to hide a fetch behind, so shorter code must not take any. */
static bool is_better(const struct a2xx_binary *binary, const struct a2xx_binary *best,
                      const struct a2xx_binary *usual)
{
   return binary->num_registers <= usual->num_registers && binary->num_slots <= usual->num_slots &&
          (binary->num_instrs != best->num_instrs ? binary->num_instrs < best->num_instrs
                                                  : binary->num_registers < best->num_registers);
}

static bool compile_once(struct gir_shader *shader, const struct a2xx_options *options, bool unroll,
                         struct a2xx_binary *best)
{
   struct v4_target target = {
      .name = "a2xx",
      .broadcasts = true,
      .fetches_derivatives = true,
      .fetches_inputs = shader->stage == GIR_STAGE_VERTEX,
      .maps_source = options->source_map,
      .varying_slots = A2XX_PARAMETER_COUNT,
      .system_slot = A2XX_GENERATED_INPUT + 1,
   };
   if (!prepare_ir(shader, options, unroll) || !a2xx_list_outputs(shader, options, &target))
      return false;

   uint32_t num_ops = make_attempt(shader, &target, options->binning, 0, best);
   if (!num_ops || !options->search)
      return num_ops;

   struct a2xx_binary usual = *best, other;
   for (uint32_t attempt = 1; attempt < v4_search_length(num_ops); attempt++) {
      if (make_attempt(shader, &target, options->binning, attempt, &other) &&
          !exceeded_limit(shader->stage, &other).what &&
          (exceeded_limit(shader->stage, best).what || is_better(&other, best, &usual)))
         *best = other;
   }
   return true;
}

bool a2xx_compile(struct gir_shader *shader, const struct a2xx_options *options,
                  struct a2xx_binary *binary)
{
   struct gir_place file = gir_place_of(shader, 0);
   if ((shader->stage != GIR_STAGE_VERTEX && shader->stage != GIR_STAGE_FRAGMENT) || !shader->entry)
      return gir_fail(shader->diag, file, GALLITE_ERROR_UNSUPPORTED,
                      "the Adreno 2xx has only vertex and fragment shaders");
   if (!gir_inline_functions(shader) || !v4_check_input(shader))
      return false;

   bool has_loops = shader->entry->impl->contains & GIR_CONTAINS_LOOP;
   struct gir_shader *rolled =
      has_loops ? gir_clone_shader(shader->arena, shader->diag, shader) : NULL;
   if (!compile_once(shader, options, true, binary))
      return false;
   if (rolled && exceeded_limit(shader->stage, binary).what) {
      *shader = *rolled;
      if (!compile_once(shader, options, false, binary))
         return false;
   }

   struct limit limit = exceeded_limit(shader->stage, binary);
   return !limit.what || gir_fail_limit(shader->diag, file, limit.what, limit.needs, limit.most);
}
