/* Spells operations as halves of ALU instructions. */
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

static inline struct opcodes opcodes_of(const struct v4_op *op)
{
   if (op->kind == V4_ALU && op->op != GIR_OP_fdot)
      return opcodes[op->op];
   switch (op->kind) {
   case V4_CUBE: return (struct opcodes){ VECTOR(CUBE) };
   case V4_DISCARD: return (struct opcodes){ SCALAR(KILLNE) };
   case V4_ADDRESS: return (struct opcodes){ SCALAR(MOVA) };
   case V4_LOAD: return opcodes[GIR_OP_mov];
   default: break;
   }
   if (op->src_lanes[0] != V4_ALL_LANES)
      return v4_count(op->src_lanes[0]) == 3 ? (struct opcodes){ VECTOR(DOT3) }
                                             : (struct opcodes){ VECTOR(DOT2ADD) };
   return opcodes[op->op];
}

bool a2xx_has_opcode(const struct v4_op *op)
{
   return op->op == GIR_OP_fddx || op->op == GIR_OP_fddy || opcodes[op->op].vector ||
          opcodes[op->op].scalar;
}

unsigned a2xx_able_units(const struct v4_op *op)
{
   struct opcodes codes = opcodes_of(op);
   if (op->num_srcs == 3 || op->kind == V4_LOAD)
      return A2XX_WHOLE;
   if (!codes.vector)
      return A2XX_SCALAR;
   return codes.scalar && v4_is_single(op->srcs[0].reads) &&
                v4_is_single(op->srcs[op->num_srcs - 1].reads)
             ? A2XX_EITHER
             : A2XX_VECTOR;
}

static void set_result(struct a2xx_half *half, const struct v4_op *op)
{
   if (!op->dest || op->kind == V4_ADDRESS)
      return;
   half->dest = op->dest->home.reg;
   half->mask |= v4_picked(op->dest->home.lanes, op->mask);
   half->clamp = op->outmod == V4_SATURATE;
}

void a2xx_spell_scalar(struct a2xx_scheduler *s, struct a2xx_alu *alu, const struct v4_op *op)
{
   const struct v4_operand *a = &op->srcs[0], *b = &op->srcs[op->num_srcs - 1];
   unsigned first = gir_first_bit(a->reads), second = gir_first_bit(b->reads);
   struct a2xx_src *src = &alu->src[2];

   if (a->value->kind == V4_IMMEDIATE && (a->value != b->value || a->neg != b->neg)) {
      struct v4_slot both = { { a->value->origins.lanes[first],
                                a2xx_origin_under(b, second, a->neg) } };
      struct v4_home home = a2xx_find_constant(s, &both, 3);
      *src = (struct a2xx_src){ home.reg,
                                a2xx_scalar_swizzle(v4_lane(home.lanes, 0), v4_lane(home.lanes, 1)),
                                .neg = a->neg };
   } else {
      a2xx_point_at(s, src, a);
      src->swizzle = a2xx_scalar_swizzle(v4_lane(a->value->home.lanes, first),
                                         v4_lane(b->value->home.lanes, second));
   }
   alu->scalar.op = opcodes_of(op).scalar - 1;
   set_result(&alu->scalar, op);
}

/* The immediates of several operations get a slot together. */
static struct a2xx_src gather_immediates(struct a2xx_scheduler *s, const struct a2xx_issue *issue,
                                         unsigned index)
{
   struct v4_slot origins;
   unsigned lanes = 0;
   bool neg = issue->vector[0]->srcs[index].neg;
   for (unsigned i = 0; i < issue->count; i++) {
      const struct v4_op *op = issue->vector[i];
      gir_for_each_bit (component, op->mask) {
         unsigned lane = v4_lane(op->dest->home.lanes, component);
         origins.lanes[lane] =
            a2xx_origin_under(&op->srcs[index], v4_lane(op->srcs[index].swizzle, component), neg);
         lanes |= 1u << lane;
      }
   }
   struct v4_home home = a2xx_find_constant(s, &origins, lanes);
   return (struct a2xx_src){ home.reg, home.lanes, .neg = neg };
}

/* Lanes that are not written repeat one that is, so that they wait for no fetch. */
static GIR_ALWAYS_INLINE void spell_source(struct a2xx_scheduler *s, struct a2xx_src *src,
                                           const struct a2xx_issue *issue, unsigned index,
                                           const v4_swizzle *components)
{
   const struct v4_op *leader = issue->vector[0];
   const struct v4_operand *operand = &leader->srcs[index];
   if (issue->count > 1 && operand->value->kind == V4_IMMEDIATE) {
      *src = gather_immediates(s, issue, index);
      return;
   }

   a2xx_point_at(s, src, operand);
   src->swizzle = v4_compose(src->swizzle, leader->src_lanes[index]
                                              ? v4_mask_facts[leader->src_lanes[index]].members
                                              : components[0]);
   for (unsigned i = 1; i < issue->count; i++) {
      const struct v4_op *op = issue->vector[i];
      v4_swizzle own = v4_compose(op->srcs[index].value->home.lanes, op->srcs[index].swizzle);
      src->swizzle = v4_blend(src->swizzle, v4_compose(own, components[i]),
                              v4_picked(op->dest->home.lanes, op->mask));
   }
}

static void swap_sources(struct a2xx_src pair[2])
{
   struct a2xx_src first = pair[0];
   pair[0] = pair[1];
   pair[1] = first;
}

/* What a plain constant reads beside an indexed one is not known, so the move stands alone. */
static void spell_load(struct a2xx_scheduler *s, struct a2xx_alu *alu, const struct v4_op *load,
                       v4_swizzle components)
{
   alu->src[0] = alu->src[1] = (struct a2xx_src){ v4_table_find_loaded(&s->constants, load),
                                                  v4_compose(load->fetched, components) };
   a2xx_set_addressing(alu, A2XX_BY_ADDRESS_REGISTER);
   s->features |= A2XX_FEATURE_ADDRESS_REGISTER;
}

static void spell_vector(struct a2xx_scheduler *s, struct a2xx_alu *alu,
                         const struct a2xx_issue *issue)
{
   v4_swizzle components[V4_LANES]; /* by lane of the register */
   for (unsigned i = issue->count; i-- > 0;) {
      const struct v4_op *op = issue->vector[i];
      components[i] = v4_invert(op->dest->home.lanes, op->mask);
      set_result(&alu->vector, op);
   }

   const struct v4_op *leader = issue->vector[0];
   alu->vector.op = opcodes_of(leader).vector - 1;
   if (leader->kind == V4_LOAD) {
      spell_load(s, alu, leader, components[0]);
      return;
   }

   for (unsigned i = 0, count = leader->num_srcs; i < count; i++)
      spell_source(s, &alu->src[i], issue, i, components);
   if (leader->num_srcs == 1 && alu->vector.op == A2XX_VOP_MAX)
      alu->src[1] = alu->src[0];
   else if (alu->vector.op == A2XX_VOP_SETGT)
      swap_sources(&alu->src[0]);
   else if (alu->vector.op == A2XX_VOP_CNDE)
      swap_sources(&alu->src[1]);
}

static inline void consume_sources(struct a2xx_scheduler *s, struct v4_op *op)
{
   a2xx_note_placed(s, op);
   if (op->kind == V4_LOAD)
      return;
   v4_for_each_src (src, op)
      a2xx_consume(s, src);
}

void a2xx_add_issue(struct a2xx_scheduler *s, const struct a2xx_issue *issue)
{
   struct a2xx_row *row = a2xx_add_row(s);
   struct v4_op *scalar = issue->scalar;
   const struct v4_output *export = a2xx_export_of(issue->count ? issue->vector[0] : scalar);

   /* Both halves read before either writes. */
   for (unsigned i = 0; i < issue->count; i++)
      consume_sources(s, issue->vector[i]);
   if (scalar)
      consume_sources(s, scalar);

   if (issue->count) {
      a2xx_allocate(s, issue->vector, issue->count);
      spell_vector(s, &row->alu, issue);
      a2xx_map_source(s, A2XX_PART_VECTOR, issue->vector[0]->loc);
   }
   if (scalar) {
      if (scalar->dest)
         a2xx_allocate(s, &scalar, 1);
      a2xx_spell_scalar(s, &row->alu, scalar);
      a2xx_map_source(s, A2XX_PART_SCALAR, scalar->loc);
   }

   if (export) {
      row->alu.export = true;
      row->alu.vector.dest = row->alu.scalar.dest = export->number;
      row->rank = export->rank;
   }
}
