/* Each half keeps the slice of the shader that its own results need. If one invocation can run that
 * slice alone, the half is just that invocation. Otherwise it runs them all in turn (serial.c).
 *
 * One half has all the effects on memory. That is the patch function, unless a point needs one. */
#include "dxil_tess/tess/split.h"

#include "dxil_tess/tess/effects.h"
#include "dxil_tess/tess/serial.h"
#include "dxil_tess/tess/shadow.h"
#include "dxil_tess/tess/slice.h"
#include "ir/clone.h"

/* Who runs some code, if it is no single invocation. */
enum { ANYONE = -1, EVERYONE = -2 };

struct half {
   uint32_t num_invocations;
   struct gir_instr observer; /* a copy of what makes a point need an effect, if one does */
   bool points_have_effects;

   /* Of the half under way. */
   bool is_patch;
   struct gir_rewriter *rw;
   struct dxil_outputs outputs;
   struct dxil_slice slice;
   struct dxil_shadows shadows;
   int runner;
};

static bool is_id(const struct gir_impl *impl, struct gir_src src)
{
   return gir_is_intrinsic(gir_instr(impl, gir_chase_lane(impl, src, 0).def),
                           GIR_INTRINSIC_load_invocation_id);
}

static bool is_effect(const struct gir_instr *instr)
{
   return dxil_writes_memory(instr) || gir_is_intrinsic(instr, GIR_INTRINSIC_memory_barrier);
}

/* What else cannot be removed goes to the patch function, where the selector refuses it. */
static bool is_result(const struct half *h, const struct gir_instr *instr)
{
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_per_vertex_output))
      return !h->is_patch;
   if (!h->is_patch || instr->type != GIR_INSTR_INTRINSIC || is_effect(instr))
      return false;
   switch (instr->op) {
   case GIR_INTRINSIC_control_barrier:
   case GIR_INTRINSIC_store_reg:
   case GIR_INTRINSIC_store_reg_indirect: return false;
   default: return !(gir_intrinsic_infos[instr->op].properties & GIR_CAN_ELIMINATE);
   }
}

static void slice_results(struct half *h)
{
   h->slice = dxil_begin_slice(h->rw, &h->outputs, h->is_patch);
   gir_for_each_def (def, h->rw->old) {
      if (is_result(h, gir_instr(h->rw->old, def)))
         dxil_extend_slice(&h->slice, def);
   }
}

/* Without a write, a memory barrier orders nothing. */
static void slice_effects(struct half *h)
{
   const struct gir_impl *impl = h->rw->old;
   bool writes = false;
   gir_for_each_def (def, impl)
      writes |= dxil_writes_memory(gir_instr(impl, def));
   for (gir_def def = 1; writes && def < impl->instrs.count; def++) {
      if (is_effect(gir_instr(impl, def)))
         dxil_extend_slice(&h->slice, def);
   }
}

/* ---- The short cuts ---- */

/* A control point stands alone if it touches no output but its own. */
static int runner_of_point(const struct half *h)
{
   const struct gir_impl *impl = h->rw->old;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (!h->slice.lanes[def] || !(dxil_loads_output(instr) || dxil_stores_output(instr)))
         continue;
      struct gir_src vertex = dxil_access_of(impl, instr).vertex;
      if (!vertex.num_components || !is_id(impl, vertex))
         return EVERYONE;
   }
   return ANYONE;
}

/* The one invocation for which a condition can have that value. */
static int only_passer(const struct half *h, struct gir_src condition, bool value, unsigned depth)
{
   const struct gir_impl *impl = h->rw->old;
   struct gir_src x[GIR_MAX_ALU_SRCS];
   if (gir_match(impl, condition, value ? GIR_OP_ieq : GIR_OP_ine, x) && is_id(impl, x[0]) &&
       gir_is_const(impl, x[1]) && gir_const_bits(impl, x[1], 0) < h->num_invocations)
      return (int)gir_const_bits(impl, x[1], 0);
   if (!depth || !gir_match(impl, condition, value ? GIR_OP_iand : GIR_OP_ior, x))
      return ANYONE;

   int passer = only_passer(h, x[0], value, depth - 1);
   return passer == ANYONE ? only_passer(h, x[1], value, depth - 1) : passer;
}

/* By block: the one invocation that can get there. */
static const int *find_guards(const struct half *h)
{
   const unsigned max_depth = 3;
   const struct gir_blocks *blocks = &h->rw->blocks;
   int *guards = GIR_NEW_UNSET(h->rw->b->shader->arena, int, blocks->count);
   for (uint32_t i = 0; i < blocks->count; i++) {
      gir_def parent = blocks->items[i].parent;
      const struct gir_instr *opener = gir_instr(h->rw->old, parent);
      guards[i] = parent ? guards[blocks->index_of[parent - 1]] : ANYONE;
      if (guards[i] == ANYONE && gir_is_cf(opener, GIR_CF_IF)) {
         bool in_first_arm = gir_scope_of(blocks, blocks->items[i].start) == parent;
         guards[i] = only_passer(h, gir_srcs(h->rw->old, opener)[0], in_first_arm, max_depth);
      }
   }
   return guards;
}

static bool is_same_for_all(const struct gir_impl *impl, const struct dxil_slice *slice)
{
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (slice->lanes[def] &&
          (gir_is_intrinsic(instr, GIR_INTRINSIC_load_invocation_id) || dxil_writes_memory(instr)))
         return false;
   }
   return true;
}

/* One invocation is enough for the patch if each store is either its alone, or the same for all. */
static int runner_of_patch(const struct half *h)
{
   const struct gir_rewriter *rw = h->rw;
   const int *guards = find_guards(h);
   struct dxil_slice common = dxil_begin_slice(rw, &h->outputs, true);
   int runner = ANYONE;

   gir_for_each_def (def, rw->old) {
      const struct gir_instr *instr = gir_instr(rw->old, def);
      if (!h->slice.lanes[def] || !(dxil_stores_output(instr) || is_effect(instr)))
         continue;

      int guard = guards[gir_block_of(&rw->blocks, def) - rw->blocks.items];
      if (guard == ANYONE)
         dxil_extend_slice(&common, def);
      else if (runner == ANYONE)
         runner = guard;
      else if (runner != guard)
         return EVERYONE;
   }
   return is_same_for_all(rw->old, &common) ? GIR_MAX(runner, 0) : EVERYONE;
}

/* ---- Effects ---- */

static bool refuse(const struct half *h, const char *obstacle)
{
   const struct gir_shader *shader = h->rw->b->shader;
   return gir_fail(shader->diag, gir_place_of(shader, h->observer.loc), GALLITE_ERROR_UNSUPPORTED,
                   "a control point depends on %s, and %s; a hull shader cannot then make each "
                   "write to memory once and in order",
                   dxil_writes_memory(&h->observer)
                      ? "the result of this atomic"
                      : "this read of memory that the shader may have written",
                   obstacle);
}

/* D3D12 runs the points in no order, and the patch function after all of them. */
static bool place_effects(struct half *h)
{
   const struct gir_rewriter *rw = h->rw;
   if (!h->is_patch) {
      gir_def observer = dxil_find_observer(rw, h->slice.lanes, false);
      h->observer = *gir_instr(rw->old, observer);
      h->points_have_effects = observer;
   }
   if (h->is_patch != h->points_have_effects)
      slice_effects(h);
   if (!h->points_have_effects)
      return true;

   if (h->is_patch)
      return !dxil_find_observer(rw, h->slice.lanes, true) ||
             refuse(h, "the patch's outputs depend on such memory too");
   if (runner_of_point(h) == EVERYONE)
      return refuse(h, "the invocations share outputs");
   return !dxil_barrier_orders_memory(rw, h->slice.lanes) ||
          refuse(h, "a barrier orders the accesses to memory");
}

/* ---- Pruning ---- */

static bool spans_variables(const struct gir_shader *shader, const struct dxil_group *group)
{
   return group->count > 1 &&
          gir_variable_at(shader, GIR_MODE_OUTPUT, group->first) !=
             gir_variable_at(shader, GIR_MODE_OUTPUT, group->first + group->count - 1);
}

/* A half that runs everyone would otherwise store the patch's outputs once for each. */
static void choose_shadows(struct half *h)
{
   struct gir_shader *shader = h->rw->b->shader;
   uint32_t num_points = h->runner == ANYONE ? 1 : h->num_invocations;
   h->shadows = dxil_begin_shadows(shader, &h->outputs, num_points);
   for (uint32_t i = 0; i < h->outputs.groups.count; i++) {
      const struct dxil_group *group = &h->outputs.groups.items[i];
      bool is_stored = group->per_vertex != h->is_patch;
      if (h->slice.reads[i] ||
          (is_stored && (h->runner == EVERYONE || spans_variables(shader, group))))
         dxil_add_shadow(&h->shadows, shader, i);
   }
}

static bool prune_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct half *h = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_load_invocation_id) && h->runner >= 0) {
      rw->map[def] = gir_imm_int(rw->b, h->runner);
      return true;
   }
   if (dxil_loads_output(instr) && h->is_patch && dxil_reads_settled_point(&h->outputs, def))
      return false;
   return (dxil_loads_output(instr) || dxil_stores_output(instr)) &&
          dxil_access_shadow(&h->shadows, rw, def);
}

static bool prune(struct half *h, struct gir_shader *shader, struct gir_function *function)
{
   h->is_patch = function != shader->entry;
   h->rw = gir_rewrite_begin(shader, function->impl, prune_instr, h);
   if (!dxil_find_outputs(h->rw, &h->outputs))
      return false;

   slice_results(h);
   if (!place_effects(h))
      return false;
   h->runner = h->num_invocations == 1 ? 0 : h->is_patch ? runner_of_patch(h) : runner_of_point(h);
   choose_shadows(h);

   h->rw->live = h->slice.lanes;
   if (h->runner == EVERYONE)
      dxil_rewrite_serially(h->rw, h->num_invocations);
   else
      gir_rewrite_all(h->rw);
   dxil_store_shadows(&h->shadows, h->rw->b, !h->is_patch);
   return gir_rewrite_end(h->rw);
}

struct gir_function *dxil_split(struct gir_shader *shader)
{
   struct gir_function *patch = gir_add_function(shader, "PatchConstantFunc");
   gir_function_set_impl(patch, gir_clone_impl(shader->arena, shader->entry->impl));

   struct half h = { .num_invocations = shader->info[GIR_INFO_tcs_vertices_out] };
   return prune(&h, shader, shader->entry) && prune(&h, shader, patch) ? patch : NULL;
}
