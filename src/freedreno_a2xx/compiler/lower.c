/* One rewrite from the IR's float opcodes and system values to what the Adreno 2xx has. */
#include "freedreno_a2xx/compiler/steps.h"

#include <math.h>

/* What a binning variant has stored as its position so far. */
struct position {
   int64_t slot;
   struct gir_src value;
};

static struct gir_src load_input(struct gir_builder *b, uint32_t slot)
{
   return gir_build_intrinsic(b, GIR_INTRINSIC_load_input, 4, 32, NULL,
                              &(struct gir_indices){ .base = slot });
}

static struct gir_src generated(struct gir_builder *b)
{
   return load_input(b, A2XX_GENERATED_INPUT);
}

static struct gir_src multiply_add(struct gir_builder *b, struct gir_src x, struct gir_src y,
                                   struct gir_src z)
{
   return GIR_ALU(b, fadd, GIR_ALU(b, fmul, x, y), z);
}

/* ---- Arithmetic ---- */

/* The hardware's sine and cosine are proven only from -pi to pi. */
static struct gir_src reduce_angle(struct gir_builder *b, struct gir_src angle)
{
   static const double steps[] = { 1 / (2 * M_PI), 0.5, 2 * M_PI, -M_PI };
   struct gir_src k[GIR_COUNT_OF(steps)];
   for (unsigned i = 0; i < GIR_COUNT_OF(steps); i++)
      k[i] = gir_float_like(b, steps[i], angle);
   return multiply_add(b, GIR_ALU(b, ffract, multiply_add(b, angle, k[0], k[1])), k[2], k[3]);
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
   return load_input(b, shader->variables.items[index].location);
}

static struct gir_src frag_coord(struct gir_builder *b, unsigned live, bool y_follows_rows)
{
   struct gir_src window = v4_load_driver_slot(b, A2XX_DRIVER_WINDOW);
   struct gir_src pixel = GIR_ALU(b, fabs, gir_trim(generated(b), 2));
   struct gir_src signs = gir_build_const(
      b, (const uint64_t[]){ gir_float_bits(1), gir_float_bits(y_follows_rows ? 1 : -1) }, 2, 32);
   struct gir_src place = multiply_add(b, pixel, signs, gir_trim(window, 2));
   struct gir_src lanes[] = { gir_channel(place, 0), gir_channel(place, 1), gir_undef(1, 32),
                              gir_undef(1, 32) };

   if (live >> 2) {
      struct gir_src clip = clip_position(b);
      lanes[3] = GIR_ALU(b, frcp, gir_channel(clip, 3));
      lanes[2] = multiply_add(b, GIR_ALU(b, fmul, gir_channel(clip, 2), lanes[3]),
                              gir_channel(window, 2), gir_channel(window, 3));
   }
   return gir_vec(b, lanes, 4);
}

/* The column's sign bit says, and only a reciprocal tells -0 from 0. */
static struct gir_src front_face(struct gir_builder *b)
{
   struct gir_src sign = GIR_ALU(b, frcp, gir_channel(generated(b), 0));
   return GIR_ALU(b, sge, sign, gir_imm_float(b, 0));
}

/* The sign of s is a flag. */
static struct gir_src point_coord(struct gir_builder *b)
{
   return GIR_ALU(b, fabs, gir_swizzle(generated(b), GIR_SWIZZLE(2, 3, 0, 0), 2));
}

static void store_slot(struct gir_builder *b, uint32_t slot, struct gir_src value)
{
   gir_build_intrinsic(
      b, GIR_INTRINSIC_store_output, 0, 0, &value,
      &(struct gir_indices){ .base = slot, .write_mask = gir_mask(value.num_components) });
}

/* Behind the eye, the window position is negated. Beside the index go that sign, and what the
 * mirroring adds. */
static void store_binning_outputs(struct gir_builder *b, struct gir_src position)
{
   struct gir_src w = gir_channel(position, 3);
   struct gir_src behind = GIR_ALU(b, slt, w, gir_imm_float(b, 0));
   struct gir_src minus_two = gir_imm_float(b, -2);
   struct gir_src sign = multiply_add(b, behind, minus_two, gir_imm_float(b, 1));
   struct gir_src divided = GIR_ALU(b, fmul, position, GIR_ALU(b, frcp, GIR_ALU(b, fabs, w)));
   struct gir_src offset =
      GIR_ALU(b, fmul, v4_load_driver_slot(b, A2XX_DRIVER_VIEWPORT_OFFSET), sign);
   store_slot(b, A2XX_WINDOW_OUTPUT,
              multiply_add(b, divided, v4_load_driver_slot(b, A2XX_DRIVER_VIEWPORT_SCALE), offset));

   struct gir_src earlier = gir_channel(v4_load_driver_slot(b, A2XX_DRIVER_VERTEX_COUNT), 0);
   struct gir_src index = GIR_ALU(b, fadd, gir_channel(generated(b), 0), earlier);
   struct gir_src mirror = GIR_ALU(b, fmul, behind, gir_imm_float(b, 2 * A2XX_BIN_MIDDLE));
   store_slot(b, A2XX_INDEX_OUTPUT, gir_vec(b, (struct gir_src[]){ index, sign, mirror }, 3));
}

/* ---- The pass ---- */

static bool needs_lowering(const struct gir_impl *impl, const struct gir_instr *instr)
{
   if (gir_is_alu(instr, GIR_OP_fadd))
      return v4_adds_signed_lanes(impl, instr, true);
   if (instr->type == GIR_INSTR_INTRINSIC) {
      return instr->op == GIR_INTRINSIC_load_frag_coord ||
             instr->op == GIR_INTRINSIC_load_front_face ||
             instr->op == GIR_INTRINSIC_load_point_coord;
   }
   return instr->type == GIR_INSTR_ALU &&
          (instr->op == GIR_OP_fceil || instr->op == GIR_OP_fsum || instr->op == GIR_OP_fsin ||
           instr->op == GIR_OP_fcos || instr->op == GIR_OP_fddx || instr->op == GIR_OP_fddy ||
           v4_needs_lowering(instr));
}

static void note_position(struct gir_rewriter *rw, const struct gir_instr *store)
{
   struct position *position = rw->data;
   struct gir_indices indices = gir_unpack_indices(rw->old, store);
   if (indices.base != position->slot)
      return;

   struct gir_src stored = gir_rewrite_src(rw, gir_srcs(rw->old, store)[0]), lanes[V4_LANES];
   for (unsigned lane = 0; lane < V4_LANES; lane++)
      lanes[lane] = gir_channel(indices.write_mask >> lane & 1 ? stored : position->value, lane);
   position->value = gir_vec(rw->b, lanes, V4_LANES);
}

static struct gir_src lower_system_value(struct gir_rewriter *rw, gir_def def, bool y_follows_rows)
{
   switch (gir_instr(rw->old, def)->op) {
   case GIR_INTRINSIC_load_frag_coord: return frag_coord(rw->b, rw->live[def], y_follows_rows);
   case GIR_INTRINSIC_load_front_face: return front_face(rw->b);
   default: return point_coord(rw->b);
   }
}

static struct v4_lowering lowering_for(bool y_follows_rows)
{
   return (struct v4_lowering){ needs_lowering, lower_alu, lower_system_value, y_follows_rows,
                                .negates_fddy = !y_follows_rows };
}

static bool lower_for_binning(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_output))
      note_position(rw, instr);
   const struct v4_lowering lowering = lowering_for(false);
   return v4_lower_instr(rw, def, &lowering);
}

bool a2xx_lower(struct gir_shader *shader, bool binning, bool y_follows_rows)
{
   if (!binning)
      return v4_lower(shader, lowering_for(y_follows_rows));

   struct position position = { v4_find_output(shader, GIR_SEMANTIC_POSITION, 0),
                                gir_undef(4, 32) };
   struct gir_rewriter *rw =
      gir_rewrite_begin(shader, shader->entry->impl, lower_for_binning, &position);
   gir_rewrite_all(rw);
   store_binning_outputs(rw->b, position.value);
   return gir_rewrite_end(rw);
}
