/* Appends instructions to a function, as the records that they will be written as. */
#include "dxil_tess/bitcode/module.h"
#include "util/bits.h"

#define LITERAL(number)  \
   {                     \
      BC_LITERAL, number \
   }
#define VALUE(value)     \
   {                     \
      BC_RELATIVE, value \
   }
#define OPERANDS(...) BC_COUNTED(struct bc_operand, __VA_ARGS__)

static void note_type(struct bc_module *m, bc_type type)
{
   m->scalars_used |= type < BC_NUM_SCALARS ? 1u << type : 0;
}

static void use(struct bc_module *m, bc_value value)
{
   m->values.items[value].used = true;
   note_type(m, bc_type_of(m, value));
}

static bc_value append(struct bc_module *m, bc_type type, struct bc_record *record)
{
   if (type != BC_VOID)
      record->result = bc_add_value(m, (struct bc_value_info){ BC_RESULT, type });
   note_type(m, type);

   bc_records *list = m->in_prologue ? &m->function->prologue : &m->function->body;
   *GIR_PUSH(m->arena, *list) = *record;
   return record->result;
}

static struct bc_record emit(struct bc_module *m, enum bc_code code, bc_type type,
                             const struct bc_operand *operands, unsigned count)
{
   struct bc_operand *kept = GIR_NEW_UNSET(m->arena, struct bc_operand, count);
   for (unsigned i = 0; i < count; i++) {
      kept[i] = operands[i];
      if (kept[i].kind == BC_RELATIVE || kept[i].kind == BC_ABSOLUTE)
         use(m, kept[i].value);
   }
   struct bc_record record = { code, count, .operands = kept };
   append(m, type, &record);
   return record;
}

/* A selector makes casts and negations where they are read, so repeats come close together. */
static bc_value emit_pure(struct bc_module *m, enum bc_code code, bc_type type,
                          const struct bc_operand *operands, unsigned count)
{
   uint32_t hash = code;
   for (unsigned i = 0; i < count; i++)
      hash = 31 * hash + operands[i].value;

   struct bc_record *recent = &m->recent[hash % BC_RECENT_INSTRS];
   if (recent->result < m->first_in_block || recent->code != code ||
       recent->num_operands != count ||
       memcmp(recent->operands, operands, count * sizeof(*operands)) != 0)
      *recent = emit(m, code, type, operands, count);
   return recent->result;
}

void bc_begin_function(struct bc_module *m, struct bc_function *function)
{
   m->function = function;
   bc_begin_block(m, bc_new_labels(m, 1));
}

bc_label bc_new_labels(struct bc_module *m, uint32_t count)
{
   GIR_RESERVE(m->arena, m->block_of, count);
   m->block_of.count += count;
   return m->block_of.count - count;
}

void bc_begin_block(struct bc_module *m, bc_label label)
{
   m->block = label;
   m->block_of.items[label] = m->function->num_blocks++;
   m->first_in_block = m->values.count;
}

/* ---- Arithmetic and calls ---- */

bc_value bc_binary(struct bc_module *m, enum bc_binary op, bc_value a, bc_value b, bool fast)
{
   const struct bc_operand operands[] = { VALUE(a), VALUE(b), LITERAL(op), LITERAL(BC_FAST_MATH) };
   return emit_pure(m, BC_INSTR_BINARY, bc_type_of(m, a), operands, 3 + fast);
}

bc_value bc_cast(struct bc_module *m, enum bc_cast op, bc_type type, bc_value a)
{
   return emit_pure(m, BC_INSTR_CAST, type, OPERANDS(VALUE(a), LITERAL(type), LITERAL(op)));
}

bc_value bc_compare(struct bc_module *m, enum bc_predicate predicate, bc_value a, bc_value b)
{
   return emit_pure(m, BC_INSTR_COMPARE, BC_I1, OPERANDS(VALUE(a), VALUE(b), LITERAL(predicate)));
}

bc_value bc_select(struct bc_module *m, bc_value condition, bc_value a, bc_value b)
{
   return emit_pure(m, BC_INSTR_SELECT, bc_type_of(m, a),
                    OPERANDS(VALUE(a), VALUE(b), VALUE(condition)));
}

static const uint32_t *parts_of(const struct bc_module *m, bc_type type)
{
   return m->types.items[type].operands;
}

bc_value bc_extract(struct bc_module *m, bc_value aggregate, unsigned member)
{
   bc_type type = parts_of(m, bc_type_of(m, aggregate))[1 + member];
   return emit_pure(m, BC_INSTR_EXTRACT, type, OPERANDS(VALUE(aggregate), LITERAL(member)));
}

bc_value bc_call(struct bc_module *m, const struct bc_function *callee, const bc_value *args,
                 unsigned count)
{
   enum { FIRST_ARG = 4 };
   struct bc_operand operands[FIRST_ARG + BC_MAX_ARGS] = { LITERAL(0), LITERAL(BC_CALL_HAS_TYPE),
                                                           LITERAL(callee->type),
                                                           VALUE(callee->value) };
   const bc_type *result = parts_of(m, callee->type) + 1, *params = result + 1;
   unsigned num_params = m->types.items[callee->type].num_operands - 2;
   for (unsigned i = 0; i < num_params; i++) {
      bc_value arg = i < count && args[i] ? args[i] : bc_undef(m, params[i]);
      operands[FIRST_ARG + i] = (struct bc_operand)VALUE(arg);
   }
   return callee->effect == BC_PURE
             ? emit_pure(m, BC_INSTR_CALL, *result, operands, FIRST_ARG + num_params)
             : emit(m, BC_INSTR_CALL, *result, operands, FIRST_ARG + num_params).result;
}

/* ---- Memory ---- */

static uint32_t alignment_of(bc_type scalar)
{
   return gir_bit_width(bc_bit_size(scalar) / 8);
}

static bc_type pointee_of(const struct bc_module *m, bc_value pointer)
{
   return parts_of(m, bc_type_of(m, pointer))[0];
}

bc_value bc_alloca(struct bc_module *m, bc_type scalar, uint32_t length)
{
   bc_type array = bc_array_type(m, scalar, length), pointer = bc_pointer_type(m, array);
   m->in_prologue = true;
   struct bc_record record =
      emit(m, BC_INSTR_ALLOCA, pointer,
           OPERANDS(LITERAL(array), LITERAL(BC_I32), { BC_ABSOLUTE, bc_constant(m, BC_I32, 1) },
                    LITERAL(alignment_of(scalar) | BC_ALLOCA_HAS_TYPE)));
   m->in_prologue = false;
   return record.result;
}

bc_value bc_element(struct bc_module *m, bc_value array, bc_value index)
{
   bc_type whole = pointee_of(m, array), pointer = bc_pointer_type(m, parts_of(m, whole)[1]);
   return emit_pure(m, BC_INSTR_ELEMENT, pointer,
                    OPERANDS(LITERAL(true /* in bounds */), LITERAL(whole), VALUE(array),
                             VALUE(bc_constant(m, BC_I32, 0)), VALUE(index)));
}

bc_value bc_load(struct bc_module *m, bc_value address)
{
   bc_type type = pointee_of(m, address);
   return emit(m, BC_INSTR_LOAD, type,
               OPERANDS(VALUE(address), LITERAL(type), LITERAL(alignment_of(type)), LITERAL(0)))
      .result;
}

void bc_store(struct bc_module *m, bc_value address, bc_value value)
{
   uint32_t alignment = alignment_of(bc_type_of(m, value));
   emit(m, BC_INSTR_STORE, BC_VOID,
        OPERANDS(VALUE(address), VALUE(value), LITERAL(alignment), LITERAL(0)));
}

/* ---- Control flow ---- */

struct bc_record bc_new_phi(struct bc_module *m, bc_type type, uint32_t num_edges)
{
   struct bc_operand *operands = GIR_NEW(m->arena, struct bc_operand, 1 + 2 * num_edges);
   operands->value = type;
   return (struct bc_record){ BC_INSTR_PHI, 1 + 2 * num_edges, .operands = operands };
}

void bc_set_edge(struct bc_module *m, struct bc_record phi, uint32_t edge, bc_value value)
{
   struct bc_operand *pair = (struct bc_operand *)&phi.operands[1 + 2 * edge];
   pair[0] = (struct bc_operand){ BC_SIGNED_RELATIVE, value };
   pair[1] = (struct bc_operand){ BC_LABEL, m->block };
   use(m, value);
}

bc_value bc_emit_phi(struct bc_module *m, struct bc_record phi)
{
   return append(m, phi.operands->value, &phi);
}

void bc_branch(struct bc_module *m, bc_label target)
{
   emit(m, BC_INSTR_BRANCH, BC_VOID, OPERANDS({ BC_LABEL, target }));
}

void bc_branch_if(struct bc_module *m, bc_value condition, bc_label then, bc_label otherwise)
{
   emit(m, BC_INSTR_BRANCH, BC_VOID,
        OPERANDS({ BC_LABEL, then }, { BC_LABEL, otherwise }, VALUE(condition)));
}

void bc_return(struct bc_module *m)
{
   emit(m, BC_INSTR_RETURN, BC_VOID, NULL, 0);
}
