/* Turns sources into operands. Literals, uniforms and varyings never get a register here: any mix
 * of their lanes is one operand, for the target to lay out. Any other mix is built by moves, most
 * of which v4_coalesce() removes again. */
#include "vec4/selector.h"

static const struct v4_operand IN_ORDER = { .components = { 0, 1, 2, 3 } };

struct v4_op *v4_append(struct v4_selector *s, const struct v4_op *op)
{
   struct gir_arena *arena = s->program->shader->arena;
   struct v4_op *added = GIR_NEW_UNSET(arena, struct v4_op, 1);
   *added = *op;
   added->loc = s->loc;
   added->position = added->first_position = ++s->position;
   *GIR_PUSH(arena, s->program->blocks[s->block].ops) = added;
   return added;
}

struct v4_value *v4_new_temp(struct v4_selector *s, unsigned mask)
{
   struct v4_value *value = v4_new_value(s->program, V4_TEMP, mask);
   value->first_block = value->block = s->block;
   return value;
}

void v4_move(struct v4_selector *s, struct v4_value *dest, unsigned mask, struct v4_operand src)
{
   struct v4_op *move = v4_add_op(s, V4_ALU, GIR_OP_mov);
   move->dest = dest;
   move->num_srcs = 1;
   move->srcs[0] = src;
   gir_for_each_bit (lane, mask) {
      move->srcs[0].components[move->width] = src.components[lane];
      move->components[move->width++] = lane;
   }
}

/* V4_UNUSED for a lane that the program computes. An undef is 0. */
static struct v4_origin origin_of(const struct v4_selector *s, struct gir_src lane)
{
   const struct gir_impl *impl = s->impl;
   const struct gir_instr *instr = gir_instr(impl, lane.def);
   if (instr->type == GIR_INSTR_CONST)
      return (struct v4_origin){ V4_LITERAL, gir_const_bits(impl, lane, 0) };
   if (instr->type != GIR_INSTR_INTRINSIC || s->defs[lane.def].value)
      return (struct v4_origin){ instr->type == GIR_INSTR_UNDEF ? V4_LITERAL : V4_UNUSED, 0 };

   enum v4_origin_kind kind;
   uint32_t first = 0;
   switch (instr->op) {
   case GIR_INTRINSIC_load_input: kind = V4_INPUT; break;
   case GIR_INTRINSIC_load_preamble: kind = V4_PREAMBLE; break;
   case GIR_INTRINSIC_load_uniform:
      first = gir_index(impl, instr, GIR_INDEX_base) >= V4_DRIVER_UNIFORMS ? V4_DRIVER_UNIFORMS : 0;
      kind = first ? V4_DRIVER : V4_UNIFORM + gir_index(impl, instr, GIR_INDEX_convert);
      break;
   default: return (struct v4_origin){ V4_UNUSED, 0 };
   }
   return (struct v4_origin){ kind, V4_LANES * (gir_index(impl, instr, GIR_INDEX_base) - first) +
                                       lane.swizzle };
}

/* Whether one operand can read both. */
static bool can_share(const struct v4_selector *s, struct v4_origin a, struct v4_origin b)
{
   if (a.kind == V4_UNUSED || b.kind == V4_UNUSED || (a.kind == V4_INPUT) != (b.kind == V4_INPUT))
      return false;
   return a.kind != V4_INPUT || s->gather_varyings || a.value / V4_LANES == b.value / V4_LANES;
}

static struct v4_operand operand_from_origins(struct v4_selector *s, const struct v4_slot *origins,
                                              unsigned mask)
{
   bool is_input = origins->lanes[gir_first_bit(mask)].kind == V4_INPUT;
   struct v4_operand operand = IN_ORDER;
   operand.value = v4_new_value(s->program, is_input ? V4_VARYING : V4_IMMEDIATE, mask);
   operand.value->origins = GIR_NEW_UNSET(s->program->shader->arena, struct v4_slot, 1);
   *operand.value->origins = *origins;
   return operand;
}

static struct v4_operand chased_operand(struct v4_selector *s, struct gir_legacy_src chased,
                                        unsigned lanes)
{
   const struct v4_operand *whole = &s->defs[chased.is_ssa ? chased.ssa.def : chased.reg.decl];
   struct gir_src src = chased.ssa;

   if (!whole->value || gir_is_alu(gir_instr(s->impl, src.def), GIR_OP_vec)) {
      struct v4_slot origins = { 0 };
      bool shared = true;
      gir_for_each_bit (lane, lanes) {
         origins.lanes[lane] = origin_of(s, gir_chase_lane(s->impl, src, lane));
         shared &= can_share(s, origins.lanes[gir_first_bit(lanes)], origins.lanes[lane]);
      }
      if (shared)
         return operand_from_origins(s, &origins, lanes);
   }

   struct v4_operand operand = *whole;
   for (unsigned lane = 0; lane < V4_LANES; lane++)
      operand.components[lane] = whole->components[gir_src_component(src, lane)];
   return operand;
}

struct v4_operand v4_operand_of(struct v4_selector *s, struct gir_src src, unsigned lanes)
{
   return chased_operand(s, gir_legacy_chase_src(&s->legacy, src), lanes);
}

static struct v4_operand modified(struct v4_operand operand, const struct gir_legacy_alu_src *mods)
{
   operand.neg = mods->fabs ? mods->fneg : mods->fneg != operand.neg;
   operand.abs |= mods->fabs;
   return operand;
}

struct v4_operand v4_alu_operand(struct v4_selector *s, gir_def alu, unsigned index, unsigned lanes)
{
   struct gir_legacy_alu_src chased = gir_legacy_chase_alu_src(&s->legacy, alu, index);
   return modified(chased_operand(s, chased.src, lanes), &chased);
}

/* Lanes of a gathered operand that one move can bring. */
struct part {
   unsigned mask;
   struct v4_slot origins; /* if the operand has no value */
   struct v4_operand operand;
};

static bool joins(const struct v4_selector *s, const struct part *part, struct v4_origin origin,
                  struct v4_operand lane)
{
   if (lane.neg != part->operand.neg || lane.abs != part->operand.abs)
      return false;
   return lane.value ? lane.value == part->operand.value
                     : can_share(s, part->origins.lanes[gir_first_bit(part->mask)], origin);
}

static unsigned find_parts(struct v4_selector *s, const struct gir_legacy_alu_src *lanes,
                           unsigned mask, struct part *parts)
{
   unsigned count = 0;
   gir_for_each_bit (lane, mask) {
      struct gir_src src = lanes[lane].src.ssa;
      struct v4_origin origin = origin_of(s, gir_chase_lane(s->impl, src, 0));
      struct v4_operand operand = { .components = { lane } };
      if (origin.kind == V4_UNUSED)
         operand = chased_operand(s, lanes[lane].src, 1);
      operand = modified(operand, &lanes[lane]);

      struct part *part = parts;
      while (part < parts + count && !joins(s, part, origin, operand))
         part++;
      if (part == parts + count)
         parts[count++] = (struct part){ .operand = operand };
      part->mask |= 1u << lane;
      part->origins.lanes[lane] = origin;
      part->operand.components[lane] = operand.components[0];
   }

   for (struct part *part = parts; part < parts + count; part++) {
      if (!part->operand.value)
         part->operand.value = operand_from_origins(s, &part->origins, part->mask).value;
   }
   return count;
}

struct v4_operand v4_gather(struct v4_selector *s, const struct gir_legacy_alu_src *lanes,
                            unsigned mask)
{
   struct part parts[V4_LANES];
   unsigned count = find_parts(s, lanes, mask, parts);
   const struct v4_value *only = parts[0].operand.value;

   /* A phi may be written again while the result is still needed. */
   if (count == 1 && !only->is_phi)
      return parts[0].operand;

   struct v4_operand gathered = IN_ORDER;
   gathered.value = v4_new_temp(s, 0);
   for (const struct part *part = parts; part < parts + count; part++) {
      /* A component that appears twice is moved once. */
      unsigned distinct = 0;
      gir_for_each_bit (lane, part->mask) {
         gir_for_each_bit (earlier, distinct) {
            if (part->operand.components[earlier] == part->operand.components[lane])
               gathered.components[lane] = earlier;
         }
         distinct |= (unsigned)(gathered.components[lane] == lane) << lane;
      }
      v4_move(s, gathered.value, distinct, part->operand);
      gathered.value->mask |= distinct;
   }
   return gathered;
}

void v4_gather_into(struct v4_selector *s, struct v4_value *dest,
                    const struct gir_legacy_alu_src *lanes, unsigned mask)
{
   struct part parts[V4_LANES];
   unsigned count = find_parts(s, lanes, mask, parts);
   for (const struct part *part = parts; part < parts + count; part++)
      v4_move(s, dest, part->mask, part->operand);
}
