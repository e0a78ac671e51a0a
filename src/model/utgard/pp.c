/* Loads a program, and steps a group's threads through it.
 *
 * Each thread branches on its own. Those furthest behind in the program go first and together, so
 * threads that part meet again where their paths join, and in time for the next sync. */
#include "model/utgard/arith.h"
#include "model/utgard/machine.h"
#include "model/utgard/proven.h"

static struct pp_step prepare_step(const struct pp_instr *instr)
{
   struct pp_step step = { instr };
   gir_for_each_bit (unit, instr->units & PP_ALUS)
      step.alus[unit - PP_UNIT_VMUL] = pp_prepare_alu(instr, unit);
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

static void allocate_rows(struct gir_arena *arena, struct pp_row *rows, size_t count)
{
   float4 *quads = GIR_NEW(arena, float4, count * PP_GROUP_QUADS);
   for (size_t i = 0; i < count; i++)
      rows[i] = (struct pp_row){ quads + i * PP_GROUP_QUADS };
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
      model->discards |= pp_uses(instr, PP_UNIT_BRANCH) && !pp_jumps(instr);
   }
   model->stack = GIR_NEW_UNSET(arena, struct pp_row, (size_t)4 * model->stack_slots);
   allocate_rows(arena, model->stack, (size_t)4 * model->stack_slots);
   allocate_rows(arena, model->rows, GIR_COUNT_OF(model->rows));
   return model;
}

bool pp_model_discards(const struct pp_model *model)
{
   return model->discards;
}

static void load_literals(struct pp_model *m, const float literals[8])
{
   gir_for_each_bit (group, m->step->instr->units >> PP_UNIT_CONST0) {
      float4 value = pp_round(((const float4 *)literals)[group], m->draw->wide);
      for (unsigned lane = 0; lane < 4; lane++)
         pp_fill(&pp_register(m, PP_REG_CONST0 + group)[lane], float4_all(value[lane]), 0);
   }
}

/* Proven code never has one unit read what another of its stage writes, so they can take turns. */
static void run_units(struct pp_model *m)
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

static uint64_t threads_that_jump(struct pp_model *m, const struct pp_branch *branch)
{
   if (branch->condition == PP_ALWAYS)
      return m->active;
   const struct pp_row *a = pp_read_defined(m, branch->a, "a branch's operand");
   const struct pp_row *b = pp_read_defined(m, branch->b, "a branch's operand");
   uint64_t taken = 0, ordered = 0;
   for (unsigned q = m->first; q < m->end; q++) {
      float4 x = pp_quad_of(a, q), y = pp_quad_of(b, q);
      int4 outcome = ((x > y) & PP_IF_GT) | ((x == y) & PP_IF_EQ) | ((x < y) & PP_IF_LT);
      taken |= pp_threads_where((outcome & branch->condition) != 0, q);
      ordered |= pp_threads_where(outcome != 0, q);
   }
   if (m->active & ~ordered)
      m->group->guesses |= PP_GUESS_NAN_BRANCH;
   return taken & m->active;
}

static void stop(struct pp_model *m)
{
   if (pp_uses(m->step->instr, PP_UNIT_BRANCH)) {
      m->group->discarded |= m->active;
      return;
   }
   gir_for_each_bit (row, m->shader.output_lanes) {
      if (m->rows[row].poison & m->active & ~m->group->helpers)
         pp_fault(m, PP_FAULT_POISON, "the output $%u.%c is undefined", row / 4, "xyzw"[row % 4]);
   }
}

/* The paths are in falling order, so the hindmost is the last. */
static void wait_at(struct pp_model *m, uint32_t step, uint64_t threads)
{
   unsigned at = m->path_count;
   while (at && m->paths[at - 1].step < step)
      at--;
   if (at && m->paths[at - 1].step == step) {
      m->paths[at - 1].threads |= threads;
   } else if (threads) {
      for (unsigned i = m->path_count++; i > at; i--)
         m->paths[i] = m->paths[i - 1];
      m->paths[at] = (struct pp_path){ step, threads };
   }
}

static void activate(struct pp_model *m, uint64_t threads)
{
   if (threads == m->active)
      return;
   m->active = threads;
   m->first = __builtin_ctzll(threads) / 4;
   m->end = PP_GROUP_QUADS - __builtin_clzll(threads) / 4;
   for (unsigned q = m->first; q < m->end; q++)
      m->enables[q] = pp_condition_of(threads, q);
}

static void move_on(struct pp_model *m, uint32_t step)
{
   const struct pp_instr *instr = m->step->instr;
   int32_t limit = (int32_t)GIR_MIN(m->draw->step_limit, INT32_MAX);
   limit = limit ? limit : (int32_t)PP_DEFAULT_STEP_LIMIT;
   int4 exhausted = { 0 };
   for (unsigned q = m->first; q < m->end; q++) {
      m->group->executed[q] -= m->enables[q];
      exhausted |= m->enables[q] & (m->group->executed[q] == limit);
   }

   if (instr->stop) {
      stop(m);
   } else if (pp_threads_where(exhausted, 0)) {
      pp_fault(m, PP_FAULT_STEP_LIMIT, "still running after %d instructions", limit);
   } else if (pp_jumps(instr)) {
      uint64_t jumping = threads_that_jump(m, &instr->branch);
      wait_at(m, instr->branch.target_index, jumping);
      wait_at(m, step + 1, m->active & ~jumping);
   } else {
      wait_at(m, step + 1, m->active);
   }
}

static void start(struct pp_model *m)
{
   struct pp_group *group = m->group;
   group->fault = PP_FAULT_NONE;
   group->guesses = 0;
   group->discarded = 0;
   memset(group->executed, 0, group->quad_count * sizeof(*group->executed));

   for (unsigned row = 0; row < 4 * PP_REG_COUNT; row++)
      pp_fill_poison(&m->rows[row]);
   for (unsigned row = 0; row < 4 * m->stack_slots; row++)
      pp_fill_poison(&m->stack[row]);
   m->threads = PP_ALL_THREADS >> 4 * (PP_GROUP_QUADS - group->quad_count);
   m->path_count = 0;
   wait_at(m, 0, m->threads);
}

bool pp_model_run_group(struct pp_model *model, const struct pp_draw *draw, struct pp_group *group,
                        struct gir_diag *diag)
{
   model->draw = draw;
   model->group = group;
   model->diag = diag;
   for (start(model); model->path_count && !group->fault;) {
      struct pp_path path = model->paths[--model->path_count];
      activate(model, path.threads);
      model->step = &model->steps[path.step];
      load_literals(model, draw->literals ? draw->literals[path.step] : model->step->literals);
      run_units(model);
      move_on(model, path.step);
   }
   return !group->fault;
}
