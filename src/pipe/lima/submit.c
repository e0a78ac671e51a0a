/* A batch becomes a GP job, which sorts its primitives into blocks, and a PP job, which draws the
 * tiles that it has damaged. The kernel orders the two by the bins, which one writes and the other
 * reads. */
#include "pipe/lima/lima.h"

#include <xf86drm.h>

/* How the frame's tiles are grouped into blocks, by axis. */
struct grid {
   uint32_t tiles[2], shifts[2], blocks[2];
};

struct frame {
   const struct lima_device *lima;
   struct lima_job *job;
   const struct pipe_batch *batch;
   const struct lima_bins *bins;
   struct grid grid;
};

static struct grid choose_grid(const struct pipe_framebuffer *framebuffer, uint32_t max_blocks)
{
   struct grid grid = { { lima_tiles(framebuffer->width), lima_tiles(framebuffer->height) } };
   uint32_t *blocks = memcpy(grid.blocks, grid.tiles, sizeof(grid.blocks));
   while (blocks[0] * blocks[1] > max_blocks ||
          GIR_MAX(blocks[0], blocks[1]) > MALI_MAX_BLOCKS_ACROSS) {
      unsigned axis = blocks[1] > blocks[0];
      blocks[axis] = (blocks[axis] + 1) / 2;
      grid.shifts[axis]++;
   }
   return grid;
}

static uint32_t block_shape(const struct grid *grid)
{
   uint32_t shape = 0, least = GIR_MIN(grid->shifts[0], grid->shifts[1]);
   gir_field_put(&shape, MALI_BLOCK_SHIFT_X, grid->shifts[0]);
   gir_field_put(&shape, MALI_BLOCK_SHIFT_Y, grid->shifts[1]);
   gir_field_put(&shape, MALI_BLOCK_SHIFT_MIN, GIR_MIN(least, 2));
   return shape;
}

/* ---- The GP's frame ---- */

static void emit_grid(const struct frame *frame, struct lima_stream *plbu)
{
   const struct grid *grid = &frame->grid;
   uint32_t setup = 0, size = 0;
   gir_field_put(&setup, MALI_SETUP_BLOCK_SIZE, MALI_BLOCK_SIZE_CODE);
   gir_field_put(&size, MALI_LAST_TILE_X, grid->tiles[0] - 1);
   gir_field_put(&size, MALI_LAST_TILE_Y, grid->tiles[1] - 1);
   lima_set(plbu, MALI_PLBU_SETUP, setup);
   lima_set(plbu, MALI_PLBU_BLOCK_SHAPE, block_shape(grid));
   lima_set(plbu, MALI_PLBU_FRAME_SIZE, size);
   gir_field_put(lima_emit(plbu, MALI_PLBU_BLOCK_STRIDE, 0), MALI_BLOCKS_PER_ROW, grid->blocks[0]);

   uint32_t table = frame->bins->blocks->address + frame->lima->max_blocks * MALI_BLOCK_BYTES;
   uint32_t *words = lima_emit(plbu, MALI_PLBU_BLOCK_TABLE, table);
   gir_field_put(words, MALI_BLOCK_TABLE_LAST, (grid->blocks[0] * grid->blocks[1] - 1) | 1);
   gir_field_put(words, MALI_BLOCK_TABLE_MARK, true);
}

/* Uploads `first` and then `second` as one stream, and gives its start and its end. */
static void upload_stream(struct lima_job *job, const struct lima_stream *first,
                          const struct lima_stream *second, uint32_t range[2])
{
   size_t size = sizeof(struct lima_command);
   uint32_t count = first->commands.count + second->commands.count;
   if (!second->commands.count)
      return;

   struct pipe_upload upload = lima_allocate(job, count * size);
   struct lima_command *commands = upload.map;
   if (first->commands.count)
      memcpy(commands, first->commands.items, first->commands.count * size);
   memcpy(commands + first->commands.count, second->commands.items, second->commands.count * size);
   range[0] = upload.address;
   range[1] = upload.address + count * size;
}

static void fill_gp_frame(const struct frame *frame, uint32_t words[MALI_GP_FRAME_WORDS])
{
   struct lima_job *job = frame->job;
   struct lima_stream prologue = { job->plbu.arena };
   upload_stream(job, &prologue, &job->vs, &words[MALI_GP_VS_START]);

   emit_grid(frame, &prologue);
   lima_emit_reloads(frame->lima, job, &prologue);
   lima_emit(&job->plbu, MALI_PLBU_END, 0);
   upload_stream(job, &prologue, &job->plbu, &words[MALI_GP_PLBU_START]);

   words[MALI_GP_HEAP_START] = frame->bins->heap.address;
   words[MALI_GP_HEAP_END] = frame->bins->heap.address + frame->bins->heap.size;
}

/* ---- The PP's frame ---- */

static void put_clear_values(const struct pipe_batch *batch, uint32_t *words)
{
   uint32_t color = 0;
   for (unsigned lane = 0; batch->clears & GALLITE_CLEAR_COLOR && lane < 4; lane++)
      color |= lima_unorm(batch->clear_color[lane], 8) << 8 * lane;
   for (unsigned sample = 0; sample < MALI_SAMPLES; sample++)
      gir_field_put(words, mali_nth(MALI_FRAME_COLOR, sample), color);

   double depth = batch->clears & GALLITE_CLEAR_DEPTH ? batch->clear_depth : 1;
   gir_field_put(words, MALI_FRAME_DEPTH, lima_unorm(depth, MALI_FRAME_DEPTH.width));
   gir_field_put(words, MALI_FRAME_STENCIL,
                 batch->clears & GALLITE_CLEAR_STENCIL ? batch->clear_stencil : 0);
}

static void put_registers(const struct frame *frame, uint32_t *words)
{
   const struct pipe_framebuffer *framebuffer = &frame->batch->framebuffer;
   mali_put_address(words, MALI_FRAME_DEFAULT_STATE, frame->lima->builtins.default_state);
   gir_field_put(words, MALI_FRAME_EARLY_DEPTH, true);
   gir_field_put(words, MALI_FRAME_LAST_COLUMN, framebuffer->width - 1);
   gir_field_put(words, MALI_FRAME_LAST_ROW, framebuffer->height - 1);
   gir_field_put(words, MALI_FRAME_STACK_SIZE, frame->job->stack_slots);
   gir_field_put(words, MALI_FRAME_STACK_POINTER, frame->job->stack_slots);
   gir_field_put(words, MALI_FRAME_ORIGIN_X, MALI_FRAME_ORIGIN_X_VALUE);
   gir_field_put(words, MALI_FRAME_ORIGIN_Y, 2 * framebuffer->height - 1);
   gir_field_put(words, MALI_FRAME_SUBPIXEL, MALI_FRAME_SUBPIXEL_VALUE);
   gir_field_put(words, MALI_FRAME_TIE_BREAK, MALI_FRAME_TIE_BREAK_VALUE);
   gir_field_put(words, MALI_FRAME_BLOCK_SHAPE, block_shape(&frame->grid));
   gir_field_put(words, MALI_FRAME_SCALE_AND_FLIP, MALI_FRAME_SCALE_AND_FLIP_VALUE);
   gir_field_put(words, MALI_FRAME_CHANNEL_BITS,
                 frame->batch->stores & GALLITE_CLEAR_COLOR
                    ? lima_format_of(framebuffer->color.image)->channel_bits
                    : 0x8888);
}

static void put_write_back(uint32_t *unit, enum mali_write_back_source source,
                           const struct pipe_surface *surface)
{
   const struct lima_format *format = lima_format_of(surface->image);
   gir_field_put(unit, MALI_WB_SOURCE, source);
   mali_put_address(unit, MALI_WB_ADDRESS, lima_surface_address(surface));
   gir_field_put(unit, MALI_WB_FORMAT, format->pixel);
   gir_field_put(unit, MALI_WB_SWAP_RED_BLUE, format->swaps_red_blue);
   gir_field_put(unit, MALI_WB_LAYOUT, MALI_WB_TILED);
   gir_field_put(unit, MALI_WB_PITCH, surface->image->levels[surface->level].pitch);
}

static void describe_tile(const struct frame *frame, uint32_t x, uint32_t y, uint32_t *item)
{
   const struct grid *grid = &frame->grid;
   uint32_t block = (y >> grid->shifts[1]) * grid->blocks[0] + (x >> grid->shifts[0]);
   gir_field_put(item, MALI_TILE_KIND, MALI_TILE_BEGIN);
   gir_field_put(item, MALI_TILE_X, x);
   gir_field_put(item, MALI_TILE_Y, y);
   gir_field_put(item, MALI_TILE_CALL_LOW, MALI_TILE_CALL_LOW_VALUE);
   gir_field_put(item, MALI_TILE_CALL_HIGH, MALI_TILE_CALL_HIGH_VALUE);
   mali_put_address(item, MALI_TILE_BLOCK, frame->bins->blocks->address + block * MALI_BLOCK_BYTES);
   gir_field_put(item, MALI_TILE_FINISH, MALI_TILE_FINISH_VALUE);
}

/* The cores take the damaged tiles in turn, so that they share the load, and the cached texels. */
static uint32_t upload_tiles(const struct frame *frame, uint32_t core)
{
   struct gallite_rect damage = frame->batch->damage;
   uint32_t left = damage.min_x / MALI_TILE_SIZE, top = damage.min_y / MALI_TILE_SIZE;
   bool is_empty = damage.min_x >= damage.max_x || damage.min_y >= damage.max_y;
   uint32_t across = lima_tiles(damage.max_x) - left, cores = frame->lima->num_cores;
   uint32_t count = is_empty ? 0 : across * (lima_tiles(damage.max_y) - top);

   typedef uint32_t item[MALI_TILE_WORDS];
   struct pipe_upload upload = lima_allocate(frame->job, (count / cores + 2) * sizeof(item));
   item *next = upload.map;
   for (uint32_t i = core; i < count; i += cores) {
      item tile = { 0 };
      describe_tile(frame, left + i % across, top + i / across, tile);
      memcpy(next++, tile, sizeof(tile));
   }

   item end = { 0 };
   gir_field_put(end, MALI_TILE_KIND, MALI_TILE_STREAM_END);
   memcpy(next, end, sizeof(end));
   return upload.address;
}

/* Gives the number of words. */
static uint32_t fill_pp_frame(const struct frame *frame, uint32_t words[MALI_450_PP_FRAME_WORDS])
{
   const struct pipe_batch *batch = frame->batch;
   put_clear_values(batch, words);
   put_registers(frame, words);

   uint32_t *unit = &words[MALI_PP_WRITE_BACK];
   if (batch->stores & GALLITE_CLEAR_COLOR) {
      put_write_back(unit, MALI_WB_COLOR, &batch->framebuffer.color);
      unit += MALI_WRITE_BACK_WORDS;
   }
   if (batch->stores & ~GALLITE_CLEAR_COLOR)
      put_write_back(unit, MALI_WB_DEPTH_STENCIL, &batch->framebuffer.depth_stencil);

   bool is_mali450 = frame->lima->is_mali450;
   uint32_t *streams = &words[is_mali450 ? MALI_450_TILE_STREAMS : MALI_400_TILE_STREAMS];
   uint32_t *stacks = &words[is_mali450 ? MALI_450_STACKS : MALI_400_STACKS];
   uint32_t stack_size = frame->job->stack_slots * MALI_STACK_SLOT_BYTES;
   words[MALI_PP_CORES] = frame->lima->num_cores;
   for (uint32_t core = 0; core < frame->lima->num_cores; core++) {
      streams[core] = upload_tiles(frame, core);
      stacks[core] = stack_size ? lima_allocate(frame->job, stack_size).address : 0;
   }
   return is_mali450 ? MALI_450_PP_FRAME_WORDS : MALI_400_PP_FRAME_WORDS;
}

/* ---- The kernel ---- */

/* The GP job lists no surface or texture, so it need not wait for the PP's earlier frames. */
static struct lima_gem_submit describe_job(const struct frame *frame, enum lima_pipe pipe,
                                           const uint32_t *words, uint32_t num_words)
{
   const struct pipe_batch *batch = frame->batch;
   struct lima_job *job = frame->job;
   GIR_ARRAY(struct lima_submit_buffer) list = { 0 };
#define LIST(bo, access) \
   (*GIR_PUSH(&job->batch->arena, list) = (struct lima_submit_buffer){ (bo)->handle, access })

   uint32_t bin_access = pipe == LIMA_PIPE_GP ? LIMA_ACCESS_WRITE : LIMA_ACCESS_READ;
   LIST(frame->bins->blocks, bin_access);
   LIST(&frame->bins->heap, bin_access);
   LIST(frame->lima->builtins.bo, LIMA_ACCESS_READ);
   for (uint32_t i = 0; pipe == LIMA_PIPE_GP && i < job->uploads.count; i++)
      LIST(job->uploads.items[i], LIMA_ACCESS_READ);
   for (uint32_t i = 0; pipe == LIMA_PIPE_PP && i < batch->bos.count; i++) {
      struct pipe_bo_use use = batch->bos.items[i];
      LIST(use.bo, use.access & PIPE_WRITE ? LIMA_ACCESS_WRITE : LIMA_ACCESS_READ);
   }
#undef LIST

   return (struct lima_gem_submit){ .context = frame->lima->context,
                                    .pipe = pipe,
                                    .buffers = (uintptr_t)list.items,
                                    .buffer_count = list.count,
                                    .frame = (uintptr_t)words,
                                    .frame_size = num_words * sizeof(*words) };
}

bool lima_submit(struct pipe_device *device, struct pipe_batch *batch)
{
   const struct lima_device *lima = device->driver;
   const struct frame frame = { lima, lima_job_of(batch), batch,
                                &lima->bins[batch->serial % LIMA_BIN_SETS],
                                choose_grid(&batch->framebuffer, lima->max_blocks) };

   uint32_t gp_words[MALI_GP_FRAME_WORDS] = { 0 }, pp_words[MALI_450_PP_FRAME_WORDS] = { 0 };
   fill_gp_frame(&frame, gp_words);
   uint32_t num_pp_words = fill_pp_frame(&frame, pp_words);
   struct lima_gem_submit gp = describe_job(&frame, LIMA_PIPE_GP, gp_words, MALI_GP_FRAME_WORDS);
   struct lima_gem_submit pp = describe_job(&frame, LIMA_PIPE_PP, pp_words, num_pp_words);

   if (drmIoctl(device->fd, LIMA_IOCTL_GEM_SUBMIT, &gp) ||
       drmIoctl(device->fd, LIMA_IOCTL_GEM_SUBMIT, &pp))
      return pipe_fail_errno(device->screen, "cannot submit a job");
   return true;
}
