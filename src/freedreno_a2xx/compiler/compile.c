/* The Adreno 2xx pipeline. */
#include "freedreno_a2xx/compiler/scheduler.h"
#include "ir/clone.h"
#include "ir/passes/passes.h"

enum {
   MAX_PREAMBLE_SLOTS = 32,
   MAX_PIXEL_SAMPLERS = 16,
   MAX_VERTEX_SAMPLERS = 4,
   MAX_ATTRIBUTES = 16,

   /* Predicated instructions take their time whether they run or not, so flattening nearly always
      pays. */
   MAX_FLATTENED_COST = 4096,
};

static bool prepare_ir(struct gir_shader *shader, const struct a2xx_options *options, bool unroll)
{
   static const struct gir_lower_tex_options sampler = {
      .projector = true, .shadow = true, .gradients = true, .texture_offset = true
   };
   const struct gir_vectorize_options joining = {
      .max_member_width = 3, .reach = 256, .selects = true, .products = true
   };
   return (unroll ? gir_optimize(shader) : gir_lower_variables(shader)) &&
          gir_lower_tex(shader, &sampler) && gir_opt_flatten(shader, MAX_FLATTENED_COST) &&
          gir_lower_ints_to_floats(shader) && gir_lower_bools_to_floats(shader) &&
          a2xx_lower(shader, options->binning && shader->stage == GIR_STAGE_VERTEX,
                     options->y_follows_rows) &&
          (!options->preamble || gir_opt_preamble(shader, MAX_PREAMBLE_SLOTS)) &&
          gir_opt_vectorize(shader, &joining) && gir_phis_to_regs(shader);
}

static bool check_operation(const struct gir_shader *shader, const struct v4_op *op)
{
   struct gir_place place = gir_place_of(shader, op->loc);
   unsigned max_samplers =
      shader->stage == GIR_STAGE_VERTEX ? MAX_VERTEX_SAMPLERS : MAX_PIXEL_SAMPLERS;
   if (op->kind == V4_ALU && !a2xx_has_opcode(op))
      return gir_fail(shader->diag, place, GALLITE_ERROR_UNSUPPORTED, "the Adreno 2xx has no %s",
                      gir_op_infos[op->op].name);
   if (op->kind == V4_TEX && op->base >= max_samplers)
      return gir_fail_limit(shader->diag, place, "samplers", op->base + 1ull, max_samplers);
   if (op->kind == V4_FETCH && op->base >= MAX_ATTRIBUTES)
      return gir_fail_limit(shader->diag, place, "vertex attributes", op->base + 1ull,
                            MAX_ATTRIBUTES);
   if (op->kind == V4_LOAD && op->range > a2xx_max_constants(shader->stage))
      return gir_fail_limit(shader->diag, place, "constant vectors", op->range,
                            a2xx_max_constants(shader->stage));
   return true;
}

static bool compile_once(struct gir_shader *shader, const struct a2xx_options *options, bool unroll,
                         struct a2xx_binary *binary)
{
   struct v4_target target = {
      .name = "a2xx",
      .broadcasts = true,
      .fetches_derivatives = true,
      .fetches_inputs = shader->stage == GIR_STAGE_VERTEX,
      .varying_slots = A2XX_PARAMETER_COUNT,
      .system_slot = A2XX_GENERATED_INPUT + 1,
   };
   struct v4_program program;
   if (!prepare_ir(shader, options, unroll) || !a2xx_list_outputs(shader, options, &target) ||
       !v4_translate(shader, &target, &program) || !v4_check_operations(&program, check_operation))
      return false;

   struct a2xx_inputs inputs;
   a2xx_prepare(&program, &inputs);
   v4_order(&program);
   *binary = (struct a2xx_binary){ .reads_generated_parameter =
                                      inputs.generated && !target.fetches_inputs };
   a2xx_describe_outputs(&program, binary);
   a2xx_schedule(&program, &inputs, options->binning && target.fetches_inputs, binary);
   return true;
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
