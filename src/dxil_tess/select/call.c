/* Declares each of DXIL's functions when it is first called: the validator allows no other. */
#include "dxil_tess/select/selector.h"

static const struct {
   const char *name, *type;
   enum bc_effect effect;
} classes[DXIL_OP_CLASS_COUNT] = {
#define AS_ROW(name, type, effect) { "dx.op." #name, type, BC_##effect },
   DXIL_CLASSES(AS_ROW)
#undef AS_ROW
};

static const uint8_t class_of[DXIL_OP_END] = {
#define AS_ROW(name, opcode, class) [opcode] = DXIL_CLASS_##class,
   DXIL_OPERATIONS(AS_ROW)
#undef AS_ROW
};

static const char *overloaded(const struct dxil_selector *s, const char *name, bc_type overload)
{
   static const char suffixes[BC_NUM_SCALARS][5] = {
      [BC_I32] = ".i32", [BC_I64] = ".i64", [BC_F32] = ".f32", [BC_F64] = ".f64"
   };
   struct gir_text text = { s->m->arena };
   gir_text_append(&text, name, strlen(name));
   gir_text_append(&text, suffixes[overload], strlen(suffixes[overload]));
   return gir_text_string(&text);
}

#define STRUCT(name, ...) bc_struct_type(s->m, name, BC_COUNTED(bc_type, __VA_ARGS__))

static bc_type type_of(const struct dxil_selector *s, char letter, bc_type t)
{
   switch (letter) {
   case 'v': return BC_VOID;
   case 'b': return BC_I1;
   case 'c': return BC_I8;
   case 'i': return BC_I32;
   case 'f': return BC_F32;
   case 'H': return STRUCT("dx.types.Handle", bc_pointer_type(s->m, BC_I8));
   case 'C': return STRUCT(overloaded(s, "dx.types.CBufRet", t), t, t, t, t);
   case 'R': return STRUCT(overloaded(s, "dx.types.ResRet", t), t, t, t, t, BC_I32);
   case 'D': return STRUCT("dx.types.Dimensions", BC_I32, BC_I32, BC_I32, BC_I32);
   case 'P': return STRUCT("dx.types.SamplePos", BC_F32, BC_F32);
   case 'S': return STRUCT("dx.types.splitdouble", BC_I32, BC_I32);
   default: return t;
   }
}

static const struct bc_function *declare(const struct dxil_selector *s, enum dxil_op_class class,
                                         bc_type overload)
{
   const char *letters = classes[class].type;
   bc_type result = type_of(s, letters[0], overload), params[BC_MAX_ARGS] = { BC_I32 };
   unsigned count = 1;
   for (; letters[count]; count++)
      params[count] = type_of(s, letters[count], overload);
   return bc_add_function(s->m, overloaded(s, classes[class].name, overload),
                          bc_function_type(s->m, result, params, count), classes[class].effect);
}

bc_value dxil_call(struct dxil_selector *s, enum dxil_op op, bc_type overload, const bc_value *args,
                   unsigned count)
{
   const struct bc_function **callee = &s->declared[class_of[op]][overload];
   if (!*callee)
      *callee = declare(s, class_of[op], overload);

   bc_value all[BC_MAX_ARGS] = { dxil_int(s, op) };
   for (unsigned i = 0; i < count; i++)
      all[1 + i] = args[i];
   return bc_call(s->m, *callee, all, 1 + count);
}

static bc_value create_handle(struct dxil_selector *s, enum dxil_table table, uint32_t base,
                              bc_value index, bool non_uniform)
{
   const struct dxil_resource *resource = dxil_resource_at(&s->program->resources, table, base);
   return DXIL_CALL(s, CreateHandle, BC_VOID, dxil_byte(s, resource->class),
                    dxil_int(s, resource->id), index, bc_constant(s->m, BC_I1, non_uniform));
}

/* A constant register has one handle, from the start of the function. */
bc_value dxil_handle(struct dxil_selector *s, enum dxil_table table, uint32_t base,
                     struct gir_src offset, bool non_uniform)
{
   bc_value index = dxil_read_index(s, base, offset);
   if (!bc_is_constant(s->m, index))
      return create_handle(s, table, base, index, non_uniform);

   const struct dxil_resource *resource = dxil_resource_at(&s->program->resources, table, base);
   if (bc_constant_bits(s->m, index) - resource->first < resource->count)
      base = bc_constant_bits(s->m, index);
   for (uint32_t i = 0; i < s->handles.count; i++) {
      if (s->handles.items[i].table == table && s->handles.items[i].index == base)
         return s->handles.items[i].value;
   }

   s->m->in_prologue = true;
   bc_value handle = create_handle(s, table, base, dxil_int(s, base), false);
   s->m->in_prologue = false;
   *GIR_PUSH(s->m->arena, s->handles) = (struct dxil_handle){ table, base, handle };
   return handle;
}

void dxil_take_members(struct dxil_selector *s, bc_value aggregate)
{
   gir_for_each_bit (lane, s->live)
      s->result[lane] = bc_extract(s->m, aggregate, lane);
}
