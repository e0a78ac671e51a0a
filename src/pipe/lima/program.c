/* Fragment programs, and the few fixed ones that every job has. */
#include "lima_pp/compiler/compile.h"
#include "lima_pp/regs/gp_isa.h"
#include "pipe/lima/lima.h"

bool lima_compile(struct pipe_device *device, struct pipe_program *program,
                  const struct pipe_compile_options *options)
{
   struct gir_shader *shader = program->shader;
   struct pp_binary *binary = GIR_NEW(shader->arena, struct pp_binary, 1);
   if (!pp_compile(shader, &(struct pp_options){ options->preamble, .y_follows_rows = true },
                   binary))
      return false;

   size_t size = binary->num_words * sizeof(*binary->words);
   program->bo = pipe_bo_create(device->screen, size);
   if (!program->bo)
      return false;
   memcpy(program->bo->map, binary->words, size);

   program->binary = binary;
   program->uniforms = binary->uniforms;
   program->num_uniforms = binary->num_uniforms;
   program->varyings = binary->varyings;
   program->num_varyings = binary->num_varyings;
   return true;
}

/* The adders take x and y, as A + -0, and the multipliers z and w, as A * 1. An instruction that
 * does not copy does nothing. */
static void encode_gp_instr(uint32_t words[GP_INSTR_WORDS], bool copies)
{
   static const uint8_t units[] = { GP_ADD0, GP_ADD1, GP_MUL0, GP_MUL1 };
   for (unsigned lane = 0; lane < 4; lane++) {
      struct gir_field inputs = lane < 2 ? MALI_GP_ADD_INPUT : MALI_GP_MUL_INPUT;
      unsigned a = 2 * (lane % 2), b = a + 1;
      gir_field_put(words, mali_nth(inputs, a), copies ? GP_IN_PORT0 + lane : GP_IN_IDLE);
      gir_field_put(words, mali_nth(inputs, b), copies ? GP_IN_IDENTITY : GP_IN_IDLE);
      gir_field_put(words, mali_nth(MALI_GP_ADD_NEGATE, b), copies);
      gir_field_put(words, mali_nth(MALI_GP_STORE_SOURCE, lane), copies ? units[lane] : GP_NO_UNIT);
   }
   gir_field_put(words, MALI_GP_PORT0_IS_ATTRIBUTE, copies);
   gir_field_put(words, MALI_GP_STORE_XY_IS_OUTPUT, copies);
   gir_field_put(words, MALI_GP_STORE_ZW_IS_OUTPUT, copies);
   gir_field_put(words, MALI_GP_UNIFORM_OFFSET, GP_NO_OFFSET);
   gir_field_put(words, MALI_GP_COMPLEX_INPUT, GP_IN_IDLE);
   gir_field_put(words, MALI_GP_PASS_INPUT, GP_IN_IDLE);
   gir_field_put(words, MALI_GP_PASS_OP, GP_PASS_MOV);
}

static uint32_t place(struct pipe_bo *bo, unsigned slot, const uint32_t *words, size_t size)
{
   assert(size <= LIMA_ALIGNMENT);
   memcpy(bo->map + (size_t)slot * LIMA_ALIGNMENT, words, size);
   return bo->address + slot * LIMA_ALIGNMENT;
}

bool lima_create_builtins(struct gallite_screen *screen, struct lima_builtins *builtins)
{
   /* Both are known to work only as these very words. The first copies a texel to $0. What the
    * second is for, or the state that names it, is not known. */
   static const uint32_t reload_shader[LIMA_RELOAD_SHADER_WORDS] = {
      0x000005e6, 0xf1003c20, 0x00000000, 0x39001000, 0x00000e4e, 0x000007cf,
   };
   static const uint32_t default_shader[] = {
      0x00020425, 0x0000000c, 0x01e007cf, 0xb0000000, 0x000005f5,
   };
   enum { COPY_POSITION, RELOAD_SHADER, DEFAULT_SHADER, DEFAULT_STATE, SLOTS };

   struct pipe_bo *bo = builtins->bo = pipe_bo_create(screen, SLOTS * LIMA_ALIGNMENT);
   if (!bo)
      return false;
   builtins->reload_shader = place(bo, RELOAD_SHADER, reload_shader, sizeof(reload_shader));

   /* One instruction would do, but no program of fewer than three is known to run. */
   uint32_t copy[LIMA_COPY_POSITION_INSTRS * GP_INSTR_WORDS] = { 0 };
   for (size_t i = 0; i < LIMA_COPY_POSITION_INSTRS; i++)
      encode_gp_instr(&copy[i * GP_INSTR_WORDS], i == LIMA_COPY_POSITION_READ);
   builtins->copy_position = place(bo, COPY_POSITION, copy, sizeof(copy));

   uint32_t state[MALI_RENDER_STATE_WORDS] = { 0 };
   gir_field_put(state, MALI_RS_MULTISAMPLE, 1);
   gir_field_put(state, MALI_RS_SAMPLE_MASK, gir_mask(MALI_SAMPLES));
   gir_field_put(state, MALI_RS_EARLY_DEPTH_TOO, true);
   mali_put_address(state, MALI_RS_SHADER,
                    place(bo, DEFAULT_SHADER, default_shader, sizeof(default_shader)));
   builtins->default_state = place(bo, DEFAULT_STATE, state, sizeof(state));
   return true;
}
