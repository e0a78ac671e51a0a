/* Records a draw: once for the tiles, and on an a20x once more for the binning pass. */
#include "pipe/freedreno/freedreno.h"

enum { MAX_INDEX = (1 << 24) - 1, CACHE_FLUSHES = 12, FULL_STREAM = 1 << 20 };

/* ---- Packets ---- */

void fd_emit_draw_packet(struct fd_stream *stream, const struct fd_device *device,
                         const struct fd_elements *elements)
{
   uint32_t words[6] = { 0 }, count = 2;
   words[1] =
      FD_FIELD(DRAW_PRIMITIVE, elements->primitive) |
      FD_FIELD(DRAW_SOURCE, elements->indices ? A2XX_INDICES_IN_MEMORY : A2XX_INDICES_COUNTED) |
      FD_FIELD(DRAW_INDEX_32, elements->index_size == 4) |
      (device->is_a20x ? FD_FIELD(DRAW_A20X_COUNT, elements->count) : FD_FIELD(DRAW_A22X_ONE, 1));
   if (elements->is_binned) {
      words[1] |= FD_FIELD(DRAW_A20X_CULL_BY_BIN, 3);
      words[count++] = elements->first_bin_byte;
   }
   if (elements->is_binned || !device->is_a20x)
      words[count++] = elements->count;
   if (elements->indices) {
      words[count++] = elements->indices;
      words[count++] = elements->count * elements->index_size;
   }
   fd_put_packet(stream, elements->is_binned ? A2XX_CP_DRAW_INDX_BIN : A2XX_CP_DRAW_INDX, words,
                 count);
}

void fd_emit_flushes(struct fd_stream *stream)
{
   for (unsigned i = 0; i < CACHE_FLUSHES; i++)
      FD_PACKET(stream, EVENT_WRITE, A2XX_EVENT_FLUSH);
}

/* An a20x fetches indices wrongly unless a triangle of no area goes first, and hangs without the
 * wait after the draw. */
static void emit_guarded_draw(struct fd_stream *stream, const struct fd_batch *batch,
                              const struct fd_elements *elements, uint32_t max_index)
{
   const struct fd_device *device = batch->device;
   FD_SET(stream, VGT_INDX_OFFSET, 0);
   FD_SET(stream, TC_CNTL_STATUS, FD_FIELD(TC_INVALIDATE, 1));
   if (device->is_a20x) {
      FD_PACKET(stream, WAIT_REG_EQ, A2XX_RBBM_STATUS, 0, A2XX_GROUPER_BUSY, 1);
      fd_emit_draw_packet(
         stream, device,
         &(struct fd_elements){ A2XX_PRIMITIVE_TRIANGLES, 3, batch->zeros, 2, true });
      fd_emit_draw_packet(stream, device, elements);
      FD_PACKET(stream, WAIT_FOR_IDLE, 0);
   } else {
      FD_PACKET(stream, WAIT_FOR_IDLE, 0);
      FD_SET(stream, VGT_MAX_VTX_INDX, GIR_MIN(max_index, MAX_INDEX), 0);
      fd_emit_draw_packet(stream, device, elements);
      FD_SET(stream, A22X_AFTER_DRAW, 0);
   }
   fd_emit_flushes(stream);
   fd_cut_if_long(stream);
}

/* ---- Constants ---- */

static void emit_constants(struct fd_stream *stream, enum a2xx_stage stage,
                           const struct a2xx_binary *code, float (*values)[4],
                           float driver_slots[][4])
{
   for (uint32_t i = 0; i < 4 * code->num_constants; i++) {
      struct v4_origin origin = code->constants[i / 4].lanes[i % 4];
      if (origin.kind == V4_DRIVER)
         values[i / 4][i % 4] = driver_slots[origin.value / 4][origin.value % 4];
   }

   bool is_pixel = stage == A2XX_STAGE_PIXEL;
   uint32_t start = stream->words.count;
   fd_emit_floats(stream, is_pixel ? FD_PIXEL_CONSTANTS : FD_VERTEX_CONSTANTS, values,
                  code->num_constants);
   fd_end_group(stream, is_pixel ? FD_GROUP_PIXEL_CONSTANTS : FD_GROUP_VERTEX_CONSTANTS, start);
}

/* An a20x counts pixels from the tile's corner, which only the caller of the stream knows. */
static void cut_for_corner(struct fd_stream *stream, const struct a2xx_binary *code,
                           float (*values)[4])
{
   for (uint32_t i = 0; i < code->num_constants; i++) {
      struct fd_cut cut = { stream->words.count, FD_PIXEL_CONSTANTS + i };
      for (unsigned lane = 0; lane < 4; lane++) {
         struct v4_origin origin = code->constants[i].lanes[lane];
         uint32_t axis = origin.value - 4 * A2XX_DRIVER_WINDOW;
         if (origin.kind == V4_DRIVER && axis < 2)
            cut.adds[axis] |= 1u << lane;
      }
      if (cut.adds[0] || cut.adds[1]) {
         memcpy(cut.value, values[i], sizeof(cut.value));
         *GIR_PUSH(stream->arena, stream->cuts) = cut;
         fd_forget_group(stream, FD_GROUP_PIXEL_CONSTANTS);
      }
   }
}

/* ---- Vertices ---- */

static void emit_textures(struct fd_stream *stream, const struct pipe_stage *stage, unsigned first,
                          unsigned end)
{
   for (uint32_t unit = 0; unit < GIR_MIN(stage->num_textures, end - first); unit++)
      fd_emit_texture(stream, first + unit, &stage->textures[unit]);
}

static void emit_vertex_resources(struct fd_stream *stream, const struct fd_batch *batch,
                                  const struct pipe_draw *draw, const struct a2xx_binary *code)
{
   emit_textures(stream, &draw->vertex, A2XX_FIRST_VERTEX_TEXTURE, A2XX_FIRST_BUFFER_SLOT);
   uint32_t read = 0;
   for (uint32_t i = 0; i < code->num_attribute_fetches; i++)
      read |= 1u << code->attribute_fetches[i].attribute;
   gir_for_each_bit (i, read) {
      const struct pipe_attribute *attribute = &draw->attributes[i];
      if (i < draw->num_attributes && attribute->bo)
         fd_emit_vertex_buffer(stream, i, attribute->bo->address + attribute->offset,
                               attribute->bo->size - attribute->offset);
      else
         fd_emit_vertex_buffer(stream, i, batch->zeros, sizeof(float[4]));
   }
}

/* The CPU's vertices go back to clip space, in a viewport that holds any framebuffer. */
static const struct gallite_viewport whole_window = { { FD_MAX_SIZE, FD_MAX_SIZE, 1 } };

/* Each varying is an array of its own: a stride has only eight bits. */
static uint32_t upload_shaded_vertices(struct fd_batch *batch, const struct pipe_vertices *vertices,
                                       uint32_t num_varyings)
{
   uint32_t size = vertices->count * (uint32_t)sizeof(float[4]);
   struct pipe_upload upload =
      pipe_batch_upload(batch->common, size * (1 + num_varyings), FD_UPLOAD_ALIGNMENT);
   float(*next)[4] = upload.map;
   for (size_t v = 0; v < vertices->count; v++, next++) {
      const float *window = vertices->positions[v];
      float w = 1 / window[3];
      for (unsigned axis = 0; axis < 3; axis++)
         (*next)[axis] = window[axis] / whole_window.scale[axis] * w;
      (*next)[3] = w;
   }
   for (size_t i = 0; i < num_varyings; i++) {
      for (size_t v = 0; v < vertices->count; v++)
         memcpy(next++, vertices->varyings[v * num_varyings + i], sizeof(*next));
   }
   return upload.address;
}

static void emit_shaded_vertices(struct fd_stream *stream, const struct fd_recording *recording)
{
   uint32_t size = recording->draw->vertices.count * (uint32_t)sizeof(float[4]);
   for (uint32_t i = 0; i <= recording->draw->fragment.program->num_varyings; i++)
      fd_emit_vertex_buffer(stream, i, recording->shaded_vertices + i * size, size);
}

/* ---- The two passes ---- */

static void record_binning(struct fd_batch *batch, const struct pipe_draw *draw,
                           const struct fd_elements *elements)
{
   const struct fd_program *program = draw->vertex.program->binary;
   struct fd_stream *stream = &batch->binning;
   fd_emit_programs(stream,
                    &(struct fd_programs){ &program->binning, NULL, draw->attributes,
                                           draw->num_attributes, fd_count_blocks(&batch->tiling) });

   float slots[A2XX_DRIVER_SLOTS][4] = { [A2XX_DRIVER_VERTEX_COUNT] = {
                                            (float)batch->num_binned } };
   memcpy(slots[A2XX_DRIVER_VIEWPORT_SCALE], draw->viewport.scale, sizeof(float[2]));
   memcpy(slots[A2XX_DRIVER_VIEWPORT_OFFSET], draw->viewport.translate, sizeof(float[2]));
   fd_describe_blocks(&batch->tiling, &slots[A2XX_DRIVER_BINS]);
   emit_constants(stream, A2XX_STAGE_VERTEX, &program->binning,
                  draw->vertex.uniforms + program->code.num_constants, slots);

   uint32_t start = stream->words.count;
   emit_vertex_resources(stream, batch, draw, &program->binning);
   fd_end_group(stream, FD_GROUP_RESOURCES, start);
   emit_guarded_draw(stream, batch, elements, draw->max_index);
}

void fd_record(struct fd_batch *batch, const struct fd_recording *recording)
{
   const struct pipe_draw *draw = recording->draw;
   const struct fd_program *fragment = draw->fragment.program->binary;
   struct fd_stream *stream = &batch->draws;
   bool on_gpu = draw->vertex.program;
   const struct a2xx_binary *pixel = &fragment->code;
   const struct a2xx_binary *vertex = on_gpu ? fd_code_of(draw->vertex.program)
                                             : &batch->device->pass_through[pixel->num_parameters];
   const struct gallite_viewport *viewport = on_gpu ? &draw->viewport : &whole_window;
   fd_emit_programs(stream,
                    &(struct fd_programs){ vertex, pixel, draw->attributes, draw->num_attributes });

   float slots[A2XX_DRIVER_SLOTS + FD_OWN_SLOTS][4] = {
      [A2XX_DRIVER_WINDOW] = { 0.5f, 0.5f, viewport->scale[2], viewport->translate[2] }
   };
   memcpy(slots + A2XX_DRIVER_SLOTS, recording->own_slots, sizeof(recording->own_slots));
   emit_constants(stream, A2XX_STAGE_VERTEX, vertex, draw->vertex.uniforms, slots);
   emit_constants(stream, A2XX_STAGE_PIXEL, pixel, draw->fragment.uniforms, slots);
   if (batch->device->is_a20x)
      cut_for_corner(stream, pixel, draw->fragment.uniforms);

   uint32_t start = stream->words.count;
   emit_textures(stream, &draw->fragment, 0, A2XX_FIRST_VERTEX_TEXTURE);
   if (fragment->writes_depth)
      fd_emit_surface_texture(stream, fragment->depth_unit,
                              &batch->common->framebuffer.depth_stencil);
   if (on_gpu)
      emit_vertex_resources(stream, batch, draw, vertex);
   else
      emit_shaded_vertices(stream, recording);
   fd_end_group(stream, FD_GROUP_RESOURCES, start);

   start = stream->words.count;
   fd_emit_viewport(stream, viewport);
   fd_emit_fixed_functions(stream, draw, pixel->discards);
   fd_end_group(stream, FD_GROUP_FIXED_FUNCTIONS, start);
   emit_guarded_draw(stream, batch, &recording->elements, draw->max_index);
}

/* A point or a line can touch a tile that none of its vertices is in. */
static bool can_be_binned(const struct fd_batch *batch, const struct pipe_draw *draw)
{
   const struct pipe_program *vertex = draw->vertex.program;
   return fd_count_blocks(&batch->tiling) && draw->primitive >= GALLITE_TRIANGLES && vertex &&
          ((const struct fd_program *)vertex->binary)->binning.words;
}

void fd_draw(struct pipe_device *device, struct pipe_batch *common, const struct pipe_draw *draw)
{
   static const uint8_t primitives[] = {
      [GALLITE_POINTS] = A2XX_PRIMITIVE_POINTS,
      [GALLITE_LINES] = A2XX_PRIMITIVE_LINES,
      [GALLITE_LINE_LOOP] = A2XX_PRIMITIVE_LINE_LOOP,
      [GALLITE_LINE_STRIP] = A2XX_PRIMITIVE_LINE_STRIP,
      [GALLITE_TRIANGLES] = A2XX_PRIMITIVE_TRIANGLES,
      [GALLITE_TRIANGLE_STRIP] = A2XX_PRIMITIVE_TRIANGLE_STRIP,
      [GALLITE_TRIANGLE_FAN] = A2XX_PRIMITIVE_TRIANGLE_FAN,
   };
   struct fd_batch *batch = fd_batch_of(device, common);
   const struct pipe_program *fragment = draw->fragment.program;
   struct fd_recording recording = { draw, { primitives[draw->primitive], draw->count } };
   struct fd_elements *elements = &recording.elements;
   if (draw->indices) {
      elements->index_size = draw->index_size;
      elements->indices = fd_upload(batch, draw->indices, draw->count * draw->index_size);
   }
   if (!draw->vertex.program)
      recording.shaded_vertices =
         upload_shaded_vertices(batch, &draw->vertices, fragment->num_varyings);

   if (((const struct fd_program *)fragment->binary)->writes_depth) {
      fd_record_with_depth(batch, &recording);
      common->is_full = batch->draws.words.count > FULL_STREAM;
      return;
   }
   if (can_be_binned(batch, draw)) {
      record_binning(batch, draw, elements);
      elements->is_binned = true;
      elements->first_bin_byte = batch->num_binned;
      batch->num_binned += draw->count;
   }
   fd_record(batch, &recording);
}
