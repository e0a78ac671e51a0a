/* Small operations on instructions and operands, for every step. */
#include "nir_to_tgsi/code.h"

unsigned ntt_channels(const struct ntt_code *code, const struct ntt_op *op, unsigned index)
{
   const struct tgsi_operand *operand = &ntt_operands(code, op)[index];
   if (index < ntt_num_dsts(op))
      return operand->channels;

   unsigned mask = 0;
   for (unsigned channel = 0; channel < 4; channel++)
      mask |= 1u << tgsi_swizzled(operand, channel);
   return mask;
}

unsigned ntt_fill_swizzle(unsigned swizzle, unsigned mask)
{
   unsigned kept = 0;
   gir_for_each_bit (channel, mask)
      kept |= 15u << 4 * channel;
   unsigned first = swizzle >> 4 * gir_first_bit(mask) & 15;
   return (swizzle & kept) | (first * 0x1111 & ~kept);
}

bool ntt_pin_allows(enum ntt_pin pin, ntt_channel_map map)
{
   if (pin != NTT_IN_PAIRS)
      return pin == NTT_LOOSE || !(map & ~NTT_UNMOVED);

   for (unsigned pairs = map; pairs; pairs >>= 8) {
      if (pairs & 0xff & ~0x21u && pairs & 0xff & ~0x84u)
         return false;
   }
   return true;
}

static void move_source(struct tgsi_operand *source, ntt_channel_map map)
{
   /* A channel that nothing writes has no place, and any will do. */
   unsigned anywhere = ntt_map_mask(map, TGSI_ALL_CHANNELS), swizzle = 0;
   for (unsigned channel = 0; channel < 4; channel++) {
      unsigned places = ntt_map_mask(map, 1u << tgsi_swizzled(source, channel));
      places = places ? places : anywhere;
      swizzle |= (places ? gir_first_bit(places) : 0) << 4 * channel;
   }
   source->channels = swizzle;
}

void ntt_move_channels(const struct ntt_code *code, const struct ntt_op *op, unsigned index,
                       ntt_channel_map map)
{
   struct tgsi_operand *operands = ntt_operands(code, op);
   if (index >= ntt_num_dsts(op)) {
      move_source(&operands[index], map);
      return;
   }

   unsigned written = operands->channels;
   operands->channels = ntt_map_mask(map, written);
   for (unsigned i = 1; op->shape == NTT_LANEWISE && i < op->num_operands; i++) {
      unsigned swizzle = 0;
      gir_for_each_bit (from, written) {
         gir_for_each_bit (to, ntt_map_mask(map, 1u << from))
            swizzle |= tgsi_swizzled(&operands[i], from) << 4 * to;
      }
      operands[i].channels = ntt_fill_swizzle(swizzle, operands->channels);
   }
}

void ntt_declare(struct ntt_code *code, struct tgsi_declaration declaration)
{
   struct tgsi_program *program = code->program;
   declaration.last = GIR_MAX(declaration.first, declaration.last);
   declaration.mask = declaration.mask ? declaration.mask : TGSI_ALL_CHANNELS;
   *GIR_PUSH(code->shader->arena, program->declarations) = declaration;

   uint32_t *size = &program->file_sizes[declaration.file];
   *size = GIR_MAX(*size, declaration.last + 1u);
}
