/* How arguments pass. A vector goes by value, and a composite or a variable by a deref. Any other
 * pointer, and whatever holds an image or a sampler, is bound: the callee is read for this call,
 * with the caller's own paths, and only their variable indices are passed. */
#include "spirv/memory.h"

/* One walk serves both sides. The caller appends to `args`; the callee has none, and counts. */
struct passing {
   struct spirv_reader *r;
   spirv_src_list *args;
   uint32_t *next;
};

bool spirv_binds(const struct spirv_type *type)
{
   if (type->kind != SPIRV_POINTER)
      return type->has_handles;
   return type->element->has_handles ||
          (type->storage != SpvStorageClassFunction && type->storage != SpvStorageClassPrivate);
}

static struct gir_src load_parameter(struct spirv_reader *r, unsigned num_components,
                                     unsigned bit_size, uint32_t *next)
{
   return gir_build_intrinsic(r->b, GIR_INTRINSIC_load_param, num_components, bit_size, NULL,
                              &(struct gir_indices){ .base = (*next)++ });
}

static struct gir_src pass(const struct passing *p, struct gir_src src)
{
   if (!p->args)
      return load_parameter(p->r, src.num_components, src.bit_size, p->next);
   *GIR_PUSH(p->r->arena, *p->args) = src;
   return src;
}

static const struct spirv_value *bind_value(const struct passing *p,
                                            const struct spirv_value *value);

static const struct spirv_pointer *bind_pointer(const struct passing *p,
                                                const struct spirv_pointer *pointer)
{
   struct spirv_reader *r = p->r;
   if (!pointer)
      return NULL;
   if (pointer->kind == SPIRV_TO_TEXEL)
      spirv_unsupported(r, "passing a pointer to a texel");

   struct spirv_pointer copy = *pointer;
   copy.parent = bind_pointer(p, pointer->parent);
   if (pointer->kind == SPIRV_TO_SAMPLER_COPY) {
      const struct spirv_value *held = p->args ? spirv_load(r, pointer) : pointer->copy->value;
      copy.copy = GIR_NEW_UNSET(r->arena, struct spirv_sampler_copy, 1);
      *copy.copy = (struct spirv_sampler_copy){ bind_value(p, held), spirv_here(r) };
   } else if (!spirv_has_known_index(pointer)) {
      copy.src = pass(p, p->args ? spirv_index_of(r, pointer) : pointer->src);
   }
   return spirv_new_pointer(r, copy);
}

static const struct spirv_value *bind_value(const struct passing *p,
                                            const struct spirv_value *value)
{
   const struct spirv_type *type = value->type;
   struct spirv_value *copy = spirv_new_value(p->r, type);
   if (type->kind == SPIRV_VECTOR) {
      copy->src = pass(p, spirv_src(p->r, value));
   } else if (type->kind == SPIRV_POINTER) {
      copy->pointer = bind_pointer(p, value->pointer);
   } else if (spirv_is_handle(type)) {
      copy->image = bind_pointer(p, value->image);
      copy->sampler =
         value->sampler == value->image ? copy->image : bind_pointer(p, value->sampler);
   }
   for (uint32_t i = 0; spirv_is_composite(type) && i < type->length; i++)
      copy->parts[i] = bind_value(p, value->parts[i]);
   return copy;
}

const struct spirv_value *spirv_pass_argument(struct spirv_reader *r,
                                              const struct spirv_value *value, spirv_src_list *args)
{
   const struct passing p = { r, args };
   if (spirv_binds(value->type)) {
      if (spirv_is_kernel(r))
         spirv_unsupported(r, "passing a pointer to a built-in");
      return bind_value(&p, value);
   }

   if (value->type->kind == SPIRV_VECTOR) {
      pass(&p, spirv_src(r, value));
   } else if (value->type->kind == SPIRV_POINTER) {
      pass(&p, spirv_deref(r, value->pointer));
   } else {
      const struct spirv_pointer *copy = spirv_new_variable(r, value->type);
      spirv_store(r, copy, value);
      pass(&p, spirv_deref(r, copy));
   }
   return NULL;
}

const struct spirv_value *spirv_take_parameter(struct spirv_reader *r,
                                               const struct spirv_type *type,
                                               const struct spirv_value *bound, uint32_t *next)
{
   if (bound)
      return bind_value(&(struct passing){ r, .next = next }, bound);
   if (type->kind == SPIRV_VECTOR)
      return spirv_vector_value(r, type, load_parameter(r, type->length, type->bit_size, next));

   struct spirv_pointer pointer = { SPIRV_TO_PARAMETER, type, SpvStorageClassFunction,
                                    .index = (*next)++ };
   if (type->kind != SPIRV_POINTER) {
      spirv_expect_data(r, type);
      return spirv_load(r, spirv_new_pointer(r, pointer));
   }
   pointer.pointee = type->element;
   pointer.storage = type->storage;
   return spirv_pointer_value(r, type, pointer);
}
