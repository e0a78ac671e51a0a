/* Reads a draw's packet. */
#include "model/a2xx/gpu/draw.h"

#define DUMMY_INITIATOR 0x0003c004

/* Its bin bytes and its vertex may lie anywhere, and it has no area. */
static bool is_dummy(struct a2xx_gpu *gpu, const uint32_t *payload, uint32_t words)
{
   static const uint8_t zeros[6];
   if (words != 6 || payload[1] != DUMMY_INITIATOR || payload[2] != 0 || payload[3] != 3 ||
       payload[5] != sizeof(zeros))
      return false;
   const uint8_t *indices = model_reach(&gpu->submission->readable, payload[4], sizeof(zeros));
   return indices && !memcmp(indices, zeros, sizeof(zeros));
}

static bool is_known(const struct a2xx_gpu *gpu, uint32_t initiator, bool binned)
{
   uint32_t primitive = a2xx_get(initiator, A2XX_DRAW_PRIMITIVE);
   uint32_t source = a2xx_get(initiator, A2XX_DRAW_SOURCE);
   if (primitive < A2XX_PRIMITIVE_POINTS || primitive > A2XX_PRIMITIVE_RECTANGLES ||
       (source != A2XX_INDICES_IN_MEMORY && source != A2XX_INDICES_COUNTED) ||
       a2xx_get(initiator, A2XX_DRAW_VISIBILITY) || a2xx_get(initiator, A2XX_DRAW_NOT_END) ||
       (a2xx_get(initiator, A2XX_DRAW_INDEX_32) && a2xx_get(initiator, A2XX_DRAW_INDEX_8)))
      return false;
   if (!gpu->is_a20x)
      return !binned && initiator >> A2XX_DRAW_A22X_ONE.first == 1;
   return primitive != A2XX_PRIMITIVE_LINE_LOOP &&
          a2xx_get(initiator, A2XX_DRAW_A20X_CULL_BY_BIN) == (binned ? 3 : 0);
}

static bool decode(struct a2xx_gpu *gpu, bool binned, const uint32_t *payload, uint32_t words,
                   struct a2xx_draw_call *call)
{
   static const uint8_t topologies[] = {
      [A2XX_PRIMITIVE_POINTS] = MODEL_POINTS,
      [A2XX_PRIMITIVE_LINES] = MODEL_LINES,
      [A2XX_PRIMITIVE_LINE_STRIP] = MODEL_LINE_STRIP,
      [A2XX_PRIMITIVE_TRIANGLES] = MODEL_TRIANGLES,
      [A2XX_PRIMITIVE_TRIANGLE_FAN] = MODEL_TRIANGLE_FAN,
      [A2XX_PRIMITIVE_TRIANGLE_STRIP] = MODEL_TRIANGLE_STRIP,
      [A2XX_PRIMITIVE_LINE_LOOP] = MODEL_LINE_LOOP,
      [A2XX_PRIMITIVE_RECTANGLES] = MODEL_RECTANGLES,
   };
   uint32_t initiator = payload[1];
   if (payload[0] || !is_known(gpu, initiator, binned))
      return a2xx_gpu_fault(gpu, "the effect of draw initiator 0x%08x is not known", initiator);
   bool indexed = a2xx_get(initiator, A2XX_DRAW_SOURCE) == A2XX_INDICES_IN_MEMORY;
   uint32_t wanted = 2 + !gpu->is_a20x + 2 * binned + 2 * indexed;
   if (words != wanted)
      return a2xx_gpu_fault(gpu, "this draw has %u words, and should have %u", words, wanted);

   *call = (struct a2xx_draw_call){
      topologies[a2xx_get(initiator, A2XX_DRAW_PRIMITIVE)],
      gpu->is_a20x ? a2xx_get(initiator, A2XX_DRAW_A20X_COUNT) : payload[2],
      .index_bytes = a2xx_get(initiator, A2XX_DRAW_INDEX_32)  ? 4
                     : a2xx_get(initiator, A2XX_DRAW_INDEX_8) ? 1
                                                              : 2,
   };
   if (call->count > A2XX_MAX_DRAW_INDICES)
      return a2xx_gpu_fault(gpu, "indices in a draw: needs %u, the limit is %u", call->count,
                            A2XX_MAX_DRAW_INDICES);
   if ((indexed && payload[words - 1] < call->count * call->index_bytes) ||
       (binned && payload[3] < call->count))
      return a2xx_gpu_fault(gpu, "this draw has too few bytes for its %u indices", call->count);
   if (indexed)
      call->indices =
         a2xx_readable(gpu, "indices", payload[words - 2], call->count * call->index_bytes);
   if (binned)
      call->bins = a2xx_readable(gpu, "bin bytes", gpu->bin_base + payload[2], call->count);
   return a2xx_gpu_runs(gpu);
}

static struct a2xx_scratch *create_scratch(struct gir_arena *arena)
{
   struct a2xx_scratch *scratch = GIR_NEW_UNSET(arena, struct a2xx_scratch, 1);
   scratch->vertices = (struct a2xx_vertices){ 0 };
   scratch->waves = GIR_NEW_UNSET(arena, struct a2xx_wave, MODEL_MAX_WORKERS);
   scratch->queue = GIR_NEW_UNSET(arena, struct a2xx_queued_primitive, A2XX_QUEUED_PRIMITIVES);
   scratch->queued = 0;
   return scratch;
}

bool a2xx_draw_packet(struct a2xx_gpu *gpu, enum a2xx_command command, const uint32_t *payload,
                      uint32_t words)
{
   bool binned = command == A2XX_CP_DRAW_INDX_BIN;
   if (gpu->is_a20x && binned && is_dummy(gpu, payload, words)) {
      gpu->precautions[A2XX_DREW_DUMMY]++;
      return true;
   }

   struct a2xx_draw_call call;
   if (!decode(gpu, binned, payload, words, &call) ||
       !a2xx_check_precautions(gpu, call.topology == MODEL_RECTANGLES) ||
       !a2xx_check_fixed_state(gpu))
      return false;
   a2xx_excuse_formats(gpu);
   if (!gpu->scratch)
      gpu->scratch = create_scratch(gpu->arena);
   return a2xx_shade_vertices(gpu, &call) && a2xx_draw_primitives(gpu, &call);
}
