/* The interpreter's state. Functions do not recurse, so each has one frame, made in advance. */
#pragma once

#include "ir/blocks.h"
#include "ir/interp/interp.h"
#include "ir/intrinsic.h"
#include "ir/src.h"

enum { GIR_WHOLE_QUAD = (1 << GIR_QUAD) - 1 };

/* A source or result in one invocation. */
struct gir_value {
   uint64_t lanes[GIR_MAX_COMPONENTS];
   unsigned undefined;
};

/* A def in every invocation. */
struct gir_def_state {
   uint64_t *lanes; /* one invocation after another */
   uint16_t *undefined;
};

struct gir_frame {
   const struct gir_impl *impl;
   struct gir_blocks blocks;
   struct gir_def_state *defs;
   uint32_t *waiting;              /* by block: the invocations that enter it next */
   uint32_t first_temp, num_temps; /* the slots of its variables and registers */

   /* The call under way. */
   struct gir_frame *caller;
   gir_def call;
   unsigned entered;
};

/* What a deref or a register's declaration holds. It travels in the 64 bits that every lane has
 * here, whatever its bit size. */
struct gir_pointer {
   uint32_t slot;
   uint16_t unit; /* of the first sampler */
   uint8_t lane;
   uint8_t mode; /* enum gir_mode; all temporaries share one array */
};

struct gir_interp {
   struct gir_shader shader;
   struct gir_frame *frames; /* by function */
   unsigned subgroup_size;   /* the most invocations of a run */
   uint32_t num_slots[GIR_MODE_COUNT], num_preamble_slots;
   struct gir_result_slot *outputs[GIR_MAX_PATCH], *preamble;
   uint32_t num_temps, num_shader_temps; /* the shader's come first */
   unsigned temp_width;                  /* lanes of a temporary's slot */
   uint64_t *temps[GIR_MAX_PATCH];
   uint16_t *temps_defined[GIR_MAX_PATCH];
   struct gir_value *phi_values; /* for as many phis as any block has */

   /* The run under way. Masks have a bit for each invocation. */
   struct gir_run *run;
   struct gir_invocation *invocations;
   const struct gir_result_slot *preamble_results;
   struct gir_frame *frame;
   unsigned active, discarded, undefined_flow;
   unsigned killed; /* those of `discarded` that were not just demoted, and so have no vote */
   uint32_t edges[GIR_MAX_PATCH]; /* by which each invocation left its last block */
   unsigned num_invocations;
   bool is_quad;
};

/* A mask of the first invocations. */
static inline unsigned gir_invocations_below(unsigned count)
{
   return (uint32_t)((1ull << count) - 1);
}

static inline uint64_t gir_pointer_bits(struct gir_pointer pointer)
{
   uint64_t bits;
   memcpy(&bits, &pointer, sizeof(bits));
   return bits;
}

static inline struct gir_pointer gir_bits_pointer(uint64_t bits)
{
   struct gir_pointer pointer;
   memcpy(&pointer, &bits, sizeof(pointer));
   return pointer;
}

static inline void gir_frame_read(const struct gir_frame *frame, struct gir_src src,
                                  unsigned invocation, struct gir_value *value)
{
   const struct gir_def_state *state = &frame->defs[src.def];
   size_t first = (size_t)invocation * gir_instr(frame->impl, src.def)->num_components;
   value->undefined = 0;
   for (unsigned lane = 0; lane < src.num_components; lane++) {
      unsigned component = gir_src_component(src, lane);
      value->lanes[lane] = state->lanes[first + component];
      value->undefined |= (state->undefined[invocation] >> component & 1u) << lane;
   }
}

static inline void gir_frame_write(struct gir_frame *frame, gir_def def, unsigned invocation,
                                   const struct gir_value *value)
{
   size_t width = gir_instr(frame->impl, def)->num_components;
   memcpy(&frame->defs[def].lanes[invocation * width], value->lanes, width * sizeof(uint64_t));
   frame->defs[def].undefined[invocation] = value->undefined;
}

/* Whether the pixels of a quad can be compared here. */
static inline bool gir_quad_is_whole(const struct gir_interp *interp)
{
   return interp->active == GIR_WHOLE_QUAD && !interp->undefined_flow;
}

/* The bit in which an invocation differs from its neighbour in x or y. */
enum gir_quad_axis { GIR_QUAD_X = 1, GIR_QUAD_Y = 2 };

/* An offset is an integer, or a whole float once integers are lowered. No offset in range is valid
 * both ways, but 0. */
int64_t gir_lane_as_offset(uint64_t bits, unsigned bit_size);

/* Each runs one instruction of the current frame, in the active invocations. */
void gir_exec_alu(struct gir_interp *interp, gir_def def);
void gir_exec_deref(struct gir_interp *interp, gir_def def);
void gir_exec_intrinsic(struct gir_interp *interp, gir_def def);
void gir_exec_tex(struct gir_interp *interp, gir_def def);
