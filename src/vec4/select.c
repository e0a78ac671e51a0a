/* Turns each live instruction into at most a few operations, in one forward sweep. */
#include "ir/range.h"
#include "vec4/selector.h"

static bool unsupported(const struct v4_selector *s, const char *what)
{
   struct gir_shader *shader = s->program->shader;
   return gir_fail(shader->diag, gir_place_of(shader, s->loc), GALLITE_ERROR_UNSUPPORTED,
                   "the %s target does not support %s", s->target->name, what);
}

static struct v4_value *define(struct v4_selector *s, gir_def def, struct v4_value *value)
{
   s->defs[def] = (struct v4_place){ value, V4_XYZW };
   return value;
}

/* A folded store may write a register before its declaration. */
static struct v4_value *phi_of(struct v4_selector *s, gir_def decl)
{
   if (!s->defs[decl].value) {
      unsigned width = gir_index(s->impl, gir_instr(s->impl, decl), GIR_INDEX_num_components);
      struct v4_value *phi = define(s, decl, v4_new_value(s->program, V4_TEMP, gir_mask(width)));
      phi->is_phi = true;
      phi->first_block = phi->block = UINT32_MAX;
   }
   return s->defs[decl].value;
}

static struct v4_value *written_phi(struct v4_selector *s, gir_def decl)
{
   struct v4_value *phi = phi_of(s, decl);
   phi->first_block = GIR_MIN(phi->first_block, s->block);
   phi->carried |= phi->block != UINT32_MAX;
   return phi;
}

/* Sets the lanes that `op` writes. Its `fetched` says which lane of the result each takes. */
static inline void set_dest(struct v4_selector *s, struct v4_op *op, struct gir_legacy_dest dest)
{
   op->dest = dest.is_ssa ? define(s, dest.ssa, v4_new_temp(s, dest.write_mask))
                          : written_phi(s, dest.reg.decl);
   op->mask = dest.write_mask;
   op->fetched = v4_from_ir_swizzle(dest.swizzle);
}

/* ---- ALU ---- */

/* An output is gathered straight from the lanes of its `vec`. */
static bool is_only_an_output(const struct v4_selector *s, gir_def vec)
{
   const struct gir_instr *next = gir_instr(s->impl, vec + 1);
   return gir_legacy_has_one_use(&s->legacy, vec) && vec + 1 < s->impl->instrs.count &&
          gir_is_intrinsic(next, GIR_INTRINSIC_store_output) && gir_srcs(s->impl, next)->def == vec;
}

static void select_vec(struct v4_selector *s, gir_def def)
{
   if (is_only_an_output(s, def))
      return;

   struct gir_legacy_alu_src lanes[V4_LANES];
   unsigned defined = 0;
   gir_for_each_bit (lane, s->legacy.live[def]) {
      lanes[lane] = gir_legacy_chase_alu_src(&s->legacy, def, lane);
      defined |= (unsigned)!gir_is_undef(s->impl, lanes[lane].src.ssa) << lane;
   }
   if (!defined)
      defined = s->legacy.live[def];

   struct v4_place gathered = v4_gather(s, lanes, defined);
   gathered.swizzle = v4_blend(v4_splat(v4_lane(gathered.swizzle, gir_first_bit(defined))),
                               gathered.swizzle, defined);
   s->defs[def] = gathered;
}

/* Modifiers that did not fold become moves, as do the two that the chase API does not know. */
static void spell_as_move(const struct v4_selector *s, struct v4_op *op, const struct gir_src *srcs)
{
   if (!s->target->has_more_outmods && (op->op == GIR_OP_ftrunc || op->op == GIR_OP_fmax))
      return;

   switch (op->op) {
   case GIR_OP_fneg: op->srcs[0].neg = !op->srcs[0].neg; break;
   case GIR_OP_fabs:
      op->srcs[0].abs = true;
      op->srcs[0].neg = false;
      break;
   case GIR_OP_fsat: op->outmod = V4_SATURATE; break;
   case GIR_OP_ftrunc: op->outmod = V4_TRUNCATE; break;
   case GIR_OP_fmax:
      if (op->outmod || !gir_is_float(s->impl, srcs[1], 0))
         return;
      op->outmod = V4_POSITIVE;
      break;
   default: return;
   }
   op->op = GIR_OP_mov;
   op->num_srcs = 1;
}

static bool alu_folds(const struct v4_selector *s, gir_def def, const struct gir_instr *instr)
{
   if (instr->op == GIR_OP_fneg || instr->op == GIR_OP_fabs)
      return gir_legacy_float_mod_folds(&s->legacy, def);
   return instr->op == GIR_OP_fsat && gir_legacy_fsat_folds(&s->legacy, def);
}

static struct v4_operand unmodified(struct v4_selector *s, struct v4_operand operand,
                                    unsigned lanes)
{
   if (!v4_is_modified(&operand))
      return operand;
   return (struct v4_operand){ v4_move(s, v4_new_temp(s, lanes), lanes, operand)->dest, V4_XYZW };
}

/* Whether the operation can write its result where, and as, the chase API would have it. */
static bool can_deliver(const struct v4_selector *s, const struct v4_op *op,
                        struct gir_legacy_alu_dest dest)
{
   bool has_outmod = op->op == GIR_OP_ftrunc && s->target->has_more_outmods;
   if (dest.fsat && (has_outmod || !v4_is_arithmetic(s->target, op)))
      return false;
   return !v4_writes_one_lane(s->target, op) || v4_is_single(dest.dest.write_mask);
}

/* Takes a result from a temporary of its own to its real destination. */
static void deliver(struct v4_selector *s, struct v4_value *result, struct gir_legacy_alu_dest dest)
{
   struct v4_op *move = v4_new_op(s->program, V4_ALU, GIR_OP_mov);
   move->num_srcs = 1;
   move->outmod = dest.fsat ? V4_SATURATE : V4_PLAIN;
   set_dest(s, move, dest.dest);
   move->srcs[0] = (struct v4_operand){ result, move->fetched };
   v4_append(s, move);
}

__attribute__((noinline)) static void select_any_alu(struct v4_selector *s, gir_def def,
                                                     const struct gir_instr *instr)
{
   const struct gir_src *srcs = gir_srcs(s->impl, instr);
   struct gir_legacy_alu_dest dest = gir_legacy_chase_alu_dest(&s->legacy, def);
   struct v4_op *op = v4_new_op(s->program, V4_ALU, instr->op);
   op->num_srcs = instr->num_srcs;
   op->exact = instr->flags & GIR_EXACT;

   bool direct = (dest.dest.is_ssa && !dest.fsat) || can_deliver(s, op, dest);
   set_dest(s, op,
            direct ? dest.dest
                   : (struct gir_legacy_dest){ true, def, .write_mask = s->legacy.live[def],
                                               GIR_IDENTITY });
   op->outmod = direct && dest.fsat ? V4_SATURATE : V4_PLAIN;

   unsigned lanes = v4_picked(op->fetched, op->mask);
   if (gir_op_has(instr->op, GIR_REDUCES))
      op->src_lanes[0] = op->src_lanes[1] = lanes = gir_mask(srcs[0].num_components);
   for (unsigned i = 0; i < instr->num_srcs; i++)
      v4_set_operand(s, &op->srcs[i], gir_legacy_chase_alu_src(&s->legacy, def, i), lanes);
   if (op->fetched != V4_XYZW)
      v4_move_lanes(op, op->mask, op->fetched);

   if (!v4_is_arithmetic(s->target, op))
      op->srcs[0] = unmodified(s, op->srcs[0], op->mask);
   spell_as_move(s, op, srcs);
   v4_append(s, op);
   if (!direct)
      deliver(s, op->dest, dest);
}

/* Most operations are arithmetic on two sources, with a result of their own. This does for those
 * what select_any_alu() does, with everything in registers. */
static inline void select_alu(struct v4_selector *s, gir_def def, const struct gir_instr *instr)
{
   struct gir_legacy_alu_dest dest = gir_legacy_chase_alu_dest(&s->legacy, def);
   if (instr->num_srcs != 2 || instr->op == GIR_OP_fmax || !dest.dest.is_ssa ||
       gir_op_has(instr->op, GIR_REDUCES)) {
      select_any_alu(s, def, instr);
      return;
   }

   unsigned mask = dest.dest.write_mask;
   struct v4_op *op = v4_new_op(s->program, V4_ALU, instr->op);
   op->num_srcs = 2;
   op->mask = mask;
   op->fetched = V4_XYZW;
   op->exact = instr->flags & GIR_EXACT;
   op->outmod = dest.fsat ? V4_SATURATE : V4_PLAIN;
#pragma GCC unroll 2
   for (unsigned i = 0; i < 2; i++) {
      v4_set_operand(s, &op->srcs[i], gir_legacy_chase_alu_src(&s->legacy, def, i), mask);
      v4_count_read(&op->srcs[i], mask);
   }

   struct v4_value *result = op->dest = define(s, dest.dest.ssa, v4_new_temp(s, mask));
   result->writers[0] = result->writers[1] = result->writers[2] = result->writers[3] = op;
   v4_add_to_block(s, op);
}

/* ---- Conditions and lookups ---- */

static struct v4_op *on_scalars(struct v4_selector *s, enum v4_op_kind kind, unsigned code,
                                const struct v4_operand *srcs, unsigned num_srcs)
{
   struct v4_op *op = v4_new_op(s->program, kind, code);
   for (; op->num_srcs < num_srcs; op->num_srcs++) {
      op->srcs[op->num_srcs] = srcs[op->num_srcs];
      op->src_lanes[op->num_srcs] = kind != V4_ALU;
   }
   return op;
}

static struct v4_operand compare_to_float(struct v4_selector *s, enum gir_op test,
                                          const struct v4_operand *operands)
{
   struct v4_op *compare = on_scalars(s, V4_ALU, gir_set_opcode(test), operands, 2);
   compare->dest = v4_new_temp(s, 1);
   compare->mask = 1;
   return (struct v4_operand){ v4_append(s, compare)->dest };
}

static struct v4_op *add_test(struct v4_selector *s, enum v4_op_kind kind, struct gir_src condition)
{
   const struct gir_instr *test = gir_instr(s->impl, condition.def);
   if (!gir_compares_floats(test)) {
      unsupported(s, "this kind of condition");
      return v4_new_op(s->program, kind, 0);
   }

   struct v4_operand operands[2] = { 0 };
   for (unsigned i = 0; i < 2; i++) {
      v4_set_operand(s, &operands[i], gir_legacy_chase_alu_src(&s->legacy, condition.def, i),
                     1u << condition.swizzle);
      operands[i].swizzle = v4_splat(v4_lane(operands[i].swizzle, condition.swizzle));
      if (s->target->compares_in_branch)
         operands[i] = unmodified(s, operands[i], 1);
   }
   if (s->target->compares_in_branch)
      return v4_append(s, on_scalars(s, kind, test->op, operands, 2));

   struct gir_src other = gir_channel(gir_srcs(s->impl, test)[1], condition.swizzle);
   if (test->op != GIR_OP_fneu || !gir_is_float(s->impl, other, 0))
      operands[0] = compare_to_float(s, test->op, operands);
   return v4_append(s, on_scalars(s, kind, 0, operands, 1));
}

static struct v4_operand projected_coordinate(struct v4_selector *s, struct gir_src coord,
                                              struct gir_src projector)
{
   struct gir_legacy_alu_src lanes[V4_LANES] = { 0 };
   for (unsigned lane = 0; lane < coord.num_components; lane++)
      lanes[lane].src = gir_legacy_chase_src(&s->legacy, gir_channel(coord, lane));
   lanes[coord.num_components].src = gir_legacy_chase_src(&s->legacy, projector);

   struct v4_place gathered = v4_gather(s, lanes, gir_mask(coord.num_components + 1));
   return (struct v4_operand){ gathered.value, gathered.swizzle, .neg = gathered.neg,
                               .abs = gathered.abs };
}

static bool select_tex(struct v4_selector *s, gir_def def, const struct gir_instr *instr)
{
   struct gir_tex tex = gir_tex_unpack(s->impl, instr);
   if (tex.flags & GIR_TEX_ARRAY || gir_tex_has(&tex, GIR_TEX_SRC_offset))
      return unsupported(s, tex.flags & GIR_TEX_ARRAY ? "array textures" : "texel offsets");

   struct v4_op *op = v4_new_op(s->program, V4_TEX, tex.op);
   struct gir_src coord = gir_trim(tex.srcs[GIR_TEX_SRC_coord], gir_dim_components(tex.dim));
   op->dim = tex.dim;
   op->base = tex.texture;
   op->projective = gir_tex_has(&tex, GIR_TEX_SRC_projector);
   op->num_srcs = 1;
   op->src_lanes[0] = gir_mask(coord.num_components + op->projective);
   op->srcs[0] =
      unmodified(s,
                 op->projective ? projected_coordinate(s, coord, tex.srcs[GIR_TEX_SRC_projector])
                                : v4_operand_of(s, coord, op->src_lanes[0]),
                 op->src_lanes[0]);

   if (tex.op != GIR_TEX_tex) {
      struct gir_src level = tex.srcs[tex.op == GIR_TEX_txb ? GIR_TEX_SRC_bias : GIR_TEX_SRC_lod];
      op->src_lanes[op->num_srcs] = 1;
      op->srcs[op->num_srcs++] = unmodified(s, v4_operand_of(s, level, 1), 1);
   }

   /* The coordinate will get a place of its own. */
   const struct v4_value *shared = op->srcs[0].value;
   if (shared->kind == V4_VARYING && s->target->aligns_coordinates) {
      op->srcs[0].value = v4_new_value(s->program, V4_VARYING, shared->mask);
      op->srcs[0].value->origins = shared->origins;
      *GIR_PUSH(s->program->arena, s->program->lookups) = op;
   }
   set_dest(s, op, gir_legacy_chase_dest(&s->legacy, def));
   v4_append(s, op);
   return true;
}

/* ---- Intrinsics ---- */

static void select_load(struct v4_selector *s, gir_def def, const struct gir_instr *instr)
{
   struct gir_indices indices = gir_unpack_indices(s->impl, instr);
   struct v4_operand offset = unmodified(s, v4_operand_of(s, gir_srcs(s->impl, instr)[0], 1), 1);
   struct v4_op *op = on_scalars(s, V4_LOAD, 0, &offset, 1);
   *GIR_PUSH(s->program->arena, s->program->loads) = op;
   op->base = indices.base;
   op->range = indices.range;
   op->origin_kind = V4_UNIFORM + indices.convert;
   set_dest(s, op, gir_legacy_chase_dest(&s->legacy, def));
   v4_append(s, op);
}

/* These need no operation: their readers name them. */
static void define_slot(struct v4_selector *s, gir_def def, enum v4_origin_kind kind, uint32_t slot)
{
   struct v4_value *value =
      define(s, def, v4_new_input(s, kind == V4_INPUT ? V4_VARYING : V4_IMMEDIATE, V4_ALL_LANES));
   for (unsigned lane = 0; lane < V4_LANES; lane++)
      value->origins.lanes[lane] = (struct v4_origin){ kind, V4_LANES * slot + lane };
}

/* An undef is 0. */
static void define_literal(struct v4_selector *s, gir_def def, const struct gir_instr *instr)
{
   struct v4_value *value = define(s, def, v4_new_value(s->program, V4_IMMEDIATE, V4_ALL_LANES));
   for (unsigned lane = 0; lane < V4_LANES; lane++)
      value->origins.lanes[lane].kind = V4_LITERAL;
   for (unsigned lane = 0; lane < instr->num_words; lane++)
      value->origins.lanes[lane].value = gir_words(s->impl, instr)[lane];
}

static void select_uniform(struct v4_selector *s, gir_def def, const struct gir_instr *instr)
{
   uint32_t slot = gir_index(s->impl, instr, GIR_INDEX_base);
   if (slot >= V4_DRIVER_UNIFORMS)
      define_slot(s, def, V4_DRIVER, slot - V4_DRIVER_UNIFORMS);
   else
      define_slot(s, def, V4_UNIFORM + gir_index(s->impl, instr, GIR_INDEX_convert), slot);
}

static void select_input(struct v4_selector *s, gir_def def, const struct gir_instr *instr)
{
   uint32_t slot = gir_index(s->impl, instr, GIR_INDEX_base);
   if (slot + 1 == s->target->system_slot) {
      define(s, def, v4_new_value(s->program, V4_SYSTEM, V4_ALL_LANES))->system = instr->op;
   } else if (s->target->fetches_inputs) {
      struct v4_op *fetch = v4_new_op(s->program, V4_FETCH, 0);
      fetch->base = slot;
      set_dest(s, fetch, gir_legacy_chase_dest(&s->legacy, def));
      fetch->dest->first_block = fetch->dest->block = 0;
      v4_append(s, fetch);
   } else {
      define_slot(s, def, V4_INPUT, slot);
   }
}

static void select_reg_access(struct v4_selector *s, gir_def def, const struct gir_instr *instr)
{
   gir_def decl = gir_legacy_reg_of(&s->legacy, def).decl;
   bool folds = gir_legacy_reg_access_folds(&s->legacy, def);

   if (instr->op == GIR_INTRINSIC_load_reg) {
      s->defs[decl].value->block = s->block;
      if (!folds) {
         unsigned mask = s->legacy.live[def];
         v4_move(s, define(s, def, v4_new_temp(s, mask)), mask,
                 (struct v4_operand){ s->defs[decl].value, V4_XYZW });
      }
   } else if (!folds) {
      struct gir_src src = gir_srcs(s->impl, instr)[1];
      unsigned mask = gir_index(s->impl, instr, GIR_INDEX_write_mask);
      if (mask)
         v4_move(s, written_phi(s, decl), mask, v4_operand_of(s, src, mask));
   }
}

static bool select_intrinsic(struct v4_selector *s, gir_def def, const struct gir_instr *instr)
{
   switch (instr->op) {
   case GIR_INTRINSIC_load_input: select_input(s, def, instr); break;
   case GIR_INTRINSIC_load_uniform: select_uniform(s, def, instr); break;
   case GIR_INTRINSIC_load_preamble:
      define_slot(s, def, V4_PREAMBLE, gir_index(s->impl, instr, GIR_INDEX_base));
      break;
   case GIR_INTRINSIC_load_uniform_indirect: select_load(s, def, instr); break;
   case GIR_INTRINSIC_store_output: *GIR_PUSH(s->program->arena, s->stores) = instr; break;
   case GIR_INTRINSIC_discard: v4_append(s, v4_new_op(s->program, V4_DISCARD, 0)); break;
   case GIR_INTRINSIC_discard_if: add_test(s, V4_DISCARD, gir_srcs(s->impl, instr)[0]); break;
   case GIR_INTRINSIC_load_reg:
   case GIR_INTRINSIC_store_reg: select_reg_access(s, def, instr); break;
   case GIR_INTRINSIC_decl_reg: phi_of(s, def); break;
   case GIR_INTRINSIC_load_window_position:
   case GIR_INTRINSIC_load_front_face:
   case GIR_INTRINSIC_load_point_coord:
      define(s, def, v4_new_value(s->program, V4_SYSTEM, gir_mask(instr->num_components)))->system =
         instr->op;
      break;
   default: return unsupported(s, gir_intrinsic_infos[instr->op].name);
   }
   return true;
}

static bool select_instr(struct v4_selector *s, gir_def def)
{
   const struct gir_instr *instr = gir_instr(s->impl, def);
   s->loc = instr->loc;
   if (instr->num_components > V4_LANES && instr->type != GIR_INSTR_UNDEF)
      return unsupported(s, "vectors of more than four lanes");
   if (instr->bit_size > 1 && instr->bit_size != 32)
      return unsupported(s, "numbers of any size but 32 bits");

   switch (instr->type) {
   case GIR_INSTR_ALU:
      /* A comparison of one bit is done by the branch that reads it. */
      if (instr->bit_size == 1 || alu_folds(s, def, instr))
         return true;
      if (instr->op == GIR_OP_vec)
         select_vec(s, def);
      else
         select_alu(s, def, instr);
      return true;
   case GIR_INSTR_CONST:
   case GIR_INSTR_UNDEF: define_literal(s, def, instr); return true;
   case GIR_INSTR_TEX: return select_tex(s, def, instr);
   case GIR_INSTR_INTRINSIC: return select_intrinsic(s, def, instr);
   default: return true;
   }
}

/* ---- Blocks ---- */

static uint32_t block_after(const struct v4_selector *s, gir_def marker)
{
   return gir_block_of(&s->legacy.blocks, marker) - s->legacy.blocks.items;
}

/* A loop's phi needs its lanes from before the loop, even if it starts undefined. */
static void start_unwritten_phis(struct v4_selector *s, gir_def loop)
{
   for (gir_def def = loop + 1; def < gir_block_of(&s->legacy.blocks, loop)->end; def++) {
      if (!s->legacy.live[def] ||
          !gir_is_intrinsic(gir_instr(s->impl, def), GIR_INTRINSIC_load_reg))
         continue;
      gir_def decl = gir_legacy_reg_of(&s->legacy, def).decl;
      if (s->defs[decl].value->first_block == UINT32_MAX)
         v4_move(s, written_phi(s, decl), 1, v4_operand_of(s, gir_undef(1, 32), 1));
   }
}

static void end_block(struct v4_selector *s, const struct gir_block *block)
{
   struct v4_block *selected = &s->program->blocks[s->block];
   selected->loop = block->loop ? block_after(s, block->loop) : 0;
   if (block->loop)
      s->program->blocks[selected->loop].loop_end = s->block;
   selected->jump = gir_block_jump(s->impl, block);
   if (block->end == s->impl->instrs.count)
      return;

   const struct gir_instr *marker = gir_instr(s->impl, block->end);
   s->loc = marker->loc;
   gir_def opener = marker->op == GIR_CF_IF ? block->end : block->parent;
   if (marker->op == GIR_CF_LOOP || s->legacy.live[opener])
      selected->marker = marker;
   if (gir_is_cf(marker, GIR_CF_LOOP))
      start_unwritten_phis(s, block->end);
   if (gir_is_cf(marker, GIR_CF_IF) && s->legacy.live[block->end]) {
      struct v4_op *skip = add_test(s, V4_BRANCH, gir_srcs(s->impl, marker)[0]);
      skip->inverted = true;
      skip->base = block_after(s, gir_partner(&s->legacy.blocks, block->end));
   } else if (block->target) {
      v4_append(s, v4_new_op(s->program, V4_BRANCH, 0))->base = block_after(s, block->target);
   }
}

bool v4_select(struct v4_program *program, bool gather_varyings)
{
   struct gir_shader *shader = program->shader;
   const struct v4_target *target = program->target;
   const struct gir_impl *impl = shader->entry->impl;
   struct v4_selector s = {
      .program = program,
      .target = target,
      .gather_varyings = gather_varyings,
      .impl = impl,
      .legacy =
         gir_legacy_trivialize(shader->arena, impl, (struct gir_legacy_options){ true, true }),
      .defs = GIR_NEW(shader->arena, struct v4_place, impl->instrs.count),
   };
   define_literal(&s, GIR_UNDEF, gir_instr(impl, GIR_UNDEF));
   program->num_blocks = s.legacy.blocks.count;
   program->blocks = GIR_NEW(shader->arena, struct v4_block, program->num_blocks);

   for (uint32_t index = 0; index < program->num_blocks; index++) {
      const struct gir_block *block = &s.legacy.blocks.items[index];
      s.block = index;
      GIR_START(shader->arena, program->blocks[index].ops,
                block->end - block->start + 4 * target->num_outputs);
      for (gir_def def = block->start + 1; def < block->end; def++) {
         if (s.legacy.live[def] && !select_instr(&s, def))
            return false;
      }
      end_block(&s, block);
      if (shader->diag->error)
         return false;
   }

   v4_select_outputs(&s);
   return true;
}
