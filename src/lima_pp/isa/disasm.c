/* Prints machine code as assembly that gives the same bytes again.
 *
 * A statement shows what its unit does and leaves out the rest: ignored fields, announced lengths.
 * To lose nothing, the program is printed once and read back, and the final text spells out in
 * braces each field that came back different. So no printing routine needs to know about junk. */
#include "lima_pp/isa/assembly.h"
#include "lima_pp/isa/fields.h"
#include "lima_pp/isa/syntax.h"
#include "util/half.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void print_reg(struct gir_text *out, unsigned reg)
{
   if (reg >= PP_REG_CONST0)
      gir_text_printf(out, "%s", pp_pipeline_reg_names[reg - PP_REG_CONST0]);
   else
      gir_text_printf(out, "$%u", reg);
}

static void print_lanes(struct gir_text *out, unsigned mask)
{
   if (mask)
      gir_text_printf(out, ".");
   gir_for_each_bit (lane, mask)
      gir_text_append(out, &pp_lane_names[lane], 1);
}

/* The last letter of a short swizzle repeats. */
static void print_swizzle(struct gir_text *out, struct pp_src src)
{
   if (src.swizzle == PP_SWIZZLE_XYZW)
      return;
   unsigned count = src.swizzle == 0x55 * pp_src_lane(src, 0) ? 1 : 4;
   gir_text_printf(out, ".");
   for (unsigned i = 0; i < count; i++)
      gir_text_append(out, &pp_lane_names[pp_src_lane(src, i)], 1);
}

static void print_scalar(struct gir_text *out, struct pp_src src)
{
   print_reg(out, src.reg);
   print_lanes(out, 1u << src.swizzle);
}

static void print_operand(struct gir_text *out, struct pp_src src, bool vector, const char *product)
{
   gir_text_printf(out, "%s%s", src.neg ? "-" : "", src.abs ? "abs(" : "");
   if (!product)
      print_reg(out, src.reg);
   else
      gir_text_printf(out, "%s", product);

   if (vector)
      print_swizzle(out, src);
   else if (!product)
      print_lanes(out, 1u << src.swizzle);
   if (src.abs)
      gir_text_printf(out, ")");
}

static void print_dest(struct gir_text *out, unsigned reg, unsigned mask, const char *nowhere)
{
   if (mask)
      gir_text_printf(out, "$%u", reg);
   else
      gir_text_printf(out, "%s", nowhere);
   print_lanes(out, mask == 0xf ? 0 : mask);
}

/* `index` counts groups of `lanes`; the text counts vec4 slots and names the lanes. */
static void print_address(struct gir_text *out, int index, unsigned lanes,
                          const struct pp_src *offset)
{
   int first = index * (int)lanes, lane = first & 3;
   gir_text_printf(out, "[%d", (first - lane) / 4);
   if (offset) {
      gir_text_printf(out, " + ");
      print_scalar(out, *offset);
   }
   gir_text_printf(out, "]");
   print_lanes(out, lanes == 4 ? 0 : gir_mask(lanes) << lane);
}

static void print_varying(struct gir_text *out, const struct pp_varying *varying)
{
   if (varying->dest == PP_REG_NONE) {
      gir_text_printf(out, "_");
      print_lanes(out, varying->mask);
   } else {
      print_dest(out, varying->dest, varying->mask, "_");
   }
   gir_text_printf(out, " = %s", pp_source_names[varying->source]);

   if (pp_source_reads_reg(varying->source)) {
      gir_text_printf(out, " ");
      print_operand(out, varying->src, true, NULL);
   } else if (!pp_source_is_builtin(varying->source)) {
      print_address(out, varying->index, pp_varying_lanes(varying),
                    varying->src.reg == PP_REG_NONE ? NULL : &varying->src);
   }
}

static void print_sampler(struct gir_text *out, const struct pp_sampler *sampler)
{
   gir_text_printf(out, sampler->type == PP_SAMPLER_CUBE ? "cube" : "texture");
   print_address(out, sampler->index, 4, sampler->has_offset ? &sampler->offset : NULL);
   if (sampler->lod_mode >= PP_LOD_BIAS) {
      gir_text_printf(out, sampler->lod_mode == PP_LOD_BIAS ? ", bias " : ", lod ");
      print_scalar(out, sampler->lod);
   }
}

static void print_access(struct gir_text *out, const struct pp_access *access)
{
   gir_text_printf(out, access->space == PP_SPACE_STACK ? "stack" : "table");
   print_address(out, (int16_t)access->index, pp_access_lanes(access),
                 access->has_offset ? &access->offset : NULL);
}

static void print_store(struct gir_text *out, const struct pp_access *store)
{
   if (store->kind == PP_STORE_READ_FRAMEBUFFER) {
      gir_text_printf(out, "$%u = %s", store->src.reg, store->space & 1 ? "color" : "depth");
      return;
   }
   print_access(out, store);
   gir_text_printf(out, " = ");
   print_reg(out, store->src.reg);
   print_lanes(out, store->src.swizzle ? 1u << store->src.swizzle : 0);
}

static void print_alu(struct gir_text *out, const struct pp_instr *instr, enum pp_unit unit)
{
   const struct pp_alu *alu = PP_ALU(instr, unit);
   struct pp_shape vector = pp_alu_shape(instr, unit);
   enum pp_op op = pp_alu_op(instr, unit);

   print_dest(out, alu->dest, pp_alu_written_lanes(instr, unit),
              PP_MULS >> unit & 1 ? pp_product_name(unit) : "_");
   gir_text_printf(out, " = %s", pp_op_infos[op].name);
   if (op == PP_OP_UNKNOWN)
      gir_text_printf(out, ".%u", alu->opcode);
   if (alu->form == PP_COMBINE_VECTOR_DEST)
      gir_text_printf(out, ".vec");
   gir_text_printf(out, "%s ", alu->outmod ? pp_outmod_names[alu->outmod] : "");

   print_operand(out, alu->a, vector.a, alu->from_mul ? pp_product_name(unit) : NULL);
   if (pp_op_infos[op].operands == 2) {
      gir_text_printf(out, ", ");
      print_operand(out, alu->b, vector.b, NULL);
   }
}

static void print_branch(struct gir_text *out, const struct pp_branch *branch)
{
   if (branch->kind == PP_BRANCH_DISCARD) {
      gir_text_printf(out, "discard");
      return;
   }
   if (branch->target_index == PP_NO_TARGET)
      gir_text_printf(out, "?");
   else
      gir_text_printf(out, "L%u", branch->target_index);

   if (branch->condition != PP_ALWAYS) {
      gir_text_printf(out, " if ");
      print_scalar(out, branch->a);
      gir_text_printf(out, " %s ", pp_condition_names[branch->condition]);
      print_scalar(out, branch->b);
   }
}

/* Whole numbers in full, others in the fewest digits that give the same half. */
static void print_half(struct gir_text *out, uint16_t half)
{
   float value = gir_half_to_float(half);
   char digits[16];
   for (int precision = value == truncf(value) ? 5 : 1; precision <= 5; precision++) {
      snprintf(digits, sizeof(digits), "%.*g", precision, value);
      if (gir_float_to_half(strtof(digits, NULL)) == half)
         break;
   }
   gir_text_printf(out, "%s", digits);
}

static void print_constants(struct gir_text *out, const uint16_t halves[4])
{
   unsigned count = 4;
   while (count > 1 && !halves[count - 1])
      count--;
   for (unsigned i = 0; i < count; i++) {
      gir_text_printf(out, "%s", i ? ", " : "");
      print_half(out, halves[i]);
   }
}

static void print_unit(struct gir_text *out, const struct pp_instr *instr, enum pp_unit unit)
{
   gir_text_printf(out, "%-7s ", pp_unit_infos[unit].name);
   switch (unit) {
   case PP_UNIT_VARYING: print_varying(out, &instr->varying); break;
   case PP_UNIT_SAMPLER: print_sampler(out, &instr->sampler); break;
   case PP_UNIT_UNIFORM: print_access(out, &instr->uniform); break;
   case PP_UNIT_STORE: print_store(out, &instr->store); break;
   case PP_UNIT_BRANCH: print_branch(out, &instr->branch); break;
   case PP_UNIT_CONST0: print_constants(out, instr->constants[0]); break;
   case PP_UNIT_CONST1: print_constants(out, instr->constants[1]); break;
   default: print_alu(out, instr, unit); break;
   }
}

/* If any field differs from what was read back, prints `prefix` and then those that do. */
static void print_overrides(struct gir_text *out, const char *prefix, const struct pp_instr *instr,
                            const struct pp_instr *read_back, enum pp_layout layout)
{
   bool any = false;
   pp_for_each_field (field, layout) {
      uint32_t value = pp_member_get(instr, field);
      if (value != pp_member_get(read_back, field)) {
         gir_text_printf(out, "%s%s%s=%u", any ? "," : prefix, any ? " " : " {", field->name,
                         value);
         any = true;
      }
   }
   if (any)
      gir_text_printf(out, "}");
}

#define NEXT_STATEMENT "\n | "

static void print_instr(struct gir_text *out, const struct pp_instr *instr,
                        const struct pp_instr *read_back)
{
   gir_text_printf(out, instr->units ? "   " : "   nop");
   gir_for_each_bit (unit, instr->units) {
      if (unit != gir_first_bit(instr->units))
         gir_text_printf(out, NEXT_STATEMENT);
      print_unit(out, instr, unit);
      print_overrides(out, "", instr, read_back, pp_layout_of(instr, unit));
   }
   print_overrides(out, NEXT_STATEMENT "control", instr, read_back, PP_LAYOUT_CONTROL);
   if (instr->padding)
      gir_text_printf(out, NEXT_STATEMENT "padding %u", instr->padding);
   gir_text_printf(out, instr->stop ? NEXT_STATEMENT "stop\n" : "\n");
}

static void print_program(struct gir_text *out, const struct pp_program *program,
                          const struct pp_program *read_back)
{
   bool *is_target = GIR_NEW(out->arena, bool, program->count);
   for (uint32_t i = 0; i < program->count; i++) {
      if (program->instrs[i].branch.target_index != PP_NO_TARGET)
         is_target[program->instrs[i].branch.target_index] = true;
   }
   for (uint32_t i = 0; i < program->count; i++) {
      if (i)
         gir_text_printf(out, "\n");
      if (is_target[i])
         gir_text_printf(out, "L%u:\n", i);
      print_instr(out, &program->instrs[i], &read_back->instrs[i]);
   }
}

bool pp_disassemble(struct isa_code code, struct gir_text *out, struct gir_diag *diag)
{
   struct pp_program program, read_back;
   if (!pp_decode_program(code, out->arena, &program, diag))
      return false;

   struct gir_text draft = { .arena = out->arena };
   print_program(&draft, &program, &program);
   struct isa_source source = { draft.chars.items, draft.chars.count, code.file };
   if (!pp_parse(source, out->arena, &read_back, diag))
      return false;

   print_program(out, &program, &read_back);
   return true;
}
