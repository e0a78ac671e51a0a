/* The intrinsics about an invocation itself and the others of its subgroup, and the requests that
 * go to the caller. */
#include "ir/interp/step.h"

static void discard(const struct gir_step *a)
{
   uint64_t condition = true;
   if (a->instr->num_srcs && !read_scalar(a, 0, &condition))
      note_undefined_flow(a);

   unsigned self = (unsigned)(condition != 0) << a->invocation;
   a->interp->discarded |= self;
   a->interp->killed |= a->instr->op == GIR_INTRINSIC_demote ? 0 : self;
}

/* The invocations that are here. Which they are is unknown after undefined flow. */
static unsigned present(const struct gir_step *a)
{
   return a->interp->active & ~a->interp->killed;
}

static void vote(const struct gir_step *a, struct gir_value *value)
{
   unsigned ayes = 0;
   bool undefined = a->interp->undefined_flow;
   struct gir_step voter = *a;
   gir_for_each_bit (other, present(a)) {
      uint64_t condition;
      voter.invocation = other;
      undefined |= !read_scalar(&voter, 0, &condition);
      ayes |= (unsigned)condition << other;
   }

   switch (a->instr->op) {
   case GIR_INTRINSIC_vote_any: value->lanes[0] = ayes != 0; break;
   case GIR_INTRINSIC_vote_all: value->lanes[0] = ayes == present(a); break;
   case GIR_INTRINSIC_vote_ieq: value->lanes[0] = !ayes || ayes == present(a); break;
   default: value->lanes[0] = ayes; break;
   }
   value->undefined = undefined;
}

static void read_other(const struct gir_step *a, struct gir_value *value)
{
   uint64_t other = present(a) ? gir_first_bit(present(a)) : GIR_MAX_PATCH;
   bool valid = (a->instr->num_srcs == 1 || read_scalar(a, 1, &other)) && other < GIR_MAX_PATCH &&
                present(a) >> other & 1;
   if (valid)
      gir_frame_read(a->interp->frame, src_of(a, 0), other, value);
   if (!valid || a->interp->undefined_flow)
      value->undefined = gir_mask(a->instr->num_components);
}

bool gir_exec_invocation(const struct gir_step *a, struct gir_value *value)
{
   unsigned self = a->invocation, all = gir_invocations_below(a->interp->subgroup_size);
   switch (a->instr->op) {
   case GIR_INTRINSIC_discard:
   case GIR_INTRINSIC_discard_if:
   case GIR_INTRINSIC_demote: discard(a); break;
   case GIR_INTRINSIC_vote_any:
   case GIR_INTRINSIC_vote_all:
   case GIR_INTRINSIC_vote_ieq:
   case GIR_INTRINSIC_ballot: vote(a, value); break;
   case GIR_INTRINSIC_read_first_invocation:
   case GIR_INTRINSIC_read_invocation: read_other(a, value); break;
   case GIR_INTRINSIC_is_helper_invocation: value->lanes[0] = is_helper(a); break;
   case GIR_INTRINSIC_load_invocation_id:
   case GIR_INTRINSIC_load_local_invocation_id:
   case GIR_INTRINSIC_load_subgroup_invocation: value->lanes[0] = self; break;
   case GIR_INTRINSIC_load_patch_vertices_in: value->lanes[0] = a->interp->run->num_vertices; break;
   case GIR_INTRINSIC_load_subgroup_size: value->lanes[0] = a->interp->subgroup_size; break;
   case GIR_INTRINSIC_load_subgroup_eq_mask: value->lanes[0] = 1u << self; break;
   case GIR_INTRINSIC_load_subgroup_lt_mask: value->lanes[0] = gir_mask(self); break;
   case GIR_INTRINSIC_load_subgroup_le_mask:
      value->lanes[0] = gir_invocations_below(self + 1);
      break;
   case GIR_INTRINSIC_load_subgroup_ge_mask: value->lanes[0] = all & ~gir_mask(self); break;
   case GIR_INTRINSIC_load_subgroup_gt_mask:
      value->lanes[0] = all & ~gir_invocations_below(self + 1);
      break;
   case GIR_INTRINSIC_load_helper_invocation:
   case GIR_INTRINSIC_control_barrier:
   case GIR_INTRINSIC_memory_barrier: break;
   default: return false;
   }
   return true;
}

/* Returns false if the place that it names is undefined. A stored value may be. */
static bool prepare_request(const struct gir_step *a, struct gir_request *request)
{
   uint32_t offset = 0;
   bool has_offset = gir_has_index(request->op, GIR_INDEX_range);
   bool valid = !has_offset || read_offset(a, a->indices.range, &offset);
   request->indices.base += offset;
   request->indices.range = 0;

   const char *shapes = gir_intrinsic_infos[request->op].srcs;
   for (unsigned i = 0; i + has_offset < a->instr->num_srcs; i++) {
      bool is_sample = i && shapes[i - 1] == GIR_SHAPE_WORDS;
      if (is_sample && a->indices.image_dim != GIR_DIM_MS)
         continue;

      struct gir_value src;
      gir_frame_read(a->interp->frame, src_of(a, i), a->invocation, &src);
      gir_for_each_bit (lane, gir_mask(src_of(a, i).num_components) & ~src.undefined)
         request->srcs[i][lane] = src.lanes[lane];
      request->undefined[i] = src.undefined;
      valid &= !src.undefined || (i == 0 && request->op == GIR_INTRINSIC_image_store);
   }
   return valid;
}

void gir_exec_external(const struct gir_step *a, struct gir_value *value)
{
   struct gir_interp *interp = a->interp;
   const struct gir_run *run = interp->run;
   struct gir_request request = { a->instr->op, a->invocation, a->indices,
                                  .outputs = interp->outputs[a->invocation] };
   bool has_effect = !(gir_intrinsic_infos[request.op].properties & GIR_CAN_ELIMINATE);
   bool wanted = !has_effect || !is_helper(a), valid = prepare_request(a, &request);

   uint32_t result[4] = { 0 };
   if (wanted && valid && run->external)
      run->external(run->data, &request, result);
   else
      value->undefined = gir_mask(a->instr->num_components);
   if (wanted && has_effect && !valid)
      note_undefined_flow(a);

   for (unsigned lane = 0; lane < a->instr->num_components; lane++)
      value->lanes[lane] = result[lane];
   if (request.op == GIR_INTRINSIC_emit_vertex)
      memset(interp->outputs[a->invocation], 0,
             interp->num_slots[GIR_MODE_OUTPUT] * sizeof(**interp->outputs));
}
