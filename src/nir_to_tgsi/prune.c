/* Removes what the selector emitted and then looked through, such as a comparison that UCMP makes
 * by itself. Only variables are read before they are written, so one backward sweep is enough. */
#include "nir_to_tgsi/code.h"

void ntt_prune(struct ntt_code *code)
{
   uint8_t *read = GIR_NEW(code->shader->arena, uint8_t, code->temps.count);
   for (uint32_t at = code->ops.count; at-- > 0;) {
      struct ntt_op *op = &code->ops.items[at];
      struct tgsi_operand *operands = ntt_operands(code, op);

      if (ntt_num_dsts(op) && !op->has_effect && ntt_is_temp(operands) &&
          !code->temps.items[operands->index].is_variable) {
         unsigned needed = operands->channels & read[operands->index];
         if (!needed) {
            ntt_remove(op);
         } else if (op->shape != NTT_FIXED) {
            operands->channels = needed;
            ntt_move_channels(code, op, 0, NTT_UNMOVED);
         }
      }

      for (unsigned i = ntt_num_dsts(op); i < op->num_operands; i++) {
         if (ntt_is_temp(&operands[i]))
            read[operands[i].index] |= ntt_channels(code, op, i);
      }
   }
}
