/* Turns sources into operands. Literals, uniforms and varyings never get a register here: any mix
 * of their lanes is one operand, for the target to lay out. Any other mix is built by moves, most
 * of which v4_coalesce() removes again. */
#include "vec4/selector.h"

struct v4_value *v4_new_input(struct v4_selector *s, enum v4_value_kind kind, unsigned mask)
{
   struct v4_value *value = v4_new_value(s->program, kind, mask);
   if (kind == V4_VARYING)
      *GIR_PUSH(s->program->arena, s->program->inputs) = value;
   return value;
}

struct v4_op *v4_move(struct v4_selector *s, struct v4_value *dest, unsigned mask,
                      struct v4_operand src)
{
   struct v4_op *move = v4_new_op(s->program, V4_ALU, GIR_OP_mov);
   move->dest = dest;
   move->mask = mask;
   move->num_srcs = 1;
   move->srcs[0] = src;
   return v4_append(s, move);
}

struct v4_operand v4_operand_of(struct v4_selector *s, struct gir_src src, unsigned lanes)
{
   struct gir_legacy_alu_src chased = { gir_legacy_chase_src(&s->legacy, src) };
   struct v4_operand operand = { 0 };
   v4_set_operand(s, &operand, chased, lanes);
   return operand;
}

/* Lanes of a gathered operand that one move can bring. */
struct part {
   struct v4_operand operand;
   unsigned mask;
   bool is_gathered; /* its value is made for it, and has each lane's origin in that lane */
};

static struct v4_origin origin_in(const struct v4_operand *operand, unsigned lane)
{
   return operand->value->origins.lanes[v4_lane(operand->swizzle, lane)];
}

static bool joins(const struct v4_selector *s, const struct part *part,
                  const struct v4_operand *lane)
{
   const struct v4_operand *others = &part->operand;
   enum v4_value_kind kind = lane->value->kind;
   if (lane->neg != others->neg || lane->abs != others->abs || kind != others->value->kind)
      return false;
   if (lane->value == others->value || kind == V4_IMMEDIATE)
      return true;
   return kind == V4_VARYING &&
          (s->gather_varyings || origin_in(lane, 0).value / V4_LANES ==
                                    origin_in(others, gir_first_bit(part->mask)).value / V4_LANES);
}

static void add_lane(struct v4_selector *s, struct part *part, unsigned lane,
                     const struct v4_operand *from)
{
   if (!part->is_gathered && from->value != part->operand.value) {
      struct v4_value *gathered = v4_new_input(s, from->value->kind, part->mask);
      gir_for_each_bit (earlier, part->mask)
         gathered->origins.lanes[earlier] = origin_in(&part->operand, earlier);
      part->operand.value = gathered;
      part->operand.swizzle = V4_XYZW;
      part->is_gathered = true;
   }

   part->mask |= 1u << lane;
   if (part->is_gathered) {
      part->operand.value->origins.lanes[lane] = origin_in(from, 0);
      part->operand.value->mask = part->mask;
   } else {
      part->operand.swizzle = v4_with_lane(part->operand.swizzle, lane, v4_lane(from->swizzle, 0));
   }
}

static unsigned find_parts(struct v4_selector *s, const struct gir_legacy_alu_src *lanes,
                           unsigned mask, struct part *parts)
{
   struct part *end = parts;
   gir_for_each_bit (lane, mask) {
      struct v4_operand operand = { 0 };
      v4_set_operand(s, &operand, lanes[lane], 1);
      struct part *part = parts;
      while (part < end && !joins(s, part, &operand))
         part++;
      if (part < end) {
         add_lane(s, part, lane, &operand);
      } else {
         operand.swizzle = v4_splat(v4_lane(operand.swizzle, 0));
         *end++ = (struct part){ operand, 1u << lane };
      }
   }
   return end - parts;
}

static bool is_laid_out_later(const struct v4_value *value)
{
   return value && (value->kind == V4_IMMEDIATE || value->kind == V4_VARYING);
}

static struct v4_place place_of(struct v4_operand operand)
{
   return (struct v4_place){ operand.value, operand.swizzle, operand.neg, operand.abs };
}

struct v4_place v4_unmix(struct v4_selector *s, struct gir_src src, unsigned lanes)
{
   struct gir_legacy_alu_src chased[V4_LANES];
   gir_for_each_bit (lane, lanes) {
      struct gir_src own = gir_chase_lane(s->impl, src, lane);
      if (!is_laid_out_later(s->defs[own.def].value))
         return (struct v4_place){ 0 };
      chased[lane] = (struct gir_legacy_alu_src){ { true, own } };
   }

   struct part parts[V4_LANES];
   return find_parts(s, chased, lanes, parts) == 1 ? place_of(parts[0].operand)
                                                   : (struct v4_place){ 0 };
}

struct v4_place v4_gather(struct v4_selector *s, const struct gir_legacy_alu_src *lanes,
                          unsigned mask)
{
   struct part parts[V4_LANES];
   unsigned count = find_parts(s, lanes, mask, parts);

   /* A phi may be written again while the result is still needed. */
   if (count == 1 && !parts[0].operand.value->is_phi)
      return place_of(parts[0].operand);

   struct v4_place gathered = { v4_new_temp(s, mask), V4_XYZW };
   for (const struct part *part = parts; part < parts + count; part++) {
      /* A component that appears twice is moved once. */
      unsigned distinct = part->mask;
      if (v4_count(v4_picked(part->operand.swizzle, distinct)) < v4_count(distinct)) {
         v4_swizzle first_lanes = 0;
         unsigned seen = 0;
         gir_for_each_bit (lane, part->mask) {
            unsigned component = v4_lane(part->operand.swizzle, lane);
            if (seen >> component & 1)
               distinct &= ~(1u << lane);
            else
               first_lanes = v4_with_lane(first_lanes, component, lane);
            seen |= 1u << component;
         }
         gathered.swizzle =
            v4_blend(gathered.swizzle, v4_compose(first_lanes, part->operand.swizzle), part->mask);
         gathered.value->mask &= ~part->mask | distinct;
      }
      v4_move(s, gathered.value, distinct, part->operand);
      gathered.is_mixed |= is_laid_out_later(part->operand.value);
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
