/* What text and tokens both say, and a program leaves implicit. */
#include "tgsi/write.h"

const uint32_t *tgsi_find_labels(const struct tgsi_program *program, struct gir_arena *arena)
{
   uint32_t *labels = GIR_NEW(arena, uint32_t, program->instructions.count);

   /* Until an arm is closed, its label leads to the open arm around it. */
   for (uint32_t i = 0, open = 0; i < program->instructions.count; i++) {
      enum tgsi_opcode opcode = program->instructions.items[i].opcode;
      if (opcode == TGSI_OP_ELSE || opcode == TGSI_OP_ENDIF) {
         uint32_t closed = open;
         open = labels[closed];
         labels[closed] = i;
      }
      if (opcode == TGSI_OP_IF || opcode == TGSI_OP_UIF || opcode == TGSI_OP_ELSE) {
         labels[i] = open;
         open = i;
      }
   }
   return labels;
}

bool tgsi_has_label(enum tgsi_opcode opcode)
{
   return tgsi_opens_arm(opcode) || opcode == TGSI_OP_ENDLOOP;
}

bool tgsi_names_image(const struct tgsi_program *program, const struct tgsi_instruction *instr)
{
   return tgsi_opcode_infos[instr->opcode].form == TGSI_FORM_MEMORY &&
          tgsi_operands(program, instr)[instr->opcode != TGSI_OP_STORE].file == TGSI_FILE_IMAGE;
}
