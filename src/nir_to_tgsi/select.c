/* Walks the shader in order: control flow and registers here, and the rest by kind. */
#include "nir_to_tgsi/selector.h"

struct ntt_condition ntt_find_condition(const struct ntt_selector *s, struct gir_src condition,
                                        unsigned tests, bool may_invert)
{
   static const struct {
      uint8_t op, zero_at, test;
      bool inverted, negated;
   } forms[] = {
      { GIR_OP_ine, 1, NTT_BITS_SET },
      { GIR_OP_ieq, 1, NTT_BITS_SET, .inverted = true },
      { GIR_OP_fneu, 1, NTT_FLOAT_NOT_ZERO },
      { GIR_OP_flt, 1, NTT_FLOAT_NEGATIVE },
      { GIR_OP_flt, 0, NTT_FLOAT_NEGATIVE, .negated = true },
      { GIR_OP_slt, 1, NTT_FLOAT_NEGATIVE },
      { GIR_OP_slt, 0, NTT_FLOAT_NEGATIVE, .negated = true },
   };
   const struct gir_instr *instr = gir_instr(s->impl, condition.def);
   for (unsigned i = 0; i < GIR_COUNT_OF(forms); i++) {
      struct gir_src srcs[GIR_MAX_ALU_SRCS];
      if (!gir_is_alu(instr, forms[i].op) || !((tests | 1 << NTT_BITS_SET) >> forms[i].test & 1) ||
          (forms[i].inverted && !may_invert))
         continue;
      gir_match(s->impl, condition, forms[i].op, srcs);

      struct gir_src zero = srcs[forms[i].zero_at];
      struct gir_legacy_alu_src value =
         gir_legacy_chase_alu_src(&s->legacy, condition.def, !forms[i].zero_at);
      uint32_t ignored = forms[i].test == NTT_BITS_SET ? 0 : gir_float_bits(-0.0f);
      bool is_zero = zero.bit_size == 32 && gir_is_const(s->impl, zero);
      for (unsigned lane = 0; is_zero && lane < zero.num_components; lane++)
         is_zero = !(gir_const_bits(s->impl, zero, lane) & ~ignored);

      /* A register of the IR may have changed since the comparison. */
      if (is_zero && value.src.is_ssa) {
         value.src.ssa = gir_swizzle(value.src.ssa, condition.swizzle, condition.num_components);
         value.fneg ^= forms[i].negated;
         return (struct ntt_condition){ forms[i].test, forms[i].inverted, value };
      }
   }
   return (struct ntt_condition){ .value.src = gir_legacy_chase_src(&s->legacy, condition) };
}

static void emit_if(struct ntt_selector *s)
{
   struct ntt_condition condition =
      ntt_find_condition(s, ntt_src(s, 0), 1 << NTT_FLOAT_NOT_ZERO, false);
   struct tgsi_operand source = ntt_read_scalar(s, condition.value);
   bool is_float = condition.test == NTT_FLOAT_NOT_ZERO || s->code->options->only_floats;
   ntt_emit(s, is_float ? TGSI_OP_IF : TGSI_OP_UIF, NTT_FIXED, &source);
}

static void select_marker(struct ntt_selector *s, enum gir_cf_op op)
{
   static const uint8_t opcodes[] = {
      [GIR_CF_ELSE] = TGSI_OP_ELSE,
      [GIR_CF_ENDIF] = TGSI_OP_ENDIF,
      [GIR_CF_LOOP] = TGSI_OP_BGNLOOP,
      [GIR_CF_ENDLOOP] = TGSI_OP_ENDLOOP,
   };
   if (op == GIR_CF_IF && !s->legacy.live[s->def]) {
      /* Constants are visible beyond it, but need no selecting. */
      s->def = gir_closer(s->impl, &s->legacy.blocks, s->def);
   } else if (op == GIR_CF_IF) {
      emit_if(s);
   } else {
      s->code->ops.count -= op == GIR_CF_ENDIF && ntt_last_op(s)->instr.opcode == TGSI_OP_ELSE;
      ntt_emit(s, opcodes[op], NTT_FIXED, NULL);
      memset(s->addresses, 0, sizeof(s->addresses));
   }
}

static bool declare_reg(struct ntt_selector *s)
{
   struct tgsi_program *program = s->code->program;
   uint32_t length = ntt_index(s, GIR_INDEX_num_array_elems);
   unsigned num_words =
      ntt_index(s, GIR_INDEX_num_components) * ntt_words_per_lane(ntt_index(s, GIR_INDEX_bit_size));
   unsigned num_groups = (num_words + 3) / 4;
   if (length > NTT_MAX_REGISTERS)
      return ntt_fail_limit(s, "temporaries", length, NTT_MAX_REGISTERS);
   if (length && program->arrays.count + num_groups - 1 > TGSI_MAX_ARRAY_ID)
      return ntt_fail_limit(s, "arrays", program->arrays.count + num_groups - 1, TGSI_MAX_ARRAY_ID);

   struct tgsi_operand *homes = GIR_NEW_UNSET(s->arena, struct tgsi_operand, num_groups);
   s->homes[s->def] = homes;
   for (unsigned group = 0; group < num_groups; group++) {
      if (length) {
         homes[group] = ntt_register(TGSI_FILE_TEMP, 0);
         homes[group].array_id = program->arrays.count;
         *GIR_PUSH(s->arena, program->arrays) =
            (struct tgsi_array){ .last = length - 1, .declared = true, .indexed = true };
      } else {
         homes[group] = ntt_new_temp(s);
         s->code->temps.items[homes[group].index].is_variable = true;
      }
   }
   return true;
}

static void load_reg(struct ntt_selector *s)
{
   const struct gir_instr *instr = ntt_instr(s);
   struct gir_legacy_reg reg = gir_legacy_reg_of(&s->legacy, s->def);
   struct ntt_word words[NTT_MAX_WORDS];
   for (unsigned i = 0; i < instr->num_components * ntt_words_per_lane(instr->bit_size); i++)
      words[i] = ntt_channel_word(ntt_reg_operand(s, reg, i / 4), i % 4);
   ntt_define(s, gir_legacy_chase_dest(&s->legacy, s->def), words);
}

static bool select_intrinsic(struct ntt_selector *s, enum gir_intrinsic op)
{
   switch (op) {
   case GIR_INTRINSIC_decl_reg: return true;
   case GIR_INTRINSIC_load_reg:
   case GIR_INTRINSIC_load_reg_indirect:
      if (!gir_legacy_reg_access_folds(&s->legacy, s->def))
         load_reg(s);
      return true;
   case GIR_INTRINSIC_store_reg:
   case GIR_INTRINSIC_store_reg_indirect:
      if (!gir_legacy_reg_access_folds(&s->legacy, s->def))
         ntt_write_reg(s, gir_legacy_reg_of(&s->legacy, s->def), ntt_src(s, 1),
                       ntt_index(s, GIR_INDEX_write_mask));
      return true;
   default: return ntt_select_intrinsic(s);
   }
}

static bool select_instr(struct ntt_selector *s)
{
   const struct gir_instr *instr = ntt_instr(s);
   if (instr->type == GIR_INSTR_CF) {
      select_marker(s, instr->op);
      return true;
   }
   if (!s->legacy.live[s->def])
      return true;

   switch (instr->type) {
   case GIR_INSTR_ALU: return ntt_select_alu(s);
   case GIR_INSTR_TEX: return ntt_select_tex(s);
   case GIR_INSTR_INTRINSIC: return select_intrinsic(s, instr->op);
   case GIR_INSTR_JUMP:
      ntt_emit(s, instr->op == GIR_JUMP_BREAK ? TGSI_OP_BRK : TGSI_OP_CONT, NTT_FIXED, NULL);
      return true;
   default: return true;
   }
}

bool ntt_select(struct ntt_code *code)
{
   struct gir_arena *arena = code->shader->arena;
   const struct gir_impl *impl = code->shader->entry->impl;
   struct ntt_selector s = { code, arena, impl };
   s.legacy = gir_legacy_trivialize(arena, impl, (struct gir_legacy_options){ .fuse_fabs = true });
   s.homes = GIR_NEW_UNSET(arena, struct tgsi_operand *, impl->instrs.count);
   GIR_RESERVE(arena, code->ops, impl->instrs.count);
   GIR_RESERVE(arena, code->program->operands, 3 * (size_t)impl->instrs.count);
   *GIR_PUSH(arena, code->program->arrays) = (struct tgsi_array){ 0 }; /* ids start at 1 */
   if (!ntt_declare_interface(&s))
      return false;

   /* A store may fold into an instruction that comes before its register's declaration. */
   for (s.def = 1; s.def < impl->instrs.count; s.def++) {
      if (gir_is_intrinsic(ntt_instr(&s), GIR_INTRINSIC_decl_reg) && s.legacy.live[s.def] &&
          !declare_reg(&s))
         return false;
   }
   for (s.def = 1; s.def < impl->instrs.count; s.def++) {
      if (!select_instr(&s) || code->shader->diag->error)
         return false;
   }
   s.def = GIR_UNDEF;
   ntt_emit(&s, TGSI_OP_END, NTT_FIXED, NULL);

   if (s.num_addresses)
      ntt_declare(code,
                  (struct tgsi_declaration){ .file = TGSI_FILE_ADDR, .last = s.num_addresses - 1 });
   return true;
}
