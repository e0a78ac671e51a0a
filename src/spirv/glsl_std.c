/* Expands the arithmetic of GLSL.std.450 into short sequences of IR opcodes. The polynomials are
 * evaluated on [0, 1] only, so that they stay in range in fp16. */
#include "spirv/reader.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

typedef struct gir_src expansion(struct gir_builder *b, const struct gir_src *x);

static struct gir_src subtract(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   return GIR_ALU(b, fadd, x, GIR_ALU(b, fneg, y));
}

static struct gir_src scale(struct gir_builder *b, struct gir_src x, double factor)
{
   return GIR_ALU(b, fmul, x, gir_float_like(b, factor, x));
}

static struct gir_src offset(struct gir_builder *b, struct gir_src x, double term)
{
   return GIR_ALU(b, fadd, x, gir_float_like(b, term, x));
}

static struct gir_src subtract_from(struct gir_builder *b, double whole, struct gir_src x)
{
   return offset(b, GIR_ALU(b, fneg, x), whole);
}

static struct gir_src is_negative(struct gir_builder *b, struct gir_src x)
{
   return GIR_ALU(b, flt, x, gir_float_like(b, 0, x));
}

static struct gir_src dot(struct gir_builder *b, struct gir_src x, struct gir_src y)
{
   return x.num_components == 1 ? GIR_ALU(b, fmul, x, y) : GIR_ALU(b, fdot, x, y);
}

/* ---- Angles and exponentials ---- */

static struct gir_src cubic(struct gir_builder *b, struct gir_src x, const double terms[4])
{
   struct gir_src sum = offset(b, scale(b, x, terms[3]), terms[2]);
   sum = offset(b, GIR_ALU(b, fmul, sum, x), terms[1]);
   return offset(b, GIR_ALU(b, fmul, sum, x), terms[0]);
}

/* `whole - angle` where the condition holds. */
static struct gir_src mirror_if(struct gir_builder *b, struct gir_src condition, double whole,
                                struct gir_src angle)
{
   return GIR_ALU(b, bcsel, condition, subtract_from(b, whole, angle), angle);
}

/* acos(|x|). A minimax fit: it and its complement are within 2.6e-4 of the truth, relatively. */
static struct gir_src acos_of_size(struct gir_builder *b, struct gir_src x)
{
   static const double terms[] = { M_PI_2, -0.21431362, 0.08216615, -0.02479430 };
   struct gir_src size = GIR_ALU(b, fabs, x);
   struct gir_src root = GIR_ALU(b, fsqrt, subtract_from(b, 1, size));
   return GIR_ALU(b, fmul, root, cubic(b, size, terms));
}

/* For a ratio in [0, 1]. A minimax fit, with a relative error of 2.2e-4. */
static struct gir_src atan_of_ratio(struct gir_builder *b, struct gir_src ratio)
{
   static const double terms[] = { 0.99978767, -0.32580640, 0.15557339, -0.04432282 };
   return GIR_ALU(b, fmul, ratio, cubic(b, GIR_ALU(b, fmul, ratio, ratio), terms));
}

static struct gir_src expand_acos(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src angle = acos_of_size(b, x[0]);
   return mirror_if(b, is_negative(b, x[0]), M_PI, angle);
}

static struct gir_src expand_asin(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src angle = subtract_from(b, M_PI_2, acos_of_size(b, x[0]));
   return GIR_ALU(b, fmul, angle, GIR_ALU(b, fsign, x[0]));
}

static struct gir_src expand_atan(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src size = GIR_ALU(b, fabs, x[0]);
   struct gir_src angle = atan_of_ratio(b, GIR_ALU(b, fmin, size, GIR_ALU(b, frcp, size)));
   angle = mirror_if(b, GIR_ALU(b, flt, gir_float_like(b, 1, gir_channel(size, 0)), size), M_PI_2,
                     angle);
   return GIR_ALU(b, fmul, angle, GIR_ALU(b, fsign, x[0]));
}

static struct gir_src expand_atan2(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src rise = GIR_ALU(b, fabs, x[0]);
   struct gir_src run = GIR_ALU(b, fabs, x[1]);
   struct gir_src smaller = GIR_ALU(b, fmin, rise, run);

   /* Saturation tames 0/0, and a reciprocal that overflows. */
   struct gir_src ratio = GIR_ALU(b, fsat, GIR_ALU(b, fdiv, smaller, GIR_ALU(b, fmax, rise, run)));
   struct gir_src angle = atan_of_ratio(b, ratio);
   angle = mirror_if(b, GIR_ALU(b, flt, run, rise), M_PI_2, angle);
   angle = mirror_if(b, is_negative(b, x[1]), M_PI, angle);
   struct gir_src below = is_negative(b, x[0]);
   return GIR_ALU(b, bcsel, below, GIR_ALU(b, fneg, angle), angle);
}

static struct gir_src expand_tan(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src sine = GIR_ALU(b, fsin, x[0]);
   return GIR_ALU(b, fdiv, sine, GIR_ALU(b, fcos, x[0]));
}

static struct gir_src expand_radians(struct gir_builder *b, const struct gir_src *x)
{
   return scale(b, x[0], M_PI / 180);
}

static struct gir_src expand_degrees(struct gir_builder *b, const struct gir_src *x)
{
   return scale(b, x[0], 180 / M_PI);
}

static struct gir_src expand_exp(struct gir_builder *b, const struct gir_src *x)
{
   return GIR_ALU(b, fexp2, scale(b, x[0], M_LOG2E));
}

static struct gir_src expand_log(struct gir_builder *b, const struct gir_src *x)
{
   return scale(b, GIR_ALU(b, flog2, x[0]), M_LN2);
}

static struct gir_src exp_of(struct gir_builder *b, struct gir_src x)
{
   return expand_exp(b, &x);
}

static struct gir_src log_of(struct gir_builder *b, struct gir_src x)
{
   return expand_log(b, &x);
}

static struct gir_src expand_sinh(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src rising = exp_of(b, x[0]);
   return scale(b, subtract(b, rising, exp_of(b, GIR_ALU(b, fneg, x[0]))), 0.5);
}

static struct gir_src expand_cosh(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src rising = exp_of(b, x[0]);
   return scale(b, GIR_ALU(b, fadd, rising, exp_of(b, GIR_ALU(b, fneg, x[0]))), 0.5);
}

/* From the falling exponential, which cannot overflow. */
static struct gir_src expand_tanh(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src falling = exp_of(b, scale(b, GIR_ALU(b, fabs, x[0]), -2));
   struct gir_src below = offset(b, falling, 1);
   struct gir_src size = GIR_ALU(b, fdiv, subtract_from(b, 1, falling), below);
   return GIR_ALU(b, fmul, size, GIR_ALU(b, fsign, x[0]));
}

/* log(x + sqrt(x * x + term)) */
static struct gir_src area(struct gir_builder *b, struct gir_src x, double term)
{
   struct gir_src root = GIR_ALU(b, fsqrt, offset(b, GIR_ALU(b, fmul, x, x), term));
   return log_of(b, GIR_ALU(b, fadd, x, root));
}

static struct gir_src expand_asinh(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src size = area(b, GIR_ALU(b, fabs, x[0]), 1);
   return GIR_ALU(b, fmul, size, GIR_ALU(b, fsign, x[0]));
}

static struct gir_src expand_acosh(struct gir_builder *b, const struct gir_src *x)
{
   return area(b, x[0], -1);
}

static struct gir_src expand_atanh(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src above = offset(b, x[0], 1);
   return scale(b, log_of(b, GIR_ALU(b, fdiv, above, subtract_from(b, 1, x[0]))), 0.5);
}

/* ---- Ranges ---- */

static struct gir_src expand_fclamp(struct gir_builder *b, const struct gir_src *x)
{
   return GIR_ALU(b, fmin, GIR_ALU(b, fmax, x[0], x[1]), x[2]);
}

static struct gir_src expand_sclamp(struct gir_builder *b, const struct gir_src *x)
{
   return GIR_ALU(b, imin, GIR_ALU(b, imax, x[0], x[1]), x[2]);
}

static struct gir_src expand_uclamp(struct gir_builder *b, const struct gir_src *x)
{
   return GIR_ALU(b, umin, GIR_ALU(b, umax, x[0], x[1]), x[2]);
}

static struct gir_src expand_step(struct gir_builder *b, const struct gir_src *x)
{
   return gir_convert(b, GIR_OP_b2f, x[0].bit_size, GIR_ALU(b, fge, x[1], x[0]));
}

static struct gir_src expand_smoothstep(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src width = subtract(b, x[1], x[0]);
   struct gir_src t = GIR_ALU(b, fsat, GIR_ALU(b, fdiv, subtract(b, x[2], x[0]), width));
   struct gir_src square = GIR_ALU(b, fmul, t, t);
   return GIR_ALU(b, fmul, square, offset(b, scale(b, t, -2), 3));
}

/* ---- Geometry ---- */

static struct gir_src expand_length(struct gir_builder *b, const struct gir_src *x)
{
   return x[0].num_components == 1 ? GIR_ALU(b, fabs, x[0]) : GIR_ALU(b, fsqrt, dot(b, x[0], x[0]));
}

static struct gir_src expand_distance(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src difference = subtract(b, x[0], x[1]);
   return expand_length(b, &difference);
}

static struct gir_src expand_normalize(struct gir_builder *b, const struct gir_src *x)
{
   if (x[0].num_components == 1)
      return GIR_ALU(b, fsign, x[0]);
   return GIR_ALU(b, fmul, x[0], GIR_ALU(b, frsq, dot(b, x[0], x[0])));
}

static struct gir_src expand_cross(struct gir_builder *b, const struct gir_src *x)
{
   enum { YZX = GIR_SWIZZLE(1, 2, 0, 0), ZXY = GIR_SWIZZLE(2, 0, 1, 0) };
   struct gir_src forward = GIR_ALU(b, fmul, gir_swizzle(x[0], YZX, 3), gir_swizzle(x[1], ZXY, 3));
   struct gir_src backward = GIR_ALU(b, fmul, gir_swizzle(x[0], ZXY, 3), gir_swizzle(x[1], YZX, 3));
   return subtract(b, forward, backward);
}

static struct gir_src expand_faceforward(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src faces = is_negative(b, dot(b, x[2], x[1]));
   return GIR_ALU(b, bcsel, faces, x[0], GIR_ALU(b, fneg, x[0]));
}

static struct gir_src expand_reflect(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src incident = x[0], normal = x[1];
   struct gir_src depth = scale(b, dot(b, normal, incident), -2);
   return GIR_ALU(b, fadd, GIR_ALU(b, fmul, normal, depth), incident);
}

static struct gir_src expand_refract(struct gir_builder *b, const struct gir_src *x)
{
   struct gir_src incident = x[0], normal = x[1];
   struct gir_src eta = spirv_resize(b, GIR_OP_f2f, incident.bit_size, x[2]);
   struct gir_src cosine = dot(b, normal, incident);
   struct gir_src sine_squared = subtract_from(b, 1, GIR_ALU(b, fmul, cosine, cosine));
   struct gir_src k =
      subtract_from(b, 1, GIR_ALU(b, fmul, eta, GIR_ALU(b, fmul, eta, sine_squared)));

   struct gir_src root = GIR_ALU(b, fsqrt, k);
   struct gir_src depth = GIR_ALU(b, fadd, GIR_ALU(b, fmul, eta, cosine), root);
   struct gir_src along = GIR_ALU(b, fmul, incident, eta);
   struct gir_src bent = subtract(b, along, GIR_ALU(b, fmul, normal, depth));
   struct gir_src reflects = is_negative(b, k);
   return GIR_ALU(b, bcsel, reflects, gir_float_like(b, 0, k), bent);
}

/* A function is one opcode, whose row gives the operands, or else an expansion. */
static const struct function {
   enum gir_op op;
   expansion *expand;
   uint8_t num_operands, scalar;
} functions[] = {
   [GLSLstd450Round] = { GIR_OP_fround_even },
   [GLSLstd450RoundEven] = { GIR_OP_fround_even },
   [GLSLstd450Trunc] = { GIR_OP_ftrunc },
   [GLSLstd450FAbs] = { GIR_OP_fabs },
   [GLSLstd450SAbs] = { GIR_OP_iabs },
   [GLSLstd450FSign] = { GIR_OP_fsign },
   [GLSLstd450SSign] = { GIR_OP_isign },
   [GLSLstd450Floor] = { GIR_OP_ffloor },
   [GLSLstd450Ceil] = { GIR_OP_fceil },
   [GLSLstd450Fract] = { GIR_OP_ffract },
   [GLSLstd450Sin] = { GIR_OP_fsin },
   [GLSLstd450Cos] = { GIR_OP_fcos },
   [GLSLstd450Pow] = { GIR_OP_fpow },
   [GLSLstd450Exp2] = { GIR_OP_fexp2 },
   [GLSLstd450Log2] = { GIR_OP_flog2 },
   [GLSLstd450Sqrt] = { GIR_OP_fsqrt },
   [GLSLstd450InverseSqrt] = { GIR_OP_frsq },
   [GLSLstd450FMin] = { GIR_OP_fmin },
   [GLSLstd450NMin] = { GIR_OP_fmin },
   [GLSLstd450UMin] = { GIR_OP_umin },
   [GLSLstd450SMin] = { GIR_OP_imin },
   [GLSLstd450FMax] = { GIR_OP_fmax },
   [GLSLstd450NMax] = { GIR_OP_fmax },
   [GLSLstd450UMax] = { GIR_OP_umax },
   [GLSLstd450SMax] = { GIR_OP_imax },
   [GLSLstd450FMix] = { GIR_OP_flrp },
   [GLSLstd450Fma] = { GIR_OP_ffma },
   [GLSLstd450Radians] = { .expand = expand_radians, 1, GIR_FLOAT },
   [GLSLstd450Degrees] = { .expand = expand_degrees, 1, GIR_FLOAT },
   [GLSLstd450Tan] = { .expand = expand_tan, 1, GIR_FLOAT },
   [GLSLstd450Asin] = { .expand = expand_asin, 1, GIR_FLOAT },
   [GLSLstd450Acos] = { .expand = expand_acos, 1, GIR_FLOAT },
   [GLSLstd450Atan] = { .expand = expand_atan, 1, GIR_FLOAT },
   [GLSLstd450Atan2] = { .expand = expand_atan2, 2, GIR_FLOAT },
   [GLSLstd450Sinh] = { .expand = expand_sinh, 1, GIR_FLOAT },
   [GLSLstd450Cosh] = { .expand = expand_cosh, 1, GIR_FLOAT },
   [GLSLstd450Tanh] = { .expand = expand_tanh, 1, GIR_FLOAT },
   [GLSLstd450Asinh] = { .expand = expand_asinh, 1, GIR_FLOAT },
   [GLSLstd450Acosh] = { .expand = expand_acosh, 1, GIR_FLOAT },
   [GLSLstd450Atanh] = { .expand = expand_atanh, 1, GIR_FLOAT },
   [GLSLstd450Exp] = { .expand = expand_exp, 1, GIR_FLOAT },
   [GLSLstd450Log] = { .expand = expand_log, 1, GIR_FLOAT },
   [GLSLstd450FClamp] = { .expand = expand_fclamp, 3, GIR_FLOAT },
   [GLSLstd450NClamp] = { .expand = expand_fclamp, 3, GIR_FLOAT },
   [GLSLstd450UClamp] = { .expand = expand_uclamp, 3, GIR_UINT },
   [GLSLstd450SClamp] = { .expand = expand_sclamp, 3, GIR_INT },
   [GLSLstd450Step] = { .expand = expand_step, 2, GIR_FLOAT },
   [GLSLstd450SmoothStep] = { .expand = expand_smoothstep, 3, GIR_FLOAT },
   [GLSLstd450Length] = { .expand = expand_length, 1, GIR_FLOAT },
   [GLSLstd450Distance] = { .expand = expand_distance, 2, GIR_FLOAT },
   [GLSLstd450Cross] = { .expand = expand_cross, 2, GIR_FLOAT },
   [GLSLstd450Normalize] = { .expand = expand_normalize, 1, GIR_FLOAT },
   [GLSLstd450FaceForward] = { .expand = expand_faceforward, 3, GIR_FLOAT },
   [GLSLstd450Reflect] = { .expand = expand_reflect, 2, GIR_FLOAT },
   [GLSLstd450Refract] = { .expand = expand_refract, 3, GIR_FLOAT },
};

/* Operands have the shape of the first, but for the ratio of a refraction. */
static struct gir_src operand(struct spirv_reader *r, uint32_t number, enum gir_alu_type scalar,
                              unsigned index, struct gir_src first)
{
   uint32_t word = SPIRV_WORD_FIRST_OPERAND + index;
   if (index == 0)
      return spirv_src_at(r, word, scalar, number == GLSLstd450Cross ? 3 : 0);
   if (index == 2 && number == GLSLstd450Refract)
      return spirv_src_at(r, word, scalar, 1);
   return spirv_like_at(r, word, scalar, first);
}

bool spirv_read_glsl_arithmetic(struct spirv_reader *r, uint32_t number)
{
   if (number >= GIR_COUNT_OF(functions) || (!functions[number].op && !functions[number].expand))
      return false;

   struct function function = functions[number];
   if (function.op) {
      function.num_operands = gir_op_infos[function.op].num_srcs;
      function.scalar = gir_op_infos[function.op].src_types[0];
   }
   struct gir_src x[GIR_MAX_ALU_SRCS] = { 0 };
   for (unsigned i = 0; i < function.num_operands; i++)
      x[i] = operand(r, number, function.scalar, i, x[0]);
   spirv_set_src(r, function.expand ? function.expand(r->b, x)
                                    : gir_build_alu(r->b, function.op, 32, x));
   return true;
}
