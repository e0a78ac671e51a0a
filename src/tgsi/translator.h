/* What the files of the translation to IR share. */
#pragma once

#include "tgsi/lifetimes.h"

/* What is known of a writable register. Within a block its channels are only noted here, so copies
 * and partial writes emit nothing. Between blocks they travel in a slot of the builder. */
struct tgsi_register {
   /* A value of 1 bit stands for all ones or 0. */
   struct gir_src whole;     /* four lanes, if one def has all the defined channels */
   struct gir_src *channels; /* otherwise, when `whole` is GIR_NO_SRC: four single lanes */
   uint32_t block;           /* in which these and `defined` hold */
   gir_slot slot;            /* plus 1; 0 until it needs one */
   uint16_t array_id;        /* if it is part of an indexed array, which is a variable */
   uint8_t defined;
   uint8_t unsaved; /* channels that the slot lacks */
};

struct tgsi_translator {
   struct gir_builder b;
   const struct tgsi_program *program;
   uint32_t place; /* the index of the present instruction */

   /* The declaration of each register of IN, OUT, SV and SVIEW, or NULL. */
   const struct tgsi_declaration **bindings[TGSI_FILE_COUNT];
   uint32_t *array_variables; /* by id */

   /* Loads and scalar constants that have been emitted, to save asking the builder. */
   gir_def *inputs, *uniforms, *immediates;

   struct tgsi_numbering numbering;
   struct tgsi_register *registers;
   struct tgsi_lifetimes lifetimes; /* only if there is control flow */
   uint32_t block, next_loop;
   gir_def block_start;
   GIR_ARRAY(uint32_t) unsaved;                /* registers */
   uint32_t *first_to_retire, *next_to_retire; /* lists of registers plus 1, by their last use */
   uint32_t retired_until;
};

/* ---- interface.c ---- */

/* Makes the variables. Returns false after an error. */
bool tgsi_declare_interface(struct tgsi_translator *t);

/* The four channels of an IN or SV register. */
struct gir_src tgsi_load_input(struct tgsi_translator *t, enum tgsi_file file, uint32_t index);
void tgsi_store_outputs(struct tgsi_translator *t);

/* ---- registers.c ---- */

void tgsi_create_registers(struct tgsi_translator *t);

/* The `channels` of a source, packed together, without its modifiers. They have 1 bit if all are
 * known to be booleans. */
struct gir_src tgsi_read_value(struct tgsi_translator *t, const struct tgsi_operand *source,
                               unsigned channels);

/* The same at 32 bits and with the modifiers, for a source that is read as `type`. */
struct gir_src tgsi_read_source(struct tgsi_translator *t, const struct tgsi_operand *source,
                                unsigned channels, enum gir_alu_type type);

/* `value` has a lane for each written channel, or one for all. It may be boolean. */
void tgsi_write(struct tgsi_translator *t, const struct tgsi_operand *dst, struct gir_src value);

/* A move without modifiers. */
void tgsi_copy(struct tgsi_translator *t, const struct tgsi_operand *dst,
               const struct tgsi_operand *source);

/* The channels of an output that may hold a value. */
unsigned tgsi_output_channels(struct tgsi_translator *t, uint32_t index);

/* These stand on either side of the builder's control flow. */
void tgsi_leave_block(struct tgsi_translator *t);
void tgsi_enter_block(struct tgsi_translator *t);
void tgsi_push_loop(struct tgsi_translator *t);

/* ---- address.c ---- */

/* The address of an indirect operand, plus `addend`. */
struct gir_src tgsi_read_address(struct tgsi_translator *t, const struct tgsi_operand *operand,
                                 int32_t addend);

/* ---- Instructions: each gives what tgsi_write() takes ---- */

/* texture.c. The first returns false for a target that the IR lacks, and the second GIR_NO_SRC
 * after an error. */
bool tgsi_describe_target(enum tgsi_target target, enum gir_tex_dim *dim, unsigned *flags);
struct gir_src tgsi_translate_texture(struct tgsi_translator *t,
                                      const struct tgsi_instruction *instr);
