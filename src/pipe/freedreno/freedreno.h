/* The driver for the Adreno 2xx; see docs/a2xx-driver.md.
 *
 * Draws are recorded once, in a stream that the submission calls for each tile. Whatever has no
 * known meaning is sent as Mesa sends it, since no model can show that it is safe to leave out. */
#pragma once

#include "freedreno_a2xx/compiler/compile.h"
#include "freedreno_a2xx/isa/isa.h"
#include "freedreno_a2xx/regs/resources.h"
#include "pipe/common/driver.h"
#include "pipe/freedreno/stream.h"

enum { FD_UPLOAD_ALIGNMENT = 32, FD_MAX_SIZE = 4096 };

struct fd_device {
   bool is_a20x;
   uint32_t gmem_size;

   /* The driver's own programs. The first export attribute 0 as the position, and the next ones as
    * so many parameters. The others give constant 0, and texture 0 at parameter 0. */
   struct gir_arena arena;
   struct a2xx_binary pass_through[A2XX_PARAMETER_COUNT + 1], solid, textured;
};

/* A pipe_program's binary. Its uniforms are those of `code` and then those of `binning`. */
struct fd_program {
   struct a2xx_binary code;
   struct a2xx_binary binning; /* without words if there is none */

   bool writes_depth;
   uint32_t depth_unit; /* where it then reads the depth buffer */
};

static inline const struct a2xx_binary *fd_code_of(const struct pipe_program *program)
{
   return &((const struct fd_program *)program->binary)->code;
}

/* The framebuffer's tiles start at its corner. Bins are rectangles of whole tiles. */
struct fd_tiling {
   uint32_t size[2], count[2]; /* of the tiles: across, then down */
   uint32_t depth_base;        /* in GMEM, where colour is at 0 */
   uint32_t tiles_per_bin[2];
   uint32_t blocks[2]; /* of two by two bins; none if nothing is binned */
};

struct fd_batch {
   const struct fd_device *device;
   struct pipe_batch *common;
   struct fd_tiling tiling;
   struct fd_stream draws, binning;
   uint32_t num_binned; /* indices, each with a byte in each block's buffer */
   uint32_t zeros;      /* the address of 16 bytes of them */
};

/* ---- kernel.c ---- */

bool fd_ask_kernel(struct pipe_device *device, uint32_t *gpu_id, uint32_t *gmem_size);
bool fd_create_bo(struct pipe_device *device, struct pipe_bo *bo);
bool fd_wait_bo(struct pipe_device *device, const struct pipe_bo *bo, int64_t deadline);
bool fd_run_stream(struct pipe_device *device, struct pipe_batch *batch,
                   const struct fd_stream *stream);

/* ---- image.c ---- */

struct fd_format {
   enum a2xx_texel_format texel;
   uint8_t selects[4];           /* for R, G, B and A: enum a2xx_select */
   enum a2xx_color_format color; /* the one that holds the same bytes in GMEM */
   enum a2xx_texel_format bytes; /* and the one that samples them for it */
};

void fd_list_formats(struct pipe_caps *caps);
const struct fd_format *fd_format_of(const struct pipe_image *image);
uint64_t fd_lay_out(struct pipe_image *image);
void fd_transfer(const struct pipe_surface *surface, struct gallite_rect rect, uint8_t *rows,
                 size_t stride, enum pipe_access access);
void fd_emit_texture(struct fd_stream *stream, unsigned slot, const struct pipe_texture *texture);

/* The surface's bytes, unfiltered. */
void fd_emit_surface_texture(struct fd_stream *stream, unsigned slot,
                             const struct pipe_surface *surface);

static inline uint32_t fd_surface_address(const struct pipe_surface *surface)
{
   return surface->image->bo->address + pipe_surface_offset(surface);
}

/* ---- own_programs.c and program.c ---- */

/* The stages' windows into the store of constants. The entries below are the driver's. */
enum { FD_VERTEX_CONSTANTS = 32, FD_PIXEL_CONSTANTS = FD_VERTEX_CONSTANTS + A2XX_CONSTANT_COUNT };

bool fd_build_own_programs(struct fd_device *device);
bool fd_compile(struct pipe_device *device, struct pipe_program *program,
                const struct pipe_compile_options *options);
bool fd_fetches(const struct pipe_attribute *attribute);

/* With no `pixel` program it is the binning pass, whose program stops after `num_blocks`. */
struct fd_programs {
   const struct a2xx_binary *vertex, *pixel;
   const struct pipe_attribute *attributes;
   uint32_t num_attributes, num_blocks;
};

void fd_emit_programs(struct fd_stream *stream, const struct fd_programs *programs);
void fd_emit_store_split(struct fd_stream *stream, uint32_t pixel_base);
void fd_emit_usual_split(struct fd_stream *stream); /* unless the stream has it */
void fd_emit_vertex_buffer(struct fd_stream *stream, unsigned attribute, uint32_t address,
                           uint32_t size);
void fd_emit_floats(struct fd_stream *stream, uint32_t entry, const void *vectors, uint32_t count);

/* ---- state.c ---- */

void fd_emit_start(struct fd_stream *stream, const struct fd_device *device);
void fd_emit_vertex_reuse(struct fd_stream *stream, const struct fd_device *device);
void fd_emit_viewport(struct fd_stream *stream, const struct gallite_viewport *viewport);
void fd_emit_depth_stencil(struct fd_stream *stream,
                           const struct gallite_depth_stencil_alpha_state *state,
                           const uint8_t references[2], bool discards);
void fd_emit_blend(struct fd_stream *stream, const struct gallite_blend_state *state);
void fd_emit_fixed_functions(struct fd_stream *stream, const struct pipe_draw *draw, bool discards);

#define FD_FILLED_POLYGONS                                                                       \
   (FD_FIELD(SU_FRONT_MODE, A2XX_POLYGON_FILLED) | FD_FIELD(SU_BACK_MODE, A2XX_POLYGON_FILLED) | \
    FD_FIELD(SU_LAST_PROVOKES, 1))
#define FD_DIVIDE_AND_SCALE (FD_FIELD(VTE_APPLY, 0x3f) | FD_FIELD(VTE_REAL_W, 1))

static inline uint32_t fd_unorm8(float value)
{
   return (uint32_t)(value * 255 + 0.5f);
}

/* ---- draw.c ---- */

struct fd_elements {
   enum a2xx_primitive primitive;
   uint32_t count;
   uint32_t indices, index_size; /* an address; or both 0 */
   bool is_binned;
   uint32_t first_bin_byte;
};

enum { FD_OWN_SLOTS = 3 };

/* A draw whose indices and shaded vertices have been uploaded. */
struct fd_recording {
   const struct pipe_draw *draw;
   struct fd_elements elements;
   uint32_t shaded_vertices;         /* an address */
   float own_slots[FD_OWN_SLOTS][4]; /* driver slots, after the compiler's */
};

void fd_record(struct fd_batch *batch, const struct fd_recording *recording);
void fd_emit_flushes(struct fd_stream *stream);
void fd_emit_draw_packet(struct fd_stream *stream, const struct fd_device *device,
                         const struct fd_elements *elements);
void fd_draw(struct pipe_device *device, struct pipe_batch *common, const struct pipe_draw *draw);

/* ---- depth_output.c ---- */

bool fd_lower_depth_output(struct gir_shader *shader, struct fd_program *program);
void fd_record_with_depth(struct fd_batch *batch, const struct fd_recording *whole);

/* ---- tiling.c ---- */

struct fd_tiling fd_choose_tiling(const struct fd_device *device,
                                  const struct pipe_framebuffer *framebuffer);

static inline uint32_t fd_count_blocks(const struct fd_tiling *tiling)
{
   return tiling->blocks[0] * tiling->blocks[1];
}

/* The binning program's A2XX_DRIVER_BINS. */
void fd_describe_blocks(const struct fd_tiling *tiling, float (*slots)[4]);

/* Gives the tile's bin as VGT_CURRENT_BIN_ID_MIN wants it, and its block. */
uint32_t fd_bin_of_tile(const struct fd_tiling *tiling, const uint32_t tile[2], uint32_t *block);

/* ---- gmem.c; `area` is what GMEM holds of the framebuffer ---- */

void fd_emit_color_info(struct fd_stream *stream, const struct fd_batch *batch);
void fd_emit_depth_as_color(struct fd_stream *stream, const struct fd_batch *batch);
void fd_emit_restores(struct fd_stream *stream, struct fd_batch *batch, struct gallite_rect area);
void fd_emit_clear(struct fd_stream *stream, struct fd_batch *batch, struct gallite_rect area);
void fd_emit_resolves(struct fd_stream *stream, struct fd_batch *batch, struct gallite_rect area,
                      unsigned buffers);

/* Between draws: makes the current tile's depth readable as a texture. */
void fd_emit_depth_snapshot(struct fd_stream *stream, struct fd_batch *batch);

/* ---- batch.c ---- */

struct fd_batch *fd_batch_of(struct pipe_device *device, struct pipe_batch *common);
uint32_t fd_upload(struct fd_batch *batch, const void *bytes, uint32_t size); /* gives an address */
bool fd_submit(struct pipe_device *device, struct pipe_batch *common);
