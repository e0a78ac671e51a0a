/* Appends instructions to the code. */
#include "nir_to_tgsi/selector.h"

static struct gir_place place_of(const struct ntt_selector *s)
{
   return gir_place_of(s->code->shader, ntt_instr(s)->loc);
}

bool ntt_fail(const struct ntt_selector *s, enum gallite_error error, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   gir_vfail(s->code->shader->diag, place_of(s), error, format, args);
   va_end(args);
   return false;
}

bool ntt_fail_limit(const struct ntt_selector *s, const char *what, uint64_t needs, uint64_t limit)
{
   return gir_fail_limit(s->code->shader->diag, place_of(s), what, needs, limit);
}

struct tgsi_operand ntt_new_temp(struct ntt_selector *s)
{
   *GIR_PUSH(s->arena, s->code->temps) = (struct ntt_temp){ 0 };
   return ntt_register(TGSI_FILE_TEMP, s->code->temps.count - 1);
}

/* Whether virglrenderer gives the result the type that it gives to outputs. */
static bool gives_floats(const struct ntt_selector *s, enum tgsi_opcode opcode)
{
   const struct gir_instr *instr = ntt_instr(s);
   return opcode == TGSI_OP_MOV ||
          (instr->type == GIR_INSTR_ALU && instr->bit_size == 32 && ntt_src(s, 0).bit_size == 32 &&
           gir_op_infos[instr->op].result_type == GIR_FLOAT);
}

struct ntt_op *ntt_emit(struct ntt_selector *s, enum tgsi_opcode opcode, enum ntt_shape shape,
                        const struct tgsi_operand *operands)
{
   struct tgsi_program *program = s->code->program;
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[opcode];
   struct ntt_op *op = GIR_PUSH(s->arena, s->code->ops);
   *op = (struct ntt_op){
      .instr = { .first_operand = program->operands.count, .opcode = opcode },
      .num_operands = info->num_dsts + info->num_srcs,
      .shape = shape,
      .avoids_outputs = s->code->options->virgl && !gives_floats(s, opcode),
   };
   for (unsigned i = 0; i < op->num_operands; i++)
      *GIR_PUSH(s->arena, program->operands) = operands[i];

   if (shape == NTT_FIXED && info->num_dsts && ntt_is_temp(operands))
      ntt_pin(s->code, operands->index, NTT_PINNED);
   return op;
}

struct tgsi_operand ntt_compute(struct ntt_selector *s, enum tgsi_opcode opcode,
                                enum ntt_shape shape, unsigned mask,
                                const struct tgsi_operand *sources)
{
   struct tgsi_operand result = ntt_new_temp(s);
   struct tgsi_operand operands[1 + TGSI_MAX_SRCS] = { ntt_masked(result, mask) };
   for (unsigned i = 0; i < tgsi_opcode_infos[opcode].num_srcs; i++)
      operands[1 + i] = sources[i];
   ntt_emit(s, opcode, shape, operands);

   result.channels = ntt_fill_swizzle(GIR_IDENTITY, mask);
   return result;
}

void ntt_move(struct ntt_selector *s, struct tgsi_operand to, struct tgsi_operand from)
{
   from.channels = ntt_fill_swizzle(from.channels, to.channels);
   ntt_emit(s, TGSI_OP_MOV, NTT_LANEWISE, (const struct tgsi_operand[]){ to, from });
}
