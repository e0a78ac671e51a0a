/* Loads a program, and steps a wave through its control flow. */
#include "model/a2xx/machine.h"
#include "model/a2xx/proven.h"

#include <assert.h>

#define ENDED UINT32_MAX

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
   model->steps = GIR_NEW_UNSET(arena, struct a2xx_step, program->slot_count);
   for (uint32_t slot = program->first_slot; slot < program->slot_count; slot++) {
      const uint32_t *words = a2xx_slot_words(program, slot);
      model->steps[slot] = (struct a2xx_step){ a2xx_decode_fetch(words), a2xx_decode_alu(words) };
      a2xx_prepare_alu(&model->steps[slot], shader->defect);
   }
   return model;
}

const struct a2xx_program *a2xx_model_program(const struct a2xx_model *model)
{
   return &model->program;
}

static void wait_for_fetches(struct a2xx_machine *m)
{
   m->outstanding = (struct a2xx_outstanding){ 0 };
   a2xx_poison_vector(&m->memory_address);
}

static void run_clause(const struct a2xx_model *model, struct a2xx_machine *m,
                       const struct a2xx_cf *clause)
{
   for (unsigned i = 0; i < clause->count && !m->wave->fault; i++) {
      unsigned sequence = a2xx_sequence_of(clause, i);
      if (sequence & A2XX_SEQUENCE_SERIALIZE)
         wait_for_fetches(m);
      if (sequence & A2XX_SEQUENCE_SERIALIZE || i == 0)
         m->previous.poison = A2XX_ALL_THREADS;

      const struct a2xx_step *step = &model->steps[clause->address + i];
      m->place = a2xx_slot_place(&model->program, clause->address + i);
      m->wave->executed++;
      if (sequence & A2XX_SEQUENCE_FETCH)
         a2xx_run_fetch(m, &step->fetch);
      else
         a2xx_run_alu(m, step);
   }
}

/* The threads that pass the test. */
static a2xx_threads vote(struct a2xx_machine *m, const struct a2xx_cf *cf, enum a2xx_test test)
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
   a2xx_threads threads = vote(m, jump, a2xx_jump_test(jump));
   if (!threads || threads == m->present)
      return threads;

   m->wave->diverged = true;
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

static bool is_input(const struct a2xx_shader *shader, unsigned reg, unsigned lane)
{
   if (shader->stage == A2XX_STAGE_PIXEL)
      return reg < shader->input_count;
   return lane == 0 && (reg == 0 || (reg == A2XX_VERTEX_COUNT_REG && shader->counts_vertices));
}

/* Poison gets a value too, so that nothing depends on the wave that ran before. */
static void start_registers(const struct a2xx_machine *m)
{
   for (unsigned reg = 0; reg < m->shader->register_count; reg++) {
      for (unsigned i = 0; i < 4; i++) {
         struct a2xx_lane *lane = &m->wave->regs[reg].lanes[i];
         if (is_input(m->shader, reg, i)) {
            for (unsigned q = 0; q < m->quads; q++)
               lane->quads[q] = a2xx_flush(lane->quads[q]);
         } else {
            memset(lane->quads, 0, m->quads * sizeof(*lane->quads));
            lane->poison = A2XX_ALL_THREADS;
         }
      }
   }
}

static void start_outputs(struct a2xx_wave *wave)
{
   for (unsigned i = 0; i < A2XX_PARAMETER_COUNT; i++)
      a2xx_poison_vector(&wave->outputs[i]);
   a2xx_poison_vector(&wave->position);
   a2xx_poison_vector(&wave->point_size);
   wave->killed = 0;
   wave->fault = A2XX_FAULT_NONE;
   wave->executed = 0;
   wave->diverged = wave->missed_a_neighbour = false;
}

bool a2xx_model_run_wave(const struct a2xx_model *model, const struct a2xx_draw *draw,
                         struct a2xx_wave *wave, struct gir_diag *diag)
{
   assert(wave->thread_count <= A2XX_WAVE_THREADS);
   struct a2xx_machine m = {
      &model->shader,
      draw,
      wave,
      diag,
      .quads = (wave->thread_count + A2XX_THREADS - 1) / A2XX_THREADS,
      .present = wave->thread_count ? A2XX_ALL_THREADS >> (64 - wave->thread_count) : 0,
      .no_predicate = A2XX_ALL_THREADS,
      .address.poison = A2XX_ALL_THREADS,
   };
   a2xx_poison_vector(&m.memory_address);
   start_registers(&m);
   start_outputs(wave);

   uint32_t limit = draw->step_limit ? draw->step_limit : A2XX_DEFAULT_STEP_LIMIT;
   uint32_t index = m.present ? 0 : ENDED;
   for (uint64_t cf_steps = 0; index != ENDED && !wave->fault; cf_steps++) {
      m.place = a2xx_cf_place(&model->program, index);
      if (index >= model->program.cf_count)
         a2xx_fault(&m, A2XX_FAULT_RANGE, "control runs past its last instruction");
      else if (cf_steps + wave->executed >= limit)
         a2xx_fault(&m, A2XX_FAULT_STEP_LIMIT, "still running after %u instructions", limit);
      else
         index = run_cf(model, &m, index);
   }
   return !wave->fault;
}
