/* Gathers the target's outputs from the lanes that the shader stores. */
#include "vec4/selector.h"

struct stored {
   uint32_t slot;
   unsigned mask;
   struct gir_src value;
};

/* The first store that writes a lane of an output slot; with no mask, if none does. */
static struct stored find_store(const struct v4_selector *s, uint32_t slot, unsigned lane)
{
   for (uint32_t i = 0; i < s->stores.count; i++) {
      const struct gir_instr *store = s->stores.items[i];
      if (gir_index(s->impl, store, GIR_INDEX_base) != slot)
         continue;
      unsigned mask = gir_index(s->impl, store, GIR_INDEX_write_mask);
      if (mask >> lane & 1)
         return (struct stored){ slot, mask, gir_srcs(s->impl, store)[0] };
   }
   return (struct stored){ slot };
}

static struct v4_value *new_output(struct v4_selector *s, struct v4_output *output, unsigned mask)
{
   output->value = v4_new_temp(s, mask);
   output->value->fixed = true;
   output->value->export = output->rank ? output : NULL;
   return output->value;
}

/* Most outputs are one slot as it was stored, and many of those are one def. */
static bool select_whole(struct v4_selector *s, struct v4_output *output)
{
   uint32_t slot = output->lanes.lanes[0].value / V4_LANES;
   struct v4_slot whole = v4_output_lanes(slot, V4_LANES);
   if (memcmp(&whole, &output->lanes, sizeof(whole)) != 0)
      return false;

   struct stored stored = find_store(s, slot, 0);
   const struct gir_instr *source = gir_instr(s->impl, stored.value.def);
   if (source->type == GIR_INSTR_UNDEF || gir_is_alu(source, GIR_OP_vec))
      return false;
   v4_move(s, new_output(s, output, stored.mask), stored.mask,
           v4_operand_of(s, stored.value, stored.mask));
   return true;
}

static void select_output(struct v4_selector *s, struct v4_output *output)
{
   struct gir_legacy_alu_src lanes[V4_LANES];
   struct stored stored = { 0 };
   unsigned mask = 0;
   for (unsigned lane = 0; lane < V4_LANES; lane++) {
      struct v4_origin origin = output->lanes.lanes[lane];
      unsigned from = origin.value % V4_LANES;
      if (origin.kind == V4_UNUSED)
         continue;
      if (stored.slot != origin.value / V4_LANES || !(stored.mask >> from & 1))
         stored = find_store(s, origin.value / V4_LANES, from);
      if (!stored.mask)
         continue;

      struct gir_src src = gir_channel(stored.value, from);
      lanes[lane] = gir_is_alu(gir_instr(s->impl, src.def), GIR_OP_vec)
                       ? gir_legacy_chase_alu_src(&s->legacy, src.def, src.swizzle)
                       : (struct gir_legacy_alu_src){ gir_legacy_chase_src(&s->legacy, src) };
      mask |= (unsigned)!gir_is_undef(s->impl, lanes[lane].src.ssa) << lane;
   }

   output->value = NULL;
   if (mask)
      v4_gather_into(s, new_output(s, output, mask), lanes, mask);
}

static void keep_output(struct v4_selector *s, struct v4_value *value)
{
   struct v4_op *export = v4_new_op(s->program, V4_EXPORT, 0);
   export->num_srcs = 1;
   export->src_lanes[0] = value->mask;
   export->srcs[0] = (struct v4_operand){ value, V4_XYZW };
   v4_append(s, export);
}

void v4_select_outputs(struct v4_selector *s)
{
   const struct v4_target *target = s->target;
   for (unsigned i = 0; i < target->num_outputs; i++) {
      if (!select_whole(s, &target->outputs[i]))
         select_output(s, &target->outputs[i]);
   }
   for (unsigned i = 0; i < target->num_outputs; i++) {
      if (target->outputs[i].value)
         keep_output(s, target->outputs[i].value);
   }
}
