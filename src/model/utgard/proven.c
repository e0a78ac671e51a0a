/* The rules for proven code: each unit's own encoding, then what the units of one instruction
 * may do together, then how instructions follow one another. */
#include "model/utgard/proven.h"

#include "lima_pp/isa/fields.h"
#include "model/utgard/traffic.h"
#include "util/bits.h"

struct checker {
   const struct pp_program *program;
   const struct pp_instr *instr;
   struct gir_diag *diag;
   bool refused; /* this instruction */
};

GIR_PRINTF(3, 4)
static void require(struct checker *c, bool holds, const char *format, ...)
{
   if (holds || c->refused)
      return;
   c->refused = true;

   struct gir_place place = { c->program->file, .word = c->instr->word, .in_binary = true };
   va_list args;
   va_start(args, format);
   gir_vfail(c->diag, place, GALLITE_ERROR_INVALID, format, args);
   va_end(args);
}

#define UNPROVEN(what) what " is unproven"

static const char *name_of(enum pp_unit unit)
{
   return pp_unit_infos[unit].name;
}

static bool is_zero(struct pp_src src)
{
   return !src.reg && !src.swizzle && !src.abs && !src.neg;
}

static void check_reserved(struct checker *c, const char *part, enum pp_layout layout)
{
   pp_for_each_field (field, layout) {
      if (!strncmp(field->name, "reserved", strlen("reserved")))
         require(c, !pp_member_get(c->instr, field), "%s: %s is not zero", part, field->name);
   }
}

static void check_builtin(struct checker *c, const struct pp_varying *varying)
{
   unsigned mask = varying->source == PP_SOURCE_FRAGCOORD    ? 0xf
                   : varying->source == PP_SOURCE_POINTCOORD ? 0x3
                                                             : 0x1;
   const char *name = pp_source_names[varying->source];
   require(c, varying->mask == mask, UNPROVEN("%s with mask 0x%x"), name, varying->mask);
   require(c, varying->size == PP_VARYING_4_LANES && !varying->index, UNPROVEN("an address for %s"),
           name);
   require(c, varying->src.reg == PP_REG_NONE, UNPROVEN("a run-time index for %s"), name);
   require(c, !pp_uses(c->instr, PP_UNIT_SAMPLER), UNPROVEN("sampling straight from %s"), name);
}

static void check_interpolation(struct checker *c, const struct pp_varying *varying)
{
   unsigned lanes = pp_varying_lanes(varying);
   require(c, varying->size == lanes - 1, UNPROVEN("varying size %u"), varying->size);
   bool reloads_tile = lanes == 2 && varying->mask == 0xf && pp_uses(c->instr, PP_UNIT_SAMPLER);
   require(c,
           varying->mask == gir_mask(lanes) || (lanes == 4 && varying->mask == 0x7) || reloads_tile,
           UNPROVEN("mask 0x%x on a varying of %u lanes"), varying->mask, lanes);
   require(c, varying->index * lanes < 4 * PP_VARYING_SLOTS, "there is no varying slot %u",
           varying->index * lanes / 4);
   require(c, varying->src.reg == PP_REG_NONE || lanes == 4,
           UNPROVEN("a run-time index for a narrow varying"));
}

static void check_varying(struct checker *c, const struct pp_varying *varying)
{
   const char *name = pp_source_names[varying->source];
   switch (varying->source) {
   case PP_SOURCE_VAR: break;
   case PP_SOURCE_FRAGCOORD:
   case PP_SOURCE_POINTCOORD:
   case PP_SOURCE_FACING: check_builtin(c, varying); break;
   case PP_SOURCE_VAR_DIV_Z:
   case PP_SOURCE_VAR_DIV_W:
   case PP_SOURCE_VAR_CUBE:
   case PP_SOURCE_REG:
   case PP_SOURCE_REG_DIV_Z:
   case PP_SOURCE_REG_DIV_W:
   case PP_SOURCE_REG_CUBE:
      require(c, varying->dest == PP_REG_NONE && pp_uses(c->instr, PP_UNIT_SAMPLER),
              "%s is proven only as the sampler's coordinate, with no destination", name);
      break;
   default: require(c, false, UNPROVEN("varying source %s"), name);
   }

   if (pp_source_reads_reg(varying->source)) {
      require(c, !varying->src.abs && !varying->src.neg, UNPROVEN("a modifier on a coordinate"));
      require(c, !varying->mask, UNPROVEN("%s with mask 0x%x"), name, varying->mask);
      return;
   }
   require(c, varying->src.reg != PP_REG_NONE || !varying->src.swizzle,
           "varying: the unused index lane is not zero");
   if (!pp_source_is_builtin(varying->source))
      check_interpolation(c, varying);
}

static void check_sampler(struct checker *c, const struct pp_sampler *sampler)
{
   enum pp_source source = c->instr->varying.source;
   bool cube = source == PP_SOURCE_VAR_CUBE || source == PP_SOURCE_REG_CUBE;
   require(c, pp_uses(c->instr, PP_UNIT_VARYING), "the sampler needs the varying unit's result");
   require(c, sampler->type == (cube ? PP_SAMPLER_CUBE : PP_SAMPLER_PLAIN),
           "sampler type %u does not go with a %s coordinate", sampler->type,
           pp_source_names[source]);
   require(c, !sampler->has_offset && is_zero(sampler->offset),
           UNPROVEN("a run-time sampler index"));
   require(c, sampler->lod_mode >= PP_LOD_BIAS || (!sampler->lod_mode && is_zero(sampler->lod)),
           "sampler: the unused level of detail is not zero");
   require(c, sampler->magic == PP_SAMPLER_MAGIC, UNPROVEN("sampler magic 0x%x"), sampler->magic);
}

static void check_stack_access(struct checker *c, const struct pp_access *access)
{
   require(c, access->space == PP_SPACE_STACK, UNPROVEN("this access to space %u"), access->space);
   require(c, !access->has_offset, UNPROVEN("a run-time index into the stack"));
   require(c, (int16_t)access->index < 0, "stack indices are negative, but this is %u",
           access->index);
}

static void check_load(struct checker *c, const struct pp_access *load)
{
   require(c, load->size == PP_ACCESS_4_LANES, UNPROVEN("a load of other than four lanes"));
   if (load->space == PP_SPACE_UNIFORM)
      require(c, (int16_t)load->index >= 0, UNPROVEN("a negative uniform index"));
   else
      check_stack_access(c, load);
}

static void check_store(struct checker *c, const struct pp_access *store)
{
   require(c, store->kind != PP_STORE_READ_FRAMEBUFFER, UNPROVEN("reading the framebuffer"));
   require(c, store->kind == PP_STORE_WRITE, UNPROVEN("store kind %u"), store->kind);
   require(c, store->size <= PP_ACCESS_4_LANES, UNPROVEN("store size %u"), store->size);
   require(c, !store->src.swizzle, UNPROVEN("a store that starts after lane x"));
   check_stack_access(c, store);
}

static bool selects(const struct pp_instr *instr, enum pp_unit adder)
{
   return pp_uses(instr, adder) && pp_alu_op(instr, adder) == PP_OP_SEL;
}

static void check_product_use(struct checker *c, enum pp_unit reader, enum pp_unit multiplier)
{
   require(c, pp_uses(c->instr, multiplier), "%s reads ^%s, which this instruction does not make",
           name_of(reader), name_of(multiplier));
   require(c, !PP_ALU(c->instr, multiplier)->mask,
           UNPROVEN("%s both writing a register and feeding an adder"), name_of(multiplier));
}

static void check_adder(struct checker *c, enum pp_unit unit, enum pp_op op)
{
   const struct pp_alu *alu = PP_ALU(c->instr, unit);
   bool vector = unit == PP_UNIT_VADD;
   require(c, alu->mask, UNPROVEN("%s writing nothing"), name_of(unit));

   if (alu->from_mul) {
      check_product_use(c, unit, vector ? PP_UNIT_VMUL : PP_UNIT_SMUL);
      require(c, !alu->a.reg && (vector || !alu->a.swizzle),
              "%s: the unused register of operand A is not zero", name_of(unit));
   }
   if (op == PP_OP_SEL) {
      check_product_use(c, unit, PP_UNIT_SMUL);
      require(c, !vector || !alu->from_mul, UNPROVEN("selecting ^vmul"));
      require(c, !vector || !selects(c->instr, PP_UNIT_SADD), UNPROVEN("selecting in both adders"));
   }
   if (op == PP_OP_SUM3 || op == PP_OP_SUM4)
      require(c, gir_count_bits(alu->mask) == 1, UNPROVEN("a sum into several lanes"));
   if (op == PP_OP_DFDX || op == PP_OP_DFDY) {
      bool opposite = !alu->from_mul && alu->a.reg == alu->b.reg && alu->a.abs == alu->b.abs &&
                      alu->a.swizzle == alu->b.swizzle && alu->a.neg != alu->b.neg;
      require(c, opposite, "a derivative's operands must be each other's negation");
   }
}

static void check_alu(struct checker *c, enum pp_unit unit)
{
   const struct pp_alu *alu = PP_ALU(c->instr, unit);
   enum pp_op op = pp_alu_op(c->instr, unit);
   const struct pp_op_info *info = &pp_op_infos[op];
   require(c, op != PP_OP_UNKNOWN, UNPROVEN("opcode %u in %s"), alu->opcode, name_of(unit));
   require(c, info->proven_units >> unit & 1, UNPROVEN("%s in %s"), info->name, name_of(unit));
   require(c, info->operands == 2 || is_zero(alu->b), "%s: the unused operand B is not zero",
           name_of(unit));

   if (PP_ADDS >> unit & 1)
      check_adder(c, unit, op);
   if (alu->form & PP_COMBINE_VECTOR_DEST) {
      require(c, op == PP_OP_MUL, UNPROVEN("a vector result of %s"), info->name);
      require(c, gir_count_bits(alu->mask) == 1,
              UNPROVEN("a combine multiply into other than one lane"));
   }
}

static void check_branch(struct checker *c, const struct pp_branch *branch)
{
   const struct pp_instr *instr = c->instr;
   if (branch->condition == PP_ALWAYS)
      require(c, is_zero(branch->a) && is_zero(branch->b), "branch: unused operands are not zero");

   if (branch->kind == PP_BRANCH_DISCARD) {
      require(c,
              branch->condition == PP_ALWAYS && branch->magic == PP_DISCARD_MAGIC &&
                 !branch->target && !branch->target_length,
              UNPROVEN("this encoding of a discard"));
      require(c, instr->stop && instr->units == 1u << PP_UNIT_BRANCH,
              "a discard needs an instruction of its own, with stop");
      return;
   }

   require(c, branch->kind == PP_BRANCH_JUMP && !branch->magic && branch->condition,
           UNPROVEN("this encoding of a branch"));
   require(c, !instr->stop, UNPROVEN("a branch together with stop"));
   require(c, !pp_uses(instr, PP_UNIT_COMBINE), UNPROVEN("a branch together with combine"));
   require(c, branch->target_index != PP_NO_TARGET,
           "the target is not the start of an instruction");
   if (branch->target_index != PP_NO_TARGET) {
      unsigned length = c->program->instrs[branch->target_index].length;
      require(c, branch->target_length == length,
              "target_length is %u, but the target has %u words", branch->target_length, length);
   }
}

static void check_unit(struct checker *c, enum pp_unit unit)
{
   check_reserved(c, name_of(unit), pp_layout_of(c->instr, unit));
   switch (unit) {
   case PP_UNIT_VARYING: check_varying(c, &c->instr->varying); break;
   case PP_UNIT_SAMPLER: check_sampler(c, &c->instr->sampler); break;
   case PP_UNIT_UNIFORM: check_load(c, &c->instr->uniform); break;
   case PP_UNIT_STORE: check_store(c, &c->instr->store); break;
   case PP_UNIT_BRANCH: check_branch(c, &c->instr->branch); break;
   case PP_UNIT_CONST0: break;
   case PP_UNIT_CONST1:
      require(c, pp_uses(c->instr, PP_UNIT_CONST0), UNPROVEN("const1 without const0"));
      break;
   default: check_alu(c, unit); break;
   }
}

static void check_registers(struct checker *c, enum pp_unit unit, const struct pp_traffic *traffic)
{
   static const enum pp_unit makers[] = { PP_UNIT_CONST0, PP_UNIT_CONST1, PP_UNIT_SAMPLER,
                                          PP_UNIT_UNIFORM };
   bool sees_pipeline = (PP_ALUS | 1 << PP_UNIT_BRANCH) >> unit & 1;

   for (unsigned reg = PP_REG_COUNT; reg <= PP_REG_UNIFORM; reg++) {
      uint64_t lanes = pp_reg_lanes(reg, 0xf);
      require(c, !(traffic->writes[unit] & lanes), "%s cannot write register %u", name_of(unit),
              reg);
      if (!(traffic->reads[unit] & lanes))
         continue;
      if (reg < PP_REG_CONST0 || !sees_pipeline) {
         require(c, false, "%s cannot read register %u", name_of(unit), reg);
      } else {
         enum pp_unit maker = makers[reg - PP_REG_CONST0];
         require(c, pp_uses(c->instr, maker), "%s reads the result of %s, which is not enabled",
                 name_of(unit), name_of(maker));
      }
   }
}

/* Whether `reader` is known to get either the old or the new value of a lane that `writer` sets. */
static bool order_is_proven(enum pp_unit writer, enum pp_unit reader)
{
   unsigned write_stage = pp_unit_infos[writer].stage, read_stage = pp_unit_infos[reader].stage;
   if (read_stage <= write_stage)
      return read_stage < write_stage;
   return writer == PP_UNIT_VARYING ? reader >= PP_UNIT_VMUL : reader >= PP_UNIT_COMBINE;
}

static void check_pair(struct checker *c, enum pp_unit writer, enum pp_unit other,
                       const struct pp_traffic *traffic)
{
   /* Mesa 22.3 lets an ALU unit overwrite the varying that its instruction has loaded. */
   bool overwrites_varying = writer == PP_UNIT_VARYING || other == PP_UNIT_VARYING;
   require(c, !(traffic->writes[writer] & traffic->writes[other]) || overwrites_varying,
           UNPROVEN("%s and %s writing the same lane"), name_of(writer), name_of(other));
   require(c, !(traffic->writes[writer] & traffic->reads[other]) || order_is_proven(writer, other),
           UNPROVEN("%s reading a lane that %s writes in the same instruction"), name_of(other),
           name_of(writer));
}

static void check_control(struct checker *c)
{
   const struct pp_instr *instr = c->instr;
   bool last = instr == &c->program->instrs[c->program->count - 1];
   unsigned next_length = last ? 0 : instr[1].length;

   check_reserved(c, "control", PP_LAYOUT_CONTROL);
   require(c, instr->units, UNPROVEN("an instruction with no unit"));
   require(c, !instr->padding, "the padding is not zero");
   require(c, instr->next_length == next_length, "next_length is %u, but must be %u",
           instr->next_length, next_length);
   require(c, instr->prefetch == !last, "prefetch must be set in all but the last instruction");
   require(c, instr->sync == pp_needs_sync(instr),
           "sync must be set on samples and derivatives, and only there");
   require(c, !last || instr->stop || (pp_jumps(instr) && instr->branch.condition == PP_ALWAYS),
           "execution runs off the end of the program");
}

static void check_instr(struct checker *c)
{
   struct pp_traffic traffic = pp_traffic_of(c->instr);
   gir_for_each_bit (unit, c->instr->units)
      check_unit(c, unit);
   gir_for_each_bit (unit, c->instr->units) {
      check_registers(c, unit, &traffic);
      gir_for_each_bit (other, c->instr->units & ~(1u << unit))
         check_pair(c, unit, other, &traffic);
   }
   check_control(c);
}

bool pp_check_proven(const struct pp_program *program, struct gir_diag *diag)
{
   bool proven = true;
   unsigned output_stops = 0;
   for (uint32_t i = 0; i < program->count; i++) {
      struct checker c = { program, &program->instrs[i], diag };
      check_instr(&c);
      if (c.instr->stop && !pp_uses(c.instr, PP_UNIT_BRANCH))
         require(&c, !output_stops++, UNPROVEN("a second stop that gives outputs"));
      proven &= !c.refused;
   }
   return proven;
}
