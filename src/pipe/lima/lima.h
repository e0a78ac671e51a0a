/* What the files of the Mali-400/450 driver share. docs/mali400-driver.md gives the design.
 *
 * Mapped memory is write-combined, so words are put together on the stack and then copied. */
#pragma once

#include "lima_pp/regs/gp_job.h"
#include "lima_pp/regs/kernel.h"
#include "lima_pp/regs/pp_job.h"
#include "lima_pp/regs/render_state.h"
#include "lima_pp/regs/texture.h"
#include "pipe/common/driver.h"

#include <math.h>

enum {
   LIMA_ALIGNMENT = 64, /* of all that the GPU is pointed to */
   LIMA_HEAP_BYTES = 16 << 20,
   LIMA_BIN_SETS = 2, /* the GP fills one while the PP reads the other */
};

/* Where the GP sorts a frame's primitives. */
struct lima_bins {
   struct pipe_bo *blocks; /* the first part of each list, and then the table of their addresses */
   struct pipe_bo heap;    /* the rest of long lists; the kernel grows it, and it has no map */
};

/* The addresses of the programs and the state that every job has. */
struct lima_builtins {
   struct pipe_bo *bo;
   uint32_t copy_position, default_state;
   uint32_t reload_shader;
};

enum { LIMA_COPY_POSITION_INSTRS = 3, LIMA_COPY_POSITION_READ = 1, LIMA_RELOAD_SHADER_WORDS = 6 };

struct lima_device {
   bool is_mali450;
   uint32_t context, num_cores, max_blocks;
   struct lima_builtins builtins;
   struct lima_bins bins[LIMA_BIN_SETS];
};

struct lima_command {
   uint32_t words[MALI_COMMAND_WORDS];
};

/* Commands wait in host memory, since what precedes them is known only at submission. */
struct lima_stream {
   struct gir_arena *arena;
   GIR_ARRAY(struct lima_command) commands;
};

/* The driver's part of a batch. */
struct lima_job {
   struct pipe_batch *batch;
   struct lima_stream vs, plbu;
   GIR_ARRAY(const struct pipe_bo *) uploads; /* each once */
   uint32_t stack_slots;
};

static inline uint32_t lima_round_up(uint32_t value, uint32_t unit)
{
   return (value + unit - 1) / unit * unit;
}

static inline uint32_t lima_tiles(uint32_t pixels)
{
   return (pixels + MALI_TILE_SIZE - 1) / MALI_TILE_SIZE;
}

/* NaN gives 0. */
static inline uint32_t lima_unorm(double value, unsigned bits)
{
   return (uint32_t)lrint(fmin(fmax(value, 0), 1) * gir_mask(bits));
}

/* ---- job.c ---- */

struct lima_job *lima_job_of(struct pipe_batch *batch);

/* Memory that lasts until the job has run; and a copy in such memory. */
struct pipe_upload lima_allocate(struct lima_job *job, uint32_t size);
uint32_t lima_upload(struct lima_job *job, const void *data, uint32_t size);

/* Appends a command, and gives its words for more fields. The kind is an enum mali_vs_kind or
 * mali_plbu_kind. */
uint32_t *lima_emit(struct lima_stream *stream, unsigned kind, uint32_t first_word);

/* Sets a register of either half. */
void lima_set(struct lima_stream *stream, unsigned reg, uint32_t value);

/* For the PLBU. The viewport is the whole frame. */
void lima_emit_viewport(struct lima_stream *plbu, const struct pipe_framebuffer *framebuffer);
void lima_emit_state(struct lima_stream *plbu, uint32_t render_state, uint32_t positions);
void lima_emit_indexed_draw(struct lima_stream *plbu, enum mali_draw_mode mode, uint32_t count);

/* ---- image.c ---- */

struct lima_format {
   enum mali_texel_format texel;
   enum mali_pixel_format pixel;
   bool swaps_red_blue;
   uint16_t channel_bits; /* MALI_FRAME_CHANNEL_BITS */
};

void lima_list_formats(struct pipe_caps *caps);
const struct lima_format *lima_format_of(const struct pipe_image *image);
uint64_t lima_lay_out(struct pipe_image *image);
void lima_transfer(const struct pipe_surface *surface, struct gallite_rect rect, uint8_t *rows,
                   size_t stride, enum pipe_access access);

static inline uint32_t lima_surface_address(const struct pipe_surface *surface)
{
   return surface->image->bo->address + pipe_surface_offset(surface);
}

/* ---- texture.c ---- Each gives the address of a texture list. */

uint32_t lima_upload_textures(struct lima_job *job, const struct pipe_stage *stage);
uint32_t lima_upload_surface_texture(struct lima_job *job, const struct pipe_surface *surface);

/* ---- The rest, one file each ---- */

bool lima_create_builtins(struct gallite_screen *screen, struct lima_builtins *builtins);

bool lima_compile(struct pipe_device *device, struct pipe_program *program,
                  const struct pipe_compile_options *options);

/* Gives its address. */
uint32_t lima_upload_render_state(struct lima_job *job, const struct pipe_draw *draw);

void lima_draw(struct pipe_device *device, struct pipe_batch *batch, const struct pipe_draw *draw);

/* Draws the buffers that the batch loads into the tiles. */
void lima_emit_reloads(const struct lima_device *lima, struct lima_job *job,
                       struct lima_stream *plbu);

bool lima_submit(struct pipe_device *device, struct pipe_batch *batch);
