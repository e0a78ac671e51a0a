/* Gathers the target's outputs from the lanes that the shader stores. */
#include "vec4/selector.h"

/* What the shader stores to a lane of an output slot; no source if nothing, or an undef. */
static struct gir_legacy_alu_src stored_lane(const struct v4_selector *s, struct v4_origin origin)
{
   unsigned lane = origin.value % V4_LANES;
   for (uint32_t i = 0; i < s->stores.count && origin.kind != V4_UNUSED; i++) {
      const struct gir_instr *store = s->stores.items[i];
      if (gir_index(s->impl, store, GIR_INDEX_base) != origin.value / V4_LANES ||
          !(gir_index(s->impl, store, GIR_INDEX_write_mask) >> lane & 1))
         continue;

      struct gir_src src = gir_channel(gir_srcs(s->impl, store)[0], lane);
      struct gir_legacy_alu_src chased = { gir_legacy_chase_src(&s->legacy, src) };
      if (gir_is_alu(gir_instr(s->impl, src.def), GIR_OP_vec))
         chased = gir_legacy_chase_alu_src(&s->legacy, src.def, src.swizzle);
      if (!gir_is_undef(s->impl, chased.src.ssa))
         return chased;
   }
   return (struct gir_legacy_alu_src){ 0 };
}

static void select_output(struct v4_selector *s, struct v4_output *output)
{
   struct gir_legacy_alu_src lanes[V4_LANES];
   unsigned mask = 0;
   for (unsigned lane = 0; lane < V4_LANES; lane++) {
      lanes[lane] = stored_lane(s, output->lanes.lanes[lane]);
      mask |= (unsigned)lanes[lane].src.ssa.num_components << lane;
   }

   output->value = mask ? v4_new_temp(s, mask) : NULL;
   if (mask) {
      output->value->fixed = true;
      output->value->export = output->rank ? output : NULL;
      v4_gather_into(s, output->value, lanes, mask);
   }
}

static void keep_output(struct v4_selector *s, struct v4_value *value)
{
   struct v4_op *export = v4_add_op(s, V4_EXPORT, 0);
   export->num_srcs = 1;
   export->srcs[0].value = value;
   gir_for_each_bit (component, value->mask)
      export->srcs[0].components[export->src_widths[0]++] = component;
}

void v4_select_outputs(struct v4_selector *s)
{
   const struct v4_target *target = s->target;
   for (unsigned i = 0; i < target->num_outputs; i++)
      select_output(s, &target->outputs[i]);
   for (unsigned i = 0; i < target->num_outputs; i++) {
      if (target->outputs[i].value)
         keep_output(s, target->outputs[i].value);
   }
}
