/* Expands the tables of units and operations, and says what an instruction's members amount to. */
#include "lima_pp/isa/isa.h"

#include "util/bits.h"

#define AS_UNIT_INFO(NAME, name, bits, stage) { #name, bits, stage },
const struct pp_unit_info pp_unit_infos[PP_UNIT_COUNT] = { PP_UNITS(AS_UNIT_INFO) };

#define AS_OP_INFO(NAME, name, operands, mul, add, combine, proven) \
   { #name, operands, { mul, mul, add, add, combine }, proven },
const struct pp_op_info pp_op_infos[PP_OP_COUNT] = { PP_OPS(AS_OP_INFO) };

#define AS_SOURCE_NAME(NAME, name, code, reads_reg) [code] = #name,
const char *const pp_source_names[PP_SOURCE_COUNT] = { PP_VARYING_SOURCES(AS_SOURCE_NAME) };

enum pp_op pp_alu_op(const struct pp_instr *instr, enum pp_unit unit)
{
   const struct pp_alu *alu = PP_ALU(instr, unit);
   if (unit == PP_UNIT_COMBINE && alu->form & PP_COMBINE_VECTOR_B)
      return alu->form == PP_COMBINE_MULTIPLY ? PP_OP_MUL : PP_OP_ATAN_END;

   enum pp_op op = 0;
   while (op != PP_OP_UNKNOWN && pp_opcode(unit, op) != alu->opcode)
      op++;
   return op;
}

unsigned pp_alu_written_lanes(const struct pp_instr *instr, enum pp_unit unit)
{
   const struct pp_alu *alu = PP_ALU(instr, unit);
   bool always = unit == PP_UNIT_COMBINE && !(alu->form & PP_COMBINE_VECTOR_DEST);
   return (always ? 1 : alu->mask) << alu->lane;
}

static bool takes_derivative(const struct pp_instr *instr, enum pp_unit adder)
{
   int opcode = PP_ALU(instr, adder)->opcode;
   return pp_uses(instr, adder) &&
          (opcode == pp_opcode(adder, PP_OP_DFDX) || opcode == pp_opcode(adder, PP_OP_DFDY));
}

bool pp_needs_sync(const struct pp_instr *instr)
{
   return pp_uses(instr, PP_UNIT_SAMPLER) || takes_derivative(instr, PP_UNIT_VADD) ||
          takes_derivative(instr, PP_UNIT_SADD);
}

static unsigned unit_bits(const struct pp_instr *instr)
{
   unsigned bits = 0;
   gir_for_each_bit (unit, instr->units)
      bits += pp_unit_infos[unit].bits;
   return bits;
}

unsigned pp_instr_length(const struct pp_instr *instr)
{
   return 1 + (unit_bits(instr) + 31) / 32;
}

unsigned pp_padding_bits(const struct pp_instr *instr)
{
   return -unit_bits(instr) % 32;
}
