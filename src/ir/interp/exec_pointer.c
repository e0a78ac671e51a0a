/* The intrinsics on a kernel's pointers, byte by byte. Here an address has the number of a block of
 * memory in its high bits, so it is the same in every address space, and 0 leads nowhere. */
#include "ir/bytes.h"
#include "ir/interp/step.h"

enum block { NOWHERE, TEMPORARIES, UNIFORMS, SHARED, FIRST_SSBO };

struct place {
   uint64_t block, offset;
};

static unsigned offset_bits(unsigned address_bits)
{
   return address_bits == 64 ? 32 : 20;
}

static void give_address(const struct gir_step *a, struct place place, struct gir_value *value)
{
   unsigned bits = a->instr->bit_size;
   value->lanes[0] = gir_lane_from_int(place.block << offset_bits(bits) | place.offset, bits);
}

static struct place place_of_variable(const struct gir_step *a)
{
   uint64_t bits;
   read_scalar(a, 0, &bits);
   struct gir_pointer pointer = gir_bits_pointer(bits);
   return pointer.mode == GIR_MODE_UNIFORM
             ? (struct place){ UNIFORMS, (uint64_t)pointer.slot * GIR_SLOT_BYTES }
             : (struct place){ TEMPORARIES, (uint64_t)pointer.slot * GIR_WORD_BYTES };
}

static struct place read_address(const struct gir_step *a, unsigned index)
{
   static const uint8_t kinds[] = { [TEMPORARIES] = GIR_MEMORY_PRIVATE,
                                    [UNIFORMS] = GIR_MEMORY_UNIFORM,
                                    [SHARED] = GIR_MEMORY_SHARED,
                                    [FIRST_SSBO] = GIR_MEMORY_SSBO };
   uint64_t address;
   bool defined = read_scalar(a, index, &address);
   unsigned bits = offset_bits(src_of(a, index).bit_size);
   struct place place = { address >> bits, address & ((1ull << bits) - 1) };
   return defined && kinds[GIR_MIN(place.block, FIRST_SSBO)] & a->indices.memory
             ? place
             : (struct place){ NOWHERE };
}

/* One word of a block. */
struct word {
   uint32_t bits;
   bool defined;
};

static struct gir_buffer buffer_of(const struct gir_step *a, uint64_t block)
{
   const struct gir_run *run = a->interp->run;
   if (block == UNIFORMS)
      return (struct gir_buffer){ (uint32_t *)run->uniforms.words, 4 * run->uniforms.count };
   if (block == SHARED)
      return run->shared;
   return block >= FIRST_SSBO && block - FIRST_SSBO < run->ssbos.count
             ? run->ssbos.items[block - FIRST_SSBO]
             : (struct gir_buffer){ 0 };
}

static struct word get_word(const struct gir_step *a, struct place at)
{
   const struct gir_interp *interp = a->interp;
   uint64_t index = at.offset / GIR_WORD_BYTES;
   if (at.block == TEMPORARIES && index < interp->num_temps)
      return (struct word){ interp->temps[a->invocation][index * interp->temp_width],
                            interp->temps_defined[a->invocation][index] & 1 };

   struct gir_buffer buffer = buffer_of(a, at.block);
   return index < buffer.count
             ? (struct word){ buffer.words[index], !buffer.undefined || !buffer.undefined[index] }
             : (struct word){ 0 };
}

static void put_word(const struct gir_step *a, struct place at, struct word word)
{
   const struct gir_interp *interp = a->interp;
   uint64_t index = at.offset / GIR_WORD_BYTES;
   struct gir_buffer buffer = buffer_of(a, at.block);
   if (at.block == TEMPORARIES && index < interp->num_temps) {
      interp->temps[a->invocation][index * interp->temp_width] = word.bits;
      interp->temps_defined[a->invocation][index] = word.defined;
   } else if (at.block == NOWHERE || at.block == UNIFORMS || (!word.defined && !buffer.undefined)) {
      note_undefined_flow(a);
   } else if (index < buffer.count) {
      buffer.words[index] = word.bits;
      if (buffer.undefined)
         buffer.undefined[index] = !word.defined;
   }
}

static void load(const struct gir_step *a, struct place from, struct gir_value *value)
{
   for (unsigned lane = 0; lane < a->instr->num_components; lane++) {
      for (unsigned bit = 0; bit < a->instr->bit_size; bit += 8, from.offset++) {
         struct word word = get_word(a, from);
         value->lanes[lane] |= (uint64_t)(word.bits >> from.offset % GIR_WORD_BYTES * 8 & 0xff)
                               << bit;
         value->undefined |= (unsigned)!word.defined << lane;
      }
   }
}

/* Words are defined or not as a whole, so an undefined lane of less than one changes nothing. */
static void store(const struct gir_step *a, struct place to, const struct gir_value *value,
                  struct gir_src shape)
{
   for (unsigned lane = 0; lane < shape.num_components && !is_helper(a); lane++) {
      bool defined = !(value->undefined >> lane & 1);
      for (unsigned bit = 0; bit < shape.bit_size; bit += 8, to.offset++) {
         unsigned shift = to.offset % GIR_WORD_BYTES * 8;
         uint32_t others = get_word(a, to).bits & ~(0xffu << shift);
         if (defined || shape.bit_size >= 32)
            put_word(a, to,
                     (struct word){ others | (uint32_t)(value->lanes[lane] >> bit & 0xff) << shift,
                                    defined });
      }
   }
}

static void exchange(const struct gir_step *a, struct gir_value *old)
{
   struct place at = read_address(a, 0);
   load(a, at, old);
   struct gir_value next = gir_atomic_result(a, 1, old);
   store(a, at, &next, gir_undef(1, 32));
}

bool gir_exec_pointer(const struct gir_step *a, struct gir_value *value)
{
   switch (a->instr->op) {
   case GIR_INTRINSIC_deref_address: give_address(a, place_of_variable(a), value); break;
   case GIR_INTRINSIC_shared_address: give_address(a, (struct place){ SHARED }, value); break;
   case GIR_INTRINSIC_ssbo_address:
      give_address(a, (struct place){ FIRST_SSBO + a->indices.base }, value);
      break;
   case GIR_INTRINSIC_load_memory: load(a, read_address(a, 0), value); break;
   case GIR_INTRINSIC_store_memory: {
      struct gir_value stored;
      gir_frame_read(a->interp->frame, src_of(a, 0), a->invocation, &stored);
      store(a, read_address(a, 1), &stored, src_of(a, 0));
      break;
   }
   case GIR_INTRINSIC_memory_atomic:
   case GIR_INTRINSIC_memory_atomic_swap: exchange(a, value); break;
   default: return false;
   }
   return true;
}
