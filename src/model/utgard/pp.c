/* Loads a program, and steps a quad's threads through it.
 *
 * Each thread branches on its own. Those furthest behind in the program go first and together, so
 * threads that part meet again where their paths join, and in time for the next sync. */
#include "model/utgard/arith.h"
#include "model/utgard/machine.h"
#include "model/utgard/proven.h"

#define STOPPED UINT32_MAX

struct pp_model {
   struct pp_shader shader;
   struct pp_step *steps;
   unsigned stack_slots;    /* those that the code uses */
   struct pp_value *stacks; /* one after another */
};

static struct pp_step prepare_step(const struct pp_instr *instr)
{
   struct pp_step step = { instr };
   gir_for_each_bit (unit, instr->units & PP_ALUS) {
      step.ops[unit - PP_UNIT_VMUL] = pp_alu_op(instr, unit);
      step.shapes[unit - PP_UNIT_VMUL] = pp_alu_shape(instr, unit);
      step.written_lanes[unit - PP_UNIT_VMUL] = pp_alu_written_lanes(instr, unit);
   }
   for (unsigned i = 0; i < GIR_COUNT_OF(step.literals); i++)
      step.literals[i] = gir_half_to_float(instr->constants[i / 4][i % 4]);
   return step;
}

static unsigned stack_slots_used(const struct pp_instr *instr)
{
   bool reloads = pp_uses(instr, PP_UNIT_UNIFORM) && instr->uniform.space == PP_SPACE_STACK;
   return GIR_MAX(reloads ? pp_stack_depth(&instr->uniform) : 0,
                  pp_uses(instr, PP_UNIT_STORE) ? pp_stack_depth(&instr->store) : 0);
}

static bool fits_render_state(const struct pp_shader *shader, const struct pp_instr *instr,
                              struct gir_diag *diag)
{
   struct gir_place place = { shader->code.file, .word = instr->word, .in_binary = true };
   if (instr->word == 0 && shader->first_length != instr->length)
      return gir_fail(diag, place, GALLITE_ERROR_INVALID,
                      "the first length is announced as %u, but is %u", shader->first_length,
                      instr->length);
   if (instr->word == 0 && shader->output_lanes >> 4 * PP_REG_COUNT)
      return gir_fail(diag, place, GALLITE_ERROR_INVALID, "an output is not in a general register");
   if (stack_slots_used(instr) > shader->stack_slots)
      return gir_fail_limit(diag, place, "stack slots", stack_slots_used(instr),
                            shader->stack_slots);
   return true;
}

struct pp_model *pp_model_create(const struct pp_shader *shader, struct gir_arena *arena,
                                 struct gir_diag *diag)
{
   struct pp_program program;
   if (!pp_decode_program(shader->code, arena, &program, diag) || !pp_check_proven(&program, diag))
      return NULL;

   struct pp_model *model = GIR_NEW(arena, struct pp_model, 1);
   model->shader = *shader;
   model->steps = GIR_NEW_UNSET(arena, struct pp_step, program.count);
   for (uint32_t i = 0; i < program.count; i++) {
      const struct pp_instr *instr = &program.instrs[i];
      if (!fits_render_state(shader, instr, diag))
         return NULL;
      model->steps[i] = prepare_step(instr);
      model->stack_slots = GIR_MAX(model->stack_slots, stack_slots_used(instr));
   }
   model->stacks =
      GIR_NEW_UNSET(arena, struct pp_value, (size_t)PP_QUAD_THREADS * model->stack_slots);
   return model;
}

void pp_fault(struct pp_machine *m, enum pp_fault fault, const char *format, ...)
{
   if (m->quad->fault)
      return;
   m->quad->fault = fault;

   struct gir_place place = { m->file, .word = m->step->instr->word, .in_binary = true };
   va_list args;
   va_start(args, format);
   gir_vfail(m->diag, place, GALLITE_ERROR_INVALID, format, args);
   va_end(args);
}

float pp_read_defined(struct pp_machine *m, const struct pp_thread *thread, struct pp_src src,
                      const char *use)
{
   const struct pp_value *value = &thread->regs[src.reg];
   if (value->poison >> src.swizzle & 1)
      pp_fault(m, PP_FAULT_POISON, "an undefined value is used as %s", use);
   return value->lanes[src.swizzle];
}

static void load_literals(struct pp_machine *m, const float literals[8])
{
   gir_for_each_bit (group, m->step->instr->units >> PP_UNIT_CONST0) {
      struct pp_value value = { 0 };
      for (unsigned i = 0; i < 4; i++)
         value.lanes[i] = pp_round(literals[4 * group + i], m->draw->wide);
      gir_for_each_bit (t, m->active)
         m->threads[t].regs[PP_REG_CONST0 + group] = value;
   }
}

/* Proven code never has one unit read what another of its stage writes, so they can take turns. */
static void run_units(struct pp_machine *m)
{
   gir_for_each_bit (unit, m->step->instr->units & gir_mask(PP_UNIT_BRANCH)) {
      switch (unit) {
      case PP_UNIT_VARYING: pp_run_varying(m); break;
      case PP_UNIT_SAMPLER: pp_run_sampler(m); break;
      case PP_UNIT_UNIFORM: pp_run_load(m); break;
      case PP_UNIT_STORE: pp_run_store(m); break;
      default: pp_run_alu(m, unit); break;
      }
   }
}

static bool is_taken(struct pp_machine *m, const struct pp_thread *thread,
                     const struct pp_branch *branch)
{
   if (branch->condition == PP_ALWAYS)
      return true;
   float a = pp_read_defined(m, thread, branch->a, "a branch's operand");
   float b = pp_read_defined(m, thread, branch->b, "a branch's operand");
   if (isunordered(a, b)) {
      m->quad->guesses |= PP_GUESS_NAN_BRANCH;
      return false;
   }
   return branch->condition & (a > b ? PP_IF_GT : a < b ? PP_IF_LT : PP_IF_EQ);
}

static void stop(struct pp_machine *m, struct pp_thread *thread, uint32_t output_lanes)
{
   struct pp_fragment *fragment = thread->fragment;
   fragment->discarded = pp_uses(m->step->instr, PP_UNIT_BRANCH);
   fragment->poison = 0;
   thread->next = STOPPED;
   for (unsigned reg = 0; reg < PP_REG_COUNT; reg++) {
      memcpy(fragment->regs[reg], thread->regs[reg].lanes, sizeof(fragment->regs[reg]));
      fragment->poison |= (uint32_t)thread->regs[reg].poison << 4 * reg;
      unsigned undefined = thread->regs[reg].poison & output_lanes >> 4 * reg;
      if (undefined && !fragment->discarded && !fragment->helper)
         pp_fault(m, PP_FAULT_POISON, "the output $%u.%c is undefined", reg,
                  "xyzw"[gir_first_bit(undefined)]);
   }
}

static void move_on(struct pp_machine *m, struct pp_thread *thread, uint32_t output_lanes)
{
   const struct pp_instr *instr = m->step->instr;
   uint32_t limit = m->draw->step_limit ? m->draw->step_limit : PP_DEFAULT_STEP_LIMIT;
   thread->fragment->executed++;
   if (instr->stop)
      stop(m, thread, output_lanes);
   else if (thread->fragment->executed == limit)
      pp_fault(m, PP_FAULT_STEP_LIMIT, "still running after %u instructions", limit);
   else if (pp_jumps(instr) && is_taken(m, thread, &instr->branch))
      thread->next = instr->branch.target_index;
   else
      thread->next++;
}

static void start_thread(const struct pp_model *model, struct pp_machine *m, unsigned t)
{
   struct pp_thread *thread = &m->threads[t];
   thread->fragment = &m->quad->fragments[t];
   thread->fragment->executed = 0;
   thread->stack = model->stacks + (size_t)t * model->stack_slots;
   for (unsigned reg = 0; reg < PP_REG_COUNT; reg++)
      thread->regs[reg] = PP_POISON;
   for (unsigned slot = 0; slot < model->stack_slots; slot++)
      thread->stack[slot] = PP_POISON;
}

/* Makes the hindmost threads active, and gives their instruction. */
static uint32_t schedule(struct pp_machine *m)
{
   uint32_t next = STOPPED;
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++)
      next = GIR_MIN(next, m->threads[t].next);
   m->active = 0;
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++)
      m->active |= (unsigned)(m->threads[t].next == next) << t;
   return next;
}

bool pp_model_run(struct pp_model *model, const struct pp_draw *draw, struct pp_quad *quad,
                  struct gir_diag *diag)
{
   struct pp_machine m = { draw, quad, model->shader.code.file, diag };
   quad->fault = PP_FAULT_NONE;
   quad->guesses = 0;
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++)
      start_thread(model, &m, t);

   for (uint32_t next = schedule(&m); next != STOPPED && !quad->fault; next = schedule(&m)) {
      m.step = &model->steps[next];
      load_literals(&m, draw->literals ? draw->literals[next] : m.step->literals);
      run_units(&m);
      gir_for_each_bit (t, m.active)
         move_on(&m, &m.threads[t], model->shader.output_lanes);
   }
   return !quad->fault;
}
