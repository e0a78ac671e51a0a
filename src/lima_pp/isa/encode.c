/* Lays instructions out and encodes them. This is on the compiler's path, so the field table is
 * expanded into straight shifts here and not walked. */
#include "lima_pp/isa/fields.h"
#include "util/bits.h"

static void lay_out_branch(struct pp_instr *instr, const struct pp_instr *instrs)
{
   struct pp_branch *branch = &instr->branch;
   if (branch->kind == PP_BRANCH_DISCARD) {
      branch->condition = PP_ALWAYS;
      branch->magic = PP_DISCARD_MAGIC;
      return;
   }
   const struct pp_instr *target = &instrs[branch->target_index];
   branch->target = (target->word - instr->word) & gir_mask(PP_TARGET_BITS);
   branch->target_length = target->length;
}

uint32_t pp_lay_out(struct pp_instr *instrs, uint32_t count)
{
   uint32_t word = 0;
   for (uint32_t i = 0; i < count; i++) {
      instrs[i].word = word;
      instrs[i].length = pp_instr_length(&instrs[i]);
      word += instrs[i].length;
   }

   for (uint32_t i = 0; i < count; i++) {
      struct pp_instr *instr = &instrs[i];
      instr->prefetch = i + 1 < count;
      instr->next_length = instr->prefetch ? instr[1].length : 0;
      instr->sync = pp_needs_sync(instr);
      instr->sampler.magic = PP_SAMPLER_MAGIC;
      if (pp_uses(instr, PP_UNIT_BRANCH)) {
         assert(!pp_jumps(instr) || instr->branch.target_index < count);
         lay_out_branch(instr, instrs);
      }
   }
   return word;
}

struct bit_writer {
   uint32_t *next;
   uint64_t pending;
   unsigned pending_bits; /* below 32 between calls */
};

static inline void write_bits(struct bit_writer *writer, uint32_t value, unsigned width)
{
   writer->pending |= (uint64_t)value << writer->pending_bits;
   writer->pending_bits += width;
   if (writer->pending_bits >= 32) {
      *writer->next++ = (uint32_t)writer->pending;
      writer->pending >>= 32;
      writer->pending_bits -= 32;
   }
}

static inline void write_unit(struct bit_writer *writer, const uint32_t bits[3], unsigned width)
{
   write_bits(writer, bits[0], GIR_MIN(width, 32));
   if (width > 32)
      write_bits(writer, bits[1], GIR_MIN(width - 32, 32));
   if (width > 64)
      write_bits(writer, bits[2], width - 64);
}

#define AS_WIDTH(NAME, name, bits, stage) NAME##_WIDTH = (bits),
enum { PP_UNITS(AS_WIDTH) };

#define PUT(part, member, first, width) \
   gir_field_put(bits, (struct gir_field){ first, width }, instr->part member);
#define AS_CASE(LAYOUT, UNIT, part)            \
   case PP_LAYOUT_##LAYOUT:                    \
      PP_##LAYOUT##_FIELDS(PUT, part);         \
      write_unit(&writer, bits, UNIT##_WIDTH); \
      break;

static uint32_t control_word(const struct pp_instr *instr)
{
   uint32_t bits[1] = { 0 };
   PP_CONTROL_FIELDS(PUT, );
   return bits[0];
}

void pp_encode(const struct pp_instr *instr, uint32_t *words)
{
   words[0] = control_word(instr);

   struct bit_writer writer = { .next = words + 1 };
   gir_for_each_bit (unit, instr->units) {
      uint32_t bits[3] = { 0 };
      switch (pp_layout_of(instr, unit)) {
         PP_LAYOUTS(AS_CASE)
      default: assert(!"a unit has no such layout");
      }
   }
   if (writer.pending_bits)
      write_bits(&writer, instr->padding, 32 - writer.pending_bits);
   assert(writer.next == words + instr->length);
}

void pp_encode_program(const struct pp_instr *instrs, uint32_t count, uint32_t *words)
{
   for (uint32_t i = 0; i < count; i++)
      pp_encode(&instrs[i], words + instrs[i].word);
}
