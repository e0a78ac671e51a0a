/* Functions and calls. A vector is passed by value and all else by pointer, and a result returns
 * through a pointer that comes first. Only what the entry point can reach is read. */
#include "spirv/reader.h"

enum { MAX_PARAMETERS = 255 };

/* A literal that equals an id counts as a mention too, which costs only a dead store. */
static void note_mentions(struct spirv_reader *r, const struct spirv_block *block)
{
   for (uint32_t word = 1; word < r->length; word++) {
      uint32_t number = spirv_word(r, word);
      if (number == 0 || number >= r->id_bound)
         continue;

      struct spirv_id *id = spirv_id(r, number);
      if (!id->first_block)
         id->first_block = block;
      id->crosses_blocks |= id->first_block != block;
   }
}

void spirv_scan_function(struct spirv_reader *r)
{
   struct spirv_function *function = GIR_NEW(r->arena, struct spirv_function, 1);
   function->type = spirv_type_at(r, 4);
   function->at = r->at;
   if (function->type->kind != SPIRV_SIGNATURE)
      spirv_invalid(r, "a function needs a function type");
   spirv_limit(r, "parameters", function->type->length, MAX_PARAMETERS);
   spirv_define(r, spirv_word(r, 2), SPIRV_ID_FUNCTION)->function = function;

   r->function = function;
   struct spirv_block *block = NULL;
   uint32_t line_at = 0;
   for (spirv_next(r); r->op != SpvOpFunctionEnd; spirv_next(r)) {
      if (r->op == SpvOpLine) {
         /* A line ends with its block, but glslang does not repeat it in the next. */
         line_at = r->options->glsl_lines ? r->at : 0;
      } else if (r->op == SpvOpLabel) {
         block = GIR_NEW_UNSET(r->arena, struct spirv_block, 1);
         *block = (struct spirv_block){ spirv_word(r, 1), r->at + r->length, line_at };
         spirv_define(r, block->label, SPIRV_ID_BLOCK)->block = block;
      } else if (block && (r->op == SpvOpLoopMerge || r->op == SpvOpSelectionMerge)) {
         block->merge_at = r->at;
      } else {
         note_mentions(r, block);
      }
   }
   r->function = NULL;
}

static bool has_result(const struct spirv_function *function)
{
   return function->type->element->kind != SPIRV_VOID;
}

/* Makes the IR function, and queues it to be read. */
static void declare(struct spirv_reader *r, const struct spirv_id *id)
{
   struct spirv_function *function = id->function;
   uint32_t count = 0;
   struct gir_param *params = GIR_NEW_UNSET(r->arena, struct gir_param, function->type->length + 1);
   const struct gir_param pointer = { 1, 32 };

   if (has_result(function))
      params[count++] = pointer;
   for (uint32_t i = 0; i < function->type->length; i++) {
      const struct spirv_type *type = function->type->members[i];
      params[count++] = type->kind == SPIRV_VECTOR
                           ? (struct gir_param){ type->length, spirv_bit_size(type) }
                           : pointer;
   }

   /* glslang appends the parameters' types, as in "f(vf4;". */
   const char *name = id->notes.name ? id->notes.name : "function";
   function->ir = gir_add_function(r->shader, gir_strndup(r->arena, name, strcspn(name, "(")));
   function->ir->num_params = count;
   function->ir->params = params;
   *GIR_PUSH(r->arena, r->called) = function;
}

static struct gir_src pass_argument(struct spirv_reader *r, const struct spirv_value *value)
{
   if (value->type->kind == SPIRV_VECTOR)
      return spirv_src(r, value);
   if (!spirv_is_composite(value->type))
      return spirv_deref(r, value->pointer);

   const struct spirv_pointer *copy = spirv_new_temporary(r, value->type);
   spirv_store(r, copy, value);
   return spirv_deref(r, copy);
}

void spirv_read_call(struct spirv_reader *r)
{
   const struct spirv_id *id = spirv_lookup(r, spirv_word(r, 3), SPIRV_ID_FUNCTION);
   struct spirv_function *callee = id->function;
   if (!callee->ir)
      declare(r, id);
   callee->num_calls++;
   *GIR_PUSH(r->arena, r->function->callees) = callee;

   struct gir_src args[MAX_PARAMETERS + 1];
   uint32_t count = 0;
   const struct spirv_pointer *result = NULL;
   if (has_result(callee)) {
      result = spirv_new_temporary(r, callee->type->element);
      args[count++] = spirv_deref(r, result);
   }
   for (uint32_t i = 0; i < callee->type->length; i++)
      args[count++] = pass_argument(r, spirv_typed_at(r, 4 + i, callee->type->members[i]));

   gir_build_call(r->b, callee->ir, args);
   if (result)
      spirv_set_value(r, spirv_load(r, result));
}

void spirv_store_result(struct spirv_reader *r, const struct spirv_value *value)
{
   struct spirv_pointer result = { SPIRV_TO_PARAMETER, r->function->type->element,
                                   GIR_MODE_FUNCTION_TEMP };
   spirv_expect_data(r, result.pointee);
   spirv_store(r, &result, value);
}

static const struct spirv_value *take_parameter(struct spirv_reader *r,
                                                const struct spirv_type *type, uint32_t index)
{
   if (type->kind == SPIRV_VECTOR) {
      struct gir_src src =
         gir_build_intrinsic(r->b, GIR_INTRINSIC_load_param, type->length, spirv_bit_size(type),
                             NULL, &(struct gir_indices){ .base = index });
      return spirv_vector_value(r, type, src);
   }

   struct spirv_pointer pointer = { SPIRV_TO_PARAMETER, type, GIR_MODE_FUNCTION_TEMP, index };
   if (type->kind == SPIRV_POINTER) {
      pointer.pointee = type->element;
      pointer.mode = spirv_mode(r, type->storage);
      if (pointer.mode == GIR_MODE_INPUT || pointer.mode == GIR_MODE_OUTPUT)
         spirv_invalid(r, "a parameter points to an input or an output");
      return spirv_pointer_value(r, type, pointer);
   }
   spirv_expect_data(r, type);
   if (type->kind == SPIRV_SAMPLER)
      pointer.mode = GIR_MODE_UNIFORM;
   return spirv_load(r, spirv_new_pointer(r, pointer));
}

static void next_expecting(struct spirv_reader *r, SpvOp op, const char *what)
{
   do
      spirv_next(r);
   while (r->op == SpvOpLine || r->op == SpvOpNoLine);
   if (r->op != op)
      spirv_invalid(r, "expected %s", what);
}

static void read_function(struct spirv_reader *r, struct spirv_function *function)
{
   enum { EXPECTED_INSTRS = 64 };
   r->b = GIR_NEW_UNSET(r->arena, struct gir_builder, 1);
   *r->b = gir_builder_create(r->shader, EXPECTED_INSTRS, r->options->optimize);
   r->function = function;
   r->line = (struct gir_place){ 0 };
   r->depth = 1;
   r->scopes[r->depth] = ++r->serial;

   spirv_seek(r, function->at);
   for (uint32_t i = 0; i < function->type->length; i++) {
      next_expecting(r, SpvOpFunctionParameter, "a parameter");
      spirv_set_value(r, take_parameter(r, function->type->members[i], has_result(function) + i));
   }
   next_expecting(r, SpvOpLabel, "the function's first block");
   if (function->ir == r->shader->entry)
      spirv_initialize_globals(r);

   spirv_read_body(r, spirv_word(r, 1));
   gir_function_set_impl(function->ir, r->b->impl);
}

/* Takes away functions that nothing calls any more. Only a cycle can be left. */
static void refuse_recursion(struct spirv_reader *r)
{
   struct spirv_function **gone = GIR_NEW_UNSET(r->arena, struct spirv_function *, r->called.count);
   uint32_t count = 0;
   if (!r->called.items[0]->num_calls)
      gone[count++] = r->called.items[0];

   for (uint32_t i = 0; i < count; i++) {
      for (uint32_t call = 0; call < gone[i]->callees.count; call++) {
         struct spirv_function *callee = gone[i]->callees.items[call];
         if (--callee->num_calls == 0)
            gone[count++] = callee;
      }
   }
   for (uint32_t i = 0; i < r->called.count; i++) {
      r->at = r->called.items[i]->at;
      if (r->called.items[i]->num_calls)
         spirv_invalid(r, "%s is reached by recursion", r->called.items[i]->ir->name);
   }
}

void spirv_read_functions(struct spirv_reader *r)
{
   const struct spirv_id *entry = spirv_lookup(r, r->entry_id, SPIRV_ID_FUNCTION);
   declare(r, entry);
   r->shader->entry = entry->function->ir;
   r->at = entry->at;
   if (r->shader->entry->num_params)
      spirv_invalid(r, "the entry point has parameters or a result");

   for (uint32_t i = 0; i < r->called.count; i++)
      read_function(r, r->called.items[i]);
   refuse_recursion(r);
}
