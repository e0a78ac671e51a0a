/* One rewrite from the IR's float opcodes and system values to what the Adreno 2xx has. */
#include "freedreno_a2xx/compiler/steps.h"

#include <math.h>

/* ---- Arithmetic ---- */

/* The hardware's sine and cosine are proven only from -pi to pi. */
static struct gir_src reduce_angle(struct gir_builder *b, struct gir_src angle)
{
   static const double steps[] = { 1 / (2 * M_PI), 0.5, 2 * M_PI, -M_PI };
   struct gir_src k[GIR_COUNT_OF(steps)];
   for (unsigned i = 0; i < GIR_COUNT_OF(steps); i++)
      k[i] = gir_float_like(b, steps[i], angle);
   return v4_multiply_add(b, GIR_ALU(b, ffract, v4_multiply_add(b, angle, k[0], k[1])), k[2], k[3]);
}

/* One fetch gives the gradients of two lanes. */
static struct gir_src derivative(struct gir_builder *b, enum gir_op op, struct gir_src x)
{
   struct gir_src lanes[GIR_MAX_COMPONENTS];
   for (unsigned first = 0; first < x.num_components; first += 2) {
      struct gir_src pair = gir_pick(x, 3u << first & gir_mask(x.num_components));
      pair = gir_build_alu(b, op, 0, &pair);
      for (unsigned i = 0; i < pair.num_components; i++)
         lanes[first + i] = gir_channel(pair, i);
   }
   return gir_vec(b, lanes, x.num_components);
}

static struct gir_src lower_alu(struct gir_builder *b, enum gir_op op, const struct gir_src *srcs)
{
   struct gir_src x = srcs[0];
   switch (op) {
   case GIR_OP_fceil: return GIR_ALU(b, fneg, GIR_ALU(b, ffloor, GIR_ALU(b, fneg, x)));
   case GIR_OP_fsum: return GIR_ALU(b, fdot, x, gir_float_like(b, 1, x));
   case GIR_OP_fddx:
   case GIR_OP_fddy: return derivative(b, op, x);
   case GIR_OP_fsin:
   case GIR_OP_fcos: x = reduce_angle(b, x); return v4_lower_alu(b, op, &x, false);
   default: return v4_lower_alu(b, op, srcs, false);
   }
}

/* ---- System values ---- */

static struct gir_src clip_position(struct gir_builder *b)
{
   struct gir_shader *shader = b->shader;
   uint32_t index = 0;
   while (index < shader->variables.count &&
          (shader->variables.items[index].mode != GIR_MODE_INPUT ||
           shader->variables.items[index].semantic != GIR_SEMANTIC_POSITION))
      index++;
   if (index == shader->variables.count) {
      gir_add_variable(
         shader,
         (struct gir_variable){ "gl_Position", gir_vector_type(shader, GIR_FLOAT, 32, 4),
                                GIR_MODE_INPUT, .location = gir_count_slots(shader, GIR_MODE_INPUT),
                                .semantic = GIR_SEMANTIC_POSITION });
   }
   return gir_load_input(b, shader->variables.items[index].location);
}

static struct gir_src frag_coord(struct gir_builder *b, unsigned live, bool y_follows_rows)
{
   struct gir_src window = v4_load_driver_slot(b, A2XX_DRIVER_WINDOW);
   struct gir_src pixel = GIR_ALU(b, fabs, gir_trim(gir_load_input(b, A2XX_GENERATED_INPUT), 2));
   struct gir_src signs = gir_build_const(
      b, (const uint64_t[]){ gir_float_bits(1), gir_float_bits(y_follows_rows ? 1 : -1) }, 2, 32);
   struct gir_src place = v4_multiply_add(b, pixel, signs, gir_trim(window, 2));
   struct gir_src lanes[] = { gir_channel(place, 0), gir_channel(place, 1), gir_undef(1, 32),
                              gir_undef(1, 32) };

   if (live >> 2) {
      struct gir_src clip = clip_position(b);
      lanes[3] = GIR_ALU(b, frcp, gir_channel(clip, 3));
      lanes[2] = v4_multiply_add(b, GIR_ALU(b, fmul, gir_channel(clip, 2), lanes[3]),
                                 gir_channel(window, 2), gir_channel(window, 3));
   }
   return gir_vec(b, lanes, 4);
}

/* The column's sign bit says, and only a reciprocal tells -0 from 0. */
static struct gir_src front_face(struct gir_builder *b)
{
   struct gir_src sign = GIR_ALU(b, frcp, gir_channel(gir_load_input(b, A2XX_GENERATED_INPUT), 0));
   return GIR_ALU(b, sge, sign, gir_imm_float(b, 0));
}

/* The sign of s is a flag. */
static struct gir_src point_coord(struct gir_builder *b)
{
   return GIR_ALU(b, fabs,
                  gir_swizzle(gir_load_input(b, A2XX_GENERATED_INPUT), GIR_SWIZZLE(2, 3, 0, 0), 2));
}

static bool is_system_value(const struct gir_impl *impl, const struct gir_instr *instr)
{
   (void)impl;
   return gir_is_intrinsic(instr, GIR_INTRINSIC_load_frag_coord) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_load_front_face) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_load_point_coord);
}

static struct gir_src lower_system_value(struct gir_rewriter *rw, gir_def def, bool y_follows_rows)
{
   switch (gir_instr(rw->old, def)->op) {
   case GIR_INTRINSIC_load_frag_coord: return frag_coord(rw->b, rw->live[def], y_follows_rows);
   case GIR_INTRINSIC_load_front_face: return front_face(rw->b);
   default: return point_coord(rw->b);
   }
}

bool a2xx_lower(struct gir_shader *shader, const struct a2xx_options *options)
{
   const struct v4_lowering lowering = {
      V4_OP(fceil) | V4_OP(fsum) | V4_OP(fsin) | V4_OP(fcos) | V4_OP(fddx) | V4_OP(fddy),
      is_system_value,
      lower_alu,
      lower_system_value,
      .zero_annuls = !options->preamble, /* the host makes NaN of 0 times infinity */
      .y_follows_rows = options->y_follows_rows,
      .negates_fddy = !options->y_follows_rows,
   };
   return v4_lower(shader, &lowering);
}
