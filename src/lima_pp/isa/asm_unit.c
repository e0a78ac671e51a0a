/* The assembler's operands and statements. Whatever is parsed fits its field. */
#include "lima_pp/isa/asm_unit.h"

#include "lima_pp/isa/fields.h"
#include "lima_pp/isa/syntax.h"
#include "util/bits.h"

/* The largest value that a member of `instr` can have in a layout. */
static uint32_t member_max(const struct pp_instr *instr, enum pp_unit unit, const void *member)
{
   const struct pp_field *field = pp_layout_fields[pp_layout_of(instr, unit)];
   while ((const char *)instr + field->member_offset != member)
      field++;
   return gir_field_max(field->bits);
}

struct lanes {
   unsigned count;
   uint8_t lane[4];
   struct gir_place place;
};

/* Gives none if there is no dot. */
static struct lanes parse_lanes(struct isa_scanner *s)
{
   struct lanes lanes = { .place = isa_scan_place(s) };
   if (!isa_scan_accept(s, "."))
      return lanes;

   struct isa_name name = isa_scan_name(s, "lanes");
   for (size_t i = 0; i < name.length; i++) {
      const char *lane = strchr(pp_lane_names, name.chars[i]);
      if (!lane || i == 4) {
         isa_scan_fail(s, name.place, "expected up to four of the lanes x, y, z and w");
         break;
      }
      lanes.lane[lanes.count++] = lane - pp_lane_names;
   }
   return lanes;
}

static unsigned parse_mask(struct isa_scanner *s, unsigned absent)
{
   struct lanes lanes = parse_lanes(s);
   unsigned mask = 0;
   for (unsigned i = 0; i < lanes.count; i++) {
      if (mask >> lanes.lane[i])
         isa_scan_fail(s, lanes.place, "a mask names each lane once, in the order xyzw");
      mask |= 1u << lanes.lane[i];
   }
   return lanes.count ? mask : absent;
}

static uint8_t parse_swizzle(struct isa_scanner *s)
{
   struct lanes lanes = parse_lanes(s);
   if (!lanes.count)
      return PP_SWIZZLE_XYZW;
   unsigned swizzle = 0;
   for (unsigned i = 0; i < 4; i++)
      swizzle |= lanes.lane[GIR_MIN(i, lanes.count - 1)] << 2 * i;
   return swizzle;
}

static uint8_t parse_lane(struct isa_scanner *s)
{
   struct lanes lanes = parse_lanes(s);
   if (lanes.count != 1)
      isa_scan_fail(s, lanes.place, "a scalar needs one lane, such as .x");
   return lanes.lane[0];
}

static uint8_t parse_reg_number(struct isa_scanner *s)
{
   if (!isa_scan_accept(s, "$"))
      isa_scan_expected(s, "a register");
   return isa_scan_integer(s, "a register number", 0, PP_REG_NONE);
}

static uint8_t parse_reg(struct isa_scanner *s)
{
   if (isa_scan_peek(s, "^vmul") || isa_scan_peek(s, "^smul"))
      isa_scan_fail(s, isa_scan_place(s), "only operand A of the matching adder can be a product");
   int found = isa_scan_accept_any(s, pp_pipeline_reg_names, GIR_COUNT_OF(pp_pipeline_reg_names));
   return found >= 0 ? PP_REG_CONST0 + found : parse_reg_number(s);
}

struct pp_src pp_parse_scalar(struct isa_scanner *s)
{
   struct pp_src src = { .reg = parse_reg(s) };
   src.swizzle = parse_lane(s);
   return src;
}

/* Says whether the operand was `product`, which is NULL where none can be read. */
static bool parse_operand(struct isa_scanner *s, struct pp_src *src, bool vector,
                          const char *product)
{
   src->neg = isa_scan_accept(s, "-");
   src->abs = isa_scan_accept(s, "abs(");
   bool is_product = product && isa_scan_accept(s, product);
   if (!is_product)
      src->reg = parse_reg(s);

   if (vector)
      src->swizzle = parse_swizzle(s);
   else if (!is_product)
      src->swizzle = parse_lane(s);
   if (src->abs)
      isa_scan_expect(s, ")");
   return is_product;
}

struct address {
   int index; /* in groups of `lanes` */
   unsigned lanes;
   bool has_offset;
   struct pp_src offset;
};

static struct address parse_address(struct isa_scanner *s, int min_index, int max_index)
{
   struct address address = { 0 };
   isa_scan_expect(s, "[");
   struct gir_place slot_place = isa_scan_place(s);
   int slot = (int)isa_scan_integer(s, "an index", min_index, max_index);
   address.has_offset = isa_scan_accept(s, "+");
   if (address.has_offset)
      address.offset = pp_parse_scalar(s);
   isa_scan_expect(s, "]");

   struct gir_place mask_place = isa_scan_place(s);
   unsigned mask = parse_mask(s, 0xf);
   address.lanes = gir_count_bits(mask);
   if (address.lanes != 1 && mask != 0x3 && mask != 0xc && mask != 0xf)
      isa_scan_fail(s, mask_place, "an access covers one lane, .xy, .zw or all four");

   address.index = (4 * slot + (int)gir_first_bit(mask)) / (int)address.lanes;
   if (address.index < min_index || address.index > max_index)
      isa_scan_fail(s, slot_place, "slot %d is out of reach of so narrow an access", slot);
   return address;
}

static void parse_varying(struct isa_scanner *s, struct pp_instr *instr)
{
   struct pp_varying *varying = &instr->varying;
   bool no_dest = isa_scan_accept(s, "_");
   varying->dest = no_dest ? PP_REG_NONE : parse_reg_number(s);
   varying->mask = parse_mask(s, no_dest ? 0 : 0xf);
   isa_scan_expect(s, "=");

   int source = isa_scan_accept_any(s, pp_source_names, PP_SOURCE_COUNT);
   if (source < 0) {
      isa_scan_expected(s, "a varying source");
      return;
   }
   varying->source = source;
   if (pp_source_reads_reg(source)) {
      parse_operand(s, &varying->src, true, NULL);
      return;
   }

   struct address address = { .lanes = 4 };
   if (!pp_source_is_builtin(source))
      address = parse_address(s, 0, (int)member_max(instr, PP_UNIT_VARYING, &varying->index));
   if (address.has_offset && address.offset.reg == PP_REG_NONE)
      isa_scan_fail(s, isa_scan_place(s), "a varying cannot be indexed by ^uniform");
   varying->size = address.lanes - 1;
   varying->index = address.index;
   varying->src = address.has_offset ? address.offset : (struct pp_src){ PP_REG_NONE };
}

static void parse_sampler(struct isa_scanner *s, struct pp_instr *instr)
{
   struct pp_sampler *sampler = &instr->sampler;
   if (isa_scan_accept(s, "cube"))
      sampler->type = PP_SAMPLER_CUBE;
   else if (!isa_scan_accept(s, "texture"))
      isa_scan_expected(s, "'texture' or 'cube'");

   struct gir_place place = isa_scan_place(s);
   struct address address =
      parse_address(s, 0, (int)member_max(instr, PP_UNIT_SAMPLER, &sampler->index));
   if (address.lanes != 4)
      isa_scan_fail(s, place, "a sample has all four lanes");
   sampler->index = address.index;
   sampler->has_offset = address.has_offset;
   sampler->offset = address.offset;

   if (!isa_scan_accept(s, ","))
      return;
   sampler->lod_mode = isa_scan_accept(s, "bias") ? PP_LOD_BIAS : PP_LOD_EXPLICIT;
   if (sampler->lod_mode == PP_LOD_EXPLICIT && !isa_scan_accept(s, "lod"))
      isa_scan_expected(s, "'bias' or 'lod'");
   sampler->lod = pp_parse_scalar(s);
}

static void parse_access(struct isa_scanner *s, struct pp_access *access)
{
   if (isa_scan_accept(s, "stack"))
      access->space = PP_SPACE_STACK;
   else if (!isa_scan_accept(s, "table"))
      isa_scan_expected(s, "'table' or 'stack'");

   struct address address = parse_address(s, INT16_MIN, INT16_MAX);
   access->size = address.lanes / 2;
   access->index = address.index;
   access->has_offset = address.has_offset;
   access->offset = address.offset;
}

static void parse_framebuffer_read(struct isa_scanner *s, struct pp_access *store)
{
   store->kind = PP_STORE_READ_FRAMEBUFFER;
   store->size = PP_ACCESS_4_LANES;
   store->src.reg = parse_reg_number(s);
   isa_scan_expect(s, "=");
   bool color = isa_scan_accept(s, "color");
   if (!color && !isa_scan_accept(s, "depth"))
      isa_scan_expected(s, "'color' or 'depth'");
   store->space = 2 | color;
}

static void parse_store(struct isa_scanner *s, struct pp_access *store)
{
   if (isa_scan_peek(s, "$")) {
      parse_framebuffer_read(s, store);
      return;
   }
   parse_access(s, store);
   isa_scan_expect(s, "=");
   store->src.reg = parse_reg(s);
   store->src.swizzle = isa_scan_peek(s, ".") ? parse_lane(s) : 0;
}

/* Sets the opcode, combine's form and the output modifier. */
static enum pp_op parse_op(struct isa_scanner *s, struct pp_instr *instr, enum pp_unit unit)
{
   struct pp_alu *alu = PP_ALU(instr, unit);
   struct gir_place place = isa_scan_place(s);
   enum pp_op op = 0;
   while (!isa_scan_accept(s, pp_op_infos[op].name)) {
      if (++op == PP_OP_COUNT) {
         isa_scan_expected(s, "an operation");
         return PP_OP_UNKNOWN;
      }
   }

   bool combine = unit == PP_UNIT_COMBINE;
   if (combine && (op == PP_OP_MUL || op == PP_OP_ATAN_END)) {
      alu->form = op == PP_OP_MUL ? PP_COMBINE_MULTIPLY : PP_COMBINE_VECTOR_B;
   } else if (op == PP_OP_UNKNOWN) {
      isa_scan_expect(s, ".");
      alu->opcode = isa_scan_integer(s, "an opcode", 0, member_max(instr, unit, &alu->opcode));
   } else if (pp_opcode(unit, op) >= 0) {
      alu->opcode = pp_opcode(unit, op);
   } else {
      isa_scan_fail(s, place, "%s cannot do %s", pp_unit_infos[unit].name, pp_op_infos[op].name);
   }
   if (combine && alu->form == PP_COMBINE_FUNCTION && isa_scan_accept(s, ".vec"))
      alu->form = PP_COMBINE_VECTOR_DEST;

   int outmod = isa_scan_accept_any(s, pp_outmod_names, GIR_COUNT_OF(pp_outmod_names));
   alu->outmod = GIR_MAX(outmod, PP_OUTMOD_NONE);
   if (alu->outmod && alu->form & PP_COMBINE_VECTOR_DEST)
      isa_scan_fail(s, place, "combine has no output modifier for a vector result");
   return op;
}

static void parse_alu(struct isa_scanner *s, struct pp_instr *instr, enum pp_unit unit)
{
   struct pp_alu *alu = PP_ALU(instr, unit);
   struct gir_place dest_place = isa_scan_place(s);
   if (!isa_scan_accept(s, PP_MULS >> unit & 1 ? pp_product_name(unit) : "_")) {
      alu->dest = parse_reg_number(s);
      alu->mask = parse_mask(s, 0xf);
   }
   isa_scan_expect(s, "=");

   enum pp_op op = parse_op(s, instr, unit);
   struct pp_shape vector = pp_alu_shape(instr, unit);
   if (!vector.dest && (alu->mask || unit == PP_UNIT_COMBINE)) {
      if (gir_count_bits(alu->mask) != 1)
         isa_scan_fail(s, dest_place, "a scalar result needs one lane, such as $0.x");
      alu->lane = gir_bit_width(alu->mask >> 1);
      alu->mask = 1;
   }

   const char *product = PP_ADDS >> unit & 1 ? pp_product_name(unit) : NULL;
   alu->from_mul = parse_operand(s, &alu->a, vector.a, product);
   if (pp_op_infos[op].operands == 1)
      return;

   isa_scan_expect(s, ",");
   struct gir_place b_place = isa_scan_place(s);
   parse_operand(s, &alu->b, vector.b, NULL);
   if (alu->form & PP_COMBINE_VECTOR_B && (alu->b.abs || alu->b.neg))
      isa_scan_fail(s, b_place, "combine's vector operand takes no modifiers");
}

static void parse_constants(struct isa_scanner *s, uint16_t halves[4])
{
   unsigned count = 0;
   do
      halves[count++] = isa_scan_half(s);
   while (count < 4 && isa_scan_accept(s, ","));
}

void pp_parse_unit(struct isa_scanner *s, struct pp_instr *instr, enum pp_unit unit)
{
   switch (unit) {
   case PP_UNIT_VARYING: parse_varying(s, instr); break;
   case PP_UNIT_SAMPLER: parse_sampler(s, instr); break;
   case PP_UNIT_UNIFORM: parse_access(s, &instr->uniform); break;
   case PP_UNIT_STORE: parse_store(s, &instr->store); break;
   case PP_UNIT_CONST0: parse_constants(s, instr->constants[0]); break;
   case PP_UNIT_CONST1: parse_constants(s, instr->constants[1]); break;
   default: parse_alu(s, instr, unit); break;
   }
}
