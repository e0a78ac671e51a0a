/* The intrinsics on uniform and storage buffers, shared memory and counters. */
#include "ir/bytes.h"
#include "ir/interp/step.h"

enum { WORD_BYTES = 4, SLOT_WORDS = 4 };

/* An undefined binding or address has a buffer of no words. */
struct place {
   struct gir_buffer buffer;
   uint64_t word;
   bool known;
};

static struct place bound_at(struct gir_buffers buffers, uint32_t binding)
{
   return (struct place){ binding < buffers.count ? buffers.items[binding]
                                                  : (struct gir_buffer){ 0 },
                          .known = true };
}

static struct place binding_of(const struct gir_step *a, struct gir_buffers buffers)
{
   uint32_t offset;
   return read_offset(a, a->indices.range, &offset) ? bound_at(buffers, a->indices.base + offset)
                                                    : (struct place){ 0 };
}

static struct place uniform_buffer(const struct gir_step *a)
{
   const struct gir_run *run = a->interp->run;
   uint32_t offset;
   if (!read_offset(a, a->indices.range, &offset) || a->indices.base + offset)
      return binding_of(a, run->ubos);
   return (struct place){ { (uint32_t *)run->uniforms.words, SLOT_WORDS * run->uniforms.count },
                          .known = true };
}

static struct place counter(const struct gir_step *a)
{
   uint32_t offset;
   if (!read_offset(a, a->indices.range, &offset))
      return (struct place){ 0 };

   struct place place = bound_at(a->interp->run->counters, a->indices.binding);
   place.word = a->indices.base + offset;
   return place;
}

/* The address follows any stored value. */
static struct place at_address(const struct gir_step *a, struct place place)
{
   uint64_t address;
   bool in_slots = a->instr->op == GIR_INTRINSIC_load_ubo_vec4;
   if (!read_scalar(a, !a->instr->num_components, &address) || (!in_slots && address % WORD_BYTES))
      return (struct place){ 0 };
   place.word = in_slots ? address * SLOT_WORDS : address / WORD_BYTES;
   return place;
}

static void load(const struct gir_step *a, struct place from, struct gir_value *value)
{
   for (unsigned lane = 0; lane < a->instr->num_components; lane++) {
      uint64_t word = from.word + lane;
      bool inside = word < from.buffer.count;
      value->lanes[lane] = inside ? from.buffer.words[word] : 0;
      value->undefined |=
         (unsigned)(!inside || (from.buffer.undefined && from.buffer.undefined[word])) << lane;
   }
}

static void store_lanes(const struct gir_step *a, struct place to, const struct gir_value *value,
                        unsigned mask)
{
   if (is_helper(a))
      return;
   if (!to.known || (value->undefined & mask && !to.buffer.undefined))
      note_undefined_flow(a);

   gir_for_each_bit (lane, mask) {
      uint64_t word = to.word + lane;
      if (word < to.buffer.count)
         to.buffer.words[word] = value->lanes[lane];
      if (word < to.buffer.count && to.buffer.undefined)
         to.buffer.undefined[word] = value->undefined >> lane & 1;
   }
}

struct gir_value gir_atomic_result(const struct gir_step *a, unsigned first,
                                   const struct gir_value *old)
{
   uint64_t data;
   struct gir_value next = { .undefined = !read_scalar(a, first, &data) };
   if (gir_has_index(a->instr->op, GIR_INDEX_atomic_op)) {
      gir_eval_alu(gir_atomic_alu_op(a->indices.atomic_op), 1,
                   (struct gir_operand[]){ { &data, 32 }, { old->lanes, 32 } }, 32, next.lanes);
      next.undefined |= a->indices.atomic_op != GIR_ATOMIC_XCHG && old->undefined;
   } else {
      next.lanes[0] = old->lanes[0];
      next.undefined |= old->undefined;
      if (data == old->lanes[0])
         next.undefined |= !read_scalar(a, first + 1, next.lanes);
   }
   return next;
}

static void exchange(const struct gir_step *a, struct place at, unsigned first,
                     struct gir_value *old)
{
   load(a, at, old);
   struct gir_value next = gir_atomic_result(a, first, old);
   store_lanes(a, at, &next, 0x1);
   old->undefined |= is_helper(a);
}

static void perform(const struct gir_step *a, struct place place, unsigned first_data,
                    struct gir_value *value)
{
   if (gir_intrinsic_infos[a->instr->op].properties & GIR_CAN_ELIMINATE) {
      load(a, place, value);
   } else if (a->instr->num_components) {
      exchange(a, place, first_data, value);
   } else {
      struct gir_value stored;
      gir_frame_read(a->interp->frame, src_of(a, 0), a->invocation, &stored);
      store_lanes(a, place, &stored, a->indices.write_mask);
   }
}

bool gir_exec_buffer_access(const struct gir_step *a, struct gir_value *value)
{
   const struct gir_run *run = a->interp->run;
   switch (a->instr->op) {
   case GIR_INTRINSIC_load_ubo_vec4:
   case GIR_INTRINSIC_load_ubo: load(a, at_address(a, uniform_buffer(a)), value); break;
   case GIR_INTRINSIC_load_ssbo:
   case GIR_INTRINSIC_store_ssbo:
   case GIR_INTRINSIC_ssbo_atomic:
   case GIR_INTRINSIC_ssbo_atomic_swap:
      perform(a, at_address(a, binding_of(a, run->ssbos)), 1, value);
      break;
   case GIR_INTRINSIC_load_shared:
   case GIR_INTRINSIC_store_shared:
   case GIR_INTRINSIC_shared_atomic:
   case GIR_INTRINSIC_shared_atomic_swap:
      perform(a, at_address(a, (struct place){ run->shared, .known = true }), 1, value);
      break;
   case GIR_INTRINSIC_load_counter:
   case GIR_INTRINSIC_counter_atomic:
   case GIR_INTRINSIC_counter_atomic_swap: perform(a, counter(a), 0, value); break;
   case GIR_INTRINSIC_get_ssbo_size: {
      struct place place = binding_of(a, run->ssbos);
      value->lanes[0] = (uint32_t)(WORD_BYTES * place.buffer.count);
      value->undefined = !place.known;
      break;
   }
   default: return false;
   }
   return true;
}
