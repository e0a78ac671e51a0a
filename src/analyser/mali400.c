/* What each instruction of the Utgard PP does with its units and registers. */
#include "analyser/listing.h"
#include "lima_pp/compiler/compile.h"
#include "lima_pp/isa/isa.h"

_Static_assert((int)PP_UNIT_COUNT <= AN_MAX_UNITS, "a step has room for every unit");

enum { X = 1, XY = 3, XYZ = 7, XYW = 11, XYZW = 15 };

/* A scalar operand's swizzle is its lane, so it reads as lane x. */
static void read_src(struct an_step *step, struct pp_src src, unsigned lanes)
{
   if (src.reg < PP_REG_COUNT)
      an_read(step, src.reg, src.swizzle, lanes);
}

/* A plain coordinate may have a third lane; if not, that repeats the first. */
static unsigned coordinate_lanes(enum pp_source source)
{
   return source == PP_SOURCE_REG ? XY : source == PP_SOURCE_REG_DIV_W ? XYW : XYZ;
}

static void decode_varying(struct an_step *step, const struct pp_varying *varying)
{
   bool from_reg = pp_source_reads_reg(varying->source);
   step->lanes[PP_UNIT_VARYING] =
      from_reg ? coordinate_lanes(varying->source) : gir_mask(pp_varying_lanes(varying));
   read_src(step, varying->src, from_reg ? XYZ | coordinate_lanes(varying->source) : X);
   if (varying->dest != PP_REG_NONE) {
      step->lanes[PP_UNIT_VARYING] = varying->mask;
      an_add_lanes(&step->writes, varying->dest, varying->mask);
   }
}

/* The lanes of its vector operands that an ALU works on. */
static unsigned worked_lanes(const struct pp_instr *instr, enum pp_unit unit)
{
   enum pp_op op = pp_alu_op(instr, unit);
   if (op == PP_OP_SUM3 || op == PP_OP_SUM4)
      return op == PP_OP_SUM3 ? XYZ : XYZW;
   return pp_alu_written_lanes(instr, unit);
}

static unsigned forwarded_lanes(const struct pp_instr *instr)
{
   const struct pp_alu *adder = PP_ALU(instr, PP_UNIT_VADD);
   unsigned lanes = 0;
   gir_for_each_bit (lane, adder->from_mul ? worked_lanes(instr, PP_UNIT_VADD) : 0)
      lanes |= 1u << pp_src_lane(adder->a, lane);
   return lanes;
}

static void decode_alu(struct an_step *step, const struct pp_instr *instr, enum pp_unit unit)
{
   const struct pp_alu *alu = PP_ALU(instr, unit);
   struct pp_shape is_vector = pp_alu_shape(instr, unit);
   unsigned lanes = worked_lanes(instr, unit) | (unit == PP_UNIT_VMUL ? forwarded_lanes(instr) : 0);
   step->lanes[unit] = lanes;
   if (!alu->from_mul)
      read_src(step, alu->a, is_vector.a ? lanes : X);
   if (pp_op_infos[pp_alu_op(instr, unit)].operands == 2)
      read_src(step, alu->b, is_vector.b ? lanes : X);
   an_add_lanes(&step->writes, alu->dest, pp_alu_written_lanes(instr, unit));
}

static void decode_branch(struct an_step *step, const struct pp_instr *instr)
{
   if (!pp_jumps(instr))
      return;
   step->target = instr->branch.target_index;
   step->goes_on = instr->branch.condition != PP_ALWAYS;
   if (step->goes_on) {
      read_src(step, instr->branch.a, X);
      read_src(step, instr->branch.b, X);
   }
}

static void decode_unit(struct an_listing *listing, struct an_step *step,
                        const struct pp_instr *instr, enum pp_unit unit)
{
   switch (unit) {
   case PP_UNIT_VARYING: decode_varying(step, &instr->varying); break;
   case PP_UNIT_SAMPLER:
      read_src(step, instr->sampler.lod, instr->sampler.lod_mode == PP_LOD_AUTO ? 0 : X);
      listing->textures = GIR_MAX(listing->textures, instr->sampler.index + 1u);
      break;
   case PP_UNIT_UNIFORM:
      read_src(step, instr->uniform.offset, instr->uniform.has_offset ? X : 0);
      listing->fills += instr->uniform.space == PP_SPACE_STACK;
      break;
   case PP_UNIT_STORE:
      read_src(step, (struct pp_src){ instr->store.src.reg, PP_SWIZZLE_XYZW },
               gir_mask(pp_access_lanes(&instr->store)));
      listing->spills++;
      break;
   case PP_UNIT_BRANCH: decode_branch(step, instr); break;
   case PP_UNIT_CONST0:
   case PP_UNIT_CONST1: break;
   default: decode_alu(step, instr, unit); break;
   }
}

static void decode_instr(struct an_listing *listing, const struct pp_instr *instr)
{
   const struct pp_binary *binary = listing->program->code;
   struct an_step *step = an_add_step(listing, true);
   step->units = instr->units;
   step->locs = v4_mapped_locs(&binary->source_map, listing->steps.count - 1);
   gir_for_each_bit (unit, instr->units)
      decode_unit(listing, step, instr, unit);

   step->goes_on &= !instr->stop;
   if (instr->stop && !pp_uses(instr, PP_UNIT_BRANCH)) {
      an_read(step, binary->color_register, PP_SWIZZLE_XYZW, binary->writes_color ? XYZW : 0);
      an_read(step, binary->depth_register, PP_SWIZZLE_XYZW, binary->writes_depth ? X : 0);
   }
}

static void list_limits(struct an_listing *listing)
{
   const struct pp_binary *binary = listing->program->code;
   const struct an_limit limits[] = {
      { "registers", binary->num_registers, PP_REG_COUNT },
      { "varyings", binary->num_varyings, PP_VARYING_SLOTS },
      { "uniforms", binary->num_uniforms, PP_MAX_UNIFORM_SLOTS },
      { "textures", listing->textures, PP_MAX_SAMPLERS },
   };
   memcpy(listing->limits, limits, sizeof(limits));
}

void an_decode_mali400(struct isa_code code, struct an_listing *listing)
{
   for (enum pp_unit unit = 0; unit < PP_UNIT_COUNT; unit++) {
      bool is_vector = unit == PP_UNIT_VARYING || unit == PP_UNIT_VMUL || unit == PP_UNIT_VADD;
      listing->units[listing->num_units++] =
         (struct an_unit){ pp_unit_infos[unit].name, is_vector };
   }

   struct pp_program program = { 0 };
   pp_decode_program(code, listing->arena, &program, &listing->program->diag);
   for (uint32_t i = 0; i < program.count; i++)
      decode_instr(listing, &program.instrs[i]);
   list_limits(listing);
}
