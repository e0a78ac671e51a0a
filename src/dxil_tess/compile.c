/* The DXIL pipeline. */
#include "dxil_tess/compile.h"

#include "dxil_tess/tess/shadow.h"
#include "dxil_tess/tess/split.h"
#include "ir/passes/passes.h"

/* No more than the branch itself; the driver's compiler knows what else pays. */
enum { MAX_FLATTENED_COST = 4, GL_DEFAULT_POINTS = 3, MAX_PATCH_SCALARS = 3968 };

static bool is_tessellation(const struct gir_shader *shader)
{
   return shader->stage == GIR_STAGE_TESS_CTRL || shader->stage == GIR_STAGE_TESS_EVAL;
}

/* The nearest stage before or after, as `step` is -1 or 1. */
static struct gir_shader *neighbour(const struct gir_program *stages, int stage, int step)
{
   for (stage += step; stage >= GIR_STAGE_VERTEX && stage <= GIR_STAGE_FRAGMENT; stage += step) {
      if (stages->stages[stage])
         return stages->stages[stage];
   }
   return NULL;
}

/* A control shader is never the last, even if it is compiled alone. */
static bool is_rasterized(const struct gir_shader *shader, const struct gir_shader *next)
{
   return shader->stage != GIR_STAGE_TESS_CTRL && (!next || next->stage == GIR_STAGE_FRAGMENT);
}

static bool lay_out(struct dxil_program *program, const struct gir_program *stages)
{
   const struct gir_shader *shader = program->shader;
   const struct gir_shader *before = neighbour(stages, shader->stage, -1);
   const struct gir_shader *after = neighbour(stages, shader->stage, 1);
   enum dxil_link in = shader->stage == GIR_STAGE_VERTEX     ? DXIL_ATTRIBUTES
                       : shader->stage == GIR_STAGE_FRAGMENT ? DXIL_RASTERIZED
                                                             : DXIL_VERTICES;
   enum dxil_link out = is_rasterized(shader, after) ? DXIL_RASTERIZED : DXIL_VERTICES;

   return dxil_lay_out(in, before, shader, 0, &program->inputs) &&
          (shader->stage == GIR_STAGE_FRAGMENT ||
           dxil_lay_out(out, shader, after, 0, &program->outputs)) &&
          (!is_tessellation(shader) ||
           dxil_lay_out(DXIL_PATCH_CONSTANTS, stages->stages[GIR_STAGE_TESS_CTRL],
                        stages->stages[GIR_STAGE_TESS_EVAL], program->patch.domain,
                        &program->patch_constants));
}

/* Arrays that still have a variable index after unrolling become registers. */
static bool remove_derefs(struct gir_shader *shader)
{
   return !gir_impl_has(shader->entry->impl, GIR_INSTR_DEREF) ||
          (gir_vars_to_ssa(shader) && gir_unroll_loops(shader) && gir_arrays_to_regs(shader) &&
           gir_lower_variables(shader));
}

static bool optimize(struct gir_shader *shader)
{
   return gir_inline_functions(shader) && remove_derefs(shader) && gir_optimize(shader);
}

static bool check_points(const struct gir_shader *shader, const char *what, uint32_t count)
{
   return count <= DXIL_MAX_POINTS ||
          gir_fail_limit(shader->diag, gir_place_of(shader, 0), what, count, DXIL_MAX_POINTS);
}

/* D3D12 has this limit, though its validator lets more pass. */
static bool check_scalars(const struct dxil_program *program)
{
   uint32_t count = 0;
   for (uint32_t i = 0; i < program->outputs.count; i++) {
      struct dxil_shape shape = program->outputs.items[i].shape;
      count += shape.rows * shape.columns * program->patch.output_points;
   }
   const struct gir_shader *shader = program->shader;
   return count <= MAX_PATCH_SCALARS ||
          gir_fail_limit(shader->diag, gir_place_of(shader, 0), "scalars in all control points",
                         count, MAX_PATCH_SCALARS);
}

/* Unless it is given, an input patch is as large as the output patch, or as the constant indices of
 * its reader need. Without a size of its own, a control shader passes the patch on as it is. */
static bool size_patch(struct dxil_program *program, const struct gir_program *stages,
                       uint32_t given)
{
   struct gir_shader *control = stages->stages[GIR_STAGE_TESS_CTRL];
   uint32_t *declared = &control->info[GIR_INFO_tcs_vertices_out];
   struct gir_shader *reader = *declared ? control : stages->stages[GIR_STAGE_TESS_EVAL];
   struct dxil_patch *patch = &program->patch;

   patch->input_points = given;
   if (!given && (program->shader == control || !*declared)) {
      if (reader != program->shader && !optimize(reader))
         return false;
      uint32_t named = dxil_points_named(reader), usual = *declared ? *declared : GL_DEFAULT_POINTS;
      patch->input_points = GIR_MAX(named, usual);
   }
   patch->output_points = *declared = *declared ? *declared : patch->input_points;
   if (program->shader != control)
      patch->input_points = patch->output_points;
   return check_points(control, "vertices of the output patch", patch->output_points) &&
          check_points(control, "vertices of the input patch", patch->input_points) &&
          (program->shader != control || check_scalars(program));
}

/* The passes work on the entry point, so each function takes its turn as that. */
static bool finish_functions(struct gir_shader *shader)
{
   struct gir_function *entry = shader->entry;
   bool done = true;
   for (uint32_t i = 0; done && i < shader->functions.count; i++) {
      shader->entry = shader->functions.items[i];
      done = remove_derefs(shader) && gir_opt_flatten(shader, MAX_FLATTENED_COST);
   }
   shader->entry = entry;
   return done;
}

static bool lower(struct dxil_program *program, const struct dxil_conventions *conventions)
{
   struct gir_shader *shader = program->shader;
   uint32_t num_variables = shader->variables.count;
   bool done = shader->stage == GIR_STAGE_TESS_CTRL
                  ? dxil_lower(shader, conventions) &&
                       (program->patch_function = dxil_split(shader)) && finish_functions(shader)
                  : dxil_unpin_outputs(shader) && finish_functions(shader) &&
                       dxil_lower(shader, conventions);
   shader->variables.count = num_variables; /* the shadows have served */
   return done;
}

bool dxil_complete(struct gir_program *stages)
{
   struct gir_shader **control = &stages->stages[GIR_STAGE_TESS_CTRL];
   const struct gir_shader *evaluation = stages->stages[GIR_STAGE_TESS_EVAL];
   if (!*control) {
      *control = evaluation ? dxil_generate_control_shader(evaluation) : NULL;
      return true;
   }
   return (*control)->info[GIR_INFO_tcs_vertices_out] ||
          gir_fail((*control)->diag, gir_place_of(*control, 0), GALLITE_ERROR_LINK,
                   "the control shader does not say how many vertices it gives");
}

struct dxil_program *dxil_compile(struct gir_shader *shader, const struct gir_program *stages,
                                  const struct dxil_options *options)
{
   struct dxil_program *program = GIR_NEW(shader->arena, struct dxil_program, 1);
   program->shader = shader;
   if (shader->preamble) {
      gir_fail(shader->diag, gir_place_of(shader, 0), GALLITE_ERROR_UNSUPPORTED,
               "DXIL has no way to hand a preamble to its consumer");
      return NULL;
   }
   if (is_tessellation(shader) &&
       !dxil_find_modes(stages->stages[GIR_STAGE_TESS_CTRL], stages->stages[GIR_STAGE_TESS_EVAL],
                        options->vulkan, &program->patch))
      return NULL;
   if (!lay_out(program, stages) || !optimize(shader) ||
       (is_tessellation(shader) && !size_patch(program, stages, options->input_points)))
      return NULL;

   const struct dxil_conventions conventions = {
      options->vulkan,
      is_rasterized(shader, neighbour(stages, shader->stage, 1)),
      program->patch.input_points,
   };
   if (!lower(program, &conventions) || !dxil_find_resources(shader, &program->resources) ||
       !dxil_select(program))
      return NULL;

   dxil_add_metadata(program);
   dxil_write_container(program);
   return program;
}
