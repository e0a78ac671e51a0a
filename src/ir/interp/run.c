/* Control flow. The invocations walk the blocks together, in program order. One that leaves a
 * block waits at its target until the walk arrives there, so they meet again as early as they can,
 * and the host's stack does not grow with nesting or calls. */
#include "ir/interp/machine.h"

#include <assert.h>

/* A loop may count on `discard` to end it, so helpers alone get only so many more iterations. */
enum { MAX_HELPER_ITERATIONS = 1024 };

struct walk {
   struct gir_interp *interp;
   gir_def next;
   uint64_t steps;
   uint32_t helper_iterations;
};

static uint32_t *waiting_at(const struct gir_frame *frame, gir_def marker)
{
   return &frame->waiting[gir_block_of(&frame->blocks, marker) - frame->blocks.items];
}

static void forget_temps(struct gir_interp *interp, uint32_t first, size_t count)
{
   gir_for_each_bit (i, interp->active) {
      memset(&interp->temps_defined[i][first], 0, count * sizeof(uint16_t));
      memset(&interp->temps[i][(size_t)first * interp->temp_width], 0,
             count * interp->temp_width * sizeof(uint64_t));
   }
}

static void enter_function(struct walk *walk, uint32_t function)
{
   struct gir_interp *interp = walk->interp;
   struct gir_frame *frame = &interp->frames[function];
   frame->caller = interp->frame;
   frame->call = walk->next;
   frame->entered = interp->active;
   memset(frame->waiting, 0, frame->blocks.count * sizeof(*frame->waiting));
   forget_temps(interp, frame->first_temp, frame->num_temps);

   interp->frame = frame;
   walk->next = 1;
   walk->steps += frame->num_temps / 16;
}

static void leave_function(struct walk *walk)
{
   const struct gir_frame *frame = walk->interp->frame;
   walk->interp->frame = frame->caller;
   walk->interp->active = frame->entered;
   walk->next = frame->call + 1;
}

/* Takes the way out of the block that holds `last`. */
static void leave_block(struct gir_interp *interp, gir_def last)
{
   const struct gir_block *block = gir_block_of(&interp->frame->blocks, last);
   if (block->target)
      *waiting_at(interp->frame, block->target) |= interp->active;
   gir_for_each_bit (i, interp->active)
      interp->edges[i] = block->edge;
   interp->active = 0;
}

/* Phis take their values all at once, since one may read another. */
static void enter_block(struct walk *walk, gir_def marker)
{
   struct gir_interp *interp = walk->interp;
   struct gir_frame *frame = interp->frame;
   interp->active = *waiting_at(frame, marker);
   *waiting_at(frame, marker) = 0;
   if (!interp->active) {
      walk->next = gir_block_of(&frame->blocks, marker)->end;
      return;
   }

   gir_def first = marker + 1, end = gir_after_phis(frame->impl, marker);
   gir_for_each_bit (i, interp->active) {
      for (gir_def phi = first; phi < end; phi++) {
         struct gir_src src = gir_srcs(frame->impl, gir_instr(frame->impl, phi))[interp->edges[i]];
         gir_frame_read(frame, src, i, &interp->phi_values[phi - first]);
      }
      for (gir_def phi = first; phi < end; phi++)
         gir_frame_write(frame, phi, i, &interp->phi_values[phi - first]);
   }
   walk->steps += end - first;
   walk->next = end;
}

static void branch(struct gir_interp *interp, gir_def marker)
{
   const struct gir_frame *frame = interp->frame;
   gir_for_each_bit (i, interp->active) {
      struct gir_value condition = { 0 };
      gir_frame_read(frame, *gir_srcs(frame->impl, gir_instr(frame->impl, marker)), i, &condition);
      interp->undefined_flow |= condition.undefined << i;
      gir_def arm = condition.lanes[0] ? marker : gir_partner(&frame->blocks, marker);
      *waiting_at(frame, arm) |= 1u << i;
   }
}

static bool repeats(struct walk *walk, gir_def loop)
{
   uint32_t *waiting = waiting_at(walk->interp->frame, loop);
   if (*waiting && !(*waiting & ~walk->interp->discarded) &&
       ++walk->helper_iterations > MAX_HELPER_ITERATIONS)
      *waiting = 0;
   return *waiting;
}

static void pass_marker(struct walk *walk, gir_def marker, enum gir_cf_op op)
{
   struct gir_interp *interp = walk->interp;
   const struct gir_frame *frame = interp->frame;
   if (!interp->active && (op == GIR_CF_IF || op == GIR_CF_LOOP))
      marker = gir_closer(frame->impl, &frame->blocks, marker);
   else if (op == GIR_CF_IF)
      branch(interp, marker);
   else
      leave_block(interp, marker - 1);

   if (op == GIR_CF_ENDLOOP && repeats(walk, gir_partner(&frame->blocks, marker)))
      marker = gir_partner(&frame->blocks, marker);
   enter_block(walk, marker);
}

static void step(struct walk *walk)
{
   struct gir_interp *interp = walk->interp;
   const struct gir_impl *impl = interp->frame->impl;
   gir_def def = walk->next;
   if (def == impl->instrs.count) {
      leave_function(walk);
      return;
   }

   const struct gir_instr *instr = gir_instr(impl, def);
   switch (instr->type) {
   case GIR_INSTR_ALU: gir_exec_alu(interp, def); break;
   case GIR_INSTR_DEREF: gir_exec_deref(interp, def); break;
   case GIR_INSTR_INTRINSIC: gir_exec_intrinsic(interp, def); break;
   case GIR_INSTR_TEX: gir_exec_tex(interp, def); break;
   case GIR_INSTR_JUMP: leave_block(interp, def); break;
   case GIR_INSTR_CALL: enter_function(walk, *gir_words(impl, instr)); return;
   case GIR_INSTR_CF: pass_marker(walk, def, instr->op); return;
   default: break;
   }
   walk->next++;
}

static enum gir_run_status run_function(struct gir_interp *interp, struct gir_run *run,
                                        const struct gir_function *function, unsigned invocations)
{
   uint64_t max_steps = run->max_steps ? run->max_steps : GIR_DEFAULT_MAX_STEPS;
   interp->run = run;
   interp->invocations = run->patch ? run->patch : run->invocations;
   interp->frame = NULL;
   interp->active = invocations;
   interp->discarded = interp->killed = interp->undefined_flow = 0;
   forget_temps(interp, 0, interp->num_shader_temps);

   struct walk walk = { interp };
   enter_function(&walk, function->index);
   while (interp->frame && interp->discarded != invocations) {
      if (++walk.steps > max_steps)
         return GIR_RUN_OUT_OF_STEPS;
      step(&walk);
   }
   return GIR_RUN_DONE;
}

const struct gir_result_slot *gir_interp_run_preamble(struct gir_interp *interp,
                                                      const struct gir_run *run, uint32_t *count)
{
   struct gir_run on_host = *run;
   on_host.float_step = NULL;
   *count = interp->num_preamble_slots;
   memset(interp->preamble, 0, *count * sizeof(*interp->preamble));
   interp->preamble_results = interp->preamble;
   interp->is_quad = false;

   const struct gir_function *preamble = interp->shader.preamble;
   bool done = !preamble || run_function(interp, &on_host, preamble, 1) == GIR_RUN_DONE;
   interp->run = NULL;
   return done ? interp->preamble : NULL;
}

enum gir_run_status gir_interp_run(struct gir_interp *interp, struct gir_run *run)
{
   uint32_t num_preamble_slots;
   interp->preamble_results =
      run->preamble ? run->preamble : gir_interp_run_preamble(interp, run, &num_preamble_slots);

   interp->is_quad = interp->shader.stage == GIR_STAGE_FRAGMENT;
   unsigned count = interp->is_quad ? GIR_QUAD : GIR_MAX(run->num_invocations, 1);
   assert(count <= (run->patch ? interp->subgroup_size : GIR_QUAD));
   interp->num_invocations = count;
   for (unsigned i = 0; i < count; i++)
      memset(interp->outputs[i], 0, interp->num_slots[GIR_MODE_OUTPUT] * sizeof(**interp->outputs));

   enum gir_run_status status =
      interp->preamble_results
         ? run_function(interp, run, interp->shader.entry, gir_invocations_below(count))
         : GIR_RUN_OUT_OF_STEPS;
   struct gir_invocation *invocations = run->patch ? run->patch : run->invocations;
   for (unsigned i = 0; i < count; i++) {
      invocations[i].outputs = interp->outputs[i];
      invocations[i].discarded = interp->discarded >> i & 1;
      invocations[i].undefined_flow = interp->undefined_flow >> i & 1;
   }
   return status;
}
