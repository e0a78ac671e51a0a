/* Compiles a fragment shader for the Utgard PP. */
#pragma once

#include "ir/shader.h"
#include "vec4/origin.h"
#include "vec4/source_map.h"

enum { PP_MAX_UNIFORM_SLOTS = 2048, PP_MAX_SAMPLERS = 16 };

/* The slots that V4_DRIVER origins name. */
enum pp_driver_slot {
   PP_DRIVER_FRAME, /* x: its height in pixels */
   PP_DRIVER_SLOTS,
};

struct pp_options {
   bool preamble;
   bool search; /* takes hundreds of times as long, for code that is never worse */
   bool source_map;

   /* Fragment position and derivatives count y from the first row in memory. Without this they
    * count it from the last, as GL does in a window. */
   bool y_follows_rows;
};

/* The machine code, and what a driver must know to run it. */
struct pp_binary {
   const uint32_t *words;
   uint32_t num_words, num_instrs, num_loops;
   const float (*literals)[8];      /* by instruction: its two constants, before rounding to fp16 */
   struct v4_source_map source_map; /* by enum pp_unit; empty unless asked for */
   const uint8_t *thresholds; /* by instruction: those of their lanes that round away from 0 */

   const struct v4_slot *varyings, *uniforms;
   uint32_t num_varyings, num_uniforms;

   unsigned num_registers, num_stack_slots;
   unsigned color_register, depth_register;
   bool writes_color, writes_depth, discards;

   const struct v4_block *blocks; /* private: what was scheduled */
   uint32_t num_blocks;
};

/* Takes a shader as any reader gives it, and lowers it in place; its preamble, if it gets one, is
 * the host's to run. The binary lives in the shader's arena. */
bool pp_compile(struct gir_shader *shader, const struct pp_options *options,
                struct pp_binary *binary);

/* No schedule of the same operations has fewer instructions. It is worked out on request. */
uint32_t pp_lower_bound(const struct pp_binary *binary);
