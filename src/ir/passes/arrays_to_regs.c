/* Turns temporary arrays that have a variable index into register arrays, with an element for each
 * slot. One that mixes bit sizes, or has a variable index into a vector, stays. It is one rewrite.
 */
#include "ir/passes/deref_path.h"
#include "ir/passes/passes.h"

struct array {
   struct gir_indices shape;
   bool indexed, loaded, irregular;
   struct gir_src reg;
};

struct lowering {
   const struct gir_path *paths;
   struct array *arrays; /* by variable */
};

static bool is_access(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_load_deref) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_store_deref);
}

static struct gir_src component_of(const struct gir_rewriter *rw, const struct gir_path *path)
{
   return gir_srcs(rw->old, gir_instr(rw->old, path->component))[1];
}

static void survey(const struct gir_rewriter *rw, const struct gir_instr *access)
{
   const struct lowering *l = rw->data;
   gir_def deref = gir_srcs(rw->old, access)[0].def;
   const struct gir_path *path = &l->paths[deref];
   const struct gir_type *vector = gir_vector_at(rw, l->paths, deref);
   struct array *array = &l->arrays[path->variable];

   array->indexed |= path->indexed != 0;
   array->loaded |= access->op == GIR_INTRINSIC_load_deref;
   array->irregular |= (array->shape.bit_size && array->shape.bit_size != vector->bit_size) ||
                       vector->length > GIR_MAX_SWIZZLE || path->out_of_range;
   if (path->component) {
      struct gir_src index = component_of(rw, path);
      array->irregular |=
         !gir_is_const(rw->old, index) || gir_const_bits(rw->old, index, 0) >= vector->length;
   }
   array->shape.bit_size = vector->bit_size;
   array->shape.num_components = GIR_MAX(array->shape.num_components, vector->length);
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct lowering *l = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (!is_access(instr))
      return false;
   gir_def deref = gir_srcs(rw->old, instr)[0].def;
   const struct gir_path *path = &l->paths[deref];
   const struct array *array = &l->arrays[path->variable];
   if (!array->reg.num_components)
      return false;

   struct gir_region region;
   gir_find_region(rw, l->paths, deref, GIR_IN_SLOTS, true, &region);
   struct gir_indices indices = { .base = region.offset };
   struct gir_src offset = gir_region_offset(rw->b, &region, &indices.range);
   unsigned first = path->component ? gir_const_bits(rw->old, component_of(rw, path), 0) : 0;

   if (instr->op == GIR_INTRINSIC_load_deref) {
      struct gir_src element = gir_build_intrinsic(
         rw->b, region.num_axes ? GIR_INTRINSIC_load_reg_indirect : GIR_INTRINSIC_load_reg,
         array->shape.num_components, array->shape.bit_size,
         (const struct gir_src[]){ array->reg, offset }, &indices);
      rw->map[def] = gir_pick(element, gir_mask(instr->num_components) << first);
      return true;
   }

   struct gir_src value = gir_rewrite_src(rw, gir_srcs(rw->old, instr)[1]);
   value = gir_spread(value, gir_mask(value.num_components) << first, array->shape.num_components);
   indices.write_mask = gir_index(rw->old, instr, GIR_INDEX_write_mask) << first;
   if (!region.out_of_range)
      gir_build_intrinsic(
         rw->b, region.num_axes ? GIR_INTRINSIC_store_reg_indirect : GIR_INTRINSIC_store_reg, 0, 0,
         (const struct gir_src[]){ array->reg, value, offset }, &indices);
   return true;
}

bool gir_arrays_to_regs(struct gir_shader *shader)
{
   const struct gir_impl *impl = shader->entry->impl;
   if (!gir_impl_has(impl, GIR_INSTR_DEREF))
      return true;

   struct lowering l = { .arrays = GIR_NEW(shader->arena, struct array, shader->variables.count) };
   struct gir_rewriter *rw = gir_rewrite_begin(shader, impl, lower_instr, &l);
   l.paths = gir_find_paths(rw);
   if (!l.paths)
      return false;
   gir_for_each_def (def, impl) {
      if (rw->live[def] && is_access(gir_instr(impl, def)))
         survey(rw, gir_instr(impl, def));
   }

   bool any = false;
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      struct array *array = &l.arrays[i];
      if (!gir_is_temporary(variable) || !array->indexed || !array->loaded || array->irregular)
         continue;
      array->shape.num_array_elems = gir_type(shader, variable->type)->num_slots;
      array->reg = gir_build_intrinsic(rw->b, GIR_INTRINSIC_decl_reg, 1, 32, NULL, &array->shape);
      any = true;
   }
   if (!any)
      return true;

   gir_rewrite_all(rw);
   return gir_rewrite_end(rw);
}
