/* The units that reach outside the registers: varying, sampler, uniform and store. */
#include "model/utgard/arith.h"
#include "model/utgard/machine.h"

/* The first `count` of `lanes`; the rest is poison. */
static struct pp_value value_of(const float *lanes, unsigned count)
{
   struct pp_value value = { .poison = 0xf & ~gir_mask(count) };
   memcpy(value.lanes, lanes, count * sizeof(*lanes));
   return value;
}

static struct pp_value rounded(const struct pp_machine *m, struct pp_value value)
{
   for (unsigned i = 0; i < 4; i++)
      value.lanes[i] = pp_round(value.lanes[i], m->draw->wide);
   return value;
}

/* Adds the run-time index, if there is one, to `slot`. False if that leaves the table. */
static bool find_slot(struct pp_machine *m, const struct pp_thread *thread, const char *table,
                      unsigned slot_count, const struct pp_src *index, unsigned *slot)
{
   float offset = index ? pp_read_defined(m, thread, *index, "an index") : 0;
   float wanted = (float)*slot + offset;
   bool natural = offset >= 0 && offset == floorf(offset);
   if (natural && wanted < (float)slot_count) {
      *slot = (unsigned)wanted;
      return true;
   }

   if (index && thread->fragment->helper)
      return false;
   if (natural)
      pp_fault(m, PP_FAULT_RANGE, "%s %g is read, but there are only %u", table, wanted,
               slot_count);
   else
      pp_fault(m, PP_FAULT_RANGE, "a run-time index of %g is unproven", offset);
   return false;
}

static struct pp_value interpolated(struct pp_machine *m, const struct pp_thread *thread)
{
   const struct pp_varying *varying = &m->step->instr->varying;
   unsigned lanes = pp_varying_lanes(varying), first = varying->index * lanes, slot = first / 4;
   if (!find_slot(m, thread, "varying slot", GIR_MIN(m->draw->varying_slots, PP_VARYING_SLOTS),
                  varying->src.reg == PP_REG_NONE ? NULL : &varying->src, &slot))
      return PP_POISON;
   return value_of(&thread->fragment->varyings[slot][first % 4], lanes);
}

static struct pp_value divided(struct pp_value value, unsigned divisor)
{
   for (unsigned i = 0; i < divisor; i++)
      value.lanes[i] /= value.lanes[divisor];
   value.poison |= value.poison >> divisor & 1 ? 0xf : 0xf & ~gir_mask(divisor);
   return value;
}

static struct pp_value varying_result(struct pp_machine *m, const struct pp_thread *thread)
{
   const struct pp_varying *varying = &m->step->instr->varying;
   const struct pp_fragment *fragment = thread->fragment;
   switch (varying->source) {
   case PP_SOURCE_FRAGCOORD: return value_of(fragment->fragcoord, 4);
   case PP_SOURCE_POINTCOORD: return value_of(fragment->pointcoord, 2);
   case PP_SOURCE_FACING: return value_of(&(float){ fragment->front_facing }, 1);
   default: break;
   }

   struct pp_value value = pp_source_reads_reg(varying->source)
                              ? pp_swizzle(&thread->regs[varying->src.reg], varying->src)
                              : interpolated(m, thread);
   switch (varying->source) {
   case PP_SOURCE_VAR_DIV_Z:
   case PP_SOURCE_REG_DIV_Z: return divided(value, 2);
   case PP_SOURCE_VAR_DIV_W:
   case PP_SOURCE_REG_DIV_W: return divided(value, 3);
   default: return value;
   }
}

void pp_run_varying(struct pp_machine *m)
{
   const struct pp_varying *varying = &m->step->instr->varying;
   gir_for_each_bit (t, m->active) {
      struct pp_thread *thread = &m->threads[t];
      thread->coordinate = varying_result(m, thread);
      if (varying->dest != PP_REG_NONE) {
         struct pp_value value = rounded(m, thread->coordinate);
         pp_write(&thread->regs[varying->dest], &value, varying->mask);
      }
   }
}

void pp_run_sampler(struct pp_machine *m)
{
   const struct pp_sampler *sampler = &m->step->instr->sampler;
   struct pp_lookup lookup = { sampler->index, sampler->type == PP_SAMPLER_CUBE, sampler->lod_mode,
                               m->active };
   unsigned poison = 0;
   for (unsigned t = 0; t < PP_QUAD_THREADS; t++) {
      const struct pp_thread *thread =
         &m->threads[m->active >> t & 1 ? t : gir_first_bit(m->active)];
      memcpy(lookup.coords[t], thread->coordinate.lanes, sizeof(lookup.coords[t]));
      poison |= thread->coordinate.poison;
      if (sampler->lod_mode != PP_LOD_AUTO)
         lookup.lod[t] = pp_read_defined(m, thread, sampler->lod, "a level of detail");
   }
   if (m->active != gir_mask(PP_QUAD_THREADS) && sampler->lod_mode != PP_LOD_EXPLICIT)
      m->quad->guesses |= PP_GUESS_LOD;

   float texels[PP_QUAD_THREADS][4] = { 0 };
   unsigned coords = m->draw->sample ? m->draw->sample(m->draw->sample_data, &lookup, texels) : 0;
   if (!coords)
      pp_fault(m, PP_FAULT_RANGE, "there is no texture %u of this kind", lookup.texture);
   if (poison & gir_mask(coords))
      pp_fault(m, PP_FAULT_POISON, "an undefined value is used as a texture coordinate");

   gir_for_each_bit (t, m->active)
      m->threads[t].regs[PP_REG_TEXTURE] = rounded(m, value_of(texels[t], 4));
}

static struct pp_value loaded(struct pp_machine *m, const struct pp_thread *thread)
{
   const struct pp_access *load = &m->step->instr->uniform;
   if (load->space == PP_SPACE_STACK)
      return thread->stack[pp_stack_depth(load) - 1];

   unsigned slot = load->index;
   if (!find_slot(m, thread, "uniform", m->draw->uniform_count,
                  load->has_offset ? &load->offset : NULL, &slot))
      return PP_POISON;
   return rounded(m, value_of(m->draw->uniforms[slot], 4));
}

void pp_run_load(struct pp_machine *m)
{
   gir_for_each_bit (t, m->active)
      m->threads[t].regs[PP_REG_UNIFORM] = loaded(m, &m->threads[t]);
}

void pp_run_store(struct pp_machine *m)
{
   const struct pp_access *store = &m->step->instr->store;
   unsigned first = pp_first_lane(store) & 3;
   struct pp_src shift_up = { .swizzle = (uint8_t)(PP_SWIZZLE_XYZW << 2 * first) };
   gir_for_each_bit (t, m->active) {
      struct pp_thread *thread = &m->threads[t];
      struct pp_value value = pp_swizzle(&thread->regs[store->src.reg], shift_up);
      pp_write(&thread->stack[pp_stack_depth(store) - 1], &value,
               gir_mask(pp_access_lanes(store)) << first);
   }
}
