/* Works out lane traffic from the instruction alone, independently of any compiler's view. */
#include "model/utgard/traffic.h"

#include "util/bits.h"

static unsigned swizzled(struct pp_src src, unsigned result_lanes)
{
   unsigned lanes = 0;
   gir_for_each_bit (lane, result_lanes)
      lanes |= 1u << pp_src_lane(src, lane);
   return lanes;
}

static uint64_t read_of(struct pp_src src, unsigned result_lanes)
{
   return pp_reg_lanes(src.reg, swizzled(src, result_lanes));
}

unsigned pp_lanes_used(const struct pp_instr *instr, enum pp_unit unit)
{
   enum pp_op op = pp_alu_op(instr, unit);
   if (!pp_alu_shape(instr, unit).dest)
      return 1;
   if (op == PP_OP_SUM3 || op == PP_OP_SUM4)
      return op == PP_OP_SUM3 ? 0x7 : 0xf;

   const struct pp_alu *vadd = PP_ALU(instr, PP_UNIT_VADD);
   if (unit == PP_UNIT_VMUL && pp_uses(instr, PP_UNIT_VADD) && vadd->from_mul)
      return PP_ALU(instr, unit)->mask | swizzled(vadd->a, pp_lanes_used(instr, PP_UNIT_VADD));
   return PP_ALU(instr, unit)->mask;
}

static uint64_t alu_reads(const struct pp_instr *instr, enum pp_unit unit)
{
   const struct pp_alu *alu = PP_ALU(instr, unit);
   struct pp_shape vector = pp_alu_shape(instr, unit);
   unsigned lanes = pp_lanes_used(instr, unit);

   uint64_t reads = alu->from_mul ? 0 : read_of(alu->a, vector.a ? lanes : 1);
   if (pp_op_infos[pp_alu_op(instr, unit)].operands == 2)
      reads |= read_of(alu->b, vector.b ? lanes : 1);
   return reads;
}

static uint64_t unit_reads(const struct pp_instr *instr, enum pp_unit unit)
{
   switch (unit) {
   case PP_UNIT_VARYING:
      if (pp_source_reads_reg(instr->varying.source))
         return read_of(instr->varying.src, 0xf);
      return read_of(instr->varying.src, instr->varying.src.reg != PP_REG_NONE);
   case PP_UNIT_SAMPLER: return read_of(instr->sampler.lod, instr->sampler.lod_mode != PP_LOD_AUTO);
   case PP_UNIT_UNIFORM: return read_of(instr->uniform.offset, instr->uniform.has_offset);
   case PP_UNIT_STORE:
      return pp_reg_lanes(instr->store.src.reg, gir_mask(pp_access_lanes(&instr->store)));
   case PP_UNIT_BRANCH:
      if (instr->branch.condition == PP_ALWAYS)
         return 0;
      return read_of(instr->branch.a, 1) | read_of(instr->branch.b, 1);
   case PP_UNIT_CONST0:
   case PP_UNIT_CONST1: return 0;
   default: return alu_reads(instr, unit);
   }
}

struct pp_traffic pp_traffic_of(const struct pp_instr *instr)
{
   struct pp_traffic traffic = { 0 };
   gir_for_each_bit (unit, instr->units)
      traffic.reads[unit] = unit_reads(instr, unit);
   gir_for_each_bit (unit, instr->units & PP_ALUS) {
      traffic.writes[unit] =
         pp_reg_lanes(PP_ALU(instr, unit)->dest, pp_alu_written_lanes(instr, unit));
   }
   if (pp_uses(instr, PP_UNIT_VARYING) && instr->varying.dest != PP_REG_NONE)
      traffic.writes[PP_UNIT_VARYING] = pp_reg_lanes(instr->varying.dest, instr->varying.mask);
   return traffic;
}
