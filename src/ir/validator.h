/* What the validator's files share. Each check relies on those before it: the declarations
 * (validate.c), an impl's layout, control flow and sources (validate_impl.c), and then each
 * instruction's own rules (validate_instr.c, validate_intrinsic.c and validate_tex.c). */
#pragma once

#include "ir/validate.h"

struct gir_validator {
   const struct gir_shader *shader;
   enum gallite_error error;

   /* What is being checked, for the message. */
   const char *subject; /* "type", "variable" or "function"; NULL for the whole shader */
   uint32_t index;
   const struct gir_impl *impl;
   const struct gir_instr *instr;
};

/* These return false, or whether the limit is kept. */
bool gir_invalid(const struct gir_validator *v, const char *format, ...) GIR_PRINTF(2, 3);
bool gir_within_limit(const struct gir_validator *v, const char *what, uint64_t needs,
                      uint64_t limit);

/* Chains with &&. The message's arguments are evaluated only if the rule is broken. */
#define GIR_RULE(v, holds, ...) ((holds) || (gir_invalid(v, __VA_ARGS__), false))

static inline bool gir_is_shape(unsigned num_components, unsigned bit_size)
{
   return num_components >= 1 && num_components <= GIR_MAX_COMPONENTS &&
          (bit_size == 1 || bit_size == 8 || bit_size == 16 || bit_size == 32 || bit_size == 64);
}

static inline bool gir_size_suits(enum gir_alu_type type, unsigned bit_size)
{
   return type == GIR_BOOL ? bit_size == 1 : type != GIR_FLOAT || bit_size >= 16;
}

static inline bool gir_are_tex_flags(unsigned flags)
{
   return flags < 2 * GIR_TEX_UINT && (flags & GIR_TEX_INTEGER) != GIR_TEX_INTEGER;
}

bool gir_validate_impl(struct gir_validator *v);
bool gir_validate_instr(const struct gir_validator *v);
bool gir_validate_intrinsic(const struct gir_validator *v);
bool gir_validate_tex(const struct gir_validator *v);
