/* Fills GMEM and empties it. Each step is a rectangle over the tile, which sets all the state that
 * it depends on. Depth travels as colour of the same size, and no step changes a byte. */
#include "pipe/freedreno/freedreno.h"

#include <math.h>

enum {
   DEPTH_STENCIL = GALLITE_CLEAR_DEPTH | GALLITE_CLEAR_STENCIL,
   A22X_RECTANGLE_REUSE = 0x28f,
};

static const struct gallite_blend_state overwrite = { .channels = GALLITE_CHANNEL_RGBA };
static const struct gallite_depth_stencil_alpha_state no_tests = { 0 };
static const uint8_t no_references[2] = { 0 };

static void emit_corners(struct fd_stream *stream, struct fd_batch *batch, unsigned attribute,
                         const float edges[4])
{
   const float corners[3][4] = { { edges[0], edges[1], 1, 1 },
                                 { edges[2], edges[1], 1, 1 },
                                 { edges[0], edges[3], 1, 1 } };
   fd_emit_vertex_buffer(stream, attribute, fd_upload(batch, corners, sizeof(corners)),
                         sizeof(corners));
}

static void prepare(struct fd_stream *stream, struct fd_batch *batch, struct gallite_rect area,
                    const struct a2xx_binary *pixel, float depth)
{
   fd_emit_programs(
      stream, &(struct fd_programs){ &batch->device->pass_through[pixel->num_parameters], pixel });
   emit_corners(stream, batch, 0, (const float[]){ -1, 1, 1, -1 });
   FD_SET(stream, TC_CNTL_STATUS, FD_FIELD(TC_INVALIDATE, 1));
   FD_SET(stream, VGT_INDX_OFFSET, 0);

   uint32_t width = area.max_x - area.min_x, height = area.max_y - area.min_y;
   float x = (float)width / 2, y = (float)height / 2;
   fd_emit_viewport(stream, &(struct gallite_viewport){ { x, -y, 0 }, { x, y, depth } });
   FD_SET(stream, PA_SC_WINDOW_SCISSOR_TL, FD_FIELD(WINDOW_NO_OFFSET, 1),
          FD_FIELD(WINDOW_X, width) | FD_FIELD(WINDOW_Y, height));
   FD_SET(stream, PA_SU_SC_MODE_CNTL, FD_FILLED_POLYGONS);
   fd_emit_depth_stencil(stream, &no_tests, no_references, false);
   fd_emit_blend(stream, &overwrite);
}

static void draw_rectangle(struct fd_stream *stream, const struct fd_device *device)
{
   if (!device->is_a20x)
      FD_SET(stream, VGT_MAX_VTX_INDX, 3, 0);
   fd_emit_draw_packet(stream, device, &(struct fd_elements){ A2XX_PRIMITIVE_RECTANGLES, 3 });
}

static uint32_t bytes_at(const struct pipe_surface *surface, uint32_t base)
{
   return FD_FIELD(COLOR_FORMAT, fd_format_of(surface->image)->color) |
          FD_FIELD(COLOR_PAGE, base / A2XX_PAGE_SIZE);
}

void fd_emit_color_info(struct fd_stream *stream, const struct fd_batch *batch)
{
   const struct pipe_surface *color = &batch->common->framebuffer.color;
   uint32_t info = FD_FIELD(COLOR_FORMAT, A2XX_COLOR_8);
   if (color->image)
      info =
         bytes_at(color, 0) | FD_FIELD(COLOR_EXCHANGE, fd_format_of(color->image)->selects[0] != 0);
   FD_SET(stream, RB_COLOR_INFO, info);
}

void fd_emit_depth_as_color(struct fd_stream *stream, const struct fd_batch *batch)
{
   FD_SET(stream, RB_COLOR_INFO,
          bytes_at(&batch->common->framebuffer.depth_stencil, batch->tiling.depth_base));
}

/* ---- Restoring ---- */

static void restore(struct fd_stream *stream, struct fd_batch *batch,
                    const struct pipe_surface *surface, uint32_t base, struct gallite_rect area)
{
   float width = (float)pipe_minify(surface->image->width, surface->level);
   float height = (float)pipe_minify(surface->image->height, surface->level);
   emit_corners(stream, batch, 1,
                (const float[]){ (float)area.min_x / width, (float)area.min_y / height,
                                 (float)area.max_x / width, (float)area.max_y / height });
   fd_emit_surface_texture(stream, 0, surface);
   FD_SET(stream, RB_COLOR_INFO, bytes_at(surface, base));
   draw_rectangle(stream, batch->device);
}

void fd_emit_restores(struct fd_stream *stream, struct fd_batch *batch, struct gallite_rect area)
{
   const struct pipe_batch *common = batch->common;
   if (!common->loads)
      return;

   prepare(stream, batch, area, &batch->device->textured, 0);
   FD_SET(stream, PA_CL_VTE_CNTL,
          FD_FIELD(VTE_APPLY, 0xf) | FD_FIELD(VTE_XY_DIVIDED, 1) | FD_FIELD(VTE_Z_DIVIDED, 1));
   if (common->loads & DEPTH_STENCIL)
      restore(stream, batch, &common->framebuffer.depth_stencil, batch->tiling.depth_base, area);
   if (common->loads & GALLITE_CLEAR_COLOR)
      restore(stream, batch, &common->framebuffer.color, 0, area);
   FD_SET(stream, PA_CL_VTE_CNTL, FD_DIVIDE_AND_SCALE);
}

/* ---- Clearing ---- */

/* An a22x takes the values from registers, in place of the rectangle's own. */
static void clear_from_registers(struct fd_stream *stream, const struct fd_batch *batch)
{
   const struct pipe_batch *common = batch->common;
   uint32_t color = 0;
   for (unsigned i = 0; i < 4; i++)
      color |= fd_unorm8(common->clear_color[i]) << 8 * i;
   FD_SET(stream, CLEAR_COLOR, color);

   if (common->clears & DEPTH_STENCIL) {
      uint32_t word = (uint32_t)llround(common->clear_depth * 0xffff) * 0x10001, bytes = 0xf;
      if (common->framebuffer.depth_stencil.image->texel_size == 4) {
         word = (uint32_t)llround(common->clear_depth * 0xffffff) << 8 | common->clear_stencil;
         bytes = (common->clears & GALLITE_CLEAR_DEPTH ? 0xe : 0) |
                 (common->clears & GALLITE_CLEAR_STENCIL ? 0x1 : 0);
      }
      FD_SET(stream, RB_DEPTH_CLEAR, word);
      FD_SET(stream, RB_COPY_CONTROL,
             FD_FIELD(COPY_CLEARS_DEPTH, 1) | FD_FIELD(COPY_CLEAR_BYTES, bytes));
   }
   FD_SET(stream, VGT_VERTEX_REUSE_BLOCK_CNTL, A22X_RECTANGLE_REUSE);
   FD_SET(stream, A220_RB_LRZ_VSC_CONTROL, A2XX_A22X_CLEARING);
   draw_rectangle(stream, batch->device);
   FD_SET(stream, RB_COPY_CONTROL, 0);
   FD_SET(stream, A220_RB_LRZ_VSC_CONTROL, 0);
   fd_emit_vertex_reuse(stream, batch->device);
}

void fd_emit_clear(struct fd_stream *stream, struct fd_batch *batch, struct gallite_rect area)
{
   const struct pipe_batch *common = batch->common;
   if (!common->clears)
      return;

   const struct gallite_depth_stencil_alpha_state writes = {
      .depth_test = common->clears & GALLITE_CLEAR_DEPTH,
      .depth_write = true,
      .depth_compare = GALLITE_COMPARE_ALWAYS,
      .front = { common->clears & GALLITE_CLEAR_STENCIL, GALLITE_COMPARE_ALWAYS,
                 .pass = GALLITE_STENCIL_REPLACE, .write_mask = 0xff },
   };
   prepare(stream, batch, area, &batch->device->solid, (float)common->clear_depth);
   fd_emit_floats(stream, FD_PIXEL_CONSTANTS, common->clear_color, 1);
   fd_emit_depth_stencil(stream, &writes, (const uint8_t[]){ common->clear_stencil, 0 }, false);
   if (!(common->clears & GALLITE_CLEAR_COLOR))
      FD_SET(stream, RB_COLOR_MASK, 0);

   if (batch->device->is_a20x)
      draw_rectangle(stream, batch->device);
   else
      clear_from_registers(stream, batch);
}

/* ---- Resolving ---- */

static void resolve(struct fd_stream *stream, const struct fd_device *device,
                    const struct pipe_surface *surface, uint32_t base)
{
   FD_SET(stream, RB_COLOR_INFO, bytes_at(surface, base));
   FD_SET(stream, RB_COPY_CONTROL, 0, fd_surface_address(surface),
          FD_FIELD(COPY_PITCH_32, surface->image->levels[surface->level].pitch / 32),
          FD_FIELD(COPY_LINEAR, 1) | FD_FIELD(COPY_MASK, 15) |
             FD_FIELD(COPY_FORMAT, fd_format_of(surface->image)->color));
   if (!device->is_a20x)
      FD_PACKET(stream, WAIT_FOR_IDLE, 0);
   draw_rectangle(stream, device);
}

void fd_emit_resolves(struct fd_stream *stream, struct fd_batch *batch, struct gallite_rect area,
                      unsigned buffers)
{
   const struct pipe_batch *common = batch->common;
   const struct fd_device *device = batch->device;
   prepare(stream, batch, area, &device->solid, 0);
   if (!device->is_a20x)
      FD_SET(stream, VGT_VERTEX_REUSE_BLOCK_CNTL, A22X_RECTANGLE_REUSE);

   FD_SET(stream, RB_MODECONTROL, A2XX_RB_COPY);
   if (buffers & DEPTH_STENCIL)
      resolve(stream, device, &common->framebuffer.depth_stencil, batch->tiling.depth_base);
   if (buffers & GALLITE_CLEAR_COLOR)
      resolve(stream, device, &common->framebuffer.color, 0);
   FD_SET(stream, RB_MODECONTROL, A2XX_RB_COLOR_AND_DEPTH);
   if (!device->is_a20x)
      fd_emit_vertex_reuse(stream, device);
}

/* The screen scissor keeps the copy to the part of the tile that is in use. */
void fd_emit_depth_snapshot(struct fd_stream *stream, struct fd_batch *batch)
{
   const uint32_t *size = batch->tiling.size;
   fd_emit_resolves(stream, batch, (struct gallite_rect){ 0, 0, size[0], size[1] }, DEPTH_STENCIL);
   FD_PACKET(stream, WAIT_FOR_IDLE, 0);
   fd_emit_flushes(stream);
   fd_emit_color_info(stream, batch);
   fd_forget_group(stream, FD_GROUP_RESOURCES);
   fd_forget_group(stream, FD_GROUP_FIXED_FUNCTIONS);
}
