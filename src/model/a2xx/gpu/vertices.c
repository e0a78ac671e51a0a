/* Runs the vertex program on a draw's indices. */
#include "model/a2xx/gpu/draw.h"

#define REUSE_ENTRIES 32768 /* far more than the GPU's, which changes only the count of work */

static unsigned floats_per_vertex(const struct a2xx_vertices *vertices)
{
   return A2XX_VERTEX_PARAMETERS + 4 * vertices->parameter_count;
}

static void list_vertices(struct a2xx_gpu *gpu, const struct a2xx_draw_call *call,
                          struct a2xx_vertices *v)
{
   uint32_t offset = a2xx_register(gpu, A2XX_VGT_INDX_OFFSET);
   uint32_t min = a2xx_field(gpu, A2XX_VGT_MIN_VTX_INDX, A2XX_VERTEX_INDEX);
   uint32_t max = a2xx_field(gpu, A2XX_VGT_MAX_VTX_INDX, A2XX_VERTEX_INDEX);
   bool reuses = a2xx_field(gpu, A2XX_VGT_VERTEX_REUSE_BLOCK_CNTL, A2XX_VERTEX_REUSE_DEPTH);
   uint32_t entries = GIR_MIN(1u << gir_bit_width(call->count), REUSE_ENTRIES);

   v->indices.count = 0;
   GIR_RESERVE(gpu->arena, v->indices, call->count);
   GIR_RESERVE(gpu->arena, v->of_index, call->count);
   GIR_RESERVE(gpu->arena, v->recent, entries);
   memset(v->recent.items, 0xff, entries * sizeof(*v->recent.items));
   for (uint32_t i = 0; i < call->count; i++) {
      uint32_t index = call->indices ? 0 : i;
      if (call->indices)
         memcpy(&index, call->indices + i * call->index_bytes, call->index_bytes);
      index = a2xx_get(index + offset, A2XX_VERTEX_INDEX);
      index = GIR_MIN(GIR_MAX(index, min), max);

      uint32_t *vertex = &v->recent.items[index & (entries - 1)];
      if (!reuses || *vertex == UINT32_MAX || v->indices.items[*vertex] != index) {
         *vertex = v->indices.count++;
         v->indices.items[*vertex] = index;
      }
      v->of_index.items[i] = *vertex * floats_per_vertex(v);
   }
}

static void keep_lane(const struct a2xx_lane *lane, unsigned count, float *to, unsigned stride)
{
   for (unsigned t = 0; t < count; t++, to += stride)
      *to = lane->poison >> t & 1 ? A2XX_UNDEFINED : a2xx_thread_value(lane, t);
}

static bool shade_wave(struct a2xx_gpu *gpu, struct a2xx_vertices *v, uint32_t first)
{
   const struct a2xx_shader_stage *stage = &gpu->scratch->stages[A2XX_STAGE_VERTEX];
   struct a2xx_wave *wave = gpu->scratch->waves;
   struct a2xx_lane *index = wave->regs[0].lanes, *number = wave->regs[A2XX_VERTEX_COUNT_REG].lanes;
   unsigned count = GIR_MIN(v->indices.count - first, A2XX_WAVE_THREADS);
   *index = *number = (struct a2xx_lane){ 0 };
   for (unsigned t = 0; t < count; t++) {
      a2xx_set_thread_value(index, t, (float)v->indices.items[first + t]);
      a2xx_set_thread_value(number, t, (float)(first + t));
   }
   wave->thread_count = count;
   if (!a2xx_model_run_wave(stage->program->model, &stage->draw, wave, gpu->diag))
      return false;

   unsigned stride = floats_per_vertex(v);
   float *floats = v->floats.items + (size_t)first * stride;
   for (unsigned i = 0; i < 4; i++)
      keep_lane(&wave->position.lanes[i], count, floats + A2XX_VERTEX_POSITION + i, stride);
   keep_lane(wave->point_size.lanes, count, floats + A2XX_VERTEX_POINT_SIZE, stride);
   for (unsigned i = 0; i < 4 * v->parameter_count; i++)
      keep_lane(&wave->outputs[i / 4].lanes[i % 4], count, floats + A2XX_VERTEX_PARAMETERS + i,
                stride);
   gpu->submission->vertex_instructions += (uint64_t)wave->executed * count;
   return a2xx_gpu_runs(gpu) && a2xx_charge(gpu, wave->executed + count);
}

bool a2xx_shade_vertices(struct a2xx_gpu *gpu, const struct a2xx_draw_call *call)
{
   struct a2xx_vertices *v = &gpu->scratch->vertices;
   v->parameter_count = a2xx_field(gpu, A2XX_SQ_PROGRAM_CNTL, A2XX_SQ_LAST_PARAMETER) + 1;
   list_vertices(gpu, call, v);
   if (!a2xx_prepare_stage(gpu, A2XX_STAGE_VERTEX, &gpu->scratch->stages[A2XX_STAGE_VERTEX]))
      return false;

   GIR_RESERVE(gpu->arena, v->floats, (size_t)v->indices.count * floats_per_vertex(v));
   for (uint32_t first = 0; first < v->indices.count; first += A2XX_WAVE_THREADS) {
      if (!shade_wave(gpu, v, first))
         return false;
   }
   return true;
}
