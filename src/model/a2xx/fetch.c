/* Runs a fetch. Its result is stored at once; the serialize rules keep anything from seeing that.
 */
#include "model/a2xx/machine.h"
#include "util/half.h"

#include <math.h>

#define LARGEST_INDEX 0xffffff

/* A fetch's operand in every thread, swizzled, and its results before their selectors. */
struct transfer {
   unsigned active;
   struct a2xx_value sources[A2XX_THREADS], results[A2XX_THREADS];
   unsigned source_lanes; /* how many of them it has read */
};

static int64_t sign_extend(uint32_t value, unsigned bits)
{
   int64_t sign = INT64_C(1) << (bits - 1);
   return (value ^ sign) - sign;
}

/* A word that is not wholly inside the buffer reads as 0. */
static uint32_t read_word(struct a2xx_bytes buffer, uint64_t address)
{
   uint32_t word = 0;
   for (unsigned i = 0; i < 4 && address + 4 <= buffer.size; i++)
      word |= (uint32_t)buffer.data[address + i] << 8 * i;
   return word;
}

static float convert(const struct a2xx_vertex_fields *vertex, uint32_t raw, unsigned bits)
{
   if (a2xx_formats[vertex->format].is_float)
      return bits == 16 ? gir_half_to_float(raw) : gir_bits_float(raw);

   double value = (double)(vertex->is_signed ? sign_extend(raw, bits) : raw),
          range = ldexp(1, (int)bits);
   if (vertex->integer)
      return (float)value;
   if (!vertex->is_signed)
      return (float)(value / (range - 1));
   return (float)(vertex->signed_mode ? (2 * value + 1) / (range - 1)
                                      : fmax(value / (range / 2 - 1), -1));
}

static struct a2xx_value read_element(const struct a2xx_vertex_fields *vertex,
                                      struct a2xx_bytes buffer, uint32_t index)
{
   const struct a2xx_format_info *format = &a2xx_formats[vertex->format];
   uint64_t address = (uint64_t)index * vertex->stride + vertex->offset;
   struct a2xx_value value = { .poison = 0xf & ~gir_mask(format->lanes) };
   for (unsigned lane = 0, first_bit = 0; lane < format->lanes; lane++) {
      unsigned bits = format->bits ? format->bits : lane < 3 ? 10 : 2;
      uint32_t word = read_word(buffer, address + (uint64_t)(first_bit / 32) * 4);
      uint32_t raw = word >> first_bit % 32 & UINT32_MAX >> (32 - bits);
      value.lanes[lane] =
         ldexpf(convert(vertex, raw, bits), (int)sign_extend(vertex->exp_adjust, 6));
      first_bit += bits;
   }
   return value;
}

static void fetch_vertices(struct a2xx_machine *m, const struct a2xx_fetch *fetch,
                           struct transfer *transfer)
{
   struct a2xx_bytes buffer = { 0 };
   if (m->draw->vertex_buffer)
      buffer = m->draw->vertex_buffer(m->draw->data, fetch->slot, fetch->vertex.buffer);
   if (!buffer.data)
      a2xx_fault(m, A2XX_FAULT_RANGE, "there is no buffer[%u, %u]", fetch->slot,
                 fetch->vertex.buffer);

   gir_for_each_bit (t, transfer->active) {
      float index = transfer->sources[t].lanes[0];
      if (transfer->sources[t].poison & 1)
         a2xx_fault(m, A2XX_FAULT_POISON, "the vertex index is undefined");
      else if (!(index >= 0 && index <= LARGEST_INDEX))
         a2xx_fault(m, A2XX_FAULT_RANGE, "there is no vertex %g", index);
      else if (buffer.data)
         transfer->results[t] = read_element(&fetch->vertex, buffer, (uint32_t)index);
   }
}

/* Along the pixel's own row or column. The GPU may give one for the whole quad, as GL allows. */
static struct a2xx_value quad_gradient(struct a2xx_machine *m, const struct transfer *transfer,
                                       unsigned t, bool down)
{
   unsigned step = down ? 2 : 1;
   const struct a2xx_value *from = &transfer->sources[t & ~step],
                           *to = &transfer->sources[t | step];
   struct a2xx_value gradient = { .poison = from->poison | to->poison };
   for (unsigned lane = 0; lane < 4; lane++)
      gradient.lanes[lane] = to->lanes[lane] - from->lanes[lane];
   m->group->missed_a_neighbour |= transfer->active && transfer->active != m->present;
   return gradient;
}

static void get_gradients(struct a2xx_machine *m, struct transfer *transfer)
{
   gir_for_each_bit (t, transfer->active) {
      struct a2xx_value across = quad_gradient(m, transfer, t, false),
                        down = quad_gradient(m, transfer, t, true);
      transfer->results[t] = (struct a2xx_value){
         { across.lanes[0], down.lanes[0], across.lanes[1], down.lanes[1] },
         (across.poison & 1) | (down.poison & 1) << 1 | (across.poison & 2) << 1 |
            (down.poison & 2) << 2,
      };
   }
}

static const struct a2xx_value *read_latch(struct a2xx_machine *m, unsigned t,
                                           enum a2xx_latch latch)
{
   if (!(m->set_latches >> latch & 1))
      a2xx_fault(m, A2XX_FAULT_POISON, "this needs a %s just before it",
                 a2xx_fetch_ops[A2XX_FETCH_SET_LOD + latch].name);
   return &m->threads[t].latches[latch];
}

/* Gives the coordinates that poison has reached. A neighbour's is left out: it could at most pick
 * another level, as it does wherever a lookup stands in a branch. */
static unsigned describe_thread(struct a2xx_machine *m, const struct transfer *transfer, unsigned t,
                                struct a2xx_lookup *lookup)
{
   const struct a2xx_texture_fields *texture = &lookup->fetch->texture;
   unsigned poison = transfer->sources[t].poison;
   memcpy(lookup->coords[t], transfer->sources[t].lanes, sizeof(lookup->coords[t]));

   lookup->lod[t] = (float)sign_extend(texture->lod_bias, 7) / 16;
   if (texture->register_lod) {
      const struct a2xx_value *lod = read_latch(m, t, A2XX_LATCH_LOD);
      lookup->lod[t] += lod->lanes[0];
      poison |= lod->poison & 1;
   }
   for (unsigned down = 0; texture->computed_lod && down < 2; down++) {
      struct a2xx_value gradient = texture->register_gradients
                                      ? *read_latch(m, t, A2XX_LATCH_ACROSS + down)
                                      : quad_gradient(m, transfer, t, down);
      memcpy(lookup->gradients[t][down], gradient.lanes, sizeof(lookup->gradients[t][down]));
      poison |= texture->register_gradients ? gradient.poison : 0;
   }
   return poison;
}

static void sample(struct a2xx_machine *m, const struct a2xx_fetch *fetch,
                   struct transfer *transfer)
{
   struct a2xx_lookup lookup = { fetch, transfer->active };
   unsigned poison[A2XX_THREADS] = { 0 };
   gir_for_each_bit (t, m->present)
      poison[t] = describe_thread(m, transfer, t, &lookup);
   m->set_latches = 0;

   float texels[A2XX_THREADS][4] = { 0 };
   transfer->source_lanes = m->draw->sample ? m->draw->sample(m->draw->data, &lookup, texels) : 0;
   if (!transfer->source_lanes)
      a2xx_fault(m, A2XX_FAULT_RANGE, "there is no texture[%u]", fetch->slot);

   gir_for_each_bit (t, transfer->active) {
      memcpy(transfer->results[t].lanes, texels[t], sizeof(texels[t]));
      transfer->results[t].poison = poison[t] & gir_mask(transfer->source_lanes) ? 0xf : 0;
   }
}

static void set_latch(struct a2xx_machine *m, enum a2xx_latch latch,
                      const struct transfer *transfer)
{
   gir_for_each_bit (t, m->present)
      m->threads[t].latches[latch] = transfer->active >> t & 1 ? transfer->sources[t] : A2XX_POISON;
   m->set_latches |= 1u << latch;
}

static struct a2xx_value select_lanes(const struct a2xx_fetch *fetch,
                                      const struct a2xx_value *result)
{
   struct a2xx_value value = { 0 };
   for (unsigned lane = 0; lane < 4; lane++) {
      unsigned select = fetch->select[lane];
      value.lanes[lane] = select < 4 ? result->lanes[select] : (float)(select == A2XX_SELECT_1);
      value.poison |= (result->poison >> select & 1) << lane;
   }
   return value;
}

void a2xx_run_fetch(struct a2xx_machine *m, const struct a2xx_fetch *fetch)
{
   unsigned src = a2xx_resolve_reg(m, fetch->src, fetch->src_relative);
   struct transfer transfer = {
      .active = fetch->predicated ? a2xx_threads_where(m, fetch->condition) : m->present,
      .source_lanes = a2xx_fetch_ops[fetch->op].sources,
   };
   gir_for_each_bit (t, m->present)
      transfer.sources[t] = a2xx_swizzle(&m->threads[t].regs[src], fetch->swizzle);

   switch (fetch->op) {
   case A2XX_FETCH_VERTEX: fetch_vertices(m, fetch, &transfer); break;
   case A2XX_FETCH_TEXTURE: sample(m, fetch, &transfer); break;
   case A2XX_FETCH_GET_GRADIENTS: get_gradients(m, &transfer); break;
   default: set_latch(m, fetch->op - A2XX_FETCH_SET_LOD, &transfer); break;
   }

   unsigned dest = a2xx_resolve_reg(m, fetch->dest, fetch->dest_relative),
            mask = a2xx_fetch_mask(fetch);
   unsigned read = a2xx_source_lanes(fetch->swizzle, gir_mask(transfer.source_lanes));
   a2xx_check_read(m, src, read);
   a2xx_check_write(m, dest, mask, fetch);
   m->outstanding.read[fetch->op == A2XX_FETCH_VERTEX][src] |= read;
   m->outstanding.written[dest] |= mask;

   gir_for_each_bit (t, transfer.active) {
      struct a2xx_value value = select_lanes(fetch, &transfer.results[t]);
      a2xx_write(&m->threads[t].regs[dest], &value, mask);
   }
}
