/* Lowers the derefs of outputs without moving, merging or widening a store, since an emit or
 * another invocation may see each. It is one rewrite. */
#include "ir/passes/deref_path.h"
#include "ir/passes/passes.h"

struct output {
   struct gir_indices indices;
   struct gir_src offset;
   struct gir_src component; /* or GIR_NO_SRC */
   unsigned width;
};

static struct gir_src is_component(struct gir_builder *b, const struct output *output,
                                   unsigned lane)
{
   return GIR_ALU(b, ieq, output->component, gir_int_like(b, lane, output->component));
}

static struct gir_src load(struct gir_builder *b, const struct output *output)
{
   struct gir_src slot =
      gir_build_intrinsic(b, GIR_INTRINSIC_load_output, 4, 32, &output->offset, &output->indices);
   if (!output->component.num_components)
      return gir_trim(slot, output->width);

   struct gir_src value = gir_channel(slot, 0);
   for (unsigned lane = 1; lane < output->width; lane++)
      value = GIR_ALU(b, bcsel, is_component(b, output, lane), gir_channel(slot, lane), value);
   return value;
}

static void store_lanes(struct gir_builder *b, struct output *output, struct gir_src value,
                        unsigned mask)
{
   output->indices.write_mask = mask;
   gir_build_intrinsic(b, GIR_INTRINSIC_store_output_indirect, 0, 0,
                       (struct gir_src[]){ value, output->offset }, &output->indices);
}

static void store(struct gir_builder *b, struct output *output, struct gir_src value, unsigned mask)
{
   if (value.bit_size == 1)
      value = GIR_ALU(b, b2i, value);
   if (!output->component.num_components) {
      store_lanes(b, output, value, mask);
      return;
   }

   /* With a constant component, the builder keeps one arm and no `if`. */
   for (unsigned lane = 0; lane < output->width; lane++) {
      gir_push_if(b, is_component(b, output, lane));
      store_lanes(b, output, gir_splat(value, lane + 1), 1u << lane);
      gir_pop_if(b);
   }
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_path *paths = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   bool loads = gir_is_intrinsic(instr, GIR_INTRINSIC_load_deref);
   if (!loads && !gir_is_intrinsic(instr, GIR_INTRINSIC_store_deref))
      return false;

   struct gir_builder *b = rw->b;
   const struct gir_src *srcs = gir_srcs(rw->old, instr);
   const struct gir_path *path = &paths[srcs[0].def];
   const struct gir_variable *variable = &b->shader->variables.items[path->variable];
   const struct gir_type *vector = gir_vector_at(rw, paths, srcs[0].def);
   if (variable->mode != GIR_MODE_OUTPUT || !gir_fits_slot(vector))
      return false;

   struct gir_region region;
   gir_find_region(rw, paths, srcs[0].def, GIR_IN_SLOTS, true, &region);
   struct output output = { { .base = variable->location + region.offset, .range = 1 },
                            .width = vector->length };
   output.offset =
      region.num_axes ? gir_region_offset(b, &region, &output.indices.range) : gir_imm_int(b, 0);
   if (path->component)
      output.component =
         gir_rewrite_src(rw, gir_srcs(rw->old, gir_instr(rw->old, path->component))[1]);

   if (loads) {
      struct gir_src value = load(b, &output);
      rw->map[def] =
         vector->bit_size == 1 ? GIR_ALU(b, ine, value, gir_int_like(b, 0, value)) : value;
   } else if (!region.out_of_range && gir_index(rw->old, instr, GIR_INDEX_write_mask)) {
      store(b, &output, gir_rewrite_src(rw, srcs[1]),
            gir_index(rw->old, instr, GIR_INDEX_write_mask));
   }
   return true;
}

bool gir_lower_outputs_in_place(struct gir_shader *shader)
{
   if (!gir_impl_has(shader->entry->impl, GIR_INSTR_DEREF))
      return true;

   struct gir_rewriter *rw = gir_rewrite_begin(shader, shader->entry->impl, lower_instr, NULL);
   rw->data = gir_find_paths(rw);
   if (!rw->data)
      return false;
   gir_rewrite_all(rw);
   return gir_rewrite_end(rw);
}
