/* Loads a program, and steps a group through its control flow. */
#include "model/a2xx/machine.h"
#include "model/a2xx/proven.h"

#define ENDED UINT32_MAX

/* Only a clause says which of the two a slot is. */
struct step {
   struct a2xx_alu alu;
   struct a2xx_fetch fetch;
};

struct a2xx_model {
   struct a2xx_shader shader;
   struct a2xx_program program;
   struct step *steps; /* by slot */
};

static bool inputs_fit(const struct a2xx_shader *shader, struct gir_diag *diag)
{
   struct gir_place place = isa_word_place(shader->code, 0);
   unsigned filled = shader->stage == A2XX_STAGE_PIXEL ? shader->input_count
                     : shader->counts_vertices         ? A2XX_VERTEX_COUNT_REG + 1
                                                       : 1;
   if (shader->register_count > A2XX_REG_COUNT)
      return gir_fail_limit(diag, place, "registers", shader->register_count, A2XX_REG_COUNT);
   if (filled > A2XX_PARAMETER_COUNT + 1)
      return gir_fail_limit(diag, place, "parameters", filled, A2XX_PARAMETER_COUNT + 1);
   if (filled > shader->register_count)
      return gir_fail_limit(diag, place, "registers for the inputs", filled,
                            shader->register_count);
   return true;
}

const struct a2xx_model *a2xx_model_create(const struct a2xx_shader *shader,
                                           struct gir_arena *arena, struct gir_diag *diag)
{
   struct a2xx_model *model = GIR_NEW(arena, struct a2xx_model, 1);
   struct a2xx_program *program = &model->program;
   if (!inputs_fit(shader, diag) || !a2xx_decode_program(shader->code, arena, program, diag) ||
       !a2xx_check_proven(program, shader, NULL, diag))
      return NULL;

   model->shader = *shader;
   model->steps = GIR_NEW_UNSET(arena, struct step, program->slot_count);
   for (uint32_t slot = program->first_slot; slot < program->slot_count; slot++) {
      const uint32_t *words = a2xx_slot_words(program, slot);
      model->steps[slot] = (struct step){ a2xx_decode_alu(words), a2xx_decode_fetch(words) };
   }
   return model;
}

static void wait_for_fetches(struct a2xx_machine *m)
{
   m->outstanding = (struct a2xx_outstanding){ 0 };
   gir_for_each_bit (t, m->present)
      m->threads[t].memory_address = A2XX_POISON;
}

static void run_clause(const struct a2xx_model *model, struct a2xx_machine *m,
                       const struct a2xx_cf *clause)
{
   for (unsigned i = 0; i < clause->count && !m->group->fault; i++) {
      unsigned sequence = a2xx_sequence_of(clause, i);
      if (sequence & A2XX_SEQUENCE_SERIALIZE)
         wait_for_fetches(m);
      if (sequence & A2XX_SEQUENCE_SERIALIZE || i == 0) {
         gir_for_each_bit (t, m->present)
            m->threads[t].previous.defined = false;
      }

      const struct step *step = &model->steps[clause->address + i];
      m->place = a2xx_slot_place(&model->program, clause->address + i);
      m->group->executed++;
      if (sequence & A2XX_SEQUENCE_FETCH)
         a2xx_run_fetch(m, &step->fetch);
      else
         a2xx_run_alu(m, &step->alu);
   }
}

/* The threads that pass the test. */
static unsigned vote(struct a2xx_machine *m, const struct a2xx_cf *cf, enum a2xx_test test)
{
   if (test == A2XX_TEST_NOTHING)
      return m->present;
   if (test == A2XX_TEST_PREDICATE)
      return a2xx_threads_where(m, cf->condition);
   if (!m->draw->bool_constants) {
      a2xx_fault(m, A2XX_FAULT_RANGE, "there are no boolean constants");
      return 0;
   }
   bool value = m->draw->bool_constants[cf->constant / 32] >> cf->constant % 32 & 1;
   return value == cf->condition ? m->present : 0;
}

static bool is_taken(struct a2xx_machine *m, const struct a2xx_cf *jump)
{
   unsigned threads = vote(m, jump, a2xx_jump_test(jump));
   if (!threads || threads == m->present)
      return threads;

   m->group->diverged = true;
   if (m->draw->jump_rule == A2XX_JUMPS_MUST_AGREE)
      a2xx_fault(m, A2XX_FAULT_DIVERGENCE, "the threads disagree at this jump");
   return m->draw->jump_rule == A2XX_JUMP_IF_ANY;
}

/* These give whether control goes to the instruction's address. */

static bool start_loop(struct a2xx_machine *m, const struct a2xx_cf *cf)
{
   if (!m->draw->loop_constants || m->loop_depth == A2XX_STACK_DEPTH) {
      a2xx_fault(m, A2XX_FAULT_RANGE,
                 m->draw->loop_constants ? "loops are nested too deeply"
                                         : "there are no loop constants");
      return false;
   }
   uint32_t word = m->draw->loop_constants[cf->constant];
   struct a2xx_loop loop = { .left = word & 0xff,
                             .index = (uint8_t)(word >> 8),
                             .step = (int8_t)(word >> 16) };
   if (loop.left)
      m->loops[m->loop_depth++] = loop;
   return !loop.left;
}

static bool end_loop(struct a2xx_machine *m)
{
   if (!m->loop_depth) {
      a2xx_fault(m, A2XX_FAULT_RANGE, "no loop is open");
      return false;
   }
   struct a2xx_loop *loop = &m->loops[m->loop_depth - 1];
   loop->index += loop->step;
   if (!--loop->left)
      m->loop_depth--;
   return loop->left;
}

static bool call(struct a2xx_machine *m, const struct a2xx_cf *cf, uint32_t next)
{
   if (!is_taken(m, cf))
      return false;
   if (m->call_depth == A2XX_STACK_DEPTH)
      a2xx_fault(m, A2XX_FAULT_RANGE, "calls are nested too deeply");
   else
      m->returns[m->call_depth++] = next;
   return true;
}

/* Gives the instruction that runs next. */
static uint32_t run_cf(const struct a2xx_model *model, struct a2xx_machine *m, uint32_t index)
{
   const struct a2xx_cf *cf = &model->program.cfs[index];
   uint32_t next = index + 1;
   switch (cf->op) {
   case A2XX_CF_NOP:
   case A2XX_CF_FETCHES_DONE: return next;
   case A2XX_CF_JUMP: return is_taken(m, cf) ? cf->address : next;
   case A2XX_CF_CALL: return call(m, cf, next) ? cf->address : next;
   case A2XX_CF_RETURN: return m->call_depth ? m->returns[--m->call_depth] : next;
   case A2XX_CF_LOOP_START: return start_loop(m, cf) ? cf->address : next;
   case A2XX_CF_LOOP_END: return end_loop(m) ? cf->address : next;
   case A2XX_CF_ALLOC:
      if (!cf->no_serial)
         wait_for_fetches(m);
      return next;
   default:
      if (!vote(m, cf, a2xx_clause_test(cf->op)))
         return next;
      run_clause(model, m, cf);
      return a2xx_clause_ends(cf->op) ? ENDED : next;
   }
}

static void start_thread(const struct a2xx_shader *shader, struct a2xx_thread *thread,
                         struct a2xx_invocation *invocation)
{
   thread->invocation = invocation;
   thread->memory_address = invocation->position = invocation->point_size = A2XX_POISON;
   invocation->killed = false;
   for (unsigned i = 0; i < A2XX_PARAMETER_COUNT; i++)
      invocation->outputs[i] = A2XX_POISON;
   for (unsigned reg = 0; reg < A2XX_REG_COUNT; reg++)
      thread->regs[reg] = A2XX_POISON;

   if (shader->stage == A2XX_STAGE_PIXEL) {
      memcpy(thread->regs, invocation->inputs, shader->input_count * sizeof(*thread->regs));
      return;
   }
   a2xx_write(&thread->regs[0], &(struct a2xx_value){ { invocation->vertex_index } }, 1);
   if (shader->counts_vertices)
      a2xx_write(&thread->regs[A2XX_VERTEX_COUNT_REG],
                 &(struct a2xx_value){ { invocation->vertex_count } }, 1);
}

bool a2xx_model_run(const struct a2xx_model *model, const struct a2xx_draw *draw,
                    struct a2xx_group *group, struct gir_diag *diag)
{
   struct a2xx_machine m = { &model->shader, draw, group, diag };
   bool pixels = model->shader.stage == A2XX_STAGE_PIXEL;
   m.present = gir_mask(pixels ? A2XX_THREADS : GIR_MIN(group->vertex_count, A2XX_THREADS));
   gir_for_each_bit (t, m.present)
      start_thread(&model->shader, &m.threads[t], &group->invocations[t]);
   group->fault = A2XX_FAULT_NONE;
   group->executed = 0;
   group->diverged = group->missed_a_neighbour = false;

   uint32_t limit = draw->step_limit ? draw->step_limit : A2XX_DEFAULT_STEP_LIMIT;
   uint32_t index = m.present ? 0 : ENDED;
   for (uint64_t cf_steps = 0; index != ENDED && !group->fault; cf_steps++) {
      m.place = a2xx_cf_place(&model->program, index);
      if (index >= model->program.cf_count)
         a2xx_fault(&m, A2XX_FAULT_RANGE, "control runs past its last instruction");
      else if (cf_steps + group->executed >= limit)
         a2xx_fault(&m, A2XX_FAULT_STEP_LIMIT, "still running after %u instructions", limit);
      else
         index = run_cf(model, &m, index);
   }
   return !group->fault;
}
