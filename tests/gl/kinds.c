#include "kinds.h"

#include "../unit/test.h"
#include "freedreno_a2xx/isa/program.h"
#include "lima_pp/isa/isa.h"
#include "util/bits.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_names(const void *a, const void *b)
{
   return strcmp(a, b);
}

bool has_kind(const struct kinds *kinds, const char *name)
{
   return bsearch(name, kinds->items, kinds->count, sizeof(struct kind), compare_names);
}

GIR_PRINTF(3, 4)
static void note(struct kinds *kinds, bool present, const char *format, ...)
{
   if (!present)
      return;
   assert_true(kinds->count < GIR_COUNT_OF(kinds->items));
   char *name = kinds->items[kinds->count].name;
   va_list args;
   va_start(args, format);
   vsnprintf(name, sizeof(struct kind), format, args);
   va_end(args);
   if (!has_kind(kinds, name))
      qsort(kinds->items, ++kinds->count, sizeof(struct kind), compare_names);
}

static void note_pp_operand(struct kinds *kinds, const char *unit, struct pp_src src)
{
   note(kinds, src.reg >= PP_REG_CONST0, "%s reads pipeline register %u", unit, src.reg);
   note(kinds, src.abs, "%s takes an absolute value", unit);
   note(kinds, src.neg, "%s negates", unit);
}

static void note_pp_alu(struct kinds *kinds, const struct pp_instr *instr, enum pp_unit unit)
{
   const char *name = pp_unit_infos[unit].name;
   const struct pp_alu *alu = PP_ALU(instr, unit);
   const struct pp_op_info *op = &pp_op_infos[pp_alu_op(instr, unit)];
   note(kinds, true, "%s does %s", name, op->name);
   note(kinds, alu->outmod, "%s has output modifier %u", name, alu->outmod);
   note(kinds, alu->from_mul, "%s reads its multiplier", name);
   note(kinds, !alu->mask, "%s writes no register", name);
   note_pp_operand(kinds, name, alu->a);
   if (op->operands > 1)
      note_pp_operand(kinds, name, alu->b);
}

static void note_pp_unit(struct kinds *kinds, const struct pp_instr *instr, enum pp_unit unit)
{
   const char *name = pp_unit_infos[unit].name;
   const struct pp_access *access = unit == PP_UNIT_STORE ? &instr->store : &instr->uniform;
   switch (unit) {
   case PP_UNIT_VARYING:
      note(kinds, true, "varying loads %s of size %u into %s",
           pp_source_names[instr->varying.source], instr->varying.size,
           instr->varying.dest == PP_REG_NONE ? "the sampler" : "a register");
      break;
   case PP_UNIT_SAMPLER:
      note(kinds, true, "sampler of type %u in mode %u", instr->sampler.type,
           instr->sampler.lod_mode);
      break;
   case PP_UNIT_UNIFORM:
   case PP_UNIT_STORE:
      note(kinds, true, "%s of size %u in space %u%s", name, access->size, access->space,
           access->has_offset ? ", indexed" : "");
      break;
   case PP_UNIT_BRANCH:
      if (pp_jumps(instr))
         note(kinds, true, "branch on condition %u", instr->branch.condition);
      else
         note(kinds, true, "discard");
      break;
   case PP_UNIT_CONST0:
   case PP_UNIT_CONST1: break;
   default: note_pp_alu(kinds, instr, unit);
   }
}

void find_mali400_kinds(struct kinds *kinds, struct isa_code code, struct gir_diag *diag)
{
   struct pp_program program;
   assert_true(pp_decode_program(code, diag->log.arena, &program, diag));
   for (uint32_t i = 0; i < program.count; i++) {
      const struct pp_instr *instr = &program.instrs[i];
      gir_for_each_bit (unit, instr->units) {
         note_pp_unit(kinds, instr, unit);
         gir_for_each_bit (earlier, instr->units & gir_mask(unit))
            note(kinds, true, "%s beside %s", pp_unit_infos[unit].name,
                 pp_unit_infos[earlier].name);
      }
   }
}

static void note_a2xx_alu(struct kinds *kinds, const struct a2xx_alu *alu)
{
   bool vector = a2xx_vector_works(alu), scalar = a2xx_scalar_works(alu);
   const struct a2xx_op_info *op = &a2xx_vector_ops[alu->vector.op];
   const char *halves = vector && scalar ? "both halves" : vector ? "vector half" : "scalar half";
   note(kinds, vector, "vector %s%s", op->name, scalar ? ", paired" : "");
   note(kinds, scalar, "scalar %s%s", a2xx_scalar_ops[alu->scalar.op].name,
        vector ? ", paired" : "");
   note(kinds, vector && alu->vector.clamp, "vector clamp");
   note(kinds, scalar && alu->scalar.clamp, "scalar clamp");
   note(kinds, alu->export, "export from %s", halves);
   note(kinds, alu->predicate, "predicate %u on %s", alu->predicate, halves);

   unsigned read = (vector ? gir_mask(op->sources) : 0) | scalar << 2;
   gir_for_each_bit (i, read) {
      struct a2xx_src src = alu->src[i];
      note(kinds, src.is_reg && src.abs, "absolute value of source %u", i);
      note(kinds, src.neg, "negated %s in source %u", src.is_reg ? "register" : "constant", i);
      if (!src.is_reg)
         note(kinds, true, "constant in source %u, addressing %u", i, a2xx_addressing_of(alu, i));
   }
}

static void note_a2xx_fetch(struct kinds *kinds, const struct a2xx_fetch *fetch)
{
   const struct a2xx_texture_fields *texture = &fetch->texture;
   note(kinds, true, "%s%s", a2xx_fetch_ops[fetch->op].name,
        fetch->predicated ? ", predicated" : "");
   note(kinds, fetch->op == A2XX_FETCH_TEXTURE, "level: computed %u, register %u, gradients %u",
        texture->computed_lod, texture->register_lod, texture->register_gradients);
   for (unsigned lane = 0; lane < 4; lane++)
      note(kinds, fetch->select[lane] >= A2XX_SELECT_0, "fetch selector %u", fetch->select[lane]);
}

void find_a2xx_kinds(struct kinds *kinds, struct isa_code code, struct gir_diag *diag)
{
   struct a2xx_program program;
   assert_true(a2xx_decode_program(code, diag->log.arena, &program, diag));
   for (uint32_t i = 0; i < program.cf_count; i++) {
      const struct a2xx_cf *cf = &program.cfs[i];
      note(kinds, true, "%s", a2xx_cf_ops[cf->op].name);
      note(kinds, cf->op == A2XX_CF_ALLOC, "alloc of buffer %u", cf->buffer);
      note(kinds, cf->op == A2XX_CF_JUMP, "jump: forward %u, test %u, condition %u", cf->forward,
           a2xx_jump_test(cf), cf->condition);
      for (unsigned k = 0; a2xx_cf_form(cf) == A2XX_FORM_EXEC && k < cf->count; k++) {
         const uint32_t *words = a2xx_slot_words(&program, cf->address + k);
         struct a2xx_fetch fetch = a2xx_decode_fetch(words);
         struct a2xx_alu alu = a2xx_decode_alu(words);
         note(kinds, true, "sequence %u", a2xx_sequence_of(cf, k));
         if (a2xx_sequence_of(cf, k) & A2XX_SEQUENCE_FETCH)
            note_a2xx_fetch(kinds, &fetch);
         else
            note_a2xx_alu(kinds, &alu);
      }
   }
}
