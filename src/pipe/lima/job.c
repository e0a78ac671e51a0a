/* A job's memory, and the commands that more than one file emits. */
#include "pipe/lima/lima.h"

struct lima_job *lima_job_of(struct pipe_batch *batch)
{
   if (!batch->driver) {
      struct lima_job job = { batch, { &batch->arena }, { &batch->arena } };
      batch->driver = gir_memdup(&batch->arena, &job, 1, sizeof(job));
   }
   return batch->driver;
}

struct pipe_upload lima_allocate(struct lima_job *job, uint32_t size)
{
   struct pipe_upload upload =
      pipe_batch_upload(job->batch, lima_round_up(size, LIMA_ALIGNMENT), LIMA_ALIGNMENT);

   uint32_t seen = job->uploads.count;
   while (seen && job->uploads.items[seen - 1] != upload.bo)
      seen--;
   if (!seen)
      *GIR_PUSH(&job->batch->arena, job->uploads) = upload.bo;
   return upload;
}

uint32_t lima_upload(struct lima_job *job, const void *data, uint32_t size)
{
   struct pipe_upload upload = lima_allocate(job, size);
   memcpy(upload.map, data, size);
   return upload.address;
}

uint32_t *lima_emit(struct lima_stream *stream, unsigned kind, uint32_t first_word)
{
   struct lima_command *command = GIR_PUSH(stream->arena, stream->commands);
   *command = (struct lima_command){ { first_word } };
   gir_field_put(command->words, MALI_COMMAND_KIND, kind);
   return command->words;
}

void lima_set(struct lima_stream *stream, unsigned reg, uint32_t value)
{
   static_assert((int)MALI_VS_SET == (int)MALI_PLBU_SET, "one kind serves both halves");
   gir_field_put(lima_emit(stream, MALI_PLBU_SET, value), MALI_COMMAND_REGISTER, reg);
}

void lima_emit_viewport(struct lima_stream *plbu, const struct pipe_framebuffer *framebuffer)
{
   lima_set(plbu, MALI_PLBU_VIEWPORT_MIN_X, gir_float_bits(0));
   lima_set(plbu, MALI_PLBU_VIEWPORT_MAX_X, gir_float_bits((float)framebuffer->width));
   lima_set(plbu, MALI_PLBU_VIEWPORT_MIN_Y, gir_float_bits(0));
   lima_set(plbu, MALI_PLBU_VIEWPORT_MAX_Y, gir_float_bits((float)framebuffer->height));
}

void lima_emit_state(struct lima_stream *plbu, uint32_t render_state, uint32_t positions)
{
   mali_put_address(lima_emit(plbu, MALI_PLBU_STATE, render_state), MALI_STATE_POSITIONS,
                    positions);
}

void lima_emit_indexed_draw(struct lima_stream *plbu, enum mali_draw_mode mode, uint32_t count)
{
   uint32_t *words = lima_emit(plbu, MALI_PLBU_DRAW, 0);
   gir_field_put(words, MALI_DRAW_COUNT, count);
   gir_field_put(words, MALI_DRAW_MODE, mode);
   gir_field_put(words, MALI_DRAW_INDEXED, true);
}
