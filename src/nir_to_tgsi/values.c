/* Turns the IR's values into operands, and results into homes. */
#include "nir_to_tgsi/selector.h"

struct ntt_word ntt_word_of(const struct ntt_selector *s, struct gir_legacy_src src, unsigned lane,
                            unsigned half)
{
   if (src.is_ssa && gir_is_undef(s->impl, src.ssa))
      return (struct ntt_word){ 0 };
   if (src.is_ssa && gir_is_const(s->impl, src.ssa)) {
      uint64_t bits = gir_const_bits(s->impl, src.ssa, lane);
      if (src.ssa.bit_size == 1 && bits)
         bits = s->code->options->only_floats ? gir_float_bits(1) : UINT32_MAX;
      return ntt_constant_word(bits >> 32 * half);
   }

   unsigned word = gir_src_component(src.ssa, lane) * ntt_words_per_lane(src.ssa.bit_size) + half;
   struct tgsi_operand home = s->homes[src.is_ssa ? src.ssa.def : src.reg.decl][word / 4];
   home.index += src.is_ssa ? 0 : (int32_t)src.reg.base;

   struct ntt_word found = ntt_channel_word(home, word % 4);
   if (home.file == TGSI_FILE_IMM)
      return ntt_constant_word(s->code->literals.items[home.index].bits[found.from.channels]);
   return found;
}

struct ntt_word ntt_alu_word(const struct ntt_selector *s, struct gir_legacy_alu_src src,
                             unsigned lane, unsigned half)
{
   struct ntt_word word = ntt_word_of(s, src.src, lane, half);
   word.from.modifiers = (src.fabs ? TGSI_ABSOLUTE : 0) | (src.fneg ? TGSI_NEGATE : 0);
   return word;
}

unsigned ntt_read_words(const struct ntt_selector *s, struct gir_src src, struct ntt_word *words)
{
   struct gir_legacy_src chased = gir_legacy_chase_src(&s->legacy, src);
   unsigned halves = ntt_words_per_lane(src.bit_size), count = src.num_components * halves;
   for (unsigned i = 0; i < count; i++)
      words[i] = ntt_word_of(s, chased, i / halves, i % halves);
   return count;
}

static unsigned defined_words(const struct ntt_word words[4])
{
   unsigned mask = 0;
   for (unsigned i = 0; i < 4; i++)
      mask |= (unsigned)(words[i].from.file != TGSI_FILE_NULL) << i;
   return mask;
}

static bool same_address(struct tgsi_address a, struct tgsi_address b)
{
   return a.file == b.file && a.index == b.index && a.channel == b.channel;
}

static bool same_register(const struct tgsi_operand *a, const struct tgsi_operand *b)
{
   return a->file == b->file && a->index == b->index && a->array_id == b->array_id &&
          a->modifiers == b->modifiers && same_address(a->address, b->address) &&
          a->dimension == b->dimension && same_address(a->dimension_address, b->dimension_address);
}

/* Those of the words in `mask` that share a register with the first. */
static unsigned first_run(const struct ntt_word words[4], unsigned mask)
{
   unsigned run = 0;
   gir_for_each_bit (i, mask)
      run |= (unsigned)same_register(&words[i].from, &words[gir_first_bit(mask)].from) << i;
   return run;
}

static struct tgsi_operand read_run(struct ntt_selector *s, const struct ntt_word words[4],
                                    unsigned run)
{
   struct tgsi_operand source = words[gir_first_bit(run)].from;
   struct ntt_literal literal = { .mask = run };
   unsigned swizzle = 0;
   gir_for_each_bit (i, run) {
      swizzle |= (source.file == TGSI_FILE_IMM ? i : words[i].from.channels) << 4 * i;
      literal.bits[i] = words[i].bits;
   }
   source.channels = ntt_fill_swizzle(swizzle, run);

   if (source.file == TGSI_FILE_IMM) {
      source.index = (int32_t)s->code->literals.count;
      *GIR_PUSH(s->arena, s->code->literals) = literal;
   }
   return source;
}

struct tgsi_operand ntt_constant(struct ntt_selector *s, uint32_t bits)
{
   return read_run(s, (const struct ntt_word[4]){ ntt_constant_word(bits) }, 0x1);
}

/* `to` is not among the words, unless they are one run. */
static void write_runs(struct ntt_selector *s, struct tgsi_operand to,
                       const struct ntt_word words[4])
{
   for (unsigned left = defined_words(words), run; left; left &= ~run) {
      run = first_run(words, left);
      ntt_move(s, ntt_masked(to, run), read_run(s, words, run));
   }
}

struct tgsi_operand ntt_copy(struct ntt_selector *s, const struct ntt_word words[4])
{
   struct tgsi_operand temp = ntt_new_temp(s);
   unsigned mask = defined_words(words);
   write_runs(s, temp, words);
   temp.channels = ntt_fill_swizzle(GIR_IDENTITY, mask ? mask : 0x1);
   return temp;
}

struct tgsi_operand ntt_gather(struct ntt_selector *s, const struct ntt_word words[4])
{
   unsigned mask = defined_words(words);
   if (!mask)
      return ntt_constant(s, 0);
   return first_run(words, mask) == mask ? read_run(s, words, mask) : ntt_copy(s, words);
}

struct tgsi_operand ntt_gather_pairs(struct ntt_selector *s, const struct ntt_word words[4])
{
   /* Half a value may be undefined, and then it is 0. */
   struct ntt_word pairs[4];
   unsigned defined = defined_words(words), mask = defined & 0x3 || !defined ? 0x3 : 0;
   mask |= defined & 0xc ? 0xc : 0;
   bool aligned = !s->code->options->virgl;
   for (unsigned i = 0; i < 4; i++) {
      pairs[i] = (mask & ~defined) >> i & 1 ? ntt_constant_word(0) : words[i];
      if (mask >> i & i & 1 && pairs[i].from.file != TGSI_FILE_IMM)
         aligned &=
            pairs[i].from.channels % 2 && pairs[i].from.channels == pairs[i - 1].from.channels + 1;
   }

   struct tgsi_operand source = aligned ? ntt_gather(s, pairs) : ntt_copy(s, pairs);
   if (mask != TGSI_ALL_CHANNELS)
      source.channels = (source.channels >> (mask == 0x3 ? 0 : 8) & 0xff) * 0x101;
   if (source.file == TGSI_FILE_IMM)
      s->code->literals.items[source.index].pinned = true;
   if (ntt_is_temp(&source))
      ntt_pin(s->code, source.index, s->code->options->virgl ? NTT_PINNED : NTT_IN_PAIRS);
   return source;
}

struct tgsi_operand ntt_read(struct ntt_selector *s, struct gir_src src)
{
   struct ntt_word words[NTT_MAX_WORDS];
   for (unsigned i = ntt_read_words(s, src, words); i < 4; i++)
      words[i] = (struct ntt_word){ 0 };
   return ntt_gather(s, words);
}

struct tgsi_operand ntt_read_scalar(struct ntt_selector *s, struct gir_legacy_alu_src src)
{
   return ntt_gather(s, (const struct ntt_word[4]){ ntt_alu_word(s, src, 0, 0) });
}

void ntt_write(struct ntt_selector *s, struct tgsi_operand to, const struct ntt_word words[4])
{
   unsigned mask = defined_words(words);
   if (mask)
      ntt_move(s, ntt_masked(to, mask), ntt_gather(s, words));
}

/* ---- Addresses and registers ---- */

/* Moves a constant term to the index, and gives what is left: GIR_NO_SRC if nothing is. The other
 * term can be read late only if it is not in a register of the IR. */
static struct gir_src split_offset(const struct ntt_selector *s, struct gir_src offset,
                                   int32_t *index, uint32_t end)
{
   bool floats = s->code->options->only_floats;
   struct gir_src terms[GIR_MAX_ALU_SRCS] = { GIR_NO_SRC, offset };
   if (!floats && gir_match(s->impl, offset, GIR_OP_iadd, terms) &&
       !gir_legacy_chase_src(&s->legacy, terms[0]).is_ssa)
      return offset;
   if (!gir_is_const(s->impl, terms[1]))
      return offset;

   uint64_t term = gir_const_bits(s->impl, terms[1], 0);
   if (term && (floats || term >= end || *index + term >= end))
      return offset;
   *index += (int32_t)term;
   return terms[0];
}

struct tgsi_address ntt_address(struct ntt_selector *s, enum ntt_address which,
                                struct gir_src offset, int32_t *index, uint32_t end)
{
   offset = split_offset(s, offset, index, end);
   if (!offset.num_components)
      return (struct tgsi_address){ 0 };

   if (!gir_src_equal(s->addresses[which], offset)) {
      struct tgsi_operand operands[] = {
         ntt_masked(ntt_register(TGSI_FILE_ADDR, which), 0x1),
         ntt_read_scalar(s, (struct gir_legacy_alu_src){ gir_legacy_chase_src(&s->legacy, offset) })
      };
      ntt_emit(s, s->code->options->only_floats ? TGSI_OP_ARL : TGSI_OP_UARL, NTT_REPLICATED,
               operands);
      s->addresses[which] = offset;
      s->num_addresses = GIR_MAX(s->num_addresses, which + 1u);
   }
   return (struct tgsi_address){ .index = which, .file = TGSI_FILE_ADDR };
}

struct tgsi_operand ntt_reg_operand(struct ntt_selector *s, struct gir_legacy_reg reg,
                                    unsigned group)
{
   struct tgsi_operand operand = s->homes[reg.decl][group];
   operand.index += (int32_t)reg.base;
   if (reg.indirect.num_components) {
      uint32_t length = s->code->program->arrays.items[operand.array_id].last + 1u;
      operand.address = ntt_address(s, NTT_ADDR_REGISTER, reg.indirect, &operand.index, length);
   }
   return operand;
}

/* The value may come from the register itself, so all of it is read before any is written. */
static void store_words(struct ntt_selector *s, struct gir_legacy_reg reg,
                        const struct ntt_word *words, struct gir_src shape, unsigned mask)
{
   unsigned halves = ntt_words_per_lane(shape.bit_size);
   struct ntt_word picked[NTT_MAX_WORDS] = { 0 };
   gir_for_each_bit (lane, mask) {
      for (unsigned half = 0; half < halves; half++)
         picked[lane * halves + half] = words[gir_src_component(shape, lane) * halves + half];
   }

   size_t num_groups = (gir_bit_width(mask) * halves + 3) / 4;
   for (struct ntt_word *group = picked; num_groups > 1 && group < picked + 4 * num_groups;
        group += 4) {
      struct tgsi_operand copy = ntt_copy(s, group);
      gir_for_each_bit (i, defined_words(group))
         group[i] = ntt_channel_word(copy, i);
   }
   for (size_t group = 0; group < num_groups; group++)
      ntt_write(s, ntt_reg_operand(s, reg, group), &picked[4 * group]);
}

void ntt_write_reg(struct ntt_selector *s, struct gir_legacy_reg reg, struct gir_src value,
                   unsigned mask)
{
   struct ntt_word words[NTT_MAX_WORDS];
   ntt_read_words(s, value, words);
   store_words(s, reg, words, gir_make_src(GIR_UNDEF, value.num_components, value.bit_size), mask);
}

/* ---- Results ---- */

/* Whether a source keeps its value, and so can be a home. */
static bool is_stable(const struct ntt_selector *s, const struct tgsi_operand *source)
{
   if (source->file == TGSI_FILE_TEMP)
      return ntt_is_temp(source) && !s->code->temps.items[source->index].is_variable;
   return source->file != TGSI_FILE_OUT && !tgsi_is_indirect(source) &&
          !source->dimension_address.file && !source->modifiers;
}

void ntt_define(struct ntt_selector *s, struct gir_legacy_dest dest, const struct ntt_word *words)
{
   const struct gir_instr *instr = ntt_instr(s);
   if (!dest.is_ssa) {
      struct gir_src shape = { .swizzle = dest.swizzle, .bit_size = instr->bit_size };
      store_words(s, dest.reg, words, shape, dest.write_mask);
      return;
   }

   unsigned halves = ntt_words_per_lane(instr->bit_size);
   unsigned num_groups = (instr->num_components * halves + 3) / 4;
   struct tgsi_operand *homes = GIR_NEW(s->arena, struct tgsi_operand, num_groups);
   s->homes[dest.ssa] = homes;
   for (unsigned group = 0; group < num_groups; group++) {
      struct ntt_word live[4] = { 0 };
      bool stable = true;
      for (unsigned i = 0; i < 4; i++) {
         if (dest.write_mask >> (4 * group + i) / halves & 1)
            live[i] = words[4 * group + i];
         stable &= is_stable(s, &live[i].from);
      }
      if (defined_words(live))
         homes[group] = stable ? ntt_gather(s, live) : ntt_copy(s, live);
   }
}

void ntt_define_as(struct ntt_selector *s, struct tgsi_operand source)
{
   struct ntt_word words[4];
   for (unsigned i = 0; i < 4; i++)
      words[i] = ntt_channel_word(source, i);
   ntt_define(s, gir_legacy_chase_dest(&s->legacy, s->def), words);
}
