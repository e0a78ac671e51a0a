/* The commands of a draw, whose vertices the CPU has shaded.
 *
 * The PLBU could probably take the positions straight from the CPU, but that is proven only for
 * rectangles. So the VS copies them, and the GP sees an ordinary indexed draw, command for command.
 * The varyings need no copy: only the PP reads them, from wherever the render state says. */
#include "pipe/lima/lima.h"

/* The greatest 1/w that is known to work. */
#define MAX_RECIPROCAL_W 32768.0f

static_assert((int)GALLITE_POINTS == (int)MALI_POINTS && (int)GALLITE_LINES == (int)MALI_LINES &&
                 (int)GALLITE_TRIANGLES == (int)MALI_TRIANGLES,
              "both are numbered as in GL");

static uint32_t upload_positions(struct lima_job *job, const struct pipe_vertices *vertices)
{
   struct pipe_upload upload = lima_allocate(job, vertices->count * sizeof(*vertices->positions));
   float(*positions)[4] = upload.map;
   for (uint32_t i = 0; i < vertices->count; i++) {
      const float *from = vertices->positions[i];
      const float position[] = { from[0], from[1], from[2], GIR_MIN(from[3], MAX_RECIPROCAL_W) };
      memcpy(positions[i], position, sizeof(position));
   }
   return upload.address;
}

static void load_stream(struct lima_job *job, const uint32_t stream[MALI_STREAM_WORDS],
                        bool is_output)
{
   uint32_t address = lima_upload(job, stream, MALI_STREAM_WORDS * sizeof(*stream));
   uint32_t *words = lima_emit(&job->vs, MALI_VS_STREAMS, address);
   gir_field_put(words, MALI_VS_STREAM_COUNT, 1);
   gir_field_put(words, MALI_VS_STREAMS_ARE_OUTPUTS, is_output);
}

static void load_program(struct lima_stream *vs, uint32_t address)
{
   /* No draw is known to have fewer than two uniforms. These are never read. */
   gir_field_put(lima_emit(vs, MALI_VS_UNIFORMS, address), MALI_VS_LOAD_COUNT, 2);
   gir_field_put(lima_emit(vs, MALI_VS_PROGRAM, address), MALI_VS_LOAD_COUNT,
                 LIMA_COPY_POSITION_INSTRS);

   uint32_t info = 0;
   gir_field_put(&info, MALI_VS_LAST_INSTRUCTION, LIMA_COPY_POSITION_INSTRS - 1);
   gir_field_put(&info, MALI_VS_LAST_ATTRIBUTE_READ, LIMA_COPY_POSITION_READ);
   lima_set(vs, MALI_VS_PROGRAM_INFO, info);
   lima_set(vs, MALI_VS_STREAM_COUNTS, 0); /* one of each */
   lima_set(vs, MALI_VS_MAGIC, MALI_VS_MAGIC_VALUE);
}

/* Gives the address of the copy. */
static uint32_t copy_positions(const struct lima_device *lima, struct lima_job *job,
                               const struct pipe_vertices *vertices)
{
   uint32_t attribute[MALI_STREAM_WORDS] = { upload_positions(job, vertices) };
   gir_field_put(attribute, MALI_STREAM_LAST_LANE, 3);
   gir_field_put(attribute, MALI_STREAM_TYPE, MALI_STREAM_F32);
   gir_field_put(attribute, MALI_STREAM_STRIDE, sizeof(*vertices->positions));
   uint32_t copy = lima_allocate(job, vertices->count * sizeof(*vertices->positions)).address;

   load_program(&job->vs, lima->builtins.copy_position);
   load_stream(job, attribute, false);
   load_stream(job, (const uint32_t[]){ copy, MALI_OUTPUT_POSITION }, true);

   uint32_t *shade = lima_emit(&job->vs, MALI_VS_SHADE, 0);
   gir_field_put(shade, MALI_VS_SHADE_INDEXED, true);
   gir_field_put(shade, MALI_VS_SHADE_COUNT, vertices->count);
   lima_emit(&job->vs, MALI_VS_FLUSH, 0);
   lima_emit(&job->vs, MALI_VS_SEMAPHORE, MALI_VS_AFTER_INDEXED);
   return copy;
}

static void emit_scissor(struct lima_stream *plbu, struct gallite_rect scissor)
{
   uint32_t *words = lima_emit(plbu, MALI_PLBU_SCISSOR, 0);
   gir_field_put(words, MALI_SCISSOR_FIRST_COLUMN, scissor.min_x);
   gir_field_put(words, MALI_SCISSOR_LAST_COLUMN, scissor.max_x - 1);
   gir_field_put(words, MALI_SCISSOR_FIRST_ROW, scissor.min_y);
   gir_field_put(words, MALI_SCISSOR_LAST_ROW, scissor.max_y - 1);
}

void lima_draw(struct pipe_device *device, struct pipe_batch *batch, const struct pipe_draw *draw)
{
   struct lima_job *job = lima_job_of(batch);
   uint32_t state = lima_upload_render_state(job, draw);
   uint32_t indices = lima_upload(job, draw->indices, draw->count * draw->index_size);
   uint32_t positions = copy_positions(device->driver, job, &draw->vertices);

   bool has_size = draw->primitive != GALLITE_TRIANGLES;
   uint32_t setup = 0;
   gir_field_put(&setup, MALI_SETUP_BLOCK_SIZE, MALI_BLOCK_SIZE_CODE);
   gir_field_put(&setup, MALI_SETUP_INDEX_SIZE_LOG2, gir_first_bit(draw->index_size));
   gir_field_put(&setup, MALI_SETUP_FIXED_SIZE, has_size);
   gir_field_put(&setup, MALI_SETUP_ORDINARY, true);

   struct lima_stream *plbu = &job->plbu;
   lima_emit_viewport(plbu, &batch->framebuffer);
   lima_set(plbu, MALI_PLBU_SETUP, setup);
   lima_emit_state(plbu, state, positions);
   emit_scissor(plbu, draw->scissor);
   lima_set(plbu, MALI_PLBU_MAGIC, 0);
   lima_set(plbu, MALI_PLBU_DEPTH_MIN, gir_float_bits(0));
   lima_set(plbu, MALI_PLBU_DEPTH_MAX, gir_float_bits(1));
   if (has_size)
      lima_set(plbu, MALI_PLBU_FIXED_SIZE, gir_float_bits(1));
   lima_set(plbu, MALI_PLBU_POSITIONS, positions);
   lima_set(plbu, MALI_PLBU_INDICES, indices);
   lima_emit(plbu, MALI_PLBU_SEMAPHORE, MALI_PLBU_TAKE_VERTICES);
   lima_emit_indexed_draw(plbu, (enum mali_draw_mode)draw->primitive, draw->count);
}
