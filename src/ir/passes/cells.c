/* One forward sweep. A load reaches back to the store that covers it, or else to the start; and
 * forward to the end of the outermost loop that began since. A variable index touches each cell
 * that it may name, and the sum of those has a limit. */
#include "ir/passes/cells.h"

enum { MAX_CELLS = 1 << 17, MAX_SELECTS = 1 << 16 };

#define UNPLACED UINT32_MAX

struct search {
   const struct gir_rewriter *rw;
   struct gir_shader *shader;
   const struct gir_path *paths;
   struct gir_cells *cells;
   uint64_t num_selects;
   GIR_ARRAY(gir_def) loops; /* the open ones that can repeat, outermost first */
};

struct access {
   gir_def def;
   unsigned lanes, num_components, bit_size;
   enum { LOAD, STORE, POSSIBLE_STORE } kind;
};

static struct gir_place place_of(const struct search *search, gir_def def)
{
   return gir_place_of(search->shader, gir_instr(search->rw->old, def)->loc);
}

static bool add_cells(struct search *search, gir_def def, uint64_t count)
{
   struct gir_cells *cells = search->cells;
   if (cells->all.count + count > MAX_CELLS) {
      return gir_fail_limit(search->shader->diag, place_of(search, def),
                            "vectors in temporaries and outputs", cells->all.count + count,
                            MAX_CELLS);
   }
   GIR_RESERVE(search->shader->arena, cells->all, count);
   while (count--)
      cells->all.items[cells->all.count++] = (struct gir_cell){ .start = UINT32_MAX };
   return true;
}

static void note_load(const struct search *search, struct gir_cell *cell,
                      const struct access *access)
{
   bool covered = access->def < cell->cover_end && !(access->lanes & ~cell->lanes_covered);
   gir_def start = covered ? cell->cover : 0, end = access->def;
   for (uint32_t i = search->loops.count; i-- && search->loops.items[i] > start;)
      end = gir_partner(&search->rw->blocks, search->loops.items[i]);

   cell->start = GIR_MIN(cell->start, start);
   cell->end = GIR_MAX(cell->end, end);
   cell->lanes_read |= access->lanes;
}

static void note_cover(const struct search *search, struct gir_cell *cell,
                       const struct access *access)
{
   gir_def end = gir_scope_end(&search->rw->blocks, access->def);
   if (access->def >= cell->cover_end) {
      cell->cover = access->def;
      cell->cover_end = end;
      cell->lanes_covered = 0;
   }
   if (end == cell->cover_end)
      cell->lanes_covered |= access->lanes;
}

static bool touch(struct search *search, uint32_t index, const struct access *access)
{
   struct gir_cell *cell = &search->cells->all.items[index];
   if (index >= search->cells->num_outputs) {
      if (cell->bit_size &&
          (cell->bit_size != access->bit_size || cell->num_components != access->num_components)) {
         return gir_fail(search->shader->diag, place_of(search, access->def),
                         GALLITE_ERROR_UNSUPPORTED, "a temporary is accessed as two types");
      }
      cell->num_components = access->num_components;
      cell->bit_size = access->bit_size;
   }

   if (access->kind == LOAD) {
      note_load(search, cell, access);
      return true;
   }
   if (access->kind == STORE)
      note_cover(search, cell, access);
   *GIR_PUSH(search->shader->arena, search->cells->writes) =
      (struct gir_cell_write){ access->def, index, access->lanes };
   return true;
}

static bool touch_all(struct search *search, uint32_t index, const struct gir_axis *axes,
                      unsigned num_axes, const struct access *access)
{
   if (!num_axes)
      return touch(search, index, access);
   for (uint32_t i = 0; i < axes->length; i++) {
      if (!touch_all(search, index + i * axes->stride, axes + 1, num_axes - 1, access))
         return false;
   }
   return true;
}

static struct access describe(const struct search *search, gir_def def, gir_def deref,
                              const struct gir_region *region)
{
   const struct gir_impl *impl = search->rw->old;
   const struct gir_instr *instr = gir_instr(impl, def);
   const struct gir_type *vector = gir_vector_at(search->rw, search->paths, deref);
   struct access access = { def, search->rw->live[def], vector->length, vector->bit_size, LOAD };
   bool certain = !region->num_axes && !region->out_of_range;
   if (instr->op == GIR_INTRINSIC_store_deref)
      access.lanes = gir_index(impl, instr, GIR_INDEX_write_mask);

   gir_def component = search->paths[deref].component;
   if (component && access.lanes) {
      struct gir_src index = gir_srcs(impl, gir_instr(impl, component))[1];
      uint64_t lane = gir_is_const(impl, index) ? gir_const_bits(impl, index, 0) : UINT64_MAX;
      access.lanes = lane < vector->length ? 1u << lane : gir_mask(vector->length);
      certain &= lane < vector->length;
   }

   /* A wide slot is carried and written only whole. */
   if (vector->length > GIR_MAX_SWIZZLE) {
      certain &= access.lanes == gir_mask(vector->length);
      access.lanes = gir_mask(vector->length);
   }
   if (instr->op == GIR_INTRINSIC_store_deref)
      access.kind = certain ? STORE : POSSIBLE_STORE;
   return access;
}

static bool count_selects(struct search *search, gir_def def, const struct gir_region *region)
{
   uint64_t choices = 1;
   for (unsigned i = 0; i < region->num_axes; i++)
      choices *= region->axes[i].length;
   search->num_selects += choices - 1;
   return search->num_selects <= MAX_SELECTS ||
          gir_fail_limit(search->shader->diag, place_of(search, def),
                         "selects for variable indices", search->num_selects, MAX_SELECTS);
}

/* A cast can hide these faults from the validator. */
static bool check_interface_access(const struct search *search, gir_def def, gir_def deref,
                                   enum gir_mode mode)
{
   const struct gir_type *vector = gir_vector_at(search->rw, search->paths, deref);
   if (mode != GIR_MODE_OUTPUT &&
       gir_instr(search->rw->old, def)->op == GIR_INTRINSIC_store_deref) {
      return gir_fail(search->shader->diag, place_of(search, def), GALLITE_ERROR_INVALID,
                      "an input or uniform is written");
   }
   return gir_fits_slot(vector) ||
          gir_fail(search->shader->diag, place_of(search, def), GALLITE_ERROR_UNSUPPORTED,
                   "inputs, outputs and uniforms must have at most four lanes of 32 bits");
}

static bool visit_deref_access(struct search *search, gir_def def, gir_def deref)
{
   uint32_t index = search->paths[deref].variable;
   const struct gir_variable *variable = &search->shader->variables.items[index];
   if (!gir_is_temporary(variable) && !check_interface_access(search, def, deref, variable->mode))
      return false;
   if (variable->mode == GIR_MODE_UNIFORM)
      return true;

   struct gir_region region;
   gir_find_region(search->rw, search->paths, deref, GIR_IN_SLOTS, false, &region);
   if (!count_selects(search, def, &region))
      return false;
   if (variable->mode == GIR_MODE_INPUT)
      return true;

   uint32_t *first = &search->cells->first_of[index];
   if (*first == UNPLACED && variable->mode == GIR_MODE_OUTPUT) {
      *first = variable->location;
   } else if (*first == UNPLACED) {
      *first = search->cells->all.count;
      if (!add_cells(search, def, gir_type(search->shader, variable->type)->num_slots))
         return false;
   }
   struct access access = describe(search, def, deref, &region);
   return touch_all(search, *first + region.offset, region.axes, region.num_axes, &access);
}

static bool visit(struct search *search, gir_def def, const bool *waiting, bool outputs_wait)
{
   const struct gir_rewriter *rw = search->rw;
   const struct gir_instr *instr = gir_instr(rw->old, def);

   if (gir_is_intrinsic(instr, GIR_INTRINSIC_load_deref) ||
       gir_is_intrinsic(instr, GIR_INTRINSIC_store_deref)) {
      gir_def deref = gir_srcs(rw->old, instr)[0].def;
      return !rw->live[def] || waiting[search->paths[deref].variable] ||
             visit_deref_access(search, def, deref);
   }
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_output) && !outputs_wait) {
      struct access access = { def, gir_index(rw->old, instr, GIR_INDEX_write_mask),
                               .kind = STORE };
      return touch(search, gir_index(rw->old, instr, GIR_INDEX_base), &access);
   }

   if (gir_is_cf(instr, GIR_CF_LOOP) && gir_loop_repeats(&rw->blocks, def))
      *GIR_PUSH(search->shader->arena, search->loops) = def;
   if (gir_is_cf(instr, GIR_CF_ENDLOOP))
      search->loops.count -= gir_loop_repeats(&rw->blocks, gir_partner(&rw->blocks, def));
   return true;
}

static bool add_outputs(struct search *search)
{
   const struct gir_impl *impl = search->rw->old;
   uint64_t count = gir_count_slots(search->shader, GIR_MODE_OUTPUT);
   gir_for_each_def (def, impl) {
      if (gir_is_intrinsic(gir_instr(impl, def), GIR_INTRINSIC_store_output))
         count = GIR_MAX(count, gir_index(impl, gir_instr(impl, def), GIR_INDEX_base) + 1ull);
   }
   if (!add_cells(search, GIR_UNDEF, count))
      return false;

   search->cells->num_outputs = count;
   for (uint32_t i = 0; i < count; i++) {
      search->cells->all.items[i] = (struct gir_cell){
         .end = impl->instrs.count, .lanes_read = 0xf, .num_components = 4, .bit_size = 32
      };
   }
   return true;
}

bool gir_find_cells(const struct gir_rewriter *rw, const struct gir_path *paths,
                    const bool *waiting, bool outputs_wait, struct gir_cells *cells)
{
   struct gir_shader *shader = rw->b->shader;
   struct search search = { rw, shader, paths, cells };
   *cells = (struct gir_cells){ 0 };
   cells->first_of = GIR_NEW_UNSET(shader->arena, uint32_t, shader->variables.count);
   for (uint32_t i = 0; i < shader->variables.count; i++)
      cells->first_of[i] = UNPLACED;

   if (!add_outputs(&search))
      return false;
   gir_for_each_def (def, rw->old) {
      if (!visit(&search, def, waiting, outputs_wait))
         return false;
   }

   cells->first_to_end = GIR_NEW(shader->arena, uint32_t, rw->old->instrs.count);
   for (uint32_t i = cells->num_outputs; i < cells->all.count; i++) {
      struct gir_cell *cell = &cells->all.items[i];
      cell->next_to_end = cells->first_to_end[cell->end];
      cells->first_to_end[cell->end] = i + 1;
   }
   return true;
}
