/* Derefs, and the intrinsics on variables, slots and registers. Every load and store checks its
 * pointer, since a cast can forge one. */
#include "ir/interp/step.h"

#include <math.h>

/* Preamble results are addressed like a variable's slots, under a mode of their own. */
enum { MODE_PREAMBLE = GIR_MODE_COUNT, MODE_NOWHERE, SLOT_LANES = 4 };

static const struct gir_pointer nowhere = { .mode = MODE_NOWHERE };

int64_t gir_lane_as_offset(uint64_t bits, unsigned bit_size)
{
   float as_float = gir_bits_float(bits);
   bool is_whole_float =
      bit_size == 32 && fabsf(as_float) < 0x1p24f && truncf(as_float) == as_float;
   return is_whole_float ? (int64_t)as_float : gir_lane_as_int(bits, bit_size);
}

static struct gir_pointer read_pointer(const struct gir_step *a)
{
   uint64_t bits;
   return read_scalar(a, 0, &bits) ? gir_bits_pointer(bits) : nowhere;
}

/* Adds the last source, which must be below `limit`, to the slot. */
static struct gir_pointer add_offset(const struct gir_step *a, struct gir_pointer pointer,
                                     uint32_t limit)
{
   uint32_t offset;
   bool valid = read_offset(a, limit, &offset);
   pointer.slot += offset;
   return valid ? pointer : nowhere;
}

static void skip_parts(struct gir_pointer *pointer, const struct gir_type *part, uint32_t count)
{
   pointer->slot += count * part->num_slots;
   pointer->unit += count * part->num_samplers;
}

static struct gir_pointer follow_deref(const struct gir_step *a)
{
   const struct gir_shader *shader = &a->interp->shader;
   const struct gir_impl *impl = a->interp->frame->impl;
   struct gir_pointer pointer = read_pointer(a);
   if (a->instr->op == GIR_DEREF_CAST || pointer.mode == MODE_NOWHERE)
      return pointer;

   const struct gir_instr *parent = gir_instr(impl, src_of(a, 0).def);
   const struct gir_type *whole = gir_type(shader, gir_words(impl, parent)[GIR_DEREF_WORD_TYPE]);
   if (a->instr->op == GIR_DEREF_STRUCT) {
      for (uint32_t i = 0; i < gir_words(impl, a->instr)[GIR_DEREF_WORD_INDEX]; i++)
         skip_parts(&pointer, gir_type(shader, whole->members[i].type), 1);
      return pointer;
   }

   uint64_t index;
   if (!read_scalar(a, 1, &index) || index >= whole->length)
      return nowhere;
   if (whole->kind == GIR_TYPE_VECTOR)
      pointer.lane += index;
   else
      skip_parts(&pointer, gir_type(shader, whole->element), index);
   return pointer;
}

void gir_exec_deref(struct gir_interp *interp, gir_def def)
{
   const struct gir_instr *instr = gir_instr(interp->frame->impl, def);
   if (instr->op == GIR_DEREF_VAR)
      return;

   gir_for_each_bit (invocation, interp->active) {
      struct gir_pointer pointer = follow_deref(&(struct gir_step){ interp, instr, invocation });
      struct gir_value value = { { gir_pointer_bits(pointer) }, pointer.mode == MODE_NOWHERE };
      gir_frame_write(interp->frame, def, invocation, &value);
   }
}

static bool is_temp(struct gir_pointer pointer)
{
   return pointer.mode == GIR_MODE_FUNCTION_TEMP || pointer.mode == GIR_MODE_SHADER_TEMP;
}

static struct gir_slots supplied_slots(const struct gir_step *a, enum gir_mode mode)
{
   return mode == GIR_MODE_INPUT ? a->interp->invocations[a->invocation].inputs
                                 : a->interp->run->uniforms;
}

static bool in_range(const struct gir_step *a, struct gir_pointer pointer, unsigned num_lanes)
{
   const struct gir_interp *interp = a->interp;
   if (pointer.lane + num_lanes > (is_temp(pointer) ? interp->temp_width : SLOT_LANES))
      return false;

   switch (pointer.mode) {
   case GIR_MODE_INPUT:
   case GIR_MODE_UNIFORM: return pointer.slot < supplied_slots(a, pointer.mode).count;
   case GIR_MODE_OUTPUT: return pointer.slot < interp->num_slots[GIR_MODE_OUTPUT];
   case MODE_PREAMBLE: return pointer.slot < interp->num_preamble_slots;
   default: return is_temp(pointer) && pointer.slot < interp->num_temps;
   }
}

static uint64_t *temp_lanes(const struct gir_step *a, struct gir_pointer pointer)
{
   size_t first = (size_t)pointer.slot * a->interp->temp_width + pointer.lane;
   return &a->interp->temps[a->invocation][first];
}

static uint64_t word_to_lane(uint32_t word, enum gir_convert convert, unsigned bit_size)
{
   if (convert == GIR_CONVERT_INT_TO_FLOAT)
      return gir_float_bits((float)(int32_t)word);
   if (convert == GIR_CONVERT_UINT_TO_FLOAT)
      return gir_float_bits((float)word);
   return bit_size == 1 ? word != 0 : gir_lane_from_int(word, bit_size);
}

static void load(const struct gir_step *a, struct gir_pointer from, struct gir_value *value)
{
   const struct gir_interp *interp = a->interp;
   unsigned count = a->instr->num_components, defined = gir_mask(SLOT_LANES);
   if (!in_range(a, from, count)) {
      defined = 0;
   } else if (is_temp(from)) {
      memcpy(value->lanes, temp_lanes(a, from), count * sizeof(*value->lanes));
      defined = interp->temps_defined[a->invocation][from.slot];
   } else {
      const uint32_t *words;
      if (from.mode == GIR_MODE_INPUT || from.mode == GIR_MODE_UNIFORM) {
         words = &supplied_slots(a, from.mode).words[(size_t)from.slot * SLOT_LANES];
      } else {
         const struct gir_result_slot *slots =
            from.mode == MODE_PREAMBLE ? interp->preamble_results : interp->outputs[a->owner];
         words = slots[from.slot].words;
         defined = slots[from.slot].defined;
      }
      for (unsigned i = 0; i < count; i++)
         value->lanes[i] =
            word_to_lane(words[from.lane + i], a->indices.convert, a->instr->bit_size);
   }
   value->undefined = gir_mask(count) & ~(defined ? defined >> from.lane : 0);
}

static void store(const struct gir_step *a, struct gir_pointer to, unsigned src_index)
{
   struct gir_interp *interp = a->interp;
   unsigned mask = a->indices.write_mask;
   if (!in_range(a, to, gir_bit_width(mask)) || to.mode == GIR_MODE_INPUT ||
       to.mode == GIR_MODE_UNIFORM) {
      note_undefined_flow(a);
      return;
   }

   struct gir_value value;
   gir_frame_read(interp->frame, src_of(a, src_index), a->invocation, &value);
   unsigned written = mask << to.lane, defined = (mask & ~value.undefined) << to.lane;
   if (is_temp(to)) {
      gir_for_each_bit (lane, mask)
         temp_lanes(a, to)[lane] = value.lanes[lane];
      uint16_t *temp_defined = &interp->temps_defined[a->invocation][to.slot];
      *temp_defined = (*temp_defined & ~written) | defined;
      return;
   }

   struct gir_result_slot *slot =
      &(to.mode == MODE_PREAMBLE ? interp->preamble : interp->outputs[a->owner])[to.slot];
   gir_for_each_bit (lane, mask)
      slot->words[to.lane + lane] = value.lanes[lane];
   slot->written |= written;
   slot->defined = (slot->defined & ~written) | defined;
}

static struct gir_pointer base_slot(const struct gir_step *a, unsigned mode)
{
   return (struct gir_pointer){ a->indices.base, .mode = mode };
}

static struct gir_pointer register_element(const struct gir_step *a, bool indirect)
{
   const struct gir_impl *impl = a->interp->frame->impl;
   uint32_t length = gir_index(impl, gir_instr(impl, src_of(a, 0).def), GIR_INDEX_num_array_elems);
   struct gir_pointer pointer = read_pointer(a);
   pointer.slot += a->indices.base;
   return indirect ? add_offset(a, pointer, length - a->indices.base) : pointer;
}

static void load_floats(const float *floats, unsigned count, struct gir_value *value)
{
   for (unsigned i = 0; i < count; i++)
      value->lanes[i] = gir_float_bits(floats[i]);
}

static void load_param(const struct gir_step *a, struct gir_value *value)
{
   const struct gir_frame *frame = a->interp->frame, *caller = frame->caller;
   struct gir_src arg =
      gir_srcs(caller->impl, gir_instr(caller->impl, frame->call))[a->indices.base];
   gir_frame_read(caller, arg, a->invocation, value);
}

static struct gir_pointer offset_slot(const struct gir_step *a, unsigned mode)
{
   return add_offset(a, base_slot(a, mode), a->indices.range);
}

static void load_vertex_input(const struct gir_step *a, struct gir_value *value)
{
   const struct gir_run *run = a->interp->run;
   struct gir_pointer from = offset_slot(a, GIR_MODE_INPUT);
   uint64_t vertex;
   bool valid = read_scalar(a, 0, &vertex) && vertex < run->num_vertices &&
                from.mode == GIR_MODE_INPUT && from.slot < run->vertices[vertex].count;
   for (unsigned lane = 0; valid && lane < SLOT_LANES; lane++)
      value->lanes[lane] = run->vertices[vertex].words[(size_t)from.slot * SLOT_LANES + lane];
   value->undefined = valid ? 0 : gir_mask(SLOT_LANES);
}

/* A vertex's outputs are those of the invocation with its number. */
static void access_vertex_output(const struct gir_step *a, struct gir_value *value)
{
   bool loads = a->instr->num_components;
   uint64_t vertex;
   bool valid = read_scalar(a, !loads, &vertex) && vertex < a->interp->num_invocations;
   struct gir_pointer pointer = valid ? offset_slot(a, GIR_MODE_OUTPUT) : nowhere;
   struct gir_step of_vertex = *a;
   of_vertex.owner = valid ? vertex : 0;
   if (loads)
      load(&of_vertex, pointer, value);
   else
      store(&of_vertex, pointer, 0);
}

/* In a control shader, any other output is the whole patch's, so every invocation gets a copy. */
static void store_own(const struct gir_step *a, struct gir_pointer to, unsigned src_index)
{
   bool is_shared = to.mode == GIR_MODE_OUTPUT && a->interp->shader.stage == GIR_STAGE_TESS_CTRL;
   struct gir_step copy = *a;
   gir_for_each_bit (owner, is_shared ? gir_invocations_below(a->interp->num_invocations)
                                      : 1u << a->invocation) {
      copy.owner = owner;
      store(&copy, to, src_index);
   }
}

static void exec_intrinsic(const struct gir_step *a, struct gir_value *value)
{
   const struct gir_invocation *self = &a->interp->invocations[a->invocation];
   switch ((enum gir_intrinsic)a->instr->op) {
   case GIR_INTRINSIC_load_deref: load(a, read_pointer(a), value); break;
   case GIR_INTRINSIC_store_deref: store_own(a, read_pointer(a), 1); break;
   case GIR_INTRINSIC_load_param: load_param(a, value); break;
   case GIR_INTRINSIC_load_input: load(a, base_slot(a, GIR_MODE_INPUT), value); break;
   case GIR_INTRINSIC_store_output: store_own(a, base_slot(a, GIR_MODE_OUTPUT), 0); break;
   case GIR_INTRINSIC_load_uniform: load(a, base_slot(a, GIR_MODE_UNIFORM), value); break;
   case GIR_INTRINSIC_load_uniform_indirect:
      load(a, offset_slot(a, GIR_MODE_UNIFORM), value);
      break;
   case GIR_INTRINSIC_load_preamble: load(a, base_slot(a, MODE_PREAMBLE), value); break;
   case GIR_INTRINSIC_store_preamble: store(a, base_slot(a, MODE_PREAMBLE), 0); break;
   case GIR_INTRINSIC_load_frag_coord: load_floats(self->frag_coord, 4, value); break;
   case GIR_INTRINSIC_load_window_position:
      load_floats(self->frag_coord, 4, value);
      value->lanes[3] = gir_float_bits(1 / self->frag_coord[3]);
      break;
   case GIR_INTRINSIC_load_front_face:
      value->lanes[0] =
         a->instr->bit_size == 1 ? self->front_face : gir_float_bits(self->front_face);
      break;
   case GIR_INTRINSIC_load_point_coord: load_floats(self->point_coord, 2, value); break;
   case GIR_INTRINSIC_load_vertex_id: value->lanes[0] = self->vertex_id; break;
   case GIR_INTRINSIC_load_instance_id: value->lanes[0] = self->instance_id; break;
   case GIR_INTRINSIC_load_reg: load(a, register_element(a, false), value); break;
   case GIR_INTRINSIC_load_reg_indirect: load(a, register_element(a, true), value); break;
   case GIR_INTRINSIC_store_reg: store(a, register_element(a, false), 1); break;
   case GIR_INTRINSIC_store_reg_indirect: store(a, register_element(a, true), 1); break;
   case GIR_INTRINSIC_load_input_indirect: load(a, offset_slot(a, GIR_MODE_INPUT), value); break;
   case GIR_INTRINSIC_load_output: load(a, offset_slot(a, GIR_MODE_OUTPUT), value); break;
   case GIR_INTRINSIC_store_output_indirect:
      store_own(a, offset_slot(a, GIR_MODE_OUTPUT), 0);
      break;
   case GIR_INTRINSIC_load_per_vertex_input: load_vertex_input(a, value); break;
   case GIR_INTRINSIC_load_per_vertex_output:
   case GIR_INTRINSIC_store_per_vertex_output: access_vertex_output(a, value); break;
   default:
      if (!gir_exec_invocation(a, value) && !gir_exec_buffer_access(a, value) &&
          !gir_exec_pointer(a, value))
         gir_exec_external(a, value);
      break;
   }
}

void gir_exec_intrinsic(struct gir_interp *interp, gir_def def)
{
   const struct gir_instr *instr = gir_instr(interp->frame->impl, def);
   if (instr->op == GIR_INTRINSIC_decl_reg)
      return;

   struct gir_step access = { interp, instr, 0, gir_unpack_indices(interp->frame->impl, instr) };
   gir_for_each_bit (invocation, interp->active) {
      struct gir_value value = { 0 };
      access.owner = access.invocation = invocation;
      exec_intrinsic(&access, &value);
      gir_frame_write(interp->frame, def, invocation, &value);
   }
}
