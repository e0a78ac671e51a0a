/* Turns the rest of OpenCL.std into calls of libclc's functions, under the names that the Itanium
 * ABI gives their overloads. SPIR-V's integers have no sign here, so each function says which. */
#include "spirv/memory.h"

#include <spirv/unified1/OpenCL.std.h>

enum twist {
   UNSIGNED = 1 << 0,    /* its integers are */
   LOADS = 1 << 1,       /* its pointer is const */
   HAS_OFFSET = 1 << 2,  /* its one integer is a size_t */
   NAMES_WIDTH = 1 << 3, /* the name goes on with the number of lanes */
   NAMES_ROUNDING = 1 << 4,
   ENDS_IN_LITERAL = 1 << 5,

   LOAD = LOADS | HAS_OFFSET,
   LOAD_N = LOAD | NAMES_WIDTH | ENDS_IN_LITERAL,
   STORE_N = HAS_OFFSET | NAMES_WIDTH,
   ROUNDED = NAMES_ROUNDING | ENDS_IN_LITERAL,
};

#define F(number, name, ...) [OpenCLstd_##number] = { name, __VA_ARGS__ }

/* clang-format off */
static const struct function {
   const char *name;
   unsigned twists;
} functions[] = {
   F(Acos, "acos"), F(Acosh, "acosh"), F(Acospi, "acospi"), F(Asin, "asin"), F(Asinh, "asinh"),
   F(Asinpi, "asinpi"), F(Atan, "atan"), F(Atan2, "atan2"), F(Atanh, "atanh"), F(Atanpi, "atanpi"),
   F(Atan2pi, "atan2pi"), F(Cbrt, "cbrt"), F(Cos, "cos"), F(Cosh, "cosh"), F(Cospi, "cospi"),
   F(Erfc, "erfc"), F(Erf, "erf"), F(Exp, "exp"), F(Exp2, "exp2"), F(Exp10, "exp10"),
   F(Expm1, "expm1"), F(Fmod, "fmod"), F(Fract, "fract"), F(Frexp, "frexp"), F(Hypot, "hypot"),
   F(Ilogb, "ilogb"), F(Ldexp, "ldexp"), F(Lgamma, "lgamma"), F(Lgamma_r, "lgamma_r"),
   F(Log, "log"), F(Log2, "log2"), F(Log10, "log10"), F(Log1p, "log1p"), F(Logb, "logb"),
   F(Modf, "modf"), F(Pow, "pow"), F(Pown, "pown"), F(Powr, "powr"), F(Remainder, "remainder"),
   F(Remquo, "remquo"), F(Rootn, "rootn"), F(Sin, "sin"), F(Sincos, "sincos"), F(Sinh, "sinh"),
   F(Sinpi, "sinpi"), F(Tan, "tan"), F(Tanh, "tanh"), F(Tanpi, "tanpi"), F(Tgamma, "tgamma"),
   F(Degrees, "degrees"), F(Radians, "radians"), F(Mix, "mix"), F(Step, "step"),
   F(Smoothstep, "smoothstep"), F(Sign, "sign"), F(Cross, "cross"), F(Distance, "distance"),
   F(Length, "length"), F(Normalize, "normalize"), F(Fast_distance, "fast_distance"),
   F(Fast_length, "fast_length"), F(Fast_normalize, "fast_normalize"),
   F(SMad_sat, "mad_sat"), F(UMad_sat, "mad_sat", UNSIGNED),
   F(Vloadn, "vload", LOAD_N),
   F(Vload_half, "vload_half", LOAD),
   F(Vload_halfn, "vload_half", LOAD_N),
   F(Vloada_halfn, "vloada_half", LOAD_N),
   F(Vstoren, "vstore", STORE_N),
   F(Vstore_half, "vstore_half", HAS_OFFSET),
   F(Vstore_half_r, "vstore_half", HAS_OFFSET | ROUNDED),
   F(Vstore_halfn, "vstore_half", STORE_N),
   F(Vstore_halfn_r, "vstore_half", STORE_N | ROUNDED),
   F(Vstorea_halfn, "vstorea_half", STORE_N),
   F(Vstorea_halfn_r, "vstorea_half", STORE_N | ROUNDED),
};
/* clang-format on */

bool spirv_ends_in_literal(uint32_t opencl_number)
{
   return opencl_number < GIR_COUNT_OF(functions) &&
          functions[opencl_number].twists & ENDS_IN_LITERAL;
}

struct call {
   struct gir_text parameters;
   const struct spirv_type *first_vector; /* which is S_ from then on */
   spirv_src_list args;
   const struct spirv_pointer *result;
};

static void mangle_vector(struct spirv_reader *r, struct call *call, const struct spirv_type *type,
                          bool is_unsigned)
{
   static const char *const floats[] = { "", "Dh", "f", "d" };
   static const char *const integers[2][4] = { { "c", "s", "i", "l" }, { "h", "t", "j", "m" } };
   spirv_expect_vector(r, type, type->scalar == GIR_FLOAT ? GIR_FLOAT : GIR_INT, 0);
   if (type == call->first_vector) {
      gir_text_printf(&call->parameters, "S_");
      return;
   }
   if (type->length > 1) {
      gir_text_printf(&call->parameters, "Dv%u_", type->length);
      call->first_vector = call->first_vector ? call->first_vector : type;
   }
   unsigned size = gir_first_bit(type->bit_size / 8);
   gir_text_printf(&call->parameters, "%s",
                   type->scalar == GIR_FLOAT ? floats[size] : integers[is_unsigned][size]);
}

static const char *address_space(struct spirv_reader *r, SpvStorageClass storage)
{
   switch (spirv_memory_of(r, storage)) {
   case GIR_MEMORY_GLOBAL: return "U3AS1";
   case GIR_MEMORY_CONSTANT: return "U3AS2";
   case GIR_MEMORY_SHARED: return "U3AS3";
   case GIR_MEMORY_GENERIC: return "U3AS4";
   default: return "";
   }
}

static void add_argument(struct spirv_reader *r, struct call *call, uint32_t word, unsigned twists)
{
   const struct spirv_value *value = spirv_value_at(r, word);
   const struct spirv_type *type = value->type;
   bool is_size = twists & HAS_OFFSET && !type->pointee_id && type->length == 1;
   if (type->pointee_id) {
      gir_text_printf(&call->parameters, "P%s%s", address_space(r, type->storage),
                      twists & LOADS ? "K" : "");
      type = spirv_pointee(r, type);
   }
   mangle_vector(r, call, type, is_size || twists & UNSIGNED);
   spirv_pass_argument(r, value, &call->args);
}

static struct call begin_call(struct spirv_reader *r)
{
   struct call call = { { r->arena } };
   call.result = spirv_pass_result(r, spirv_type_at(r, 1), &call.args);
   return call;
}

static void finish_call(struct spirv_reader *r, const struct call *call, const char *name)
{
   struct gir_text mangled = { r->arena };
   gir_text_printf(&mangled, "_Z%zu%s%s", strlen(name), name, gir_text_string(&call->parameters));
   spirv_emit_call(r, spirv_function_named(r, gir_text_string(&mangled), NULL), call->args);
   if (call->result)
      spirv_set_value(r, spirv_load(r, call->result));
}

static const char *full_name(struct spirv_reader *r, const struct function *function)
{
   static const char *const roundings[] = { [SpvFPRoundingModeRTE] = "_rte",
                                            [SpvFPRoundingModeRTZ] = "_rtz",
                                            [SpvFPRoundingModeRTP] = "_rtp",
                                            [SpvFPRoundingModeRTN] = "_rtn" };
   if (!(function->twists & (NAMES_WIDTH | NAMES_ROUNDING)))
      return function->name;

   struct gir_text name = { r->arena };
   const struct spirv_type *data = function->twists & LOADS
                                      ? spirv_type_at(r, 1)
                                      : spirv_value_at(r, SPIRV_WORD_FIRST_OPERAND)->type;
   gir_text_printf(&name, data->length > 1 ? "%s%u" : "%s", function->name, data->length);
   if (function->twists & NAMES_ROUNDING) {
      uint32_t rounding = spirv_word(r, r->length - 1);
      if (rounding >= GIR_COUNT_OF(roundings))
         spirv_invalid(r, "there is no rounding mode %u", rounding);
      gir_text_printf(&name, "%s", roundings[rounding]);
   }
   return gir_text_string(&name);
}

bool spirv_call_libclc(struct spirv_reader *r, uint32_t number)
{
   if (number == OpenCLstd_Prefetch)
      return true;
   if (number == OpenCLstd_Printf)
      spirv_unsupported(r, "printf");
   if (number >= GIR_COUNT_OF(functions) || !functions[number].name)
      return false;

   const struct function *function = &functions[number];
   struct call call = begin_call(r);
   uint32_t end = r->length - spirv_ends_in_literal(number);
   for (uint32_t word = SPIRV_WORD_FIRST_OPERAND; word < end; word++)
      add_argument(r, &call, word, function->twists);
   finish_call(r, &call, full_name(r, function));
   return true;
}

void spirv_read_async_copy(struct spirv_reader *r)
{
   enum { WORD_TO = 4, WORD_FROM, WORD_COUNT, WORD_STRIDE, WORD_EVENT };
   struct call call = begin_call(r);
   add_argument(r, &call, WORD_TO, 0);
   add_argument(r, &call, WORD_FROM, LOADS);
   add_argument(r, &call, WORD_COUNT, UNSIGNED);
   add_argument(r, &call, WORD_STRIDE, UNSIGNED);
   gir_text_printf(&call.parameters, "9ocl_event");
   spirv_pass_argument(r, spirv_value_at(r, WORD_EVENT), &call.args);
   finish_call(r, &call, "async_work_group_strided_copy");
}
