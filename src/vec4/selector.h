/* What the files of selection share. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/legacy.h"
#include "vec4/program.h"

/* Where the components of a def or a decl are. */
struct v4_place {
   struct v4_value *value;
   v4_swizzle swizzle;
   bool neg, abs;
   bool is_mixed; /* a gathered vector, some lanes of which can be read without it */
};

struct v4_selector {
   struct v4_program *program;
   const struct v4_target *target;
   bool gather_varyings;
   const struct gir_impl *impl;
   struct gir_legacy legacy;
   struct v4_place *defs;
   uint32_t block, loc;
   GIR_ARRAY(const struct gir_instr *) stores; /* of outputs */
};

static inline void v4_add_to_block(struct v4_selector *s, struct v4_op *op)
{
   op->loc = s->loc;
   op->position = ++s->program->num_ops;
   *GIR_PUSH(s->program->arena, s->program->blocks[s->block].ops) = op;
}

/* Appends an operation that is whole to the current block, and notes what it reads and writes. */
static inline struct v4_op *v4_append(struct v4_selector *s, struct v4_op *op)
{
   s->program->discards |= op->kind == V4_DISCARD;
   v4_count_reads(op);
   if (op->dest)
      v4_note_writer(op);
   v4_add_to_block(s, op);
   return op;
}

/* A value that the current block is about to write. */
static inline struct v4_value *v4_new_temp(struct v4_selector *s, unsigned mask)
{
   struct v4_value *value = v4_new_value(s->program, V4_TEMP, mask);
   value->first_block = value->block = s->block;
   return value;
}

/* An immediate or a varying, whose origins the caller sets. */
struct v4_value *v4_new_input(struct v4_selector *s, enum v4_value_kind kind, unsigned mask);

/* The `lanes` of a mixed vector as one immediate or varying; or no value, if they are not one. */
struct v4_place v4_unmix(struct v4_selector *s, struct gir_src src, unsigned lanes);

/* Only the `lanes` of the source mean anything. It sets just the value, swizzle and modifiers. */
static GIR_ALWAYS_INLINE void v4_set_operand(struct v4_selector *s, struct v4_operand *operand,
                                             struct gir_legacy_alu_src chased, unsigned lanes)
{
   struct gir_src src = chased.src.ssa;
   const struct v4_place *place = &s->defs[chased.src.is_ssa ? src.def : chased.src.reg.decl];
   struct v4_place unmixed;
   if (place->is_mixed && (unmixed = v4_unmix(s, src, lanes)).value) {
      place = &unmixed;
      operand->swizzle = unmixed.swizzle;
   } else {
      operand->swizzle = v4_compose(place->swizzle, v4_from_ir_swizzle(src.swizzle));
   }
   operand->value = place->value;
   operand->neg = chased.fneg != (place->neg & !chased.fabs);
   operand->abs = chased.fabs | place->abs;
}

struct v4_operand v4_operand_of(struct v4_selector *s, struct gir_src src, unsigned lanes);

/* Makes one operand of single lanes, with the moves that this needs. Lanes outside `mask` hold
 * anything. */
struct v4_place v4_gather(struct v4_selector *s, const struct gir_legacy_alu_src *lanes,
                          unsigned mask);

/* Moves single lanes to the same components of `dest`. */
void v4_gather_into(struct v4_selector *s, struct v4_value *dest,
                    const struct gir_legacy_alu_src *lanes, unsigned mask);

/* Lane i of `src` goes to component i of `dest`, for each lane of `mask`. */
struct v4_op *v4_move(struct v4_selector *s, struct v4_value *dest, unsigned mask,
                      struct v4_operand src);

/* Ends the last block. */
void v4_select_outputs(struct v4_selector *s);
