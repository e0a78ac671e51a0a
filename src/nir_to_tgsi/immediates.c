/* Packs literals into shared immediates, the widest first. A literal goes where one of its values
 * last went, or into the newest immediate, or into a new one: each a constant amount of work. */
#include "nir_to_tgsi/code.h"

#include <math.h>

struct placement {
   uint32_t index;
   ntt_channel_map map; /* 0 until it is placed */
   bool is_read;
};

struct packer {
   struct ntt_code *code;
   GIR_ARRAY(struct ntt_literal) packed;

   /* Open addressing, from a value to its last immediate plus 1. It is never half full. */
   struct entry {
      uint32_t bits, immediate;
   } * table;
   unsigned table_bits;
};

static struct entry *find_entry(const struct packer *p, uint32_t bits)
{
   size_t mask = ((size_t)1 << p->table_bits) - 1;
   size_t at = bits * UINT64_C(0x9e3779b97f4a7c15) >> (64 - p->table_bits);
   while (p->table[at].immediate && p->table[at].bits != bits)
      at = (at + 1) & mask;
   return &p->table[at];
}

/* Adds the values that the immediate lacks. Returns 0 if they do not fit. */
static ntt_channel_map fit(const struct ntt_literal *literal, struct ntt_literal *immediate)
{
   struct ntt_literal grown = *immediate;
   unsigned map = 0;
   gir_for_each_bit (channel, literal->mask) {
      unsigned allowed = literal->pinned ? 1u << channel : TGSI_ALL_CHANNELS, equal = 0;
      gir_for_each_bit (held, grown.mask & allowed)
         equal |= (unsigned)(grown.bits[held] == literal->bits[channel]) << held;

      unsigned choices = equal ? equal : allowed & ~grown.mask;
      if (!choices)
         return 0;
      unsigned place = gir_first_bit(choices);
      grown.bits[place] = literal->bits[channel];
      grown.mask |= 1u << place;
      map |= 1u << place << 4 * channel;
   }
   *immediate = grown;
   return map;
}

static void place(struct packer *p, const struct ntt_literal *literal, struct placement *placement)
{
   uint32_t candidates[5], count = 0;
   gir_for_each_bit (channel, literal->mask)
      candidates[count++] = find_entry(p, literal->bits[channel])->immediate;
   candidates[count++] = p->packed.count;

   for (unsigned i = 0; i < count && !placement->map; i++) {
      placement->index = candidates[i] - 1;
      placement->map = candidates[i] ? fit(literal, &p->packed.items[placement->index]) : 0;
   }
   if (!placement->map) {
      placement->index = p->packed.count;
      *GIR_PUSH(p->code->shader->arena, p->packed) = (struct ntt_literal){ 0 };
      placement->map = fit(literal, &p->packed.items[placement->index]);
   }

   gir_for_each_bit (channel, literal->mask)
      *find_entry(p, literal->bits[channel]) =
         (struct entry){ literal->bits[channel], placement->index + 1 };
}

static unsigned count_values(const struct ntt_literal *literal)
{
   struct ntt_literal alone = { 0 };
   fit(literal, &alone);
   return gir_count_bits(alone.mask);
}

/* Floats are easier to read, but virglrenderer prints them again with too few digits. */
static enum tgsi_number_type spelling_of(const struct ntt_options *options, const uint32_t bits[4])
{
   bool floats = !options->virgl;
   for (unsigned i = 0; i < 4 && !options->only_floats; i++)
      floats &= !bits[i] || isnormal(gir_bits_float(bits[i]));
   return floats ? TGSI_NUMBER_TYPE_FLT32 : TGSI_NUMBER_TYPE_UINT32;
}

bool ntt_pack_immediates(struct ntt_code *code)
{
   struct gir_arena *arena = code->shader->arena;
   const struct ntt_op *end = GIR_END(code->ops);
   struct placement *placements = GIR_NEW(arena, struct placement, code->literals.count);
   for (const struct ntt_op *op = code->ops.items; op < end; op++) {
      for (unsigned i = 0; i < op->num_operands; i++) {
         if (ntt_operands(code, op)[i].file == TGSI_FILE_IMM)
            placements[ntt_operands(code, op)[i].index].is_read = true;
      }
   }

   struct packer p = { code, .table_bits = gir_bit_width(code->literals.count) + 3 };
   p.table = GIR_NEW(arena, struct entry, (size_t)1 << p.table_bits);
   for (unsigned width = 4; width > 0; width--) {
      for (uint32_t i = 0; i < code->literals.count; i++) {
         const struct ntt_literal *literal = &code->literals.items[i];
         if (placements[i].is_read && !placements[i].map && count_values(literal) == width)
            place(&p, literal, &placements[i]);
      }
   }
   if (p.packed.count > NTT_MAX_REGISTERS)
      return gir_fail_limit(code->shader->diag, gir_place_of(code->shader, 0), "immediates",
                            p.packed.count, NTT_MAX_REGISTERS);

   for (const struct ntt_op *op = code->ops.items; op < end; op++) {
      for (unsigned i = 0; i < op->num_operands; i++) {
         struct tgsi_operand *operand = &ntt_operands(code, op)[i];
         if (operand->file != TGSI_FILE_IMM)
            continue;
         ntt_move_channels(code, op, i, placements[operand->index].map);
         operand->index = (int32_t)placements[operand->index].index;
      }
   }

   code->program->file_sizes[TGSI_FILE_IMM] = p.packed.count;
   for (uint32_t i = 0; i < p.packed.count; i++) {
      struct tgsi_immediate *immediate = GIR_PUSH(arena, code->program->immediates);
      memcpy(immediate->bits, p.packed.items[i].bits, sizeof(immediate->bits));
      immediate->type = spelling_of(code->options, immediate->bits);
   }
   return true;
}
