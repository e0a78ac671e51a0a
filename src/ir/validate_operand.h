/* The rules that the checks of single instructions are made of. `index` is that of a source. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/src.h"
#include "ir/validator.h"

static inline struct gir_src src_of(const struct gir_validator *v, unsigned index)
{
   return gir_srcs(v->impl, v->instr)[index];
}

static inline const struct gir_instr *def_of(const struct gir_validator *v, unsigned index)
{
   return gir_instr(v->impl, src_of(v, index).def);
}

static inline bool has_parts(const struct gir_validator *v, unsigned num_srcs, unsigned num_words)
{
   return GIR_RULE(v, v->instr->num_srcs == num_srcs, "expected %u sources, found %u", num_srcs,
                   v->instr->num_srcs) &&
          GIR_RULE(v, v->instr->num_words == num_words, "expected %u words, found %u", num_words,
                   v->instr->num_words);
}

static inline bool result_is(const struct gir_validator *v, unsigned num_components,
                             unsigned bit_size)
{
   const struct gir_instr *instr = v->instr;
   return GIR_RULE(v, instr->num_components == num_components && instr->bit_size == bit_size,
                   "the result must be %ux%u, but is %ux%u", bit_size, num_components,
                   instr->bit_size, instr->num_components);
}

static inline bool src_is(const struct gir_validator *v, unsigned index, unsigned num_components,
                          unsigned bit_size)
{
   struct gir_src src = src_of(v, index);
   return GIR_RULE(v, src.num_components == num_components && src.bit_size == bit_size,
                   "source %u must be %ux%u, but is %ux%u", index, bit_size, num_components,
                   src.bit_size, src.num_components);
}

/* A number, where a deref or a register would be out of place. */
static inline bool is_value(const struct gir_validator *v, unsigned index, unsigned num_components,
                            unsigned bit_size)
{
   const struct gir_instr *def = def_of(v, index);
   return GIR_RULE(v,
                   def->type != GIR_INSTR_DEREF && !gir_is_intrinsic(def, GIR_INTRINSIC_decl_reg),
                   "source %u must be a value, not a deref or a register", index) &&
          src_is(v, index, num_components, bit_size);
}

static inline bool is_offset(const struct gir_validator *v, unsigned index)
{
   return is_value(v, index, 1, GIR_MAX(src_of(v, index).bit_size, 8));
}

static inline bool is_deref(const struct gir_validator *v, unsigned index)
{
   return GIR_RULE(v, def_of(v, index)->type == GIR_INSTR_DEREF, "source %u must be a deref",
                   index) &&
          src_is(v, index, 1, 32);
}

static inline uint32_t deref_word(const struct gir_validator *v, unsigned index,
                                  enum gir_deref_word word)
{
   return gir_words(v->impl, def_of(v, index))[word];
}

static inline const struct gir_type *pointee(const struct gir_validator *v, unsigned index)
{
   return gir_type(v->shader, deref_word(v, index, GIR_DEREF_WORD_TYPE));
}
