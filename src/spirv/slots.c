/* Loads and stores the inputs, outputs and uniforms whose slots do not simply follow their types:
 * those of each vertex, those of other than 32 bits, those that begin at a later lane, and arrays
 * that are packed into lanes. No store touches a lane but its own, since another invocation may. */
#include "spirv/memory.h"

enum { LANES = 4, MAX_WORDS = 2 * GIR_MAX_COMPONENTS };

/* A part of a variable: its deref, or where no deref will do, what an intrinsic needs. */
struct site {
   struct spirv_global *global;
   gir_type_id type;
   struct gir_src deref;
   struct gir_src vertex, offset; /* or GIR_NO_SRC */
   struct gir_indices indices;
};

/* A vector, or one lane of it. */
struct target {
   struct site site;
   const struct spirv_type *vector;
   unsigned first_word, length;
   struct gir_src lane; /* or GIR_NO_SRC for all */
};

static void enter_element(struct spirv_reader *r, struct site *site, struct gir_src index)
{
   struct gir_builder *b = r->b;
   const struct gir_type *array = gir_type(r->shader, site->type);
   uint32_t length = array->length, stride = gir_type(r->shader, array->element)->num_slots;
   site->type = array->element;

   if (site->deref.num_components) {
      site->deref = gir_deref_array(b, site->deref, index);
   } else if (gir_is_const(b->impl, index) && gir_const_bits(b->impl, index, 0) < length) {
      site->indices.base += gir_const_bits(b->impl, index, 0) * stride;
   } else {
      if (stride > 1)
         index = GIR_ALU(b, imul, index, gir_imm_int(b, (int32_t)stride));
      site->offset = site->offset.num_components ? GIR_ALU(b, iadd, site->offset, index) : index;
      site->indices.range += (length - 1) * stride;
   }
}

static void enter_member(struct spirv_reader *r, struct site *site, uint32_t member)
{
   const struct gir_member *members = gir_type(r->shader, site->type)->members;
   site->type = members[member].type;
   if (site->deref.num_components)
      site->deref = gir_deref_struct(r->b, site->deref, member);
   spirv_spend(r, member);
   for (uint32_t i = 0; i < member; i++)
      site->indices.base += gir_type(r->shader, members[i].type)->num_slots;
}

static struct site find_site(struct spirv_reader *r, const struct spirv_pointer *pointer,
                             bool is_direct)
{
   if (pointer->kind == SPIRV_TO_GLOBAL) {
      uint32_t index = pointer->globals->variable;
      const struct gir_variable *variable = &r->shader->variables.items[index];
      struct site site = { pointer->globals, variable->type,
                           .indices = { .base = variable->location, .range = 1 } };
      if (!is_direct)
         site.deref = gir_deref_var(r->b, index);
      return site;
   }

   struct site site = find_site(r, pointer->parent, is_direct);
   if (site.global->per_vertex && pointer->parent->kind == SPIRV_TO_GLOBAL)
      site.vertex = spirv_index_of(r, pointer);
   else if (pointer->parent->pointee->kind == SPIRV_STRUCT)
      enter_member(r, &site, pointer->index);
   else
      enter_element(r, &site, spirv_index_of(r, pointer));
   return site;
}

/* An element of a compact array is a lane of one of its slots. */
static void find_packed(struct spirv_reader *r, struct target *target)
{
   struct gir_builder *b = r->b;
   uint32_t first = target->site.global->first_lane;
   struct gir_src place = target->lane;
   bool is_known = gir_is_const(b->impl, place);
   uint32_t known = is_known ? gir_const_bits(b->impl, place, 0) + first : 0;
   if (first && !is_known)
      place = GIR_ALU(b, iadd, place, gir_imm_int(b, (int32_t)first));

   target->lane = is_known ? gir_imm_int(b, (int32_t)known) : place;
   if (gir_type(r->shader, target->site.type)->kind == GIR_TYPE_ARRAY) {
      enter_element(r, &target->site,
                    is_known ? gir_imm_int(b, (int32_t)(known / LANES))
                             : GIR_ALU(b, ushr, place, gir_imm_int(b, 2)));
      target->lane = is_known ? gir_imm_int(b, (int32_t)(known % LANES))
                              : GIR_ALU(b, iand, place, gir_imm_int(b, LANES - 1));
   }
   target->length = gir_type(r->shader, target->site.type)->length;
}

static struct target find_target(struct spirv_reader *r, const struct spirv_pointer *pointer,
                                 bool is_direct)
{
   spirv_declare(r, pointer->globals, 0); /* which checks its type */
   bool is_packed = pointer->globals->is_compact,
        is_lane = is_packed || spirv_is_component(pointer);
   const struct spirv_pointer *whole = is_lane ? pointer->parent : pointer;
   struct target target = { find_site(r, whole, is_direct), pointer->pointee,
                            pointer->globals->notes.component, whole->pointee->length };
   if (is_lane)
      target.lane = spirv_index_of(r, pointer);
   if (is_packed)
      find_packed(r, &target);
   return target;
}

static unsigned words_per_lane(const struct target *target)
{
   return target->vector->bit_size == 64 ? 2 : 1;
}

/* A vector of more than four words is an array of slots. */
static struct site slot_of(struct spirv_reader *r, struct site site, unsigned slot)
{
   if (gir_type(r->shader, site.type)->kind == GIR_TYPE_ARRAY)
      enter_element(r, &site, gir_imm_int(r->b, (int32_t)slot));
   if (!site.deref.num_components && !site.offset.num_components)
      site.offset = gir_imm_int(r->b, 0);
   return site;
}

static enum gir_op resizing_op(const struct spirv_type *vector)
{
   return vector->scalar == GIR_FLOAT ? GIR_OP_f2f
          : vector->scalar == GIR_INT ? GIR_OP_i2i
                                      : GIR_OP_u2u;
}

/* ---- Loads ---- */

static struct gir_src load_slot(struct spirv_reader *r, struct site site, enum gir_intrinsic load,
                                struct gir_src at)
{
   if (site.deref.num_components) {
      const struct gir_type *type = gir_type(r->shader, site.type);
      return gir_build_intrinsic(r->b, GIR_INTRINSIC_load_deref, type->length, type->bit_size,
                                 &site.deref, &(struct gir_indices){ 0 });
   }
   if (site.global->per_vertex) {
      load = site.global->mode == GIR_MODE_INPUT ? GIR_INTRINSIC_load_per_vertex_input
                                                 : GIR_INTRINSIC_load_per_vertex_output;
      at = site.vertex;
   }
   struct gir_src srcs[] = { at, site.offset };
   return gir_build_intrinsic(r->b, load, LANES, 32, &srcs[!at.num_components], &site.indices);
}

static struct gir_src lane_from_words(struct gir_builder *b, const struct spirv_type *vector,
                                      const struct gir_src *words)
{
   if (vector->bit_size == 64)
      return gir_build_alu(b, GIR_OP_pack_64_2x32_split, 64, words);
   if (vector->bit_size == 1 && words->bit_size != 1)
      return GIR_ALU(b, ine, words[0], gir_imm_int(b, 0));
   return spirv_resize(b, resizing_op(vector), vector->bit_size, words[0]);
}

struct gir_src spirv_load_slots(struct spirv_reader *r, const struct spirv_pointer *vector,
                                enum gir_intrinsic load, struct gir_src at)
{
   struct gir_builder *b = r->b;
   struct target target =
      find_target(r, vector, vector->globals->per_vertex || load != GIR_INTRINSIC_load_input);
   unsigned step = words_per_lane(&target), count = target.length * step;

   struct gir_src words[MAX_WORDS], slot = GIR_NO_SRC;
   for (unsigned i = 0, word = target.first_word; i < count; i++, word++) {
      if (i == 0 || word % LANES == 0)
         slot = load_slot(r, slot_of(r, target.site, word / LANES), load, at);
      words[i] = gir_channel(slot, word % LANES);
   }

   struct gir_src lanes[GIR_MAX_COMPONENTS];
   for (unsigned i = 0; i < target.length; i++)
      lanes[i] = lane_from_words(b, target.vector, &words[(size_t)i * step]);
   if (target.lane.num_components && gir_is_const(b->impl, target.lane))
      return lanes[gir_const_bits(b->impl, target.lane, 0) % target.length];

   struct gir_src whole = gir_vec(b, lanes, target.length);
   return target.lane.num_components ? spirv_extract_lane(b, whole, target.lane) : whole;
}

/* ---- Stores ---- */

static void store_slot(struct spirv_reader *r, struct site site, const struct gir_src *words,
                       unsigned mask)
{
   struct gir_src value = gir_vec(r->b, words, gir_bit_width(mask));
   if (site.deref.num_components) {
      gir_build_intrinsic(r->b, GIR_INTRINSIC_store_deref, 0, 0,
                          (struct gir_src[]){ site.deref, value },
                          &(struct gir_indices){ .write_mask = mask });
      return;
   }
   struct gir_src srcs[] = { value.bit_size == 1 ? GIR_ALU(r->b, b2i, value) : value, site.vertex,
                             site.offset };
   site.indices.write_mask = mask;
   gir_build_intrinsic(r->b, GIR_INTRINSIC_store_per_vertex_output, 0, 0, srcs, &site.indices);
}

static void store_words(struct spirv_reader *r, const struct target *target, unsigned first_lane,
                        struct gir_src words)
{
   unsigned word = target->first_word + first_lane * words_per_lane(target);
   for (unsigned i = 0; i < words.num_components;) {
      struct gir_src lanes[LANES];
      unsigned slot = word / LANES, mask = 0;
      for (unsigned lane = 0; lane < LANES; lane++)
         lanes[lane] = gir_channel(words, i);
      for (; i < words.num_components && word / LANES == slot; i++, word++) {
         lanes[word % LANES] = gir_channel(words, i);
         mask |= 1u << word % LANES;
      }
      store_slot(r, slot_of(r, target->site, slot), lanes, mask);
   }
}

void spirv_store_slots(struct spirv_reader *r, const struct spirv_pointer *vector,
                       struct gir_src src)
{
   struct gir_builder *b = r->b;
   struct target target = find_target(r, vector, vector->globals->per_vertex);
   if (src.bit_size == 64)
      src = gir_bitcast(b, src, 32);
   else if (src.bit_size != 1)
      src = spirv_resize(b, resizing_op(target.vector), 32, src);

   if (!target.lane.num_components || gir_is_const(b->impl, target.lane)) {
      uint64_t lane = target.lane.num_components ? gir_const_bits(b->impl, target.lane, 0) : 0;
      if (lane < target.length)
         store_words(r, &target, lane, src);
      return;
   }
   spirv_enter_scope(r);
   for (unsigned lane = 0; lane < target.length; lane++) {
      gir_push_if(b, GIR_ALU(b, ieq, target.lane, gir_imm_int(b, (int32_t)lane)));
      store_words(r, &target, lane, src);
      gir_pop_if(b);
   }
   r->depth--;
}

unsigned spirv_slot_words(const struct spirv_value *vector, uint32_t *words)
{
   const struct spirv_type *type = vector->type;
   unsigned count = 0;
   for (unsigned i = 0; i < type->length; i++) {
      uint64_t lane = vector->is_constant ? vector->lanes[i] : 0;
      if (type->bit_size > 1 && type->bit_size < 32)
         gir_eval_alu(resizing_op(type), 1, &(struct gir_operand){ &lane, type->bit_size }, 32,
                      &lane);
      words[count++] = lane;
      if (type->bit_size == 64)
         words[count++] = lane >> 32;
   }
   return (count + LANES - 1) / LANES * LANES;
}
