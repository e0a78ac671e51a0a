/* Replaces derefs by values. Needs an entry point with no calls or returns. Each cell (cells.h)
 * lives in one of the builder's slots, which makes the phis; uniforms and inputs are loaded where
 * they are read. Out of range, a load reads element 0 and a store changes no defined value. It is
 * one rewrite, plus the selects that cells.c counts. */
#include "ir/passes/cells.h"
#include "ir/passes/passes.h"

struct lowering {
   struct gir_rewriter *rw;
   struct gir_builder *b;
   const struct gir_path *paths;
   bool *waiting; /* by variable: its derefs stay */
   bool outputs_wait;

   struct gir_cells cells;
   gir_slot first_slot;  /* that of cell 0; the others follow */
   uint32_t next_write;  /* the first after the last loop's start */
   uint16_t *loop_lanes; /* by cell; all 0 between uses */
};

/* What a load or store names. */
struct target {
   const struct gir_variable *variable;
   const struct gir_type *vector;
   struct gir_src component; /* or GIR_NO_SRC */
   uint32_t first;           /* the variable's first cell, or input or uniform slot */
   struct gir_region region;
};

static void find_target(const struct lowering *l, gir_def deref, struct target *target)
{
   const struct gir_path *path = &l->paths[deref];
   target->variable = &l->b->shader->variables.items[path->variable];
   target->vector = gir_vector_at(l->rw, l->paths, deref);
   target->component = GIR_NO_SRC;
   if (path->component) {
      struct gir_src index = gir_srcs(l->rw->old, gir_instr(l->rw->old, path->component))[1];
      target->component = gir_chase_lane(l->b->impl, gir_rewrite_src(l->rw, index), 0);
   }

   enum gir_mode mode = target->variable->mode;
   target->first = mode == GIR_MODE_INPUT || mode == GIR_MODE_UNIFORM
                      ? target->variable->location
                      : l->cells.first_of[path->variable];
   gir_find_region(l->rw, l->paths, deref, GIR_IN_SLOTS, true, &target->region);
}

static struct gir_src equals(struct gir_builder *b, struct gir_src index, uint32_t value)
{
   return GIR_ALU(b, ieq, index, gir_int_like(b, value, index));
}

/* ---- Loads ---- */

static struct gir_src load_uniform(struct gir_builder *b, const struct target *target)
{
   struct gir_indices indices = { .base = target->first + target->region.offset };
   if (!target->region.num_axes)
      return gir_build_intrinsic(b, GIR_INTRINSIC_load_uniform, 4, 32, NULL, &indices);

   struct gir_src offset = gir_region_offset(b, &target->region, &indices.range);
   return gir_build_intrinsic(b, GIR_INTRINSIC_load_uniform_indirect, 4, 32, &offset, &indices);
}

static struct gir_src load_one(struct lowering *l, const struct target *target, uint32_t index)
{
   struct gir_src value;
   if (target->variable->mode == GIR_MODE_INPUT) {
      struct gir_indices indices = { .base = index };
      value = gir_build_intrinsic(l->b, GIR_INTRINSIC_load_input, 4, 32, NULL, &indices);
   } else {
      value = gir_read_slot(l->b, l->first_slot + index);
   }
   return gir_trim(value, target->vector->length);
}

static struct gir_src load_selected(struct lowering *l, const struct target *target, uint32_t index,
                                    unsigned num_axes)
{
   if (!num_axes)
      return load_one(l, target, index);

   const struct gir_axis *axis = &target->region.axes[num_axes - 1];
   struct gir_src value = gir_undef(1, 32);
   for (uint32_t i = 0; i < axis->length; i++) {
      struct gir_src element = load_selected(l, target, index + i * axis->stride, num_axes - 1);
      if (value.def == GIR_UNDEF)
         value = element;
      else if (element.def != GIR_UNDEF)
         value = GIR_ALU(l->b, bcsel, equals(l->b, axis->index, i), element, value);
   }
   return value;
}

static struct gir_src select_component(struct gir_builder *b, struct gir_src vector,
                                       struct gir_src index)
{
   if (gir_is_const(b->impl, index)) {
      uint64_t lane = gir_const_bits(b->impl, index, 0);
      return gir_channel(vector, lane < vector.num_components ? lane : 0);
   }

   struct gir_src value = gir_channel(vector, 0);
   for (unsigned lane = 1; lane < vector.num_components; lane++)
      value = GIR_ALU(b, bcsel, equals(b, index, lane), gir_channel(vector, lane), value);
   return value;
}

static struct gir_src lower_load(struct lowering *l, const struct target *target)
{
   const struct gir_region *region = &target->region;
   struct gir_src value =
      target->variable->mode == GIR_MODE_UNIFORM
         ? gir_trim(load_uniform(l->b, target), target->vector->length)
         : load_selected(l, target, target->first + region->offset, region->num_axes);

   if (target->component.num_components)
      value = select_component(l->b, value, target->component);
   if (target->vector->bit_size == 1 && value.bit_size == 32)
      value = GIR_ALU(l->b, ine, value, gir_int_like(l->b, 0, value));
   return value;
}

static void retire_cells(struct lowering *l, gir_def end)
{
   for (uint32_t i = l->cells.first_to_end[end]; i; i = l->cells.all.items[i - 1].next_to_end)
      gir_retire_slot(l->b, l->first_slot + i - 1);
}

/* ---- Stores ---- */

struct store {
   gir_def def;
   struct gir_src value; /* as wide as the mask needs, or one lane for all */
   unsigned mask;
};

/* `condition` is GIR_NO_SRC for always. */
static void store_one(struct lowering *l, uint32_t index, struct store store,
                      struct gir_src condition)
{
   const struct gir_cell *cell = &l->cells.all.items[index];
   gir_slot slot = l->first_slot + index;
   unsigned width = cell->num_components, mask = store.mask & cell->lanes_read;
   if (store.def > cell->end || !mask)
      return;

   struct gir_src old = gir_read_slot(l->b, slot), value = store.value;
   if (width > GIR_MAX_SWIZZLE && (mask != gir_mask(width) || value.num_components == 1)) {
      struct gir_src lanes[GIR_MAX_COMPONENTS];
      for (unsigned i = 0; i < width; i++) {
         lanes[i] = mask >> i & 1 ? gir_channel(value, value.num_components > 1 ? i : 0)
                                  : gir_channel(old, i);
      }
      value = gir_vec(l->b, lanes, width);
      mask = gir_mask(width);
   } else if (value.num_components == 1) {
      value = gir_splat(value, width);
   }

   if (condition.num_components && gir_slot_lanes(l->b, slot) & mask) {
      value = GIR_ALU(l->b, bcsel, condition, gir_pick(value, mask), gir_pick(old, mask));
      value = gir_spread(value, mask, width);
   }
   gir_write_slot(l->b, slot, value, mask);
}

static struct gir_src and_equals(struct gir_builder *b, struct gir_src condition,
                                 struct gir_src index, uint32_t value)
{
   struct gir_src equal = equals(b, index, value);
   return condition.num_components ? GIR_ALU(b, iand, condition, equal) : equal;
}

static void store_selected(struct lowering *l, const struct target *target, uint32_t index,
                           unsigned num_axes, struct store store, struct gir_src condition)
{
   if (num_axes) {
      const struct gir_axis *axis = &target->region.axes[num_axes - 1];
      for (uint32_t i = 0; i < axis->length; i++) {
         store_selected(l, target, index + i * axis->stride, num_axes - 1, store,
                        and_equals(l->b, condition, axis->index, i));
      }
   } else if (!target->component.num_components) {
      store_one(l, index, store, condition);
   } else if (gir_is_const(l->b->impl, target->component)) {
      uint64_t lane = gir_const_bits(l->b->impl, target->component, 0);
      store.mask = lane < target->vector->length ? 1u << lane : 0;
      store_one(l, index, store, condition);
   } else {
      for (unsigned lane = 0; lane < target->vector->length; lane++) {
         store.mask = 1u << lane;
         store_one(l, index, store, and_equals(l->b, condition, target->component, lane));
      }
   }
}

static struct store read_store(const struct lowering *l, gir_def def)
{
   const struct gir_instr *instr = gir_instr(l->rw->old, def);
   struct store store = { def, .mask = gir_index(l->rw->old, instr, GIR_INDEX_write_mask) };
   store.value = gir_rewrite_src(l->rw, gir_srcs(l->rw->old, instr)[instr->num_srcs - 1]);
   return store;
}

static void lower_store(struct lowering *l, const struct target *target, struct store store)
{
   if (target->region.out_of_range || !store.mask)
      return;
   if (target->variable->mode == GIR_MODE_OUTPUT && store.value.bit_size == 1)
      store.value = GIR_ALU(l->b, b2i, store.value);
   store_selected(l, target, target->first + target->region.offset, target->region.num_axes, store,
                  GIR_NO_SRC);
}

static void store_outputs(struct lowering *l)
{
   for (uint32_t base = 0; base < l->cells.num_outputs; base++) {
      gir_slot slot = l->first_slot + base;
      struct gir_indices indices = { .base = base, .write_mask = gir_slot_lanes(l->b, slot) };
      struct gir_src value = gir_read_slot(l->b, slot);
      if (indices.write_mask)
         gir_build_intrinsic(l->b, GIR_INTRINSIC_store_output, 0, 0, &value, &indices);
   }
}

/* ---- Everything else ---- */

static bool lower_tex(struct lowering *l, gir_def def)
{
   struct gir_tex old = gir_tex_unpack(l->rw->old, gir_instr(l->rw->old, def));
   gir_def deref = old.srcs[GIR_TEX_SRC_texture_deref].def;
   if (!deref || l->waiting[l->paths[deref].variable])
      return false;

   struct gir_region region;
   gir_find_region(l->rw, l->paths, deref, GIR_IN_SAMPLERS, true, &region);
   const struct gir_variable *variable = &l->b->shader->variables.items[l->paths[deref].variable];

   struct gir_tex tex = gir_rewrite_tex(l->rw, def);
   tex.texture = tex.sampler = variable->texture_unit + region.offset;
   tex.srcs[GIR_TEX_SRC_texture_deref] = GIR_NO_SRC;
   if (region.num_axes)
      tex.srcs[GIR_TEX_SRC_texture_offset] = gir_region_offset(l->b, &region, &tex.range);
   l->rw->map[def] = gir_build_tex(l->b, &tex);
   return true;
}

/* Each store is looked at once for each loop around it. */
static void lower_loop(struct lowering *l, gir_def marker)
{
   const struct gir_cells *cells = &l->cells;
   gir_def end = gir_partner(&l->rw->blocks, marker);
   while (l->next_write < cells->writes.count && cells->writes.items[l->next_write].store < marker)
      l->next_write++;

   GIR_ARRAY(struct gir_carry) carried = { 0 };
   bool repeats = gir_loop_repeats(&l->rw->blocks, marker);
   for (uint32_t i = l->next_write;
        repeats && i < cells->writes.count && cells->writes.items[i].store < end; i++) {
      const struct gir_cell_write *write = &cells->writes.items[i];
      const struct gir_cell *cell = &cells->all.items[write->cell];
      unsigned mask = write->mask & cell->lanes_read;
      if (!mask || marker < cell->start || marker > cell->end)
         continue;
      if (!l->loop_lanes[write->cell])
         GIR_PUSH(l->b->shader->arena, carried)->slot = l->first_slot + write->cell;
      l->loop_lanes[write->cell] |= mask;
   }
   for (uint32_t i = 0; i < carried.count; i++) {
      uint16_t *lanes = &l->loop_lanes[carried.items[i].slot - l->first_slot];
      carried.items[i].mask = *lanes;
      *lanes = 0;
   }

   gir_rewrite_loop(l->rw, marker, carried.items, carried.count);
   retire_cells(l, end);
}

static bool lower_intrinsic(struct lowering *l, gir_def def, const struct gir_instr *instr)
{
   if (instr->op == GIR_INTRINSIC_store_output && !l->outputs_wait) {
      store_one(l, gir_index(l->rw->old, instr, GIR_INDEX_base), read_store(l, def), GIR_NO_SRC);
      return true;
   }
   if (instr->op != GIR_INTRINSIC_load_deref && instr->op != GIR_INTRINSIC_store_deref)
      return false;

   gir_def deref = gir_srcs(l->rw->old, instr)[0].def;
   if (l->waiting[l->paths[deref].variable])
      return false;

   struct target target;
   find_target(l, deref, &target);
   if (instr->op == GIR_INTRINSIC_store_deref) {
      lower_store(l, &target, read_store(l, def));
   } else {
      l->rw->map[def] = lower_load(l, &target);
      retire_cells(l, def);
   }
   return true;
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   struct lowering *l = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   switch (instr->type) {
   case GIR_INSTR_INTRINSIC: return lower_intrinsic(l, def, instr);
   case GIR_INSTR_TEX: return lower_tex(l, def);
   case GIR_INSTR_DEREF:
      rw->map[def] = gir_undef(1, 32);
      return !l->waiting[l->paths[def].variable];
   case GIR_INSTR_CF:
      if (instr->op == GIR_CF_LOOP)
         lower_loop(l, def);
      return instr->op == GIR_CF_LOOP;
   default: return false;
   }
}

/* An indirect uniform load need not wait: the builder folds a constant offset. Outputs wait
 * together, since a `store_output` may name the slots of any. */
static void choose_waiting(struct lowering *l)
{
   const struct gir_shader *shader = l->b->shader;
   const struct gir_impl *impl = l->rw->old;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (gir_is_intrinsic(instr, GIR_INTRINSIC_deref_address) && l->rw->live[def])
         l->waiting[l->paths[gir_srcs(impl, instr)->def].variable] = true;
      if (instr->type != GIR_INSTR_DEREF || instr->op != GIR_DEREF_ARRAY || !l->rw->live[def] ||
          gir_is_const(impl, gir_srcs(impl, instr)[1]))
         continue;

      enum gir_mode mode = shader->variables.items[l->paths[def].variable].mode;
      if (mode != GIR_MODE_UNIFORM || gir_pointee(l->rw, def)->num_samplers)
         l->waiting[l->paths[def].variable] = true;
      l->outputs_wait |= mode == GIR_MODE_OUTPUT;
   }
   for (uint32_t i = 0; l->outputs_wait && i < shader->variables.count; i++)
      l->waiting[i] |= shader->variables.items[i].mode == GIR_MODE_OUTPUT;
}

static bool lower(struct gir_shader *shader, bool may_wait)
{
   bool pinned = gir_outputs_are_pinned(shader);
   if (pinned && !gir_lower_outputs_in_place(shader))
      return false;

   struct lowering l = { .outputs_wait = pinned,
                         .waiting = GIR_NEW(shader->arena, bool, shader->variables.count) };
   l.rw = gir_rewrite_begin(shader, shader->entry->impl, lower_instr, &l);
   l.b = l.rw->b;
   l.paths = gir_find_paths(l.rw);
   if (!l.paths)
      return false;
   if (may_wait)
      choose_waiting(&l);
   if (!gir_find_cells(l.rw, l.paths, l.waiting, l.outputs_wait, &l.cells))
      return false;

   l.loop_lanes = GIR_NEW(shader->arena, uint16_t, l.cells.all.count);
   l.first_slot = gir_new_slots(l.b, 0, 0, 0);
   for (uint32_t i = 0; i < l.cells.all.count; i++)
      gir_new_slots(l.b, 1, l.cells.all.items[i].num_components, l.cells.all.items[i].bit_size);

   gir_rewrite_all(l.rw);
   store_outputs(&l);
   return gir_rewrite_end(l.rw);
}

bool gir_vars_to_ssa(struct gir_shader *shader)
{
   return !gir_impl_has(shader->entry->impl, GIR_INSTR_DEREF) || lower(shader, true);
}

/* Whether every `store_output` is in the last block, in rising order of slots. */
static bool outputs_are_final(const struct gir_impl *impl)
{
   uint64_t next_base = 0;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (instr->type == GIR_INSTR_CF && next_base)
         return false;
      if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_output)) {
         if (gir_index(impl, instr, GIR_INDEX_base) < next_base)
            return false;
         next_base = gir_index(impl, instr, GIR_INDEX_base) + 1ull;
      }
   }
   return true;
}

bool gir_lower_variables(struct gir_shader *shader)
{
   if (!gir_lower_addresses(shader))
      return false;

   const struct gir_impl *impl = shader->entry->impl;
   return (!gir_impl_has(impl, GIR_INSTR_DEREF) &&
           (gir_outputs_are_pinned(shader) || outputs_are_final(impl))) ||
          lower(shader, false);
}
