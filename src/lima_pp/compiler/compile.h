/* Compiles a fragment shader for the Utgard PP.
 *
 * The code assumes that GL's bottom row is the last in memory, as it is in a window. */
#pragma once

#include "ir/shader.h"
#include "vec4/origin.h"

struct pp_options {
   bool preamble;
};

/* The machine code, and what a driver must know to run it. */
struct pp_binary {
   const uint32_t *words;
   uint32_t num_words, num_instrs, num_loops;
   const float (*literals)[8]; /* by instruction: its two constants, before rounding to fp16 */

   const struct v4_slot *varyings, *uniforms;
   uint32_t num_varyings, num_uniforms;

   unsigned num_registers, num_stack_slots;
   unsigned color_register, depth_register;
   bool writes_color, writes_depth, discards;
};

/* Takes a shader as any reader gives it, and lowers it in place; its preamble, if it gets one, is
 * the host's to run. The binary lives in the shader's arena. */
bool pp_compile(struct gir_shader *shader, const struct pp_options *options,
                struct pp_binary *binary);
