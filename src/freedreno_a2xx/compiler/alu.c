/* Spells operations as halves of ALU instructions, and lays out the constants that they read. */
#include "freedreno_a2xx/compiler/scheduler.h"

/* Each is an opcode plus 1, or 0 where that half lacks the operation. A move is max(x, x). */
#define VECTOR(name) .vector = A2XX_VOP_##name + 1
#define SCALAR(name) .scalar = A2XX_SOP_##name + 1
static const struct opcodes {
   uint8_t vector, scalar;
} opcodes[GIR_OP_COUNT] = {
   [GIR_OP_mov] = { VECTOR(MAX), SCALAR(MAX) },
   [GIR_OP_fadd] = { VECTOR(ADD), SCALAR(ADD) },
   [GIR_OP_fmul] = { VECTOR(MUL), SCALAR(MUL) },
   [GIR_OP_fmax] = { VECTOR(MAX), SCALAR(MAX) },
   [GIR_OP_fmin] = { VECTOR(MIN), SCALAR(MIN) },
   [GIR_OP_ffract] = { VECTOR(FRAC), SCALAR(FRAC) },
   [GIR_OP_ftrunc] = { VECTOR(TRUNC), SCALAR(TRUNC) },
   [GIR_OP_ffloor] = { VECTOR(FLOOR), SCALAR(FLOOR) },
   [GIR_OP_seq] = { VECTOR(SETE) },
   [GIR_OP_sne] = { VECTOR(SETNE) },
   [GIR_OP_sge] = { VECTOR(SETGTE) },
   [GIR_OP_slt] = { VECTOR(SETGT) },  /* with its operands swapped */
   [GIR_OP_fcsel] = { VECTOR(CNDE) }, /* with its choices swapped */
   [GIR_OP_ffma] = { VECTOR(MULADD) },
   [GIR_OP_fdot] = { VECTOR(DOT4) }, /* or a narrower one */
   [GIR_OP_frcp] = { SCALAR(RECIP) },
   [GIR_OP_frsq] = { SCALAR(RSQ) },
   [GIR_OP_fsqrt] = { SCALAR(SQRT) },
   [GIR_OP_fexp2] = { SCALAR(EXP) },
   [GIR_OP_flog2] = { SCALAR(LOG) },
   [GIR_OP_fsin] = { SCALAR(SIN) },
   [GIR_OP_fcos] = { SCALAR(COS) },
};

static struct opcodes opcodes_of(const struct v4_op *op)
{
   switch (op->kind) {
   case V4_CUBE: return (struct opcodes){ VECTOR(CUBE) };
   case V4_DISCARD: return (struct opcodes){ SCALAR(KILLNE) };
   case V4_LOAD: return (struct opcodes){ SCALAR(MOVA) };
   default: break;
   }
   if (op->op == GIR_OP_fdot && op->src_widths[0] < V4_LANES)
      return op->src_widths[0] == 3 ? (struct opcodes){ VECTOR(DOT3) }
                                    : (struct opcodes){ VECTOR(DOT2ADD) };
   return opcodes[op->op];
}

bool a2xx_has_opcode(const struct v4_op *op)
{
   return op->op == GIR_OP_fddx || op->op == GIR_OP_fddy || opcodes[op->op].vector ||
          opcodes[op->op].scalar;
}

/* ---- Constants ---- */

static uint16_t *hint_for(struct a2xx_scheduler *s, struct v4_origin origin)
{
   enum { GOLDEN = 0x61c88647 };
   uint32_t hash = (origin.value + ((uint32_t)origin.kind << 20)) * GOLDEN;
   return &s->constant_hints[(hash >> 16) % GIR_COUNT_OF(s->constant_hints)];
}

static bool fit_in(struct a2xx_scheduler *s, uint32_t index, const struct v4_slot *origins,
                   unsigned mask, struct v4_home *home)
{
   struct v4_slot slot = s->constants.slots.items[index];
   int added = v4_fit_origins(&slot, origins, mask, home);
   if (added > 0)
      s->constants.slots.items[index] = slot;
   return added >= 0;
}

/* Tries the slot that had the first lane last time, then the newest ones. */
static uint32_t find_constant(struct a2xx_scheduler *s, const struct v4_slot *origins,
                              unsigned mask, struct v4_home *home)
{
   enum { NEWEST = 3 };
   uint16_t *hint = hint_for(s, origins->lanes[gir_first_bit(mask)]);
   if (*hint && fit_in(s, *hint - 1, origins, mask, home))
      return *hint - 1;

   uint32_t count = s->constants.slots.count, index = count - GIR_MIN(count, NEWEST);
   while (index < count && !fit_in(s, index, origins, mask, home))
      index++;
   if (index == count) {
      *GIR_PUSH(s->arena, s->constants.slots) = (struct v4_slot){ 0 };
      fit_in(s, index, origins, mask, home);
   }
   gir_for_each_bit (component, index < UINT16_MAX ? mask : 0)
      *hint_for(s, origins->lanes[component]) = index + 1;
   return index;
}

struct a2xx_operand a2xx_locate(struct a2xx_scheduler *s, const struct v4_operand *operand,
                                unsigned width)
{
   const struct v4_value *value = operand->value;
   struct v4_home home = value->home;
   struct a2xx_operand located = { { home.reg, .is_reg = true, .neg = operand->neg,
                                     .abs = operand->abs } };
   if (value->kind == V4_IMMEDIATE) {
      located.src.is_reg = false;
      located.src.index =
         find_constant(s, value->origins, v4_component_mask(operand->components, width), &home);
   }
   for (unsigned lane = 0; lane < V4_LANES; lane++)
      located.lanes[lane] = home.lanes[operand->components[lane < width ? lane : 0]];
   return located;
}

struct a2xx_operand a2xx_literal(struct a2xx_scheduler *s, float value)
{
   struct v4_slot origins = { { { V4_LITERAL, gir_float_bits(value) } } };
   return a2xx_locate(
      s, &(struct v4_operand){ &(struct v4_value){ V4_IMMEDIATE, .origins = &origins } }, 1);
}

/* ---- Halves ---- */

static bool is_splat(const struct a2xx_operand *operand)
{
   const uint8_t *lanes = operand->lanes;
   return lanes[0] == lanes[1] && lanes[0] == lanes[2] && lanes[0] == lanes[3];
}

/* The scalar half takes both operands from one source, with one pair of modifiers. */
static bool share_source(const struct a2xx_src *a, const struct a2xx_src *b)
{
   return a->index == b->index && a->is_reg == b->is_reg && a->neg == b->neg && a->abs == b->abs;
}

unsigned a2xx_able_units(const struct v4_op *op, const struct a2xx_operand *srcs)
{
   struct opcodes codes = opcodes_of(op);
   const struct a2xx_operand *last = &srcs[op->num_srcs - 1];
   bool scalar =
      codes.scalar && is_splat(srcs) && is_splat(last) && share_source(&srcs->src, &last->src);
   return (codes.vector ? A2XX_VECTOR : 0) | (scalar ? A2XX_SCALAR : 0);
}

static void set_source(struct a2xx_row *row, unsigned index, struct a2xx_src src, unsigned swizzle)
{
   row->alu.src[index] = src;
   row->alu.src[index].swizzle = swizzle;
   row->reads[index] = (struct a2xx_lanes){ src.index };
   for (unsigned lane = 0; lane < V4_LANES && src.is_reg; lane++)
      row->reads[index].mask |= 1u << a2xx_swizzle_lane(swizzle, lane);
}

void a2xx_fill_splat(struct a2xx_row *row, unsigned index, struct a2xx_operand operand)
{
   set_source(row, index, operand.src, a2xx_scalar_swizzle(operand.lanes[0], operand.lanes[0]));
}

void a2xx_fill_scalar(struct a2xx_row *row, enum a2xx_scalar_op op, struct a2xx_operand a,
                      struct a2xx_operand b)
{
   row->units |= A2XX_SCALAR;
   row->alu.scalar.op = op;
   set_source(row, 2, a.src, a2xx_scalar_swizzle(a.lanes[0], b.lanes[0]));
}

static void fill_vector(struct a2xx_row *row, const struct v4_op *op,
                        const struct a2xx_operand *srcs, const uint8_t *places)
{
   static const uint8_t in_order[] = { 0, 1, 2, 3 };
   unsigned code = opcodes_of(op).vector - 1, count = a2xx_vector_ops[code].sources;
   bool lanewise = v4_is_lanewise(op);
   row->units |= count == 3 ? A2XX_BOTH : A2XX_VECTOR;
   row->alu.vector.op = code;

   for (unsigned i = 0; i < count; i++) {
      unsigned from = code == A2XX_VOP_SETGT       ? !i
                      : code == A2XX_VOP_CNDE && i ? 3 - i
                                                   : GIR_MIN(i, op->num_srcs - 1u);
      const uint8_t *lanes = srcs[from].lanes, *to = lanewise ? places : in_order;
      unsigned swizzle = lanes[0] * 0x55;
      for (unsigned lane = 1; lane < v4_src_width(op, from); lane++)
         swizzle ^= (lanes[0] ^ lanes[lane]) << 2 * to[lane];
      set_source(row, i, srcs[from].src, swizzle);
   }
}

void a2xx_fill_half(struct a2xx_row *row, enum a2xx_unit unit, const struct v4_op *op,
                    const struct a2xx_operand *srcs, unsigned dest, const uint8_t *places)
{
   if (unit == A2XX_SCALAR)
      a2xx_fill_scalar(row, opcodes_of(op).scalar - 1, srcs[0], srcs[op->num_srcs - 1]);
   else
      fill_vector(row, op, srcs, places);

   struct a2xx_half *half = unit == A2XX_SCALAR ? &row->alu.scalar : &row->alu.vector;
   half->dest = dest;
   half->mask = v4_component_mask(places, op->width);
   half->clamp = op->outmod == V4_SATURATE;
}
