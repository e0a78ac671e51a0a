/* The pipeline for vertex shaders on the CPU. */
#include "ir/passes/passes.h"
#include "pipe/common/vertex/program.h"

/* About what the masks of an `if` cost. */
enum { MAX_FLATTENED_COST = 8 };

static bool prepare_ir(struct gir_shader *shader)
{
   static const struct gir_lower_tex_options sampler = { .projector = true,
                                                         .texture_offset = true };
   return gir_inline_functions(shader) && gir_vars_to_ssa(shader) && gir_unroll_loops(shader) &&
          gir_vars_to_ssa(shader) && gir_arrays_to_regs(shader) && gir_lower_variables(shader) &&
          gir_lower_tex(shader, &sampler) && gir_opt_flatten(shader, MAX_FLATTENED_COST) &&
          gir_phis_to_regs(shader);
}

/* A row that straddles cache lines is slower to store. */
static vertex_row *create_rows(struct gir_arena *arena, uint32_t count)
{
   char *memory = (char *)GIR_NEW(arena, vertex_row, count + 1);
   return (vertex_row *)(memory + -(uintptr_t)memory % 64);
}

struct vertex_program *vertex_compile(struct gir_shader *shader)
{
   if (shader->stage != GIR_STAGE_VERTEX || !shader->entry) {
      gir_fail(shader->diag, gir_place_of(shader, 0), GALLITE_ERROR_STAGE,
               "this is not a vertex shader");
      return NULL;
   }

   struct vertex_program *program = GIR_NEW(shader->arena, struct vertex_program, 1);
   if (!prepare_ir(shader) || !vertex_translate(shader, program))
      return NULL;
   vertex_allocate_rows(shader->arena, program);

   program->rows = create_rows(shader->arena, program->num_rows);
   for (uint32_t slot = 0; slot < program->num_outputs; slot++)
      vertex_fill(program->rows[program->first_output_row + 4 * slot + 3], gir_float_bits(1),
                  VERTEX_BATCH);
   return program;
}

uint32_t vertex_num_outputs(const struct vertex_program *program)
{
   return program->num_outputs;
}
