/* ALU instructions: gir_eval_alu() gives the bits, and this file says which of them are defined. */
#include "ir/interp/machine.h"

/* These move all 64 bits of a lane, so that pointers pass through them. */
static void move_lanes(const struct gir_frame *frame, const struct gir_instr *instr,
                       unsigned invocation, struct gir_value *result)
{
   const struct gir_src *srcs = gir_srcs(frame->impl, instr);
   for (unsigned lane = 0; lane < instr->num_components; lane++) {
      struct gir_value moved;
      gir_frame_read(frame, instr->op == GIR_OP_vec ? srcs[lane] : gir_channel(srcs[0], lane),
                     invocation, &moved);
      if (instr->op == GIR_OP_bcsel) {
         result->undefined |= moved.undefined << lane;
         gir_frame_read(frame, gir_channel(srcs[moved.lanes[0] ? 1 : 2], lane), invocation, &moved);
      }
      result->lanes[lane] = moved.lanes[0];
      result->undefined |= moved.undefined << lane;
   }
}

static bool lane_is(const struct gir_value *value, unsigned lane, uint64_t bits)
{
   return !(value->undefined >> lane & 1) && value->lanes[lane] == bits;
}

/* `any` is whether the lane is undefined in some operand. */
static bool lane_is_undefined(const struct gir_instr *instr, const struct gir_value *in,
                              unsigned lane, bool any)
{
   switch (instr->op) {
   case GIR_OP_iand:
   case GIR_OP_ior: {
      uint64_t decisive = gir_lane_from_int(instr->op == GIR_OP_ior ? -1 : 0, instr->bit_size);
      return any && !lane_is(&in[0], lane, decisive) && !lane_is(&in[1], lane, decisive);
   }
   case GIR_OP_fcsel: {
      unsigned chosen = gir_lane_as_float(in[0].lanes[lane], instr->bit_size) != 0 ? 1 : 2;
      return (in[0].undefined | in[chosen].undefined) >> lane & 1;
   }
   case GIR_OP_idiv:
   case GIR_OP_irem: return any || !in[1].lanes[lane];
   case GIR_OP_ibitfield_extract:
   case GIR_OP_ubitfield_extract:
   case GIR_OP_bitfield_insert:
      return any || in[instr->num_srcs - 2].lanes[lane] + in[instr->num_srcs - 1].lanes[lane] > 32;
   default: return any;
   }
}

static unsigned undefined_lanes(const struct gir_instr *instr, const struct gir_value *in)
{
   unsigned any = 0, undefined = 0;
   for (unsigned i = 0; i < instr->num_srcs; i++)
      any |= in[i].undefined;
   if (gir_op_has(instr->op, GIR_REDUCES))
      return any != 0;

   for (unsigned lane = 0; lane < instr->num_components; lane++)
      undefined |= (unsigned)lane_is_undefined(instr, in, lane, any >> lane & 1) << lane;
   return undefined;
}

static void differentiate(const struct gir_interp *interp, const struct gir_instr *instr,
                          unsigned invocation, struct gir_value *result)
{
   enum gir_quad_axis axis =
      instr->op == GIR_OP_fddx || instr->op == GIR_OP_fddx_fine ? GIR_QUAD_X : GIR_QUAD_Y;
   unsigned low = invocation & ~axis, high = invocation | axis;
   if (!(interp->active >> (invocation ^ axis) & 1))
      low = high = invocation;

   struct gir_src src = *gir_srcs(interp->frame->impl, instr);
   struct gir_value from, to;
   gir_frame_read(interp->frame, src, low, &from);
   gir_frame_read(interp->frame, src, high, &to);
   for (unsigned lane = 0; lane < src.num_components; lane++) {
      double difference = gir_lane_as_float(to.lanes[lane], src.bit_size) -
                          gir_lane_as_float(from.lanes[lane], src.bit_size);
      result->lanes[lane] = gir_lane_from_float(difference, src.bit_size);
   }
   result->undefined =
      gir_quad_is_whole(interp) ? from.undefined | to.undefined : gir_mask(src.num_components);
}

static void compute(const struct gir_interp *interp, const struct gir_instr *instr,
                    unsigned invocation, struct gir_value *result)
{
   const struct gir_src *srcs = gir_srcs(interp->frame->impl, instr);
   struct gir_value in[GIR_MAX_ALU_SRCS];
   struct gir_operand operands[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < instr->num_srcs; i++) {
      gir_frame_read(interp->frame, srcs[i], invocation, &in[i]);
      operands[i] = (struct gir_operand){ in[i].lanes, srcs[i].bit_size };
   }

   if (gir_op_has(instr->op, GIR_DERIVATIVE) && interp->is_quad) {
      differentiate(interp, instr, invocation, result);
   } else {
      gir_eval_alu(instr->op, srcs[0].num_components, operands, instr->bit_size, result->lanes);
      result->undefined = undefined_lanes(instr, in);
   }

   const struct gir_run *run = interp->run;
   const struct gir_op_info *info = &gir_op_infos[instr->op];
   if (run->float_step && (info->result_type == GIR_FLOAT || info->src_types[0] == GIR_FLOAT)) {
      struct gir_float_step step = { instr,    invocation,    srcs[0].num_components,
                                     operands, result->lanes, result->undefined };
      run->float_step(run->data, &step);
      result->undefined = step.undefined;
   }
}

void gir_exec_alu(struct gir_interp *interp, gir_def def)
{
   const struct gir_instr *instr = gir_instr(interp->frame->impl, def);
   gir_for_each_bit (invocation, interp->active) {
      struct gir_value result;
      result.undefined = 0;
      if (gir_op_infos[instr->op].result_type == GIR_ANY)
         move_lanes(interp->frame, instr, invocation, &result);
      else
         compute(interp, instr, invocation, &result);
      gir_frame_write(interp->frame, def, invocation, &result);
   }
}
