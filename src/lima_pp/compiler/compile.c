/* The PP pipeline. */
#include "ir/passes/passes.h"
#include "lima_pp/compiler/steps.h"
#include "vec4/search.h"

enum {
   MAX_PREAMBLE_SLOTS = 256,
   MAX_FLATTENED_COST = 32,
   MAX_FLATTENED_UNIFORM_COST = 6, /* what the two instructions of a branch could hold */
   NEAR_MISS_SLOTS = 2,
   SPARE_LANES = 2, /* for the inputs, which a peak does not count */
};

static bool prepare_ir(struct gir_shader *shader, const struct pp_options *options)
{
   static const struct gir_lower_tex_options sampler = { .shadow = true,
                                                         .gradients = true,
                                                         .texture_offset = true };
   return gir_optimize(shader) && v4_check_input(shader) && gir_lower_tex(shader, &sampler) &&
          gir_opt_flatten_within(
             shader,
             (struct gir_flatten_limits){ MAX_FLATTENED_COST, MAX_FLATTENED_UNIFORM_COST }) &&
          gir_lower_ints_to_floats(shader) && pp_lower(shader, options->y_follows_rows) &&
          (!options->preamble ||
           gir_opt_preamble(shader, MAX_PREAMBLE_SLOTS, V4_DRIVER_UNIFORMS)) &&
          gir_phis_to_regs(shader);
}

static void list_outputs(const struct gir_shader *shader, struct v4_output outputs[PP_OUTPUT_COUNT])
{
   int64_t color = v4_find_color_output(shader),
           depth = v4_find_output(shader, GIR_SEMANTIC_FRAG_DEPTH, 0);
   outputs[PP_OUTPUT_COLOR] =
      (struct v4_output){ v4_output_lanes(color, color < 0 ? 0 : V4_LANES) };
   outputs[PP_OUTPUT_DEPTH] = (struct v4_output){ v4_output_lanes(depth, depth < 0 ? 0 : 1) };
}

/* While registers are plentiful the written order is as good as any, unless a discard could go
 * earlier. Each remedy is tried only if the last has left them short. */
static struct pp_lifetimes arrange(struct v4_program *program)
{
   static const uint8_t lanes_by_attempt[] = { 22, 20, 21, 22, 23, 24 };
   unsigned lanes = lanes_by_attempt[program->attempt % GIR_COUNT_OF(lanes_by_attempt)];

   struct pp_lifetimes lifetimes = pp_find_lifetimes(program);
   if (lifetimes.peak + SPARE_LANES > lanes || program->discards || program->attempt) {
      v4_order(program, 1);
      lifetimes = pp_find_lifetimes(program);
   }
   if (lifetimes.peak + SPARE_LANES > lanes && pp_recompute(program, lanes))
      lifetimes = pp_find_lifetimes(program);
   return lifetimes;
}

/* Gives the number of operations, or 0 after an error. */
static uint32_t make_attempt(struct gir_shader *shader, const struct v4_target *target,
                             uint32_t attempt, struct pp_binary *binary)
{
   /* With nothing pinned, every operation can have all the registers, so the last try succeeds. */
   static const uint8_t pinnable_regs[] = { PP_REG_COUNT, PP_REG_COUNT / 2, 0 };
   for (unsigned i = 0; i < GIR_COUNT_OF(pinnable_regs); i++) {
      struct v4_program program;
      *binary = (struct pp_binary){ 0 };
      if (!v4_translate(shader, target, &program) || !pp_form_chains(&program))
         return 0;
      program.attempt = attempt;
      v4_link(&program);
      v4_thread_branches(&program);
      if (pp_schedule(&program, arrange(&program), pinnable_regs[i], binary))
         return program.num_ops + 1;
   }
   return gir_fail(shader->diag, gir_place_of(shader, 0), GALLITE_ERROR_INTERNAL,
                   "register allocation failed");
}

/* The stack costs memory traffic, so doing without is worth a few instructions. */
static bool avoids_stack(const struct pp_binary *binary, const struct pp_binary *spilling)
{
   return !binary->num_stack_slots &&
          binary->num_instrs <= spilling->num_instrs + spilling->num_instrs / 8;
}

static bool is_better(const struct pp_binary *binary, const struct pp_binary *best,
                      const struct pp_binary *usual)
{
   return binary->num_stack_slots <= usual->num_stack_slots &&
          binary->num_uniforms <= PP_MAX_UNIFORM_SLOTS &&
          (binary->num_instrs != best->num_instrs
              ? binary->num_instrs < best->num_instrs
              : binary->num_stack_slots < best->num_stack_slots);
}

/* A shader that only just spills may not in another order, with more lanes to spare. */
static bool schedule_best(struct gir_shader *shader, const struct v4_target *target, bool search,
                          struct pp_binary *best)
{
   uint32_t num_ops = make_attempt(shader, target, 0, best), attempt = 1;
   struct pp_binary other;
   if (num_ops && best->num_stack_slots && best->num_stack_slots <= NEAR_MISS_SLOTS &&
       make_attempt(shader, target, attempt++, &other) && avoids_stack(&other, best))
      *best = other;

   const struct pp_binary usual = *best;
   for (; num_ops && search && attempt < v4_search_length(num_ops); attempt++) {
      if (make_attempt(shader, target, attempt, &other) && is_better(&other, best, &usual))
         *best = other;
   }
   return !shader->diag->error;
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
      .maps_source = options->source_map,
      .varying_slots = PP_VARYING_SLOTS,
      .outputs = outputs,
      .num_outputs = PP_OUTPUT_COUNT,
   };
   return schedule_best(shader, &target, options->search, binary) &&
          (binary->num_uniforms <= PP_MAX_UNIFORM_SLOTS ||
           gir_fail_limit(shader->diag, file, "uniform vectors", binary->num_uniforms,
                          PP_MAX_UNIFORM_SLOTS));
}
