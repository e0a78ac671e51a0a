/* Sorts extended instructions by their set. */
#include "spirv/reader.h"

static bool starts_with(const char *text, const char *prefix)
{
   return strncmp(text, prefix, strlen(prefix)) == 0;
}

void spirv_read_extended(struct spirv_reader *r)
{
   enum { WORD_SET = 3 };
   const char *set = spirv_lookup(r, spirv_word(r, WORD_SET), SPIRV_ID_INSTRUCTION_SET)->string;
   if (starts_with(set, "NonSemantic.") || starts_with(set, "OpenCL.DebugInfo") ||
       starts_with(set, "DebugInfo"))
      return;

   bool is_glsl = strcmp(set, "GLSL.std.450") == 0;
   if (!is_glsl && (strcmp(set, "OpenCL.std") != 0 || !spirv_is_kernel(r)))
      spirv_unsupported(r, "the instruction set %s", set);
   if (!r->function)
      spirv_unsupported_op(r);

   uint32_t number = spirv_word(r, SPIRV_WORD_FUNCTION);
   bool known = is_glsl ? spirv_read_glsl_arithmetic(r, number) || spirv_read_glsl_bits(r, number)
                        : spirv_read_opencl_arithmetic(r, number) || spirv_call_libclc(r, number);
   if (!known)
      spirv_unsupported(r, "function %u of %s", number, set);
}
