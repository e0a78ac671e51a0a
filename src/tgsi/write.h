/* Writes a program as text or as tokens. Both keep all that the program says, bit for bit. */
#pragma once

#include "tgsi/program.h"

/* In the style that Mesa prints, with no comments, since consumers take none. */
void tgsi_write_text(const struct tgsi_program *program, struct gir_text *out);

/* Returns NULL after reporting an index or a length that tokens cannot hold. */
const uint32_t *tgsi_write_tokens(const struct tgsi_program *program, struct gir_arena *arena,
                                  struct gir_diag *diag, uint32_t *count);

/* ---- For the two writers (write.c) ---- */

/* By instruction: for an IF, its ELSE or ENDIF; for an ELSE, its ENDIF; otherwise 0. */
const uint32_t *tgsi_find_labels(const struct tgsi_program *program, struct gir_arena *arena);

bool tgsi_has_label(enum tgsi_opcode opcode);

/* Whether it is a memory instruction on an image, and so has a target and a format. */
bool tgsi_names_image(const struct tgsi_program *program, const struct tgsi_instruction *instr);
