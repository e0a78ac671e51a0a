/* The tables of opcodes, formats and features, as data. */
#include "freedreno_a2xx/isa/ops.h"

#define AS_FEATURE_NAME(NAME, name) name,
const char *const a2xx_feature_names[A2XX_FEATURE_COUNT] = { A2XX_FEATURES(AS_FEATURE_NAME) };

#define AS_CF_INFO(NAME, name, code, FORM, FEATURE) \
   [code] = { #name, A2XX_FEATURE_##FEATURE, .form = A2XX_FORM_##FORM },
const struct a2xx_op_info a2xx_cf_ops[A2XX_CF_CODES] = { A2XX_CF_OPS(AS_CF_INFO) };

#define AS_ALU_INFO(NAME, name, code, sources, EFFECT, FEATURE) \
   [code] = { #name, A2XX_FEATURE_##FEATURE, sources, A2XX_EFFECT_##EFFECT },
const struct a2xx_op_info a2xx_vector_ops[A2XX_VOP_CODES] = { A2XX_VECTOR_OPS(AS_ALU_INFO) };
const struct a2xx_op_info a2xx_scalar_ops[A2XX_SOP_CODES] = { A2XX_SCALAR_OPS(AS_ALU_INFO) };

#define AS_FETCH_INFO(NAME, name, code, lanes, FEATURE) \
   [code] = { #name, A2XX_FEATURE_##FEATURE, lanes },
const struct a2xx_op_info a2xx_fetch_ops[A2XX_FETCH_CODES] = { A2XX_FETCH_OPS(AS_FETCH_INFO) };

#define AS_FORMAT_INFO(NAME, name, code, lanes, bits, is_float) \
   [code] = { #name, lanes, bits, is_float },
const struct a2xx_format_info a2xx_formats[A2XX_FORMAT_CODES] = { A2XX_VERTEX_FORMATS(
   AS_FORMAT_INFO) };
