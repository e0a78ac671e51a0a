/* The sites of an Utgard PP instruction, and its other opcodes. */
#include "check/mali400_mutate.h"

#include "check/sites.h"
#include "lima_pp/isa/isa.h"

static void add_register(struct check_sites *sites, uint8_t *reg)
{
   check_add_number(sites, reg, PP_REG_COUNT);
}

static void add_source(struct check_sites *sites, struct pp_src *src, bool is_vector,
                       bool has_register)
{
   if (has_register)
      add_register(sites, &src->reg);
   check_add_swizzle(sites, &src->swizzle, is_vector ? 4 : 1, 1);
}

static void add_alu(struct check_sites *sites, struct pp_instr *instr, enum pp_unit unit)
{
   struct pp_alu *alu = PP_ALU(instr, unit);
   struct pp_shape shape = pp_alu_shape(instr, unit);
   add_source(sites, &alu->a, shape.a, !alu->from_mul);
   if (pp_op_infos[pp_alu_op(instr, unit)].operands == 2)
      add_source(sites, &alu->b, shape.b, true);
   if (pp_alu_written_lanes(instr, unit))
      add_register(sites, &alu->dest);
}

static void find_sites(struct check_sites *sites, struct pp_instr *instr)
{
   gir_for_each_bit (unit, instr->units & PP_ALUS)
      add_alu(sites, instr, unit);

   struct pp_varying *varying = &instr->varying;
   if (pp_uses(instr, PP_UNIT_VARYING) && varying->src.reg != PP_REG_NONE)
      add_source(sites, &varying->src, pp_source_reads_reg(varying->source), true);
   if (pp_uses(instr, PP_UNIT_VARYING) && varying->dest != PP_REG_NONE)
      add_register(sites, &varying->dest);
   if (pp_uses(instr, PP_UNIT_SAMPLER) && instr->sampler.lod_mode != PP_LOD_AUTO)
      add_source(sites, &instr->sampler.lod, false, true);
   if (pp_uses(instr, PP_UNIT_UNIFORM) && instr->uniform.has_offset)
      add_source(sites, &instr->uniform.offset, false, true);
   if (pp_uses(instr, PP_UNIT_STORE))
      add_register(sites, &instr->store.src.reg);
   if (pp_jumps(instr) && instr->branch.condition != PP_ALWAYS) {
      add_source(sites, &instr->branch.a, false, true);
      add_source(sites, &instr->branch.b, false, true);
   }
}

static void mutate_operand(struct pp_instr *instr, enum check_mutation mutation,
                           struct check_random *random)
{
   struct check_sites sites = { .mutation = mutation };
   find_sites(&sites, instr);
   check_mutate_site(&sites, random);
}

static void mutate_opcode(struct pp_instr *instr, struct check_random *random)
{
   unsigned units = instr->units & PP_ALUS;
   if (pp_jumps(instr) && instr->branch.condition != PP_ALWAYS)
      units |= 1 << PP_UNIT_BRANCH;
   for (unsigned skip = check_random_below(random, gir_count_bits(units)); skip; skip--)
      units &= units - 1;
   if (!units)
      return;

   enum pp_unit unit = gir_first_bit(units);
   if (unit == PP_UNIT_BRANCH) {
      instr->branch.condition = 1 + check_random_below(random, PP_ALWAYS - 1);
      return;
   }

   struct pp_alu *alu = PP_ALU(instr, unit);
   enum pp_op op;
   do {
      op = check_random_below(random, PP_OP_COUNT);
   } while (!(pp_op_infos[op].proven_units >> unit & 1) || pp_opcode(unit, op) < 0);
   if (alu->form != PP_COMBINE_FUNCTION)
      return;
   alu->opcode = pp_opcode(unit, op);
   if (pp_op_infos[op].operands == 1)
      alu->b = (struct pp_src){ 0 };
}

struct api_bytes check_mutate_mali400(const struct gallite_program *original,
                                      enum check_mutation mutation, struct check_random *random,
                                      struct gir_arena *arena)
{
   struct api_bytes binary = original->binary;
   struct isa_code code = { binary.data, binary.size / sizeof(uint32_t) };
   struct gir_diag diag = { .log.arena = arena };
   struct pp_program program;
   if (!pp_decode_program(code, arena, &program, &diag))
      return (struct api_bytes){ 0 };

   struct pp_instr *instr = &program.instrs[check_random_below(random, program.count)];
   if (mutation == CHECK_OPCODE)
      mutate_opcode(instr, random);
   else
      mutate_operand(instr, mutation, random);
   instr->sync = pp_needs_sync(instr);

   uint32_t *words = GIR_NEW(arena, uint32_t, code.word_count);
   pp_encode_program(program.instrs, program.count, words);
   return (struct api_bytes){ words, binary.size };
}
