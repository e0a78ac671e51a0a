/* A batch's submission: the binning pass, and then each damaged tile in turn. */
#include "pipe/freedreno/freedreno.h"

/* What the tiles call, once it is in the GPU's memory. */
struct submission {
   struct fd_batch *batch;
   struct fd_stream stream;
   uint32_t draws;                      /* an address */
   uint32_t bins[A2XX_BINNING_BUFFERS]; /* likewise */
};

uint32_t fd_upload(struct fd_batch *batch, const void *bytes, uint32_t size)
{
   struct pipe_upload upload = pipe_batch_upload(batch->common, size, FD_UPLOAD_ALIGNMENT);
   memcpy(upload.map, bytes, size);
   return upload.address;
}

static uint32_t reserve_for_gpu(struct fd_batch *batch, uint32_t size)
{
   struct pipe_upload upload = pipe_batch_upload(batch->common, size, FD_UPLOAD_ALIGNMENT);
   pipe_batch_use(batch->common, upload.bo, PIPE_READ | PIPE_WRITE);
   return upload.address;
}

struct fd_batch *fd_batch_of(struct pipe_device *device, struct pipe_batch *common)
{
   if (!common->driver) {
      struct fd_batch *batch = GIR_NEW(&common->arena, struct fd_batch, 1);
      batch->device = device->driver;
      batch->common = common;
      batch->tiling = fd_choose_tiling(batch->device, &common->framebuffer);
      batch->draws.arena = batch->binning.arena = &common->arena;
      batch->zeros = fd_upload(batch, (const float[4]){ 0 }, sizeof(float[4]));
      common->driver = batch;
   }
   return common->driver;
}

/* Callers count on the usual split of the instruction store afterwards. */
static uint32_t finish(struct fd_batch *batch, struct fd_stream *recorded)
{
   fd_emit_usual_split(recorded);
   *GIR_PUSH(recorded->arena, recorded->cuts) = (struct fd_cut){ recorded->words.count };
   uint32_t size = recorded->words.count * (uint32_t)sizeof(uint32_t);
   return size ? fd_upload(batch, recorded->words.items, size) : 0;
}

static void call(struct fd_stream *stream, const struct fd_stream *recorded, uint32_t address,
                 struct gallite_rect area)
{
   for (uint32_t i = 0, start = 0; i < recorded->cuts.count; i++) {
      struct fd_cut cut = recorded->cuts.items[i];
      if (cut.position > start)
         fd_call(stream, address + start * (uint32_t)sizeof(uint32_t), cut.position - start);
      start = cut.position;

      gir_for_each_bit (lane, cut.adds[0])
         cut.value[lane] += (float)area.min_x;
      gir_for_each_bit (lane, cut.adds[1])
         cut.value[lane] += (float)area.min_y;
      if (cut.adds[0] || cut.adds[1])
         fd_emit_floats(stream, cut.constant, cut.value, 1);
   }
   fd_forget_group(stream, FD_GROUP_PROGRAMS);
}

static void emit_bin(struct fd_stream *stream, uint32_t bin)
{
   FD_SET(stream, VGT_CURRENT_BIN_ID_MIN, bin);
   FD_SET(stream, VGT_CURRENT_BIN_ID_MAX, bin);
}

/* Every index is shaded, and nothing drawn. A descriptor's tags keep its words normal floats. */
static void emit_binning_pass(struct submission *s)
{
   enum { FIRST_DESCRIPTOR = 3, ADDRESS_TAG = 0x40000000, TAG = 0x4b000000, BYTES = 0xd000 };
   struct fd_batch *batch = s->batch;
   struct fd_stream *stream = &s->stream;
   for (uint32_t block = 0; block < fd_count_blocks(&batch->tiling); block++) {
      s->bins[block] = reserve_for_gpu(batch, batch->num_binned);
      const uint32_t descriptor[] = { ADDRESS_TAG | s->bins[block] >> 2, 0, TAG | BYTES,
                                      TAG | batch->num_binned };
      fd_emit_floats(stream, FIRST_DESCRIPTOR + block, descriptor, 1);
   }

   FD_SET(stream, VGT_VERTEX_REUSE_BLOCK_CNTL, 0);
   FD_SET(stream, PA_SU_SC_MODE_CNTL, FD_FIELD(SU_DISCARD_ALL, 1));
   call(stream, &batch->binning, finish(batch, &batch->binning), (struct gallite_rect){ 0 });
   fd_emit_vertex_reuse(stream, batch->device);
}

static void emit_tile(struct submission *s, const uint32_t tile[2], struct gallite_rect area)
{
   struct fd_batch *batch = s->batch;
   struct fd_stream *stream = &s->stream;
   fd_cut_if_long(stream);
   FD_SET(stream, PA_SC_SCREEN_SCISSOR_TL, 0,
          FD_FIELD(SCREEN_X, area.max_x - area.min_x) |
             FD_FIELD(SCREEN_Y, area.max_y - area.min_y));
   fd_emit_restores(stream, batch, area);
   fd_emit_color_info(stream, batch);
   fd_emit_clear(stream, batch, area);

   FD_SET(stream, PA_SC_WINDOW_OFFSET,
          a2xx_put_signed(A2XX_SCREEN_X, -(int32_t)area.min_x) |
             a2xx_put_signed(A2XX_SCREEN_Y, -(int32_t)area.min_y));
   FD_SET(stream, RB_COPY_DEST_OFFSET, FD_FIELD(COPY_X, area.min_x) | FD_FIELD(COPY_Y, area.min_y));
   if (batch->num_binned) {
      uint32_t block;
      emit_bin(stream, fd_bin_of_tile(&batch->tiling, tile, &block));
      FD_PACKET(stream, SET_BIN_BASE_OFFSET, s->bins[block]);
   }
   call(stream, &batch->draws, s->draws, area);
   FD_SET(stream, PA_SC_WINDOW_OFFSET, 0);
   fd_emit_resolves(stream, batch, area, batch->common->stores);
}

/* A resolve may copy whole blocks of pixels, so the damage is widened to those. */
static void emit_tiles(struct submission *s)
{
   enum { BLOCK = A2XX_SURFACE_ALIGNMENT };
   const struct pipe_batch *common = s->batch->common;
   const struct gallite_rect *damage = &common->damage;
   const struct fd_tiling *tiling = &s->batch->tiling;
   uint32_t right = GIR_MIN((damage->max_x + BLOCK - 1) / BLOCK * BLOCK, common->framebuffer.width);
   uint32_t end = GIR_MIN((damage->max_y + BLOCK - 1) / BLOCK * BLOCK, common->framebuffer.height);

   for (uint32_t i = 0; i < tiling->count[0] * tiling->count[1]; i++) {
      const uint32_t tile[] = { i % tiling->count[0], i / tiling->count[0] };
      uint32_t x = tile[0] * tiling->size[0], y = tile[1] * tiling->size[1];
      const struct gallite_rect area = {
         GIR_MAX(x, damage->min_x / BLOCK * BLOCK),
         GIR_MAX(y, damage->min_y / BLOCK * BLOCK),
         GIR_MIN(x + tiling->size[0], right),
         GIR_MIN(y + tiling->size[1], end),
      };
      if (area.min_x < area.max_x && area.min_y < area.max_y)
         emit_tile(s, tile, area);
   }
}

bool fd_submit(struct pipe_device *device, struct pipe_batch *common)
{
   struct fd_batch *batch = fd_batch_of(device, common);
   struct submission s = { batch, { &common->arena }, finish(batch, &batch->draws) };
   const struct pipe_image *depth = common->framebuffer.depth_stencil.image;
   fd_emit_start(&s.stream, batch->device);
   FD_SET(&s.stream, RB_SURFACE_INFO, FD_FIELD(SURFACE_PITCH, batch->tiling.size[0]));
   fd_emit_color_info(&s.stream, batch);
   FD_SET(&s.stream, RB_DEPTH_INFO,
          FD_FIELD(DEPTH_24_8, depth && depth->texel_size == 4) |
             FD_FIELD(DEPTH_PAGE, batch->tiling.depth_base / A2XX_PAGE_SIZE));
   emit_bin(&s.stream, 0); /* other values have upset the GPU even without binning */

   if (batch->num_binned)
      emit_binning_pass(&s);
   emit_tiles(&s);
   FD_PACKET(&s.stream, EVENT_WRITE, A2XX_EVENT_FLUSH_AND_STORE,
             reserve_for_gpu(batch, sizeof(uint32_t)), (uint32_t)common->serial);
   return fd_run_stream(device, common, &s.stream);
}
