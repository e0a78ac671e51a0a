/* The sites of an Adreno 2xx instruction, and its other opcodes. */
#include "check/a2xx.h"
#include "check/sites.h"

/* What keeps a scalar operand in two lanes, as a2xx_scalar_swizzle() has it. */
#define TWICE 0x11

static void add_source(struct check_sites *sites, const struct a2xx_binary *code,
                       struct a2xx_src *src, bool is_scalar)
{
   check_add_number(sites, &src->index, src->is_reg ? code->num_registers : code->num_constants);
   check_add_swizzle(sites, &src->swizzle, is_scalar ? 2 : 4, is_scalar ? TWICE : 1);
}

static void find_alu_sites(struct check_sites *sites, const struct a2xx_binary *code,
                           struct a2xx_alu *alu)
{
   for (unsigned i = 0; a2xx_vector_works(alu) && i < a2xx_vector_ops[alu->vector.op].sources; i++)
      add_source(sites, code, &alu->src[i], false);
   if (a2xx_scalar_works(alu))
      add_source(sites, code, &alu->src[2], true);
   if (alu->vector.mask && !alu->export)
      check_add_number(sites, &alu->vector.dest, code->num_registers);
   if (alu->scalar.mask && !alu->export)
      check_add_number(sites, &alu->scalar.dest, code->num_registers);
}

static void find_fetch_sites(struct check_sites *sites, const struct a2xx_binary *code,
                             struct a2xx_fetch *fetch)
{
   check_add_number(sites, &fetch->src, code->num_registers);
   if (fetch->op != A2XX_FETCH_VERTEX)
      check_add_swizzle(sites, &fetch->swizzle, a2xx_fetch_ops[fetch->op].sources, 1);
   if (a2xx_fetch_mask(fetch))
      check_add_number(sites, &fetch->dest, code->num_registers);
   for (unsigned lane = 0; lane < 4; lane++) {
      if (fetch->select[lane] < 4)
         check_add_swizzle(sites, &fetch->select[lane], 1, 1);
   }
}

/* To a proven one that has the same effect, and reads no more. */
static void mutate_opcode(struct a2xx_alu *alu, struct check_random *random)
{
   bool scalar = a2xx_scalar_works(alu) && (!a2xx_vector_works(alu) || check_one_in(random, 2));
   const struct a2xx_op_info *ops = scalar ? a2xx_scalar_ops : a2xx_vector_ops;
   uint8_t *op = scalar ? &alu->scalar.op : &alu->vector.op;

   uint8_t others[A2XX_SOP_CODES];
   unsigned count = 0;
   for (unsigned i = 0; i < (scalar ? A2XX_SOP_CODES : A2XX_VOP_CODES); i++) {
      if (i != *op && ops[i].name && !ops[i].feature && ops[i].effect == ops[*op].effect &&
          (scalar || ops[i].sources <= ops[*op].sources))
         others[count++] = i;
   }
   if (count)
      *op = others[check_random_below(random, count)];
}

static bool is_fetch(const struct a2xx_program *program, uint32_t slot)
{
   for (const struct a2xx_cf *cf = program->cfs; cf < program->cfs + program->cf_count; cf++) {
      if (slot - cf->address < cf->count)
         return a2xx_sequence_of(cf, slot - cf->address) & A2XX_SEQUENCE_FETCH;
   }
   return false;
}

struct api_bytes check_mutate_a2xx(const struct gallite_program *original,
                                   enum check_mutation mutation, struct check_random *random,
                                   struct gir_arena *arena)
{
   const struct a2xx_binary *code = original->code;
   struct a2xx_slot *slots = gir_memdup(arena, code->words, code->num_slots, sizeof(*slots));
   struct gir_diag diag = { .log.arena = arena };
   struct a2xx_program program;
   if (!a2xx_decode_program((struct isa_code){ code->words, code->num_slots * A2XX_SLOT_WORDS },
                            arena, &program, &diag))
      return (struct api_bytes){ 0 };

   uint32_t slot =
      program.first_slot + check_random_below(random, program.slot_count - program.first_slot);
   struct check_sites sites = { .mutation = mutation };
   if (is_fetch(&program, slot)) {
      struct a2xx_fetch fetch = a2xx_decode_fetch(slots[slot].words);
      find_fetch_sites(&sites, code, &fetch);
      check_mutate_site(&sites, random);
      a2xx_encode_fetch(&fetch, slots[slot].words);
   } else {
      struct a2xx_alu alu = a2xx_decode_alu(slots[slot].words);
      find_alu_sites(&sites, code, &alu);
      check_mutate_site(&sites, random);
      if (mutation == CHECK_OPCODE)
         mutate_opcode(&alu, random);
      a2xx_encode_alu(&alu, slots[slot].words);
   }
   return (struct api_bytes){ slots, original->binary.size };
}
