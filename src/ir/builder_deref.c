#include "ir/builder.h"

static struct gir_src build_deref(struct gir_builder *b, enum gir_deref_op op,
                                  const struct gir_src *srcs, gir_type_id type, enum gir_mode mode,
                                  uint32_t index)
{
   uint32_t words[GIR_DEREF_WORD_COUNT] = {
      [GIR_DEREF_WORD_TYPE] = type,
      [GIR_DEREF_WORD_MODE] = mode,
      [GIR_DEREF_WORD_INDEX] = index,
   };
   struct gir_instr instr = { GIR_INSTR_DEREF,
                              op,
                              1,
                              32,
                              .num_words = GIR_DEREF_WORD_COUNT,
                              .num_srcs = op == GIR_DEREF_ARRAY ? 2 : op != GIR_DEREF_VAR };
   return gir_build(b, instr, srcs, words);
}

static uint32_t word_of(const struct gir_builder *b, struct gir_src deref, enum gir_deref_word word)
{
   return gir_words(b->impl, gir_instr(b->impl, deref.def))[word];
}

struct gir_src gir_deref_var(struct gir_builder *b, uint32_t variable)
{
   const struct gir_variable *declared = &b->shader->variables.items[variable];
   return build_deref(b, GIR_DEREF_VAR, NULL, declared->type, declared->mode, variable);
}

struct gir_src gir_deref_array(struct gir_builder *b, struct gir_src parent, struct gir_src index)
{
   if (b->unreachable)
      return gir_undef(1, 32);

   const struct gir_type *whole = gir_type(b->shader, word_of(b, parent, GIR_DEREF_WORD_TYPE));
   gir_type_id part = whole->kind == GIR_TYPE_ARRAY
                         ? whole->element
                         : gir_vector_type(b->shader, whole->scalar, whole->bit_size, 1);
   struct gir_src srcs[] = { parent, gir_chase_lane(b->impl, index, 0) };
   return build_deref(b, GIR_DEREF_ARRAY, srcs, part, word_of(b, parent, GIR_DEREF_WORD_MODE), 0);
}

struct gir_src gir_deref_struct(struct gir_builder *b, struct gir_src parent, uint32_t member)
{
   if (b->unreachable)
      return gir_undef(1, 32);

   const struct gir_type *whole = gir_type(b->shader, word_of(b, parent, GIR_DEREF_WORD_TYPE));
   return build_deref(b, GIR_DEREF_STRUCT, &parent, whole->members[member].type,
                      word_of(b, parent, GIR_DEREF_WORD_MODE), member);
}

struct gir_src gir_deref_cast(struct gir_builder *b, struct gir_src pointer, gir_type_id type,
                              enum gir_mode mode)
{
   if (gir_instr(b->impl, pointer.def)->type == GIR_INSTR_DEREF &&
       word_of(b, pointer, GIR_DEREF_WORD_TYPE) == type)
      return pointer;
   return build_deref(b, GIR_DEREF_CAST, &pointer, type, mode, 0);
}
