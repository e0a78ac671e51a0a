/* One forward sweep that makes each operation one that an instruction can be. */
#include "freedreno_a2xx/compiler/steps.h"

enum { MAX_ATTRIBUTES = 16 };

struct preparer {
   struct v4_program *program;
   struct a2xx_inputs *inputs;
   uint32_t block;
   GIR_ARRAY(struct v4_op *) ops;

   struct v4_value *address; /* stands for a0 */
   struct v4_operand offset; /* what that holds, if it has a value */
};

static bool check_operation(const struct gir_shader *shader, const struct v4_op *op)
{
   if (op->kind == V4_ALU && a2xx_has_opcode(op))
      return true;

   struct gir_place place = gir_place_of(shader, op->loc);
   unsigned max_samplers = a2xx_max_textures(shader->stage);
   if (op->kind == V4_ALU)
      return gir_fail(shader->diag, place, GALLITE_ERROR_UNSUPPORTED, "the Adreno 2xx has no %s",
                      gir_op_infos[op->op].name);
   if (op->kind == V4_TEX && op->base >= max_samplers)
      return gir_fail_limit(shader->diag, place, "samplers", op->base + 1ull, max_samplers);
   if (op->kind == V4_FETCH && op->base >= MAX_ATTRIBUTES)
      return gir_fail_limit(shader->diag, place, "vertex attributes", op->base + 1ull,
                            MAX_ATTRIBUTES);
   if (op->kind == V4_LOAD && op->range > a2xx_max_constants(shader->stage))
      return gir_fail_limit(shader->diag, place, "constant vectors", op->range,
                            a2xx_max_constants(shader->stage));
   return true;
}

/* A new operation, which goes before `reader`. */
static struct v4_operand compute(struct preparer *p, const struct v4_op *reader, struct v4_op op,
                                 struct v4_value *dest)
{
   struct v4_op *added = gir_memdup(p->program->arena, &op, 1, sizeof(op));
   added->dest = dest ? dest : v4_new_value(p->program, V4_TEMP, op.mask);
   added->dest->first_block = added->dest->block = p->block;
   added->position = reader->position;
   added->loc = reader->loc;
   v4_count_reads(added);
   v4_note_writer(added);
   *GIR_PUSH(p->program->arena, p->ops) = added;
   return (struct v4_operand){ added->dest, V4_XYZW };
}

static struct v4_operand swizzled(struct v4_operand operand, v4_swizzle swizzle)
{
   operand.swizzle = v4_compose(operand.swizzle, swizzle);
   return operand;
}

/* ---- Operands ---- */

/* Parameters arrive in registers, with the generated one after them. */
static void read_from_register(struct preparer *p, struct v4_operand *operand)
{
   enum { VERTEX_COUNTER = 2 };
   struct a2xx_inputs *inputs = p->inputs;
   struct v4_home home = operand->value->home;
   if (operand->value->kind == V4_SYSTEM) {
      home = (struct v4_home){ p->program->target->fetches_inputs ? VERTEX_COUNTER
                                                                  : p->program->num_varyings,
                               V4_XYZW };
      inputs->generated = true;
      inputs->count = home.reg + 1;
   }

   if (!inputs->values[home.reg])
      inputs->values[home.reg] = v4_new_value(p->program, V4_TEMP, V4_ALL_LANES);
   operand->value = inputs->values[home.reg];
   operand->swizzle = v4_compose(home.lanes, operand->swizzle);
   operand->reads = v4_picked(home.lanes, operand->reads);
}

/* A constant has no absolute value, but max(c, -c) is one. */
static void move_to_register(struct preparer *p, struct v4_op *op, struct v4_operand *src)
{
   struct v4_operand plain = { src->value, V4_XYZW },
                     negated = { src->value, V4_XYZW, .neg = true };
   struct v4_op move = { V4_ALU, src->abs ? GIR_OP_fmax : GIR_OP_mov, .mask = src->reads,
                         .num_srcs = src->abs ? 2 : 1, .srcs = { plain, negated } };
   src->value = compute(p, op, move, NULL).value;
   src->value->live = src->reads;
   src->abs = false;
}

static GIR_ALWAYS_INLINE void fix_operands(struct preparer *p, struct v4_op *op)
{
   v4_for_each_src (src, op) {
      if (src->value->kind == V4_TEMP)
         continue;
      if (src->value->kind == V4_VARYING || src->value->kind == V4_SYSTEM)
         read_from_register(p, src);
      else if (src->value->kind == V4_IMMEDIATE && (src->abs || a2xx_is_fetch(op)))
         move_to_register(p, op, src);
   }
}

static void add_literal_source(struct preparer *p, struct v4_op *op, float value)
{
   op->src_lanes[op->num_srcs] = 1;
   op->srcs[op->num_srcs++] = v4_literal(p->program, value);
}

/* The texture unit wants the face, and the place on it from 1 to 2. That overwrites lanes which
 * nothing else reads. */
__attribute__((noinline)) static void project_onto_cube(struct preparer *p, struct v4_op *lookup)
{
   struct v4_operand direction = lookup->srcs[0];
   struct v4_op cube = { V4_CUBE, .mask = V4_ALL_LANES, .num_srcs = 2,
                         .src_lanes = { V4_ALL_LANES, V4_ALL_LANES },
                         .srcs = { swizzled(direction, V4_SWIZZLE(2, 2, 0, 1)),
                                   swizzled(direction, V4_SWIZZLE(1, 0, 2, 2)) } };
   struct v4_operand face = compute(p, lookup, cube, NULL), major = swizzled(face, v4_splat(2));
   face.value->fixed = true;
   major.abs = true;

   struct v4_op invert = { V4_ALU, GIR_OP_frcp, .mask = 1, .num_srcs = 1, .srcs = { major } };
   struct v4_operand scale = swizzled(compute(p, lookup, invert, NULL), v4_splat(0));
   struct v4_op place = { V4_ALU, GIR_OP_ffma, .mask = 3, .num_srcs = 3,
                          .srcs = { face, scale, v4_literal(p->program, 1.5f) } };
   lookup->srcs[0] = swizzled(compute(p, lookup, place, face.value), V4_SWIZZLE(1, 0, 3, 0));
   v4_count_reads(lookup);
}

/* a0 is like a phi: each write comes after the reads of the one before. */
static void load_through_address(struct preparer *p, struct v4_op *load)
{
   struct v4_operand offset = load->srcs[0];
   if (!p->address) {
      p->address = v4_new_value(p->program, V4_TEMP, 1);
      p->address->is_phi = p->address->carried = p->address->has_home = true;
   }
   if (offset.value != p->offset.value || offset.reads != p->offset.reads ||
       offset.value->carried) {
      compute(p, load,
              (struct v4_op){ V4_ADDRESS, .mask = 1, .num_srcs = 1, .src_lanes = { 1 },
                              .srcs = { offset } },
              p->address);
      p->address->first_block = UINT32_MAX;
      p->offset = offset;
   }
   load->srcs[0] = (struct v4_operand){ p->address, .reads = 1 };
}

static GIR_ALWAYS_INLINE void prepare_op(struct preparer *p, struct v4_op *op)
{
   fix_operands(p, op);

   if (op->kind == V4_TEX && op->dim == GIR_DIM_CUBE)
      project_onto_cube(p, op);
   else if (op->kind == V4_LOAD)
      load_through_address(p, op);
   else if (op->kind == V4_DISCARD && !op->num_srcs)
      add_literal_source(p, op, 1);
   else if (v4_is_alu(op, GIR_OP_fdot) && v4_count(op->src_lanes[0]) == 2)
      add_literal_source(p, op, 0);

   *GIR_PUSH(p->program->arena, p->ops) = op;
}

static inline void prepare_with_factor(struct preparer *p, struct v4_op *op)
{
   bool has_factors = op->op == GIR_OP_fmul || op->op == GIR_OP_ffma || op->op == GIR_OP_fcsel;
   struct v4_op *inner = op->kind == V4_ALU && has_factors && !op->exact
                            ? a2xx_move_factor(p->program, op, p->block)
                            : NULL;
   if (inner)
      prepare_op(p, inner);
   prepare_op(p, op);
   if (op->dest && op->dest->carried)
      v4_note_writer(op);
}

bool a2xx_prepare(struct v4_program *program, struct a2xx_inputs *inputs)
{
   struct preparer p = { program, inputs };
   *inputs = (struct a2xx_inputs){ .count = program->num_varyings };

   v4_for_each_block (block, program) {
      p.block = block - program->blocks;
      p.offset.value = NULL;
      p.ops.count = p.ops.capacity = 0;
      GIR_RESERVE(program->arena, p.ops, block->ops.count);

      v4_for_each_op (op, block) {
         if (v4_is_removed(op))
            continue;
         if (!check_operation(program->shader, op))
            return false;
         if (op->kind == V4_FETCH)
            *GIR_PUSH(program->arena, inputs->fetches) = op;
         else
            prepare_with_factor(&p, op);
      }
      block->ops.items = p.ops.items;
      block->ops.count = block->ops.capacity = p.ops.count;
   }
   return true;
}
