/* As in SPIR-V, memory at different bindings does not alias. */
#include "dxil_tess/tess/effects.h"

#include "dxil_tess/tess/outputs.h"

/* Beyond this many, the last write grows to cover the rest. */
enum { MAX_WRITES_TOLD_APART = 64, WORD_BYTES = 4 };

struct span {
   uint64_t first, end;
};

static const struct span everything = { 0, UINT64_MAX };

struct footprint {
   unsigned memory; /* enum gir_memory */
   struct span bindings, addresses;
   gir_def start; /* of a write: it cannot have run before this instruction */
};

struct writes {
   struct footprint items[MAX_WRITES_TOLD_APART];
   unsigned count;
};

static unsigned memory_of(const struct gir_instr *instr)
{
   if (instr->type != GIR_INSTR_INTRINSIC)
      return 0;
   switch (instr->op) {
   case GIR_INTRINSIC_load_ssbo:
   case GIR_INTRINSIC_store_ssbo:
   case GIR_INTRINSIC_ssbo_atomic:
   case GIR_INTRINSIC_ssbo_atomic_swap: return GIR_MEMORY_SSBO;
   case GIR_INTRINSIC_load_counter:
   case GIR_INTRINSIC_counter_atomic:
   case GIR_INTRINSIC_counter_atomic_swap: return GIR_MEMORY_COUNTER;
   case GIR_INTRINSIC_image_load:
   case GIR_INTRINSIC_image_store:
   case GIR_INTRINSIC_image_atomic:
   case GIR_INTRINSIC_image_atomic_swap: return GIR_MEMORY_IMAGE;
   default: return 0;
   }
}

bool dxil_writes_memory(const struct gir_instr *instr)
{
   return memory_of(instr) && instr->op != GIR_INTRINSIC_load_ssbo &&
          instr->op != GIR_INTRINSIC_load_counter && instr->op != GIR_INTRINSIC_image_load;
}

static struct footprint footprint_of(const struct gir_impl *impl, const struct gir_instr *instr)
{
   struct gir_indices indices = gir_unpack_indices(impl, instr);
   struct span named = { indices.base, (uint64_t)indices.base + indices.range };
   struct footprint footprint = { memory_of(instr), named, everything };
   struct gir_src address = gir_srcs(impl, instr)[!instr->num_components];

   if (footprint.memory == GIR_MEMORY_COUNTER) {
      footprint.bindings = (struct span){ indices.binding, indices.binding + 1ull };
      footprint.addresses = named;
   } else if (footprint.memory == GIR_MEMORY_SSBO && gir_is_const(impl, address)) {
      uint64_t first = gir_const_bits(impl, address, 0);
      unsigned words = GIR_MAX(instr->num_components, gir_bit_width(indices.write_mask));
      footprint.addresses = (struct span){ first, first + WORD_BYTES * words };
   }
   return footprint;
}

static bool overlap(struct span a, struct span b)
{
   return a.first < b.end && b.first < a.end;
}

static void list_writes(const struct gir_rewriter *rw, struct writes *writes)
{
   writes->count = 0;
   gir_for_each_def (def, rw->old) {
      const struct gir_instr *instr = gir_instr(rw->old, def);
      if (!dxil_writes_memory(instr))
         continue;
      if (writes->count == MAX_WRITES_TOLD_APART) {
         struct footprint *last = &writes->items[writes->count - 1];
         last->memory |= memory_of(instr);
         last->bindings = last->addresses = everything;
         continue;
      }
      gir_def loop = dxil_outermost_repeat(&rw->blocks, def);
      writes->items[writes->count] = footprint_of(rw->old, instr);
      writes->items[writes->count++].start = loop ? loop : def;
   }
}

static bool observes(const struct gir_impl *impl, gir_def def, const struct writes *writes,
                     bool ever)
{
   const struct gir_instr *instr = gir_instr(impl, def);
   if (!memory_of(instr) || dxil_writes_memory(instr))
      return memory_of(instr);

   struct footprint read = footprint_of(impl, instr);
   for (const struct footprint *write = writes->items; write < GIR_END(*writes); write++) {
      if ((ever || write->start < def) && write->memory & read.memory &&
          overlap(write->bindings, read.bindings) && overlap(write->addresses, read.addresses))
         return true;
   }
   return false;
}

gir_def dxil_find_observer(const struct gir_rewriter *rw, const uint16_t *needed, bool ever)
{
   struct writes writes;
   list_writes(rw, &writes);
   for (gir_def def = 1; writes.count && def < rw->old->instrs.count; def++) {
      if (needed[def] && observes(rw->old, def, &writes, ever))
         return def;
   }
   return 0;
}

bool dxil_barrier_orders_memory(const struct gir_rewriter *rw, const uint16_t *needed)
{
   struct writes writes;
   list_writes(rw, &writes);

   gir_def first = rw->old->instrs.count, last = 0;
   gir_for_each_def (def, rw->old) {
      if (!needed[def] || !observes(rw->old, def, &writes, true))
         continue;
      gir_def loop = dxil_outermost_repeat(&rw->blocks, def);
      first = GIR_MIN(first, loop ? loop : def);
      last = GIR_MAX(last, loop ? gir_partner(&rw->blocks, loop) : def);
   }
   for (gir_def def = first; def < last; def++) {
      if (gir_is_intrinsic(gir_instr(rw->old, def), GIR_INTRINSIC_control_barrier))
         return true;
   }
   return false;
}
