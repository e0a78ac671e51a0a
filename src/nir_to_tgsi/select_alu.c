/* Selects ALU instructions, mostly by searching the table of TGSI's opcodes. Only live lanes are
 * computed, by as many instructions as their words need. */
#include "nir_to_tgsi/selector.h"

#define FORM(name) (1u << TGSI_FORM_##name)

struct alu {
   const struct gir_instr *instr;
   enum tgsi_opcode opcode;
   struct gir_legacy_alu_src srcs[GIR_MAX_ALU_SRCS];
   unsigned num_srcs, live;
   bool saturate;
   struct ntt_word result[NTT_MAX_WORDS];
};

/* TGSI_OP_COUNT if there is none. */
static enum tgsi_opcode find_opcode(enum gir_op op, unsigned forms)
{
   enum tgsi_opcode opcode = 0;
   while (opcode < TGSI_OP_COUNT &&
          !(tgsi_opcode_infos[opcode].ir_op == op && forms >> tgsi_opcode_infos[opcode].form & 1))
      opcode++;
   return opcode;
}

static struct tgsi_operand compute(struct ntt_selector *s, const struct alu *alu,
                                   enum ntt_shape shape, unsigned mask,
                                   const struct tgsi_operand *sources)
{
   struct tgsi_operand result = ntt_compute(s, alu->opcode, shape, mask, sources);
   struct tgsi_instruction *instr = &ntt_last_op(s)->instr;
   const struct gir_op_info *info = &gir_op_infos[alu->instr->op];
   instr->saturate = alu->saturate;
   instr->precise = alu->instr->flags & GIR_EXACT && alu->opcode != TGSI_OP_MOV &&
                    (info->result_type == GIR_FLOAT || info->src_types[0] == GIR_FLOAT);
   return result;
}

static bool is_bit_field(enum tgsi_opcode opcode)
{
   return opcode == TGSI_OP_BFI || opcode == TGSI_OP_IBFE || opcode == TGSI_OP_UBFE;
}

/* For these virglrenderer takes as many channels as are written, but from the source's x on. */
static bool ignores_mask(enum tgsi_opcode opcode)
{
   switch (opcode) {
   case TGSI_OP_INEG:
   case TGSI_OP_NOT:
   case TGSI_OP_BREV:
   case TGSI_OP_POPC:
   case TGSI_OP_LSB:
   case TGSI_OP_UMSB:
   case TGSI_OP_IMSB: return true;
   default: return false;
   }
}

/* Each word of the result comes from the same word of each source, or from a source's whole lane
 * if that is narrower. With `mask_bits`, a constant with those bits is one more source. */
static void by_words(struct ntt_selector *s, struct alu *alu, const uint64_t *mask_bits)
{
   unsigned halves = ntt_words_per_lane(alu->instr->bit_size);
   unsigned num_words = alu->instr->num_components * halves;
   bool virgl = s->code->options->virgl, singly = virgl && is_bit_field(alu->opcode);

   for (unsigned first = 0, width = singly ? 1 : 4; first < num_words; first += width) {
      struct ntt_word words[TGSI_MAX_SRCS][4] = { 0 };
      unsigned mask = 0;
      for (unsigned channel = 0; channel < width; channel++) {
         unsigned lane = (first + channel) / halves, half = (first + channel) % halves;
         if (!(alu->live >> lane & 1))
            continue;
         mask |= 1u << channel;
         for (unsigned i = 0; i < alu->num_srcs; i++)
            words[i][channel] =
               ntt_alu_word(s, alu->srcs[i], lane, alu->srcs[i].src.ssa.bit_size == 64 ? half : 0);
         if (mask_bits)
            words[1][channel] = ntt_constant_word(*mask_bits >> 32 * half);
      }
      if (!mask)
         continue;

      struct tgsi_operand sources[TGSI_MAX_SRCS];
      for (unsigned i = 0; i < tgsi_opcode_infos[alu->opcode].num_srcs; i++)
         sources[i] = ntt_gather(s, words[i]);
      bool from_x = singly || (virgl && ignores_mask(alu->opcode) && gir_count_bits(mask) > 1);
      struct tgsi_operand result =
         from_x ? compute(s, alu, NTT_FIXED, gir_mask(gir_bit_width(mask)), sources)
                : compute(s, alu, NTT_LANEWISE, mask, sources);
      gir_for_each_bit (channel, mask)
         alu->result[first + channel] = ntt_channel_word(result, channel);
   }
}

/* One instruction for each lane, which reads channel x. */
static void by_lanes(struct ntt_selector *s, struct alu *alu)
{
   /* virglrenderer gives PK2H one channel and UP2H two, whatever the mask. */
   bool unpacks = alu->opcode == TGSI_OP_UP2H, virgl = s->code->options->virgl;
   bool fixed = unpacks || (virgl && alu->opcode == TGSI_OP_PK2H);
   unsigned channel = alu->instr->op == GIR_OP_unpack_half_2x16_split_y;
   gir_for_each_bit (lane, alu->live) {
      struct ntt_word words[2][4] = { 0 };
      for (unsigned i = 0; i < alu->num_srcs; i++)
         *(alu->opcode == TGSI_OP_PK2H ? &words[0][i] : words[i]) =
            ntt_alu_word(s, alu->srcs[i], lane, 0);

      struct tgsi_operand sources[2];
      for (unsigned i = 0; i < tgsi_opcode_infos[alu->opcode].num_srcs; i++)
         sources[i] = ntt_gather(s, words[i]);
      struct tgsi_operand result = compute(s, alu, fixed ? NTT_FIXED : NTT_REPLICATED,
                                           unpacks && virgl ? 0x3 : 1u << channel, sources);
      alu->result[lane] = ntt_channel_word(result, channel);
   }
}

static void dot(struct ntt_selector *s, struct alu *alu)
{
   static const uint8_t opcodes[] = { TGSI_OP_MUL, TGSI_OP_DP2, TGSI_OP_DP3, TGSI_OP_DP4 };
   unsigned width = alu->srcs[0].src.ssa.num_components;
   struct tgsi_operand sources[2];
   for (unsigned i = 0; i < 2; i++) {
      struct ntt_word words[4] = { 0 };
      for (unsigned lane = 0; lane < width; lane++)
         words[lane] = ntt_alu_word(s, alu->srcs[i], lane, 0);
      sources[i] = ntt_gather(s, words);
   }
   alu->opcode = opcodes[width - 1];
   alu->result[0] = ntt_channel_word(compute(s, alu, NTT_REPLICATED, 0x1, sources), 0);
}

/* The lanes of one instruction are `first` + p, for each pair p of `pairs`. */
static struct tgsi_operand read_for_pairs(struct ntt_selector *s, struct gir_legacy_alu_src src,
                                          unsigned first, unsigned pairs)
{
   struct ntt_word words[4] = { 0 };
   gir_for_each_bit (pair, pairs) {
      struct ntt_word *both = &words[(size_t)2 * pair];
      both[0] = ntt_alu_word(s, src, first + pair, 0);
      if (src.src.ssa.bit_size == 64)
         both[1] = ntt_alu_word(s, src, first + pair, 1);
   }
   if (src.src.ssa.bit_size == 64)
      return ntt_gather_pairs(s, words);

   /* Opcodes and consumers differ on whether the second pair's word is in y or in z. */
   words[1] = words[2];
   return ntt_gather(s, words);
}

static void by_pairs(struct ntt_selector *s, struct alu *alu)
{
   bool narrows = tgsi_opcode_infos[alu->opcode].form == TGSI_FORM_NARROW;
   unsigned halves = ntt_words_per_lane(alu->instr->bit_size);
   unsigned width = s->code->options->virgl ? 1 : 2;

   for (unsigned first = 0; first < alu->instr->num_components; first += width) {
      unsigned pairs = alu->live >> first & gir_mask(width), mask = 0;
      if (!pairs)
         continue;
      struct tgsi_operand sources[TGSI_MAX_SRCS];
      for (unsigned i = 0; i < alu->num_srcs; i++)
         sources[i] = read_for_pairs(s, alu->srcs[i], first, pairs);

      unsigned stride = narrows ? 1 : 2;
      gir_for_each_bit (pair, pairs)
         mask |= gir_mask(halves) << stride * pair;
      struct tgsi_operand result = compute(s, alu, NTT_FIXED, mask, sources);

      /* The sources of a lone value fill both pairs, so it can go to either. */
      if (width == 2 && halves == 2 && pairs != 0x3)
         s->code->temps.items[result.index].pin = NTT_IN_PAIRS;
      gir_for_each_bit (pair, pairs) {
         for (unsigned half = 0; half < halves; half++)
            alu->result[(first + pair) * halves + half] =
               ntt_channel_word(result, stride * pair + half);
      }
   }
}

static void select_by_condition(struct ntt_selector *s, struct alu *alu)
{
   bool on_floats = alu->instr->op == GIR_OP_fcsel;

   /* CMP chooses between floats, and a consumer might not keep other bits. */
   struct ntt_condition condition =
      ntt_find_condition(s, alu->srcs[0].src.ssa, on_floats << NTT_FLOAT_NEGATIVE, true);
   alu->opcode = on_floats ? TGSI_OP_CMP : TGSI_OP_UCMP;
   alu->srcs[0] = condition.value;
   if (on_floats && condition.test == NTT_BITS_SET)
      alu->srcs[0].fabs = alu->srcs[0].fneg = true;
   if (condition.inverted) {
      struct gir_legacy_alu_src chosen = alu->srcs[1];
      alu->srcs[1] = alu->srcs[2];
      alu->srcs[2] = chosen;
   }
   by_words(s, alu, NULL);
}

/* For opcodes that only rearrange words. Returns false for any other. */
static bool rearrange(const struct ntt_selector *s, struct alu *alu)
{
   enum gir_op op = alu->instr->op;
   unsigned halves = ntt_words_per_lane(alu->instr->bit_size);
   unsigned from_size = ntt_src(s, 0).bit_size;
   bool truncates = (op == GIR_OP_i2i || op == GIR_OP_u2u) && alu->instr->bit_size <= from_size;
   bool packs = op == GIR_OP_pack_64_2x32_split;
   if (!truncates && !packs && op != GIR_OP_vec && op != GIR_OP_mov && op != GIR_OP_b2mask &&
       !gir_op_has(op, GIR_SPLITS))
      return false;

   gir_for_each_bit (lane, alu->live) {
      for (unsigned half = 0; half < halves; half++) {
         struct gir_src src = ntt_src(s, op == GIR_OP_vec ? lane : packs ? half : 0);
         alu->result[lane * halves + half] =
            ntt_word_of(s, gir_legacy_chase_src(&s->legacy, src), op == GIR_OP_vec ? 0 : lane,
                        from_size == 64 && (half || op == GIR_OP_unpack_64_2x32_split_y));
      }
   }
   return true;
}

/* The forms of opcode that have the instruction's sizes. */
static unsigned fitting_forms(const struct ntt_selector *s, const struct gir_instr *instr)
{
   unsigned from = ntt_src(s, 0).bit_size, to = instr->bit_size;
   if (from == 64)
      return to == 32 ? FORM(NARROW) : FORM(WIDE) | FORM(BITWISE);
   if (to == 64)
      return FORM(WIDEN);
   if (from == 1)
      return instr->op == GIR_OP_ieq || instr->op == GIR_OP_ine ? FORM(LANEWISE) : FORM(BITWISE);
   if (to == 1 && s->code->options->only_floats)
      return FORM(SET);
   return FORM(LANEWISE) | FORM(BITWISE) | FORM(SCALAR);
}

/* The rows that the table does not lead to. TGSI_OP_COUNT for the others. */
static enum tgsi_opcode special_opcode(const struct gir_instr *instr)
{
   if (instr->op == GIR_OP_ffma && instr->bit_size == 64)
      return instr->flags & GIR_EXACT ? TGSI_OP_DFMA : TGSI_OP_DMAD;
   if (instr->bit_size != 32)
      return TGSI_OP_COUNT;

   switch (instr->op) {
   case GIR_OP_fneg:
   case GIR_OP_fabs:
   case GIR_OP_fsat: return TGSI_OP_MOV;
   case GIR_OP_ffma: return instr->flags & GIR_EXACT ? TGSI_OP_FMA : TGSI_OP_MAD;
   case GIR_OP_flrp: return TGSI_OP_LRP;
   case GIR_OP_slt: return TGSI_OP_SLT;
   case GIR_OP_sge: return TGSI_OP_SGE;
   case GIR_OP_seq: return TGSI_OP_SEQ;
   case GIR_OP_sne: return TGSI_OP_SNE;
   case GIR_OP_pack_half_2x16_split: return TGSI_OP_PK2H;
   case GIR_OP_unpack_half_2x16_split_x:
   case GIR_OP_unpack_half_2x16_split_y: return TGSI_OP_UP2H;
   default: return TGSI_OP_COUNT;
   }
}

/* Where TGSI says with a modifier, or in another order, what the IR says with the opcode. */
static void adapt_sources(struct alu *alu)
{
   struct gir_legacy_alu_src *srcs = alu->srcs;
   if (alu->opcode == TGSI_OP_MOV) {
      srcs->fabs |= alu->instr->op == GIR_OP_fabs;
      srcs->fneg = alu->instr->op != GIR_OP_fabs && srcs->fneg != (alu->instr->op == GIR_OP_fneg);
      alu->saturate |= alu->instr->op == GIR_OP_fsat;
   } else if (alu->opcode == TGSI_OP_LRP) {
      struct gir_legacy_alu_src weight = srcs[2];
      srcs[2] = srcs[0];
      srcs[0] = weight;
   }
}

static bool select_by_opcode(struct ntt_selector *s, struct alu *alu)
{
   const struct gir_instr *instr = alu->instr;
   alu->opcode = special_opcode(instr);
   if (alu->opcode == TGSI_OP_COUNT)
      alu->opcode = find_opcode(instr->op, fitting_forms(s, instr));
   if (alu->opcode == TGSI_OP_COUNT)
      return ntt_fail(s, GALLITE_ERROR_UNSUPPORTED, "TGSI has no %s from %u to %u bits",
                      gir_op_infos[instr->op].name, ntt_src(s, 0).bit_size, instr->bit_size);

   adapt_sources(alu);
   unsigned form = 1u << tgsi_opcode_infos[alu->opcode].form;
   if (form & (FORM(WIDE) | FORM(WIDEN) | FORM(NARROW)))
      by_pairs(s, alu);
   else if (form & (FORM(SCALAR) | FORM(PACK) | FORM(UNPACK)))
      by_lanes(s, alu);
   else
      by_words(s, alu, NULL);
   return true;
}

static bool select_computation(struct ntt_selector *s, struct alu *alu)
{
   alu->num_srcs = alu->instr->num_srcs;
   for (unsigned i = 0; i < alu->num_srcs; i++)
      alu->srcs[i] = gir_legacy_chase_alu_src(&s->legacy, s->def, i);

   switch (alu->instr->op) {
   case GIR_OP_bcsel:
   case GIR_OP_fcsel: select_by_condition(s, alu); return true;
   case GIR_OP_fdot: dot(s, alu); return true;
   case GIR_OP_b2f:
   case GIR_OP_b2i: {
      uint64_t one =
         alu->instr->op == GIR_OP_b2f ? gir_lane_from_float(1, alu->instr->bit_size) : 1;
      alu->opcode = TGSI_OP_AND;
      by_words(s, alu, &one);
      return true;
   }
   default: return select_by_opcode(s, alu);
   }
}

static bool is_folded(const struct ntt_selector *s, enum gir_op op)
{
   if (op == GIR_OP_fsat)
      return gir_legacy_fsat_folds(&s->legacy, s->def);
   return (op == GIR_OP_fneg || op == GIR_OP_fabs) &&
          gir_legacy_float_mod_folds(&s->legacy, s->def);
}

bool ntt_select_alu(struct ntt_selector *s)
{
   const struct gir_instr *instr = ntt_instr(s);
   if (is_folded(s, instr->op))
      return true;

   struct gir_legacy_alu_dest dest = gir_legacy_chase_alu_dest(&s->legacy, s->def);
   struct alu alu = { instr, .live = s->legacy.live[s->def], .saturate = dest.fsat };
   if (!rearrange(s, &alu) && !select_computation(s, &alu))
      return false;
   ntt_define(s, dest.dest, alu.result);
   return true;
}
