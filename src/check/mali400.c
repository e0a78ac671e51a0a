/* Runs a scene on the model of the Utgard PP, set up as a driver would from the compiler's word. */
#include "check/gpu.h"
#include "check/mali400_mutate.h"
#include "lima_pp/compiler/compile.h"
#include "model/utgard/pp.h"
#include "util/half.h"

#include <math.h>

struct check_machine {
   const struct pp_binary *code;
   const char *file;
   struct pp_model *model;
};

/* The fp32 run takes the compiler's word for the constants, so that word must hold. */
static bool literals_match(const struct pp_program *decoded, const struct pp_binary *code,
                           struct gir_diag *diag)
{
   for (uint32_t i = 0; i < decoded->count; i++) {
      const struct pp_instr *instr = &decoded->instrs[i];
      for (unsigned lane = 0; lane < 8; lane++) {
         uint16_t bits = instr->constants[lane / 4][lane % 4];
         float literal = code->literals[i][lane], rounded = literal;
         if (code->thresholds[i] >> lane & 1)
            rounded = copysignf(fmaxf(fabsf(literal), GIR_HALF_MIN_NORMAL), literal);
         if (pp_uses(instr, PP_UNIT_CONST0 + lane / 4) && gir_float_to_half(rounded) != bits)
            return gir_fail(
               diag, (struct gir_place){ decoded->file, .word = instr->word, .in_binary = true },
               GALLITE_ERROR_INTERNAL, "the constant %g is encoded as %g", literal,
               gir_half_to_float(bits));
      }
   }
   return true;
}

static struct check_machine *load(const struct gallite_program *program, struct api_bytes binary,
                                  struct gir_arena *arena, struct gir_diag *diag)
{
   const struct pp_binary *code = program->code;
   struct gir_place place = gir_place_of(program->shader, 0);
   struct pp_shader shader = { { binary.data, binary.size / sizeof(uint32_t), place.file },
                               .stack_slots = code->num_stack_slots };
   struct pp_program decoded;
   if (!pp_decode_program(shader.code, arena, &decoded, diag))
      return NULL;
   if (decoded.count != code->num_instrs || code->num_varyings > PP_VARYING_SLOTS ||
       (code->writes_color && code->color_register >= PP_REG_COUNT) ||
       (code->writes_depth && code->depth_register >= PP_REG_COUNT)) {
      gir_fail(diag, place, GALLITE_ERROR_INTERNAL, "the compiler's account of the code is wrong");
      return NULL;
   }
   if (!literals_match(&decoded, code, diag))
      return NULL;

   shader.first_length = decoded.instrs[0].length;
   struct check_machine machine = { code, place.file, pp_model_create(&shader, arena, diag) };
   return machine.model ? gir_memdup(arena, &machine, 1, sizeof(machine)) : NULL;
}

static float level_of(const struct check_profile *profile, const struct pp_lookup *lookup,
                      unsigned thread)
{
   if (lookup->lod_mode == PP_LOD_EXPLICIT)
      return lookup->lod[thread];

   float ddx[3], ddy[3];
   for (unsigned i = 0; i < 3; i++) {
      ddx[i] = lookup->coords[thread ^ 1][i] - lookup->coords[thread][i];
      ddy[i] = lookup->coords[thread ^ 2][i] - lookup->coords[thread][i];
   }
   return check_implicit_level(profile, profile->textures.items[lookup->texture].dim, ddx, ddy) +
          lookup->lod[thread];
}

static unsigned sample(void *data, const struct pp_lookup *lookup, float texels[PP_QUAD_THREADS][4])
{
   const struct check_draw *draw = data;
   if (lookup->texture >= draw->profile->textures.count)
      return 0;
   const struct check_texture_unit *unit = &draw->profile->textures.items[lookup->texture];
   if (!unit->used || lookup->cube != (unit->dim == GIR_DIM_CUBE))
      return 0;

   gir_for_each_bit (thread, lookup->threads)
      check_texel(&draw->scene->textures, draw->profile, lookup->texture, lookup->coords[thread],
                  level_of(draw->profile, lookup, thread), texels[thread]);
   return gir_dim_components(unit->dim);
}

static void set_up_fragment(struct pp_fragment *fragment, const struct pp_binary *code,
                            const struct check_draw *draw, unsigned pixel)
{
   const struct gir_invocation *invocation = &draw->scene->run.invocations[pixel];
   memcpy(fragment->varyings, draw->tables->varyings[pixel], code->num_varyings * sizeof(float[4]));
   memcpy(fragment->fragcoord, invocation->frag_coord, sizeof(fragment->fragcoord));
   fragment->fragcoord[3] = 1 / invocation->frag_coord[3];
   memcpy(fragment->pointcoord, invocation->point_coord, sizeof(fragment->pointcoord));
   fragment->front_facing = invocation->front_face;
}

static float output(const struct pp_fragment *fragment, bool written, unsigned reg, unsigned lane)
{
   bool defined = written && !fragment->discarded && !(fragment->poison >> (4 * reg + lane) & 1);
   return defined ? fragment->regs[reg][lane] : NAN;
}

static enum check_ending run(struct check_machine *machine, const struct check_draw *draw,
                             struct check_outcome *outcome, struct gir_diag *diag)
{
   const struct pp_binary *code = machine->code;
   bool wide = draw->precision == CHECK_FP32;
   struct pp_draw state = {
      .uniforms = (const float(*)[4])draw->tables->uniforms,
      .uniform_count = code->num_uniforms,
      .varying_slots = code->num_varyings,
      .sample = sample,
      .sample_data = (void *)draw,
      .step_limit = draw->max_steps,
      .wide = wide,
      .literals = wide ? code->literals : NULL,
   };
   struct pp_quad quad = { 0 };
   for (unsigned thread = 0; thread < PP_QUAD_THREADS; thread++)
      set_up_fragment(&quad.fragments[thread], code, draw, check_pixel_of(thread));
   if (!pp_model_run(machine->model, &state, &quad, diag))
      return CHECK_FAULTED;

   outcome->executed = 0;
   for (unsigned thread = 0; thread < PP_QUAD_THREADS; thread++) {
      const struct pp_fragment *fragment = &quad.fragments[thread];
      float *values = outcome->values[check_pixel_of(thread)];
      for (unsigned lane = 0; lane < 4; lane++)
         values[CHECK_COLOR + lane] =
            output(fragment, code->writes_color, code->color_register, lane);
      values[CHECK_DEPTH] = output(fragment, code->writes_depth, code->depth_register, 0);
      values[CHECK_DISCARD] = fragment->discarded;
      outcome->executed += fragment->executed;

      if (fragment->discarded && !code->discards) {
         gir_fail(diag, (struct gir_place){ machine->file }, GALLITE_ERROR_INTERNAL,
                  "the code discards, but the driver is not told");
         return CHECK_FAULTED;
      }
   }
   return quad.guesses & PP_GUESS_DERIVATIVE ? CHECK_MISSED_A_NEIGHBOUR : CHECK_FINISHED;
}

const struct check_gpu check_mali400 = {
   .target = &api_target_mali400,
   .has_fp16 = true,
   .load = load,
   .run = run,
   .mutate = check_mutate_mali400,
};
