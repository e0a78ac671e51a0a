#include "generate.h"

#include "ir/builder.h"

enum { NUM_TYPES = 9, MAX_VARIABLES = 64, MAX_VALUES = 64, MAX_DEPTH = 4, NUM_SAMPLERS = 3 };

struct counter {
   uint32_t variable;
   bool is_float, steps_first;
   int step;
};

/* What is in sight. A block works on a copy. */
struct scope {
   unsigned num_variables, num_values, depth;
   const struct counter *loop; /* the innermost, or NULL */
   bool may_continue;
   struct gir_src tested; /* by the innermost `if`; or GIR_NO_SRC */
};

struct generator {
   uint64_t state;
   struct gir_shader *shader;
   struct gir_builder b;
   gir_type_id types[NUM_TYPES];
   uint32_t variables[MAX_VARIABLES], samplers;
   struct gir_src values[MAX_VALUES]; /* scalars */
   struct gir_src pointer;            /* the function's `inout` parameter, if it has one */
   struct scope scope;
};

static uint32_t below(struct generator *g, uint32_t bound)
{
   return random_below(&g->state, bound);
}

static bool one_in(struct generator *g, uint32_t n)
{
   return below(g, n) == 0;
}

static const struct gir_type *pointee(const struct generator *g, struct gir_src deref)
{
   const uint32_t *words = gir_words(g->b.impl, gir_instr(g->b.impl, deref.def));
   return gir_type(g->shader, words[GIR_DEREF_WORD_TYPE]);
}

static struct gir_src load(struct generator *g, struct gir_src deref)
{
   const struct gir_type *type = pointee(g, deref);
   return gir_build_intrinsic(&g->b, GIR_INTRINSIC_load_deref, type->length, type->bit_size, &deref,
                              &(struct gir_indices){ 0 });
}

static void store(struct generator *g, struct gir_src deref, struct gir_src value, unsigned mask)
{
   gir_build_intrinsic(&g->b, GIR_INTRINSIC_store_deref, 0, 0, (struct gir_src[]){ deref, value },
                       &(struct gir_indices){ .write_mask = mask });
}

/* ---- Expressions ---- */

static struct gir_src scalar(struct generator *g, unsigned depth);

static struct gir_src index_below(struct generator *g, uint32_t length, unsigned depth)
{
   if (!depth || !one_in(g, 3))
      return gir_imm_int(&g->b, (int32_t)below(g, length));
   struct gir_src x = scalar(g, depth - 1);
   return GIR_ALU(&g->b, umod, x, gir_imm_int(&g->b, (int32_t)length));
}

/* A pointer to a vector or a component. */
static struct gir_src place(struct generator *g, bool writable, unsigned depth)
{
   uint32_t variable;
   enum gir_mode mode;
   do {
      variable = g->variables[below(g, g->scope.num_variables)];
      mode = g->shader->variables.items[variable].mode;
   } while (writable && (mode == GIR_MODE_INPUT || mode == GIR_MODE_UNIFORM));

   struct gir_src deref =
      g->pointer.def && one_in(g, 4) ? g->pointer : gir_deref_var(&g->b, variable);
   for (;;) {
      struct gir_type type = *pointee(g, deref);
      if (type.kind == GIR_TYPE_STRUCT)
         deref = gir_deref_struct(&g->b, deref, below(g, type.length));
      else if (type.kind == GIR_TYPE_ARRAY || (type.length > 1 && one_in(g, 4)))
         deref = gir_deref_array(&g->b, deref, index_below(g, type.length, depth));
      else
         return deref;
   }
}

static struct gir_src condition(struct generator *g, unsigned depth)
{
   struct gir_src x = scalar(g, depth);
   x = GIR_ALU(&g->b, iand, x, gir_imm_int(&g->b, 7));
   struct gir_src test = GIR_ALU(&g->b, ilt, x, gir_imm_int(&g->b, 1 + (int32_t)below(g, 6)));
   if (!depth || !one_in(g, 5))
      return test;
   return GIR_ALU(&g->b, ior, test, condition(g, depth - 1));
}

static struct gir_src look_up(struct generator *g, unsigned depth)
{
   struct gir_tex tex = { GIR_TEX_txl, GIR_DIM_1D };
   struct gir_src x = scalar(g, depth), samplers = gir_deref_var(&g->b, g->samplers);
   tex.srcs[GIR_TEX_SRC_coord] =
      GIR_ALU(&g->b, i2f, GIR_ALU(&g->b, iand, x, gir_imm_int(&g->b, 7)));
   tex.srcs[GIR_TEX_SRC_lod] = gir_imm_float(&g->b, 0);
   tex.srcs[GIR_TEX_SRC_texture_deref] =
      gir_deref_array(&g->b, samplers, index_below(g, NUM_SAMPLERS, depth));
   return GIR_ALU(&g->b, f2i, gir_channel(gir_build_tex(&g->b, &tex), 0));
}

static struct gir_src scalar(struct generator *g, unsigned depth)
{
   static const enum gir_op ops[] = { GIR_OP_iadd, GIR_OP_iadd, GIR_OP_imul, GIR_OP_ixor };
   unsigned choice = below(g, depth ? 16 : 8);
   if (choice == 0)
      return gir_imm_int(&g->b, (int32_t)below(g, 9));
   if (choice <= 2 && g->scope.num_values)
      return g->values[below(g, g->scope.num_values)];
   if (choice <= 10) {
      struct gir_src value = load(g, place(g, false, depth));
      value = gir_channel(value, below(g, value.num_components));
      return value.bit_size == 1 ? GIR_ALU(&g->b, b2i, value) : value;
   }
   if (choice == 11 && one_in(g, 3))
      return look_up(g, depth - 1);

   struct gir_src srcs[2];
   srcs[0] = scalar(g, depth - 1);
   srcs[1] = scalar(g, depth - 1);
   return gir_build_alu(&g->b, ops[below(g, GIR_COUNT_OF(ops))], 32, srcs);
}

static struct gir_src value_for(struct generator *g, struct gir_src deref, unsigned depth)
{
   struct gir_type type = *pointee(g, deref);
   struct gir_src lanes[GIR_MAX_COMPONENTS];
   for (unsigned i = 0; i < type.length; i++)
      lanes[i] = type.bit_size == 1 ? condition(g, depth) : scalar(g, type.length > 2 ? 0 : depth);
   return gir_vec(&g->b, lanes, type.length);
}

/* ---- Statements ---- */

static void initialize(struct generator *g, struct gir_src deref)
{
   struct gir_type type = *pointee(g, deref);
   if (type.kind == GIR_TYPE_VECTOR) {
      store(g, deref, value_for(g, deref, 0), gir_mask(type.length));
      return;
   }
   for (uint32_t i = 0; i < type.length; i++) {
      initialize(g, type.kind == GIR_TYPE_STRUCT
                       ? gir_deref_struct(&g->b, deref, i)
                       : gir_deref_array(&g->b, deref, gir_imm_int(&g->b, (int32_t)i)));
   }
}

static uint32_t add_variable(struct generator *g, enum gir_mode mode, gir_type_id type)
{
   bool has_slots = mode != GIR_MODE_FUNCTION_TEMP && mode != GIR_MODE_SHADER_TEMP;
   uint32_t location = has_slots ? gir_count_slots(g->shader, mode) : 0;
   return gir_add_variable(g->shader, (struct gir_variable){ NULL, type, mode, 0, location });
}

static void show_variable(struct generator *g, uint32_t variable)
{
   if (g->scope.num_variables < MAX_VARIABLES)
      g->variables[g->scope.num_variables++] = variable;
}

static void show_value(struct generator *g, struct gir_src value)
{
   if (g->scope.num_values < MAX_VALUES)
      g->values[g->scope.num_values++] = value;
}

/* Now and then no single store gives the variable its first value. */
static void declare(struct generator *g)
{
   uint32_t variable = add_variable(g, GIR_MODE_FUNCTION_TEMP, g->types[below(g, NUM_TYPES)]);
   struct gir_src first = condition(g, 0);
   bool in_arms = one_in(g, 4) && !gir_is_const(g->b.impl, first);
   if (in_arms) {
      gir_push_if(&g->b, first);
      initialize(g, gir_deref_var(&g->b, variable));
      gir_push_else(&g->b);
   }
   initialize(g, gir_deref_var(&g->b, variable));
   if (in_arms)
      gir_pop_if(&g->b);
   show_variable(g, variable);
}

static void assign(struct generator *g)
{
   struct gir_src deref = place(g, true, 2), value = value_for(g, deref, 2);
   unsigned all = gir_mask(value.num_components);
   store(g, deref, value, one_in(g, 2) ? all : 1 + below(g, all));
}

static void call(struct generator *g)
{
   /* The last function is the one being built. */
   const struct gir_function *callee =
      g->shader->functions.items[below(g, g->shader->functions.count - 1)];
   uint32_t variable = add_variable(g, GIR_MODE_FUNCTION_TEMP, g->types[NUM_TYPES - 1]);
   struct gir_src args[] = { gir_deref_var(&g->b, variable), GIR_NO_SRC };
   initialize(g, args[0]);
   args[1] = scalar(g, 1);
   gir_build_call(&g->b, callee, args);
   show_variable(g, variable);
}

static struct gir_src count(struct generator *g, const struct counter *counter, int value)
{
   return counter->is_float ? gir_imm_float(&g->b, (float)value) : gir_imm_int(&g->b, value);
}

static void step(struct generator *g, const struct counter *counter)
{
   if (g->b.unreachable)
      return;
   struct gir_src deref = gir_deref_var(&g->b, counter->variable), srcs[2];
   srcs[0] = load(g, deref);
   srcs[1] = count(g, counter, counter->step);
   store(g, deref, gir_build_alu(&g->b, counter->is_float ? GIR_OP_fadd : GIR_OP_iadd, 32, srcs),
         1);
}

/* `first && ...`, as control flow. */
static struct gir_src short_circuit(struct generator *g, struct gir_src first)
{
   gir_slot result = gir_new_slots(&g->b, 1, 1, 1);
   gir_write_slot(&g->b, result, one_in(g, 2) ? first : gir_imm_bool(&g->b, false), 1);
   gir_push_if(&g->b, first);
   gir_write_slot(&g->b, result, condition(g, 0), 1);
   gir_pop_if(&g->b);
   gir_retire_slot(&g->b, result);
   return gir_read_slot(&g->b, result);
}

static void test_counter(struct generator *g, const struct counter *counter, struct gir_src bound)
{
   if (g->b.unreachable)
      return;
   struct gir_src srcs[2];
   srcs[counter->step < 0] = load(g, gir_deref_var(&g->b, counter->variable));
   srcs[counter->step > 0] = bound;
   struct gir_src stay =
      gir_build_alu(&g->b, counter->is_float ? GIR_OP_flt : GIR_OP_ilt, 32, srcs);
   if (one_in(g, 6))
      stay = GIR_ALU(&g->b, iand, stay, condition(g, 0));
   else if (one_in(g, 5))
      stay = short_circuit(g, stay);

   bool in_else = one_in(g, 2);
   gir_push_if(&g->b, in_else ? stay : GIR_ALU(&g->b, inot, stay));
   if (in_else)
      gir_push_else(&g->b);
   gir_jump(&g->b, GIR_JUMP_BREAK);
   gir_pop_if(&g->b);
}

static void block(struct generator *g, bool may_jump);

static void loop(struct generator *g)
{
   struct counter counter = { .is_float = one_in(g, 4) };
   enum gir_alu_type type = counter.is_float ? GIR_FLOAT : GIR_INT;
   counter.variable =
      add_variable(g, GIR_MODE_FUNCTION_TEMP, gir_vector_type(g->shader, type, 32, 1));
   counter.steps_first = one_in(g, 3);
   counter.step = one_in(g, 4) ? -2 : 1;
   bool tests_first = !one_in(g, 4);

   struct gir_src bound = index_below(g, 4, 1);
   bound = counter.is_float ? GIR_ALU(&g->b, i2f, bound) : bound;
   struct gir_src start = count(g, &counter, counter.step < 0 ? 5 : 0);
   store(g, gir_deref_var(&g->b, counter.variable), start, 1);

   struct scope outer = g->scope;
   g->scope.loop = &counter;
   g->scope.may_continue = tests_first;
   gir_push_loop(&g->b, NULL, 0);
   if (tests_first)
      test_counter(g, &counter, bound);
   if (!g->b.unreachable) {
      struct gir_src now = load(g, gir_deref_var(&g->b, counter.variable));
      show_value(g, counter.is_float ? GIR_ALU(&g->b, f2i, now) : now);
   }
   if (counter.steps_first)
      step(g, &counter);
   block(g, one_in(g, 4));
   if (!counter.steps_first)
      step(g, &counter);
   if (!tests_first)
      test_counter(g, &counter, bound);
   gir_pop_loop(&g->b);
   g->scope = outer;
}

static void branch(struct generator *g)
{
   struct gir_src outer = g->scope.tested;
   if (!outer.def || !one_in(g, 6))
      g->scope.tested = condition(g, 1);

   gir_push_if(&g->b, g->scope.tested);
   block(g, true);
   gir_push_else(&g->b);
   if (one_in(g, 2))
      block(g, true);
   gir_pop_if(&g->b);
   g->scope.tested = outer;
}

static void jump(struct generator *g)
{
   const struct counter *counter = g->scope.loop;
   unsigned choice = below(g, counter ? 8 : 4);
   if (choice == 0) {
      struct gir_src dies = one_in(g, 2) ? gir_imm_bool(&g->b, true) : condition(g, 0);
      gir_build_intrinsic(&g->b, GIR_INTRINSIC_discard_if, 0, 0, &dies, NULL);
   } else if (choice < (counter ? 2 : 4)) {
      gir_jump(&g->b, GIR_JUMP_RETURN);
   } else if (choice < 6 || !g->scope.may_continue) {
      gir_jump(&g->b, GIR_JUMP_BREAK);
   } else {
      if (!counter->steps_first)
         step(g, counter);
      gir_jump(&g->b, GIR_JUMP_CONTINUE);
   }
}

static void statement(struct generator *g)
{
   unsigned choice = below(g, g->scope.depth < MAX_DEPTH ? 16 : 9);
   if (choice == 0) {
      declare(g);
   } else if (choice == 1) {
      show_value(g, scalar(g, 2));
   } else if (choice == 2 && g->shader->functions.count > 1) {
      call(g);
   } else if (choice < 9) {
      assign(g);
   } else if (choice < 14) {
      branch(g);
   } else {
      loop(g);
   }
}

static void block(struct generator *g, bool may_jump)
{
   struct scope outer = g->scope;
   g->scope.depth++;
   for (unsigned n = outer.depth ? below(g, 4) : 2 + below(g, 4); n && !g->b.unreachable; n--)
      statement(g);
   if (may_jump && !g->b.unreachable && one_in(g, 3))
      jump(g);
   g->scope = outer;
}

/* ---- The shader ---- */

static void add_types(struct generator *g)
{
   struct gir_shader *shader = g->shader;
   gir_type_id *types = g->types;
   for (unsigned i = 0; i < 4; i++)
      types[i] = gir_vector_type(shader, GIR_INT, 32, i + 1);
   types[4] = gir_vector_type(shader, GIR_BOOL, 1, 1);
   types[5] = gir_array_type(shader, types[0], 3);

   const struct gir_member members[] = { { "a", types[4] }, { "b", types[5] }, { "c", types[1] } };
   struct gir_type record = { GIR_TYPE_STRUCT, GIR_COUNT_OF(members) };
   record.members = gir_memdup(shader->arena, members, record.length, sizeof(*members));
   types[6] = gir_array_type(shader, gir_add_type(shader, record), 2);
   types[7] = gir_vector_type(shader, GIR_INT, 32, one_in(g, 4) ? 8 : 1);
   types[8] = gir_array_type(shader, types[1], 2);

   gir_type_id sampler = gir_add_type(shader, (struct gir_type){ GIR_TYPE_SAMPLER });
   g->samplers = add_variable(g, GIR_MODE_UNIFORM, gir_array_type(shader, sampler, NUM_SAMPLERS));
}

static struct gir_src load_param(struct generator *g, uint32_t index)
{
   return gir_build_intrinsic(&g->b, GIR_INTRINSIC_load_param, 1, 32, NULL,
                              &(struct gir_indices){ .base = index });
}

static void add_function(struct generator *g, const char *name, bool is_entry,
                         unsigned num_read_only)
{
   static const struct gir_param params[] = { { 1, 32 }, { 1, 32 } };
   struct gir_function *function = gir_add_function(g->shader, name);
   struct scope globals = g->scope;
   g->b = gir_builder_create(g->shader, 64, one_in(g, 2));
   g->pointer = GIR_NO_SRC;

   if (is_entry) {
      g->shader->entry = function;
      for (g->scope.num_variables = num_read_only; g->scope.num_variables < globals.num_variables;
           g->scope.num_variables++)
         initialize(g, gir_deref_var(&g->b, g->variables[g->scope.num_variables]));
   } else {
      function->params = params;
      function->num_params = GIR_COUNT_OF(params);
      g->pointer =
         gir_deref_cast(&g->b, load_param(g, 0), g->types[NUM_TYPES - 1], GIR_MODE_FUNCTION_TEMP);
      show_value(g, load_param(g, 1));
   }
   declare(g);
   block(g, true);
   gir_function_set_impl(function, g->b.impl);
   g->scope = globals;
}

struct gir_shader *generate_shader(struct gir_arena *arena, struct gir_diag *diag, uint64_t seed)
{
   static const char *const helpers[] = { "f", "g" };
   struct generator g = { seed, gir_shader_create(arena, diag, GIR_STAGE_FRAGMENT, "random") };
   add_types(&g);

   show_variable(&g, add_variable(&g, GIR_MODE_UNIFORM, g.types[6]));
   show_variable(&g, add_variable(&g, GIR_MODE_INPUT, g.types[3]));
   show_variable(&g, add_variable(&g, GIR_MODE_INPUT, g.types[8]));
   unsigned num_read_only = g.scope.num_variables;
   show_variable(&g, add_variable(&g, GIR_MODE_SHADER_TEMP, g.types[below(&g, NUM_TYPES)]));
   show_variable(&g, add_variable(&g, GIR_MODE_OUTPUT, g.types[3]));
   show_variable(&g, add_variable(&g, GIR_MODE_OUTPUT, g.types[8]));

   for (unsigned i = below(&g, 3); i < GIR_COUNT_OF(helpers); i++)
      add_function(&g, helpers[i], false, num_read_only);
   add_function(&g, "main", true, num_read_only);
   return g.shader;
}
