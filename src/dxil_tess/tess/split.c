/* Each half keeps the slice of the shader that its own results need. If one invocation can run that
 * slice alone, the half is just that invocation. Otherwise it runs them all in turn (serial.c). */
#include "dxil_tess/tess/split.h"

#include "dxil_tess/tess/effects.h"
#include "dxil_tess/tess/serial.h"
#include "dxil_tess/tess/shadow.h"
#include "dxil_tess/tess/slice.h"
#include "ir/clone.h"

/* Who runs some code, if it is no single invocation. */
enum { ANYONE = -1, EVERYONE = -2 };

struct half {
   bool is_patch;
   uint32_t num_invocations;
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

static bool is_memory_barrier(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_memory_barrier);
}

/* Any effect that DXIL lacks also goes to the patch function, where the selector refuses it. */
static bool is_root(const struct half *h, const struct gir_instr *instr, bool has_written)
{
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_per_vertex_output))
      return !h->is_patch;
   if (!h->is_patch || instr->type != GIR_INSTR_INTRINSIC)
      return false;
   switch (instr->op) {
   case GIR_INTRINSIC_control_barrier:
   case GIR_INTRINSIC_store_reg:
   case GIR_INTRINSIC_store_reg_indirect: return false;
   case GIR_INTRINSIC_memory_barrier: return has_written;
   default: return !(gir_intrinsic_infos[instr->op].properties & GIR_CAN_ELIMINATE);
   }
}

static void find_slice(struct half *h)
{
   const struct gir_impl *impl = h->rw->old;
   bool has_written = false;
   gir_for_each_def (def, impl)
      has_written |= dxil_writes_memory(gir_instr(impl, def));

   h->slice = dxil_begin_slice(h->rw, &h->outputs, h->is_patch);
   gir_for_each_def (def, impl) {
      if (is_root(h, gir_instr(impl, def), has_written))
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
      if (!h->slice.lanes[def] ||
          !(dxil_stores_output(instr) || dxil_writes_memory(instr) || is_memory_barrier(instr)))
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
      bool is_result = group->per_vertex != h->is_patch;
      if (h->slice.reads[i] ||
          (is_result && (h->runner == EVERYONE || spans_variables(shader, group))))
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

static bool prune(struct gir_shader *shader, struct gir_function *function)
{
   struct half h = { function != shader->entry, shader->info[GIR_INFO_tcs_vertices_out] };
   h.rw = gir_rewrite_begin(shader, function->impl, prune_instr, &h);
   if (!dxil_find_outputs(h.rw, &h.outputs))
      return false;

   find_slice(&h);
   if (!h.is_patch && !dxil_check_points_precede_effects(h.rw, h.slice.lanes))
      return false;
   h.runner = h.num_invocations == 1 ? 0 : h.is_patch ? runner_of_patch(&h) : runner_of_point(&h);
   choose_shadows(&h);

   h.rw->live = h.slice.lanes;
   if (h.runner == EVERYONE)
      dxil_rewrite_serially(h.rw, h.num_invocations);
   else
      gir_rewrite_all(h.rw);
   dxil_store_shadows(&h.shadows, h.rw->b, !h.is_patch);
   return gir_rewrite_end(h.rw);
}

struct gir_function *dxil_split(struct gir_shader *shader)
{
   struct gir_function *patch = gir_add_function(shader, "PatchConstantFunc");
   gir_function_set_impl(patch, gir_clone_impl(shader->arena, shader->entry->impl));
   return prune(shader, shader->entry) && prune(shader, patch) ? patch : NULL;
}
