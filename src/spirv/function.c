/* Functions and calls. A result returns through a pointer that comes first. Only what the entry
 * point can reach is read; or all, in a library. */
#include "ir/rewrite.h"
#include "spirv/memory.h"

/* ---- Scanning ---- */

/* Whether a variable at this word would need an address. A literal is none, whatever its number. */
static bool takes_address(const struct spirv_reader *r, uint32_t word)
{
   switch (r->op) {
   case SpvOpLoad:
   case SpvOpCompositeExtract:
   case SpvOpVectorShuffle:
   case SpvOpBranchConditional:
   case SpvOpSwitch:
   case SpvOpLifetimeStart:
   case SpvOpLifetimeStop: return false;
   case SpvOpStore: return word == 2;
   case SpvOpVariable: return word > 3;
   case SpvOpCompositeInsert: return word == 3;
   case SpvOpCopyMemory:
   case SpvOpCopyMemorySized: return word <= 2;
   case SpvOpExtInst:
      return word >= SPIRV_WORD_FIRST_OPERAND &&
             word < r->length - spirv_ends_in_literal(r->words[r->at + SPIRV_WORD_FUNCTION]);
   default: return true;
   }
}

/* A literal that equals an id counts as a mention too, which costs only a dead store. */
static void note_mentions(struct spirv_reader *r, const struct spirv_block *block)
{
   for (uint32_t word = 1; word < r->length; word++) {
      uint32_t number = r->words[r->at + word];
      if (number == 0 || number >= r->id_bound)
         continue;

      struct spirv_id *id = spirv_id(r, number);
      if (!id->first_block)
         id->first_block = block;
      id->crosses_blocks |= id->first_block != block;
      id->escapes |= spirv_is_kernel(r) && takes_address(r, word);
   }
}

void spirv_scan_function(struct spirv_reader *r)
{
   struct spirv_function *function = GIR_NEW(r->arena, struct spirv_function, 1);
   function->type = spirv_type_at(r, 4);
   function->name = spirv_result_notes(r)->name;
   function->at = r->at;
   if (function->type->kind != SPIRV_SIGNATURE)
      spirv_invalid(r, "a function needs a function type");
   spirv_limit(r, "parameters", function->type->length, SPIRV_MAX_PARAMETERS);
   spirv_define(r, spirv_word(r, 2), SPIRV_ID_FUNCTION)->function = function;
   *GIR_PUSH(r->arena, r->functions) = function;

   r->function = function;
   struct spirv_block *block = NULL;
   uint32_t line_at = 0;
   for (spirv_next(r); r->op != SpvOpFunctionEnd; spirv_next(r)) {
      if (r->op == SpvOpLine) {
         /* A line ends with its block, but glslang does not repeat it in the next. */
         line_at = r->options->glsl_lines ? r->at : 0;
      } else if (r->op == SpvOpLabel) {
         block = GIR_NEW_UNSET(r->arena, struct spirv_block, 1);
         *block = (struct spirv_block){ spirv_word(r, 1), function->num_blocks++, r->at + r->length,
                                        line_at };
         spirv_define(r, block->label, SPIRV_ID_BLOCK)->block = block;
      } else if (block && (r->op == SpvOpLoopMerge || r->op == SpvOpSelectionMerge)) {
         block->merge_at = r->at;
      } else {
         note_mentions(r, block);
         function->has_switch |= r->op == SpvOpSwitch;
         if (block && !block->last_at && spirv_is_terminator(r->op))
            block->last_at = r->at;
      }
   }
   r->function = NULL;
}

/* ---- Calls ---- */

static bool has_result(const struct spirv_function *function)
{
   return function->type->element->kind != SPIRV_VOID;
}

static struct gir_function *add_ir_function(struct spirv_reader *r,
                                            const struct spirv_function *function)
{
   if (spirv_is_kernel(r) && function->name)
      return spirv_function_named(r, function->name, function);

   /* glslang appends the parameters' types, as in "f(vf4;". */
   const char *name = function->name ? function->name : "function";
   return gir_add_function(r->shader, gir_strndup(r->arena, name, strcspn(name, "(")));
}

/* Makes the IR function, and queues it to be read. */
static struct spirv_instance *add_instance(struct spirv_reader *r, struct spirv_function *function)
{
   struct spirv_instance *instance = GIR_NEW(r->arena, struct spirv_instance, 1);
   instance->function = function;
   instance->ir = add_ir_function(r, function);
   *GIR_PUSH(r->arena, r->instances) = instance;
   return instance;
}

/* The one that binds nothing. */
static struct spirv_instance *common_instance(struct spirv_reader *r,
                                              struct spirv_function *function)
{
   if (function->instance)
      return function->instance;

   const struct gir_param pointer = { 1, 32 };
   struct gir_param *params = GIR_NEW_UNSET(r->arena, struct gir_param, function->type->length + 1);
   uint32_t count = 0;
   if (has_result(function))
      params[count++] = pointer;
   for (uint32_t i = 0; i < function->type->length; i++) {
      const struct spirv_type *type = function->type->members[i];
      if (spirv_binds(type))
         spirv_unsupported(r, "this parameter in a function that nothing calls");
      params[count++] =
         type->kind == SPIRV_VECTOR ? (struct gir_param){ type->length, type->bit_size } : pointer;
   }
   function->instance = add_instance(r, function);
   function->instance->ir->num_params = count;
   function->instance->ir->params = params;
   return function->instance;
}

void spirv_emit_call(struct spirv_reader *r, struct gir_function *callee, spirv_src_list args)
{
   spirv_limit(r, "parameters", args.count, UINT16_MAX);
   if (!callee->params) {
      struct gir_param *params = GIR_NEW_UNSET(r->arena, struct gir_param, args.count);
      for (uint32_t i = 0; i < args.count; i++)
         params[i] = (struct gir_param){ args.items[i].num_components, args.items[i].bit_size };
      callee->num_params = args.count;
      callee->params = params;
   }

   bool fits = callee->num_params == args.count;
   for (uint32_t i = 0; fits && i < args.count; i++)
      fits = callee->params[i].num_components == args.items[i].num_components &&
             callee->params[i].bit_size == args.items[i].bit_size;
   if (!fits)
      spirv_invalid(r, "%s has other parameters", callee->name);
   gir_build_call(r->b, callee, args.items);
}

/* A kernel makes many calls, and one variable of each type serves them all. */
const struct spirv_pointer *spirv_pass_result(struct spirv_reader *r, const struct spirv_type *type,
                                              spirv_src_list *args)
{
   if (type->kind == SPIRV_VOID)
      return NULL;

   struct spirv_id *id = (struct spirv_id *)type->id;
   if (!id->kept || !spirv_is_kernel(r))
      id->kept = spirv_new_variable(r, type);
   struct gir_src deref = spirv_deref(r, id->kept);
   *GIR_PUSH(r->arena, *args) = deref;
   return id->kept;
}

static struct spirv_instance *bound_instance(struct spirv_reader *r,
                                             struct spirv_function *function,
                                             const struct spirv_value **bound)
{
   for (const struct spirv_instance *outer = r->instance; outer; outer = outer->caller) {
      spirv_spend(r, 1);
      if (outer->function == function)
         spirv_invalid(r, "%s is reached by recursion", outer->ir->name);
   }
   struct spirv_instance *instance = add_instance(r, function);
   instance->caller = r->instance;
   instance->bound =
      gir_memdup(r->arena, bound, function->type->length, sizeof(const struct spirv_value *));
   return instance;
}

void spirv_read_call(struct spirv_reader *r)
{
   struct spirv_function *function = spirv_lookup(r, spirv_word(r, 3), SPIRV_ID_FUNCTION)->function;
   spirv_src_list args = { 0 };
   const struct spirv_pointer *result = spirv_pass_result(r, function->type->element, &args);

   const struct spirv_value *bound[SPIRV_MAX_PARAMETERS];
   bool binds = false;
   for (uint32_t i = 0; i < function->type->length; i++) {
      bound[i] =
         spirv_pass_argument(r, spirv_typed_at(r, 4 + i, function->type->members[i]), &args);
      binds |= bound[i] != NULL;
   }

   struct spirv_instance *callee =
      binds ? bound_instance(r, function, bound) : common_instance(r, function);
   if (callee->ir == r->shader->entry)
      spirv_invalid(r, "%s is reached by recursion", callee->ir->name);
   callee->num_calls++;
   *GIR_PUSH(r->arena, r->instance->callees) = callee;
   spirv_emit_call(r, callee->ir, args);
   if (result)
      spirv_set_value(r, spirv_load(r, result));
}

void spirv_store_result(struct spirv_reader *r, const struct spirv_value *value)
{
   struct spirv_pointer result = { SPIRV_TO_PARAMETER, r->function->type->element,
                                   SpvStorageClassFunction };
   spirv_expect_data(r, result.pointee);
   spirv_store(r, &result, value);
}

/* ---- Bodies ---- */

static void next_expecting(struct spirv_reader *r, SpvOp op, const char *what)
{
   do
      spirv_next(r);
   while (r->op == SpvOpLine || r->op == SpvOpNoLine);
   if (r->op != op)
      spirv_invalid(r, "expected %s", what);
}

static void read_parameters(struct spirv_reader *r, const struct spirv_instance *instance)
{
   const struct spirv_type *signature = instance->function->type;
   bool is_entry = instance->ir == r->shader->entry;
   uint32_t next = has_result(instance->function);
   for (uint32_t i = 0; i < signature->length; i++) {
      next_expecting(r, SpvOpFunctionParameter, "a parameter");
      const struct spirv_type *type = signature->members[i];
      const struct spirv_value *value =
         is_entry
            ? spirv_take_kernel_argument(r, type)
            : spirv_take_parameter(r, type, instance->bound ? instance->bound[i] : NULL, &next);
      if (!is_entry && type->pointee_id && spirv_result_notes(r)->is_by_value)
         value = spirv_copy_pointee(r, value, type->storage);
      spirv_set_value(r, value);
   }
}

/* A kernel's locals became slots without a look ahead, which leaves dead phis. */
static struct gir_impl *without_dead_code(struct spirv_reader *r, struct gir_impl *impl)
{
   struct gir_rewriter *rw = gir_rewrite_begin(r->shader, impl, NULL, NULL);
   gir_rewrite_all(rw);
   return rw->b->impl;
}

static void read_instance(struct spirv_reader *r, struct spirv_instance *instance)
{
   enum { EXPECTED_INSTRS = 64 };
   const struct spirv_function *function = r->function = instance->function;
   r->instance = instance;
   r->b = GIR_NEW_UNSET(r->arena, struct gir_builder, 1);
   *r->b = gir_builder_create(r->shader, EXPECTED_INSTRS, r->options->optimize);
   r->line = (struct gir_place){ 0 };
   r->depth = 1;
   r->scopes[r->depth] = ++r->serial;
   r->keeps_values = !spirv_is_kernel(r);
   r->in_ssa.count = 0;

   spirv_seek(r, function->at);
   read_parameters(r, instance);
   next_expecting(r, SpvOpLabel, "the function's first block");
   struct spirv_block *first = spirv_block_at(r, 1);
   if (instance->ir == r->shader->entry)
      spirv_initialize_globals(r);

   if (function->has_switch || spirv_is_kernel(r))
      spirv_structurize(r, first);
   else
      spirv_read_structured(r, first);

   bool sweeps = spirv_is_kernel(r) && r->options->optimize && function->num_blocks > 1;
   gir_function_set_impl(instance->ir, sweeps ? without_dead_code(r, r->b->impl) : r->b->impl);
}

/* Takes away functions that nothing calls any more. Only a cycle can be left. */
static void refuse_recursion(struct spirv_reader *r)
{
   struct spirv_instance **gone =
      GIR_NEW_UNSET(r->arena, struct spirv_instance *, r->instances.count);
   uint32_t count = 0;
   for (uint32_t i = 0; i < r->instances.count; i++) {
      if (!r->instances.items[i]->num_calls)
         gone[count++] = r->instances.items[i];
   }
   for (uint32_t i = 0; i < count; i++) {
      for (uint32_t call = 0; call < gone[i]->callees.count; call++) {
         struct spirv_instance *callee = gone[i]->callees.items[call];
         if (--callee->num_calls == 0)
            gone[count++] = callee;
      }
   }
   for (uint32_t i = 0; i < r->instances.count; i++) {
      r->at = r->instances.items[i]->function->at;
      if (r->instances.items[i]->num_calls)
         spirv_invalid(r, "%s is reached by recursion", r->instances.items[i]->ir->name);
   }
}

static void add_entry_point(struct spirv_reader *r)
{
   struct spirv_function *entry = spirv_lookup(r, r->entry_id, SPIRV_ID_FUNCTION)->function;
   r->at = entry->at;
   if (has_result(entry) || (entry->type->length && !spirv_is_kernel(r)) || !entry->num_blocks)
      spirv_invalid(r, "the entry point has parameters or a result, or has no body");

   entry->instance = add_instance(r, entry);
   r->shader->entry = entry->instance->ir;
}

void spirv_read_functions(struct spirv_reader *r)
{
   if (r->entry_id)
      add_entry_point(r);
   else if (!r->is_library || !r->functions.count)
      spirv_invalid(r, "the module has no entry point");
   for (uint32_t i = 0; !r->entry_id && i < r->functions.count; i++)
      common_instance(r, r->functions.items[i]);

   for (uint32_t i = 0; i < r->instances.count; i++) {
      struct spirv_instance *instance = r->instances.items[i];
      r->at = instance->function->at;
      if (instance->function->num_blocks)
         read_instance(r, instance);
      else if (!r->is_library)
         spirv_invalid(r, "%s has no body", instance->ir->name);
   }
   refuse_recursion(r);
}
