/* The PP pipeline. */
#include "ir/passes/passes.h"
#include "lima_pp/compiler/steps.h"

enum {
   MAX_UNIFORM_SLOTS = 2048,
   MAX_PREAMBLE_SLOTS = 256,
   MAX_SAMPLERS = 16,
   MAX_FLATTENED_COST = 32,
};

static bool prepare_ir(struct gir_shader *shader, const struct pp_options *options)
{
   static const struct gir_lower_tex_options sampler = { .shadow = true,
                                                         .gradients = true,
                                                         .texture_offset = true };
   return gir_optimize(shader) && v4_check_input(shader) && gir_lower_tex(shader, &sampler) &&
          gir_opt_flatten(shader, MAX_FLATTENED_COST) && gir_lower_ints_to_floats(shader) &&
          gir_lower_bools_to_floats(shader) && pp_lower(shader, options->y_follows_rows) &&
          (!options->preamble || gir_opt_preamble(shader, MAX_PREAMBLE_SLOTS)) &&
          gir_opt_vectorize(
             shader, &(struct gir_vectorize_options){ .max_member_width = 2, .reach = 32 }) &&
          gir_phis_to_regs(shader);
}

static bool check_operation(const struct gir_shader *shader, const struct v4_op *op)
{
   struct gir_place place = gir_place_of(shader, op->loc);
   if (op->kind == V4_ALU && pp_op_of(op) == PP_OP_UNKNOWN)
      return gir_fail(shader->diag, place, GALLITE_ERROR_UNSUPPORTED, "the Mali-400 has no %s",
                      gir_op_infos[op->op].name);
   if (op->kind == V4_TEX && op->base >= MAX_SAMPLERS)
      return gir_fail_limit(shader->diag, place, "samplers", op->base + 1ull, MAX_SAMPLERS);
   if (op->kind == V4_LOAD && op->range > MAX_UNIFORM_SLOTS)
      return gir_fail_limit(shader->diag, place, "uniform vectors", op->range, MAX_UNIFORM_SLOTS);
   return true;
}

static void list_outputs(const struct gir_shader *shader, struct v4_output outputs[PP_OUTPUT_COUNT])
{
   int64_t color = v4_find_color_output(shader),
           depth = v4_find_output(shader, GIR_SEMANTIC_FRAG_DEPTH, 0);
   outputs[PP_OUTPUT_COLOR] =
      (struct v4_output){ v4_output_lanes(color, color < 0 ? 0 : V4_LANES) };
   outputs[PP_OUTPUT_DEPTH] = (struct v4_output){ v4_output_lanes(depth, depth < 0 ? 0 : 1) };
}

bool pp_compile(struct gir_shader *shader, const struct pp_options *options,
                struct pp_binary *binary)
{
   struct gir_place file = gir_place_of(shader, 0);
   if (shader->stage != GIR_STAGE_FRAGMENT || !shader->entry)
      return gir_fail(shader->diag, file, GALLITE_ERROR_UNSUPPORTED,
                      "the Mali-400 target compiles only fragment shaders");
   if (!prepare_ir(shader, options))
      return false;

   struct v4_output outputs[PP_OUTPUT_COUNT];
   list_outputs(shader, outputs);
   const struct v4_target target = {
      .name = "mali400",
      .compares_in_branch = true,
      .has_more_outmods = true,
      .aligns_coordinates = true,
      .varying_slots = PP_VARYING_SLOTS,
      .outputs = outputs,
      .num_outputs = PP_OUTPUT_COUNT,
   };

   /* With nothing pinned, every operation can have all the registers, so the last try succeeds. */
   static const uint8_t pinnable_regs[] = { PP_REG_COUNT, PP_REG_COUNT / 2, 0 };
   for (unsigned i = 0; i < GIR_COUNT_OF(pinnable_regs); i++) {
      struct v4_program program;
      *binary = (struct pp_binary){ 0 };
      if (!v4_translate(shader, &target, &program) ||
          !v4_check_operations(&program, check_operation))
         return false;
      v4_thread_branches(&program);
      pp_form_chains(&program);
      v4_order(&program);
      if (pp_schedule(&program, pinnable_regs[i], binary)) {
         return binary->num_uniforms <= MAX_UNIFORM_SLOTS ||
                gir_fail_limit(shader->diag, file, "uniform vectors", binary->num_uniforms,
                               MAX_UNIFORM_SLOTS);
      }
   }
   return gir_fail(shader->diag, file, GALLITE_ERROR_INTERNAL, "register allocation failed");
}
