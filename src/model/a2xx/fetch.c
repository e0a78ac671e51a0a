/* Runs a fetch. Its result is stored at once; the serialize rules keep anything from seeing that.
 */
#include "model/a2xx/machine.h"
#include "util/half.h"

#include <math.h>

#define LARGEST_INDEX 0xffffff

/* A fetch's operand, swizzled, and its results before their selectors. */
struct transfer {
   a2xx_threads active;
   const struct a2xx_lane *sources[3];
   unsigned source_lanes; /* how many of them it has read */
   struct a2xx_vector results;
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
   if (address + sizeof(word) <= buffer.size)
      memcpy(&word, buffer.data + address, sizeof(word));
   return word;
}

static float convert(const struct a2xx_vertex_fields *vertex, uint32_t raw, unsigned bits)
{
   if (a2xx_formats[vertex->format].is_float)
      return bits == 16 ? gir_half_to_float(raw) : gir_bits_float(raw);

   double value = (double)(vertex->is_signed ? sign_extend(raw, bits) : raw),
          range = (double)(UINT64_C(1) << bits);
   if (vertex->integer)
      return (float)value;
   if (!vertex->is_signed)
      return (float)(value / (range - 1));
   return (float)(vertex->signed_mode ? (2 * value + 1) / (range - 1)
                                      : fmax(value / (range / 2 - 1), -1));
}

static void read_element(const struct a2xx_vertex_fields *vertex, struct a2xx_bytes buffer,
                         uint32_t index, struct a2xx_vector *results, unsigned thread)
{
   const struct a2xx_format_info *format = &a2xx_formats[vertex->format];
   uint64_t address = (uint64_t)index * vertex->stride + vertex->offset;
   for (unsigned lane = 0, first_bit = 0; lane < format->lanes; lane++) {
      unsigned bits = format->bits ? format->bits : lane < 3 ? 10 : 2;
      uint32_t word = read_word(buffer, address + (uint64_t)(first_bit / 32) * 4);
      float value = convert(vertex, word >> first_bit % 32 & UINT32_MAX >> (32 - bits), bits);
      if (vertex->exp_adjust)
         value = ldexpf(value, (int)sign_extend(vertex->exp_adjust, 6));
      a2xx_set_thread_value(&results->lanes[lane], thread, value);
      first_bit += bits;
   }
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
   if (transfer->sources[0]->poison & transfer->active)
      a2xx_fault(m, A2XX_FAULT_POISON, "the vertex index is undefined");

   for (unsigned t = 0; t < m->wave->thread_count && !m->wave->fault; t++) {
      float index = a2xx_thread_value(transfer->sources[0], t);
      if (!(transfer->active >> t & 1))
         continue;
      if (index >= 0 && index <= LARGEST_INDEX)
         read_element(&fetch->vertex, buffer, (uint32_t)index, &transfer->results, t);
      else
         a2xx_fault(m, A2XX_FAULT_RANGE, "there is no vertex %g", index);
   }
   for (unsigned lane = a2xx_formats[fetch->vertex.format].lanes; lane < 4; lane++)
      transfer->results.lanes[lane].poison = A2XX_ALL_THREADS;
}

/* Along the pixel's own row or column. The GPU may give one for the whole quad, as GL allows. */
static float4 gradient(float4 value, bool down)
{
   if (down)
      return (float4){ value[2], value[3], value[2], value[3] } -
             (float4){ value[0], value[1], value[0], value[1] };
   return (float4){ value[1], value[1], value[3], value[3] } -
          (float4){ value[0], value[0], value[2], value[2] };
}

/* Those threads, and their neighbours across or down. */
static a2xx_threads with_neighbours(a2xx_threads threads, bool down)
{
   a2xx_threads first = A2XX_ALL_THREADS / 0xf * (down ? 0x3 : 0x5);
   unsigned step = down ? 2 : 1;
   return threads | (threads & first) << step | (threads >> step & first);
}

static void note_gradients(struct a2xx_machine *m, a2xx_threads active)
{
   m->wave->missed_a_neighbour |= with_neighbours(with_neighbours(active, false), true) != active;
}

static void get_gradients(struct a2xx_machine *m, struct transfer *transfer)
{
   note_gradients(m, transfer->active);
   for (unsigned lane = 0; lane < 4; lane++) {
      const struct a2xx_lane *source = transfer->sources[lane / 2];
      struct a2xx_lane *result = &transfer->results.lanes[lane];
      for (unsigned q = 0; q < m->quads; q++)
         result->quads[q] = gradient(source->quads[q], lane % 2);
      result->poison = with_neighbours(source->poison, lane % 2);
   }
}

static void need_latch(struct a2xx_machine *m, bool needed, enum a2xx_latch latch)
{
   if (needed && !(m->set_latches >> latch & 1))
      a2xx_fault(m, A2XX_FAULT_POISON, "this needs a %s just before it",
                 a2xx_fetch_ops[A2XX_FETCH_SET_LOD + latch].name);
}

static void describe_quad(const struct a2xx_machine *m, const struct transfer *transfer, unsigned q,
                          struct a2xx_lookup *lookup)
{
   const struct a2xx_texture_fields *texture = &lookup->fetch->texture;
   float4 lod = float4_all((float)sign_extend(texture->lod_bias, 7) / 16);
   if (texture->register_lod)
      lod += m->latches[A2XX_LATCH_LOD][0].quads[q];
   memcpy(lookup->lod, &lod, sizeof(lod));

   for (unsigned i = 0; i < 3; i++) {
      float4 coord = transfer->sources[i]->quads[q], across = { 0 }, down = { 0 };
      if (texture->computed_lod && texture->register_gradients) {
         across = m->latches[A2XX_LATCH_ACROSS][i].quads[q];
         down = m->latches[A2XX_LATCH_DOWN][i].quads[q];
      } else if (texture->computed_lod) {
         across = gradient(coord, false);
         down = gradient(coord, true);
      }
      for (unsigned t = 0; t < A2XX_THREADS; t++) {
         lookup->coords[t][i] = coord[t];
         lookup->gradients[t][0][i] = across[t];
         lookup->gradients[t][1][i] = down[t];
      }
   }
}

/* A neighbour's poison is left out: it could at most pick another level, as it does wherever a
 * lookup stands in a branch. */
static a2xx_threads poison_of_lookup(const struct a2xx_machine *m,
                                     const struct a2xx_texture_fields *texture,
                                     const struct transfer *transfer)
{
   a2xx_threads poison = texture->register_lod ? m->latches[A2XX_LATCH_LOD][0].poison : 0;
   for (unsigned i = 0; i < transfer->source_lanes; i++) {
      poison |= transfer->sources[i]->poison;
      if (texture->computed_lod && texture->register_gradients)
         poison |= m->latches[A2XX_LATCH_ACROSS][i].poison | m->latches[A2XX_LATCH_DOWN][i].poison;
   }
   return poison;
}

static void sample(struct a2xx_machine *m, const struct a2xx_fetch *fetch,
                   struct transfer *transfer)
{
   const struct a2xx_texture_fields *texture = &fetch->texture;
   need_latch(m, texture->register_lod, A2XX_LATCH_LOD);
   need_latch(m, texture->computed_lod && texture->register_gradients, A2XX_LATCH_ACROSS);
   need_latch(m, texture->computed_lod && texture->register_gradients, A2XX_LATCH_DOWN);
   m->set_latches = 0;
   if (texture->computed_lod && !texture->register_gradients)
      note_gradients(m, transfer->active);

   struct a2xx_lookup lookup = { fetch };
   for (unsigned q = 0; q < m->quads && !m->wave->fault; q++) {
      float texels[A2XX_THREADS][4] = { 0 };
      lookup.threads = transfer->active >> A2XX_THREADS * q & 0xf;
      describe_quad(m, transfer, q, &lookup);
      transfer->source_lanes =
         m->draw->sample ? m->draw->sample(m->draw->data, &lookup, texels) : 0;
      if (!transfer->source_lanes)
         a2xx_fault(m, A2XX_FAULT_RANGE, "there is no texture[%u]", fetch->slot);
      for (unsigned i = 0; i < 4; i++)
         transfer->results.lanes[i].quads[q] =
            (float4){ texels[0][i], texels[1][i], texels[2][i], texels[3][i] };
   }

   a2xx_threads poison = poison_of_lookup(m, texture, transfer);
   for (unsigned i = 0; i < 4; i++)
      transfer->results.lanes[i].poison = poison;
}

static void set_latch(struct a2xx_machine *m, enum a2xx_latch latch,
                      const struct transfer *transfer)
{
   for (unsigned i = 0; i < transfer->source_lanes; i++) {
      a2xx_write(m, &m->latches[latch][i], transfer->sources[i], m->present);
      m->latches[latch][i].poison |= ~transfer->active;
   }
   m->set_latches |= 1u << latch;
}

static void deliver(struct a2xx_machine *m, const struct transfer *transfer, unsigned select,
                    struct a2xx_lane *dest)
{
   const struct a2xx_lane *result = select < 4 ? &transfer->results.lanes[select] : NULL;
   struct a2xx_lane value;
   value.poison = result ? result->poison : 0;
   for (unsigned q = 0; q < m->quads; q++)
      value.quads[q] = result ? a2xx_flush(result->quads[q]) : float4_all(select == A2XX_SELECT_1);
   a2xx_write(m, dest, &value, transfer->active);
}

void a2xx_run_fetch(struct a2xx_machine *m, const struct a2xx_fetch *fetch)
{
   unsigned src = a2xx_resolve_reg(m, fetch->src, fetch->src_relative);
   struct transfer transfer = {
      .active = fetch->predicated ? a2xx_threads_where(m, fetch->condition) : m->present,
      .source_lanes = a2xx_fetch_ops[fetch->op].sources,
   };
   for (unsigned i = 0; i < 3; i++)
      transfer.sources[i] = &m->wave->regs[src].lanes[a2xx_swizzle_lane(fetch->swizzle, i)];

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

   gir_for_each_bit (lane, mask)
      deliver(m, &transfer, fetch->select[lane], &m->wave->regs[dest].lanes[lane]);
}
