/* The units that reach outside the registers: varying, sampler, uniform and store. */
#include "model/utgard/arith.h"
#include "model/utgard/machine.h"

#define NO_SLOT UINT32_MAX

static bool has_slot(struct pp_model *m, const char *table, unsigned slot_count, float slot)
{
   if (slot >= (float)slot_count)
      pp_fault(m, PP_FAULT_RANGE, "%s %g is read, but there are only %u", table, slot, slot_count);
   return slot < (float)slot_count;
}

/* Adds each active thread's run-time index to `first`. Gives the threads that are in the table. */
static uint64_t find_slots(struct pp_model *m, const char *table, unsigned slot_count,
                           unsigned first, struct pp_src index, uint32_t *slots)
{
   const struct pp_row *offsets = pp_read_defined(m, index, "an index");
   uint64_t found = 0, strict = m->draw->lenient ? 0 : ~m->group->helpers;
   for (uint64_t left = m->active; left; left &= left - 1) {
      unsigned t = __builtin_ctzll(left);
      float offset = pp_quad_of(offsets, t / 4)[t % 4], slot = (float)first + offset;
      bool natural = offset >= 0 && offset == floorf(offset);
      if (natural && slot < (float)slot_count) {
         slots[t] = (uint32_t)slot;
         found |= UINT64_C(1) << t;
      } else if (strict >> t & 1 && (!natural || has_slot(m, table, slot_count, slot))) {
         pp_fault(m, PP_FAULT_RANGE, "a run-time index of %g is unproven", offset);
      }
   }
   return found;
}

/* Makes a register ready for the threads in `defined` to fill in one by one. */
static void start_gathering(const struct pp_model *m, struct pp_row rows[4], uint64_t defined)
{
   for (unsigned lane = 0; lane < 4; lane++) {
      pp_fill(&rows[lane], float4_all(PP_JUNK), ~defined);
      pp_spread(m, &rows[lane]);
   }
}

static void read_inputs(struct pp_model *m, unsigned first, unsigned lanes, struct pp_row rows[4])
{
   gir_for_each_bit (lane, lanes) {
      m->group->read_input(m->group->input_data, first + lane, rows[lane].quads);
      rows[lane] = (struct pp_row){ rows[lane].quads, ~0u };
   }
}

static void read_indexed_varying(struct pp_model *m, const struct pp_varying *varying,
                                 unsigned slot_count, struct pp_row rows[4])
{
   uint32_t slots[PP_GROUP_QUADS * PP_QUAD_THREADS], wanted = 0;
   uint64_t found = find_slots(m, "varying slot", slot_count, varying->index, varying->src, slots);
   for (uint64_t left = found; left; left &= left - 1)
      wanted |= 1u << slots[__builtin_ctzll(left)];

   struct pp_row *values = pp_register(m, PP_REG_RESULT);
   start_gathering(m, rows, found);
   gir_for_each_bit (slot, wanted) {
      read_inputs(m, 4 * slot, 0xf, values);
      for (uint64_t left = found; left; left &= left - 1) {
         unsigned t = __builtin_ctzll(left);
         for (unsigned lane = 0; lane < 4 && slots[t] == slot; lane++)
            rows[lane].quads[t / 4][t % 4] = values[lane].quads[t / 4][t % 4];
      }
   }
}

static void read_varying(struct pp_model *m, const struct pp_varying *varying,
                         struct pp_row rows[4])
{
   unsigned slot_count = GIR_MIN(m->draw->varying_slots, PP_VARYING_SLOTS);
   unsigned count = pp_varying_lanes(varying), first = varying->index * count, slot = first / 4;
   bool sampled = pp_uses(m->step->instr, PP_UNIT_SAMPLER);
   if (varying->src.reg != PP_REG_NONE)
      read_indexed_varying(m, varying, slot_count, rows);
   else if (m->draw->lenient ? slot < slot_count
                             : has_slot(m, "varying slot", slot_count, (float)slot))
      read_inputs(m, first, sampled ? gir_mask(count) : varying->mask, rows);
}

static void divide(const struct pp_model *m, struct pp_row rows[4], unsigned divisor)
{
   for (unsigned lane = 0; lane < divisor; lane++) {
      pp_spread(m, &rows[lane]);
      rows[lane].poison |= rows[divisor].poison;
      for (unsigned q = m->first; q < m->end; q++)
         rows[lane].quads[q] /= pp_quad_of(&rows[divisor], q);
   }
   for (unsigned lane = divisor; lane < 4; lane++)
      rows[lane].poison = PP_ALL_THREADS;
}

static void round_row(const struct pp_model *m, struct pp_row *to, struct pp_row from)
{
   bool wide = m->draw->wide;
   float4 *quads = to->quads;
   *to = (struct pp_row){ quads, from.varies, from.poison };
   pp_for_each_quad (q, m, from.varies)
      quads[q] = pp_round(from.quads[q], wide);
}

void pp_run_varying(struct pp_model *m)
{
   const struct pp_varying *varying = &m->step->instr->varying;
   struct pp_row *rows = pp_register(m, PP_REG_COORDINATE), *result = pp_register(m, PP_REG_RESULT);
   for (unsigned lane = 0; lane < 4; lane++) {
      pp_fill_poison(&rows[lane]);
      if (pp_source_reads_reg(varying->source))
         pp_copy(m, &rows[lane],
                 &pp_register(m, varying->src.reg)[pp_src_lane(varying->src, lane)]);
   }

   switch (varying->source) {
   case PP_SOURCE_FRAGCOORD: read_inputs(m, PP_INPUT_FRAGCOORD, varying->mask, rows); break;
   case PP_SOURCE_POINTCOORD: read_inputs(m, PP_INPUT_POINTCOORD, varying->mask, rows); break;
   case PP_SOURCE_FACING: read_inputs(m, PP_INPUT_FACING, varying->mask, rows); break;
   default:
      if (!pp_source_reads_reg(varying->source))
         read_varying(m, varying, rows);
   }
   if (varying->source == PP_SOURCE_VAR_DIV_Z || varying->source == PP_SOURCE_REG_DIV_Z)
      divide(m, rows, 2);
   if (varying->source == PP_SOURCE_VAR_DIV_W || varying->source == PP_SOURCE_REG_DIV_W)
      divide(m, rows, 3);

   gir_for_each_bit (lane, varying->dest == PP_REG_NONE ? 0 : varying->mask) {
      round_row(m, result, rows[lane]);
      pp_move(m, &pp_register(m, varying->dest)[lane], result);
   }
}

static inline void transpose(const float4 in[4], float4 out[4])
{
   float4 a = in[0], b = in[1], c = in[2], d = in[3];
   float4 low_ab = { a[0], b[0], a[1], b[1] }, high_ab = { a[2], b[2], a[3], b[3] };
   float4 low_cd = { c[0], d[0], c[1], d[1] }, high_cd = { c[2], d[2], c[3], d[3] };
   out[0] = (float4){ low_ab[0], low_ab[1], low_cd[0], low_cd[1] };
   out[1] = (float4){ low_ab[2], low_ab[3], low_cd[2], low_cd[3] };
   out[2] = (float4){ high_ab[0], high_ab[1], high_cd[0], high_cd[1] };
   out[3] = (float4){ high_ab[2], high_ab[3], high_cd[2], high_cd[3] };
}

/* Gives the number of coordinates that were used. */
static unsigned sample_quad(struct pp_model *m, struct pp_lookup *lookup, unsigned q, float4 lod)
{
   const struct pp_row *rows = pp_register(m, PP_REG_COORDINATE);
   float4 lanes[] = { pp_quad_of(&rows[0], q), pp_quad_of(&rows[1], q), pp_quad_of(&rows[2], q),
                      pp_quad_of(&rows[3], q) };
   transpose(lanes, (float4 *)lookup->coords);
   memcpy(lookup->lod, &lod, sizeof(lod));
   gir_for_each_bit (t, ~lookup->threads & 0xf) {
      memcpy(lookup->coords[t], lookup->coords[gir_first_bit(lookup->threads)], sizeof(float[4]));
      lookup->lod[t] = lod[gir_first_bit(lookup->threads)];
      m->group->guesses |= lookup->lod_mode == PP_LOD_EXPLICIT ? 0 : PP_GUESS_LOD;
   }

   float texels[PP_QUAD_THREADS][4] = { 0 };
   unsigned used = m->draw->sample ? m->draw->sample(m->draw->sample_data, lookup, texels) : 0;
   transpose((const float4 *)texels, lanes);
   for (unsigned lane = 0; lane < 4; lane++)
      pp_register(m, PP_REG_TEXTURE)[lane].quads[q] = pp_round(lanes[lane], m->draw->wide);
   return used;
}

void pp_run_sampler(struct pp_model *m)
{
   const struct pp_sampler *sampler = &m->step->instr->sampler;
   const struct pp_row *lod = sampler->lod_mode == PP_LOD_AUTO
                                 ? NULL
                                 : pp_read_defined(m, sampler->lod, "a level of detail");
   struct pp_lookup lookup = { sampler->index, sampler->type == PP_SAMPLER_CUBE,
                               sampler->lod_mode };
   unsigned used = 1;
   for (unsigned q = m->first; q < m->end && used; q++) {
      if ((lookup.threads = m->active >> 4 * q & 0xf))
         used = sample_quad(m, &lookup, q, lod ? pp_quad_of(lod, q) : float4_all(0));
   }
   if (!used)
      pp_fault(m, PP_FAULT_RANGE, "there is no texture %u of this kind", lookup.texture);

   for (unsigned lane = 0; lane < 4; lane++) {
      struct pp_row *texels = &pp_register(m, PP_REG_TEXTURE)[lane];
      *texels = (struct pp_row){ texels->quads, ~0u };
      if (lane < used && pp_register(m, PP_REG_COORDINATE)[lane].poison & m->active)
         pp_fault(m, PP_FAULT_POISON, "an undefined value is used as a texture coordinate");
   }
}

static float4 uniform(const struct pp_draw *draw, unsigned slot)
{
   float4 value;
   for (unsigned lane = 0; lane < 4; lane++)
      value[lane] = draw->uniforms ? draw->uniforms[slot][lane]
                                   : gir_half_to_float(draw->half_uniforms[slot][lane]);
   return pp_round(value, draw->wide);
}

static void load_indexed_uniform(struct pp_model *m, const struct pp_access *load,
                                 struct pp_row rows[4])
{
   uint32_t slots[PP_GROUP_QUADS * PP_QUAD_THREADS], loaded = NO_SLOT;
   uint64_t found =
      find_slots(m, "uniform", m->draw->uniform_count, load->index, load->offset, slots);
   start_gathering(m, rows, found);
   float4 value = { 0 };
   for (uint64_t left = found; left; left &= left - 1) {
      unsigned t = __builtin_ctzll(left);
      if (slots[t] != loaded)
         value = uniform(m->draw, loaded = slots[t]);
      for (unsigned lane = 0; lane < 4; lane++)
         rows[lane].quads[t / 4][t % 4] = value[lane];
   }
}

static struct pp_row *stack_slot(const struct pp_model *m, const struct pp_access *access)
{
   return &m->stack[(size_t)4 * (pp_stack_depth(access) - 1)];
}

void pp_run_load(struct pp_model *m)
{
   const struct pp_access *load = &m->step->instr->uniform;
   struct pp_row *rows = pp_register(m, PP_REG_UNIFORM);
   if (load->space == PP_SPACE_STACK) {
      for (unsigned lane = 0; lane < 4; lane++)
         pp_copy(m, &rows[lane], &stack_slot(m, load)[lane]);
   } else if (load->has_offset) {
      load_indexed_uniform(m, load, rows);
   } else if (has_slot(m, "uniform", m->draw->uniform_count, load->index)) {
      float4 value = uniform(m->draw, load->index);
      for (unsigned lane = 0; lane < 4; lane++)
         pp_fill(&rows[lane], float4_all(value[lane]), 0);
   }
}

void pp_run_store(struct pp_model *m)
{
   const struct pp_access *store = &m->step->instr->store;
   struct pp_row *rows = stack_slot(m, store) + (pp_first_lane(store) & 3);
   for (unsigned lane = 0; lane < pp_access_lanes(store); lane++)
      pp_copy(m, &rows[lane], &pp_register(m, store->src.reg)[lane]);
}
