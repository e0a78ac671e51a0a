/* What the files of the translation to IR share. */
#pragma once

#include "tgsi/lifetimes.h"
#include "tgsi/mapping.h"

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
   bool failed;    /* the translation then runs on, with nothing or undefs for what is wrong */

   /* The declaration of each register of IN, OUT, SV, SVIEW and IMAGE, or NULL. */
   const struct tgsi_declaration **bindings[TGSI_FILE_COUNT];
   uint32_t *first_variables; /* by declaration */
   uint32_t *array_variables; /* by id */
   GIR_ARRAY(const struct tgsi_declaration *) counters;

   /* Outputs are stored where they are written, if other invocations, an EMIT or an index may
    * see them. Otherwise they are registers until END. */
   bool outputs_stay;
   bool has_stored_registers; /* such outputs, or an indexed array */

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

/* Reports the first error, at the present instruction. Returns GIR_NO_SRC. */
struct gir_src tgsi_fail(struct tgsi_translator *t, enum gallite_error error, const char *format,
                         ...) GIR_PRINTF(3, 4);

static inline struct gir_src tgsi_as_bits(struct gir_builder *b, struct gir_src value)
{
   return value.bit_size == 1 ? GIR_ALU(b, b2mask, value) : value;
}

/* ---- interface.c ---- */

/* Makes the variables. Returns false after an error. */
bool tgsi_declare_interface(struct tgsi_translator *t);

/* Whether an IN or SV register is read by an intrinsic of its own, and so has no variable. */
static inline bool tgsi_is_system_value(const struct tgsi_program *program,
                                        const struct tgsi_declaration *decl)
{
   return decl->file == TGSI_FILE_SV ||
          (program->stage == TGSI_STAGE_FRAG &&
           (decl->semantic == TGSI_SEMANTIC_POSITION || decl->semantic == TGSI_SEMANTIC_FACE ||
            decl->semantic == TGSI_SEMANTIC_PCOORD));
}

/* Adds channels to the variable of an IN or OUT register. Mesa's masks can lack a packed double. */
void tgsi_widen_varying(struct tgsi_translator *t, const struct tgsi_operand *operand,
                        unsigned channels);

/* Of an input or output; GIR_SEMANTIC_COUNT if the IR lacks it. */
enum gir_semantic tgsi_semantic_of(const struct tgsi_program *program,
                                   const struct tgsi_declaration *decl);

/* The view of a texture unit, or NULL. */
static inline const struct tgsi_declaration *tgsi_view_of(const struct tgsi_translator *t,
                                                          uint32_t unit)
{
   return unit < t->program->file_sizes[TGSI_FILE_SVIEW] ? t->bindings[TGSI_FILE_SVIEW][unit]
                                                         : NULL;
}

/* ---- varyings.c ---- */

/* The four channels of an IN or SV register, or of an output that stays. */
struct gir_src tgsi_load_varying(struct tgsi_translator *t, const struct tgsi_operand *source);

/* Lane i of `value` is for channel i. */
void tgsi_store_output(struct tgsi_translator *t, const struct tgsi_operand *dst,
                       struct gir_src value);
void tgsi_store_final_outputs(struct tgsi_translator *t);

/* ---- registers.c ---- */

void tgsi_create_registers(struct tgsi_translator *t);

/* The `channels` of a source, packed together, without its modifiers. They have 1 bit if all are
 * known to be booleans. */
struct gir_src tgsi_read_value(struct tgsi_translator *t, const struct tgsi_operand *source,
                               unsigned channels);

/* The same at 32 bits and with the modifiers, for a source that is read as `type`. */
struct gir_src tgsi_read_source(struct tgsi_translator *t, const struct tgsi_operand *source,
                                unsigned channels, enum gir_alu_type type);

/* The same for the four channels `whole`, in place of those of the source's register. */
struct gir_src tgsi_view_as_source(struct tgsi_translator *t, struct gir_src whole,
                                   const struct tgsi_operand *source, unsigned channels);

struct gir_src tgsi_apply_modifiers(struct gir_builder *b, struct gir_src value, unsigned modifiers,
                                    enum gir_alu_type type);

/* Whether the channels are other than 0 as integers, which no modifier changes. */
struct gir_src tgsi_read_condition(struct tgsi_translator *t, const struct tgsi_operand *source,
                                   unsigned channels);

/* Channel x, which must be a constant below `limit`. Otherwise it gives 0, after an error. */
uint32_t tgsi_read_constant(struct tgsi_translator *t, const struct tgsi_operand *source,
                            uint32_t limit, const char *what);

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

/* ---- arrays.c ---- */

/* The indexed array that holds a temporary, or 0. */
static inline unsigned tgsi_array_of(const struct tgsi_translator *t,
                                     const struct tgsi_operand *temp)
{
   return tgsi_is_indirect(temp) ? temp->array_id : t->registers[temp->index].array_id;
}

/* Both move all four channels in their places. */
struct gir_src tgsi_load_element(struct tgsi_translator *t, const struct tgsi_operand *source);
void tgsi_store_element(struct tgsi_translator *t, const struct tgsi_operand *dst,
                        struct gir_src value);

/* ---- address.c ---- */

/* `addend`, plus the address if the operand has one; or the same for its dimension. */
struct gir_src tgsi_read_address(struct tgsi_translator *t, const struct tgsi_operand *operand,
                                 int32_t addend);
struct gir_src tgsi_read_dimension(struct tgsi_translator *t, const struct tgsi_operand *operand,
                                   int32_t addend);

/* ---- Instructions. Each gives what tgsi_write() takes, or GIR_NO_SRC for nothing. ---- */

struct gir_src tgsi_translate_texture(struct tgsi_translator *t,
                                      const struct tgsi_instruction *instr);
struct gir_src tgsi_translate_interpolation(struct tgsi_translator *t,
                                            const struct tgsi_instruction *instr);
struct gir_src tgsi_translate_memory(struct tgsi_translator *t,
                                     const struct tgsi_instruction *instr);

/* wide.c: the forms WIDE, WIDEN and NARROW. It also saturates. */
struct gir_src tgsi_translate_wide(struct tgsi_translator *t, const struct tgsi_instruction *instr);

/* invocation.c: the forms INVOCATION, DISCARD and EFFECT. */
struct gir_src tgsi_translate_invocation(struct tgsi_translator *t,
                                         const struct tgsi_instruction *instr);

/* memory.c: the four channels of a CONST that has a dimension. */
struct gir_src tgsi_load_from_buffer(struct tgsi_translator *t, const struct tgsi_operand *source);
