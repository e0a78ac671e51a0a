/* gallite: draws on a Mali-400/450 or an Adreno 2xx, in the manner of Gallium. docs/pipe.md has an
 * example.
 *
 * A screen, with all that is made from it, serves one thread at a time. Calls take effect in order,
 * across all its pipes. Row 0 of an image has y = 0, and nothing is ever flipped.
 *
 * Nothing here prints or exits. A call that fails gives an error or NULL, and
 * gallite_screen_error() says why. Whatever is bound may be destroyed: it lasts until it is
 * unbound. Every destroy function accepts NULL.
 *
 * Start each structure as all zeros. Later releases give meaning to its `reserved` words, in such a
 * way that zero changes nothing. Enumerations keep their numbers, which are those of Mesa's virgl
 * protocol where it has them. */
#ifndef GALLITE_PIPE_H
#define GALLITE_PIPE_H

#include <gallite/gallite.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct gallite_screen;   /* a device */
struct gallite_pipe;     /* a set of bound state: Gallium's context */
struct gallite_resource; /* a buffer or a texture */
struct gallite_shader;
struct gallite_state; /* checked, unchanging state of one kind */
struct gallite_query;

/* ---- Screens ---- */

enum gallite_screen_flag {
   GALLITE_SCREEN_NO_PREAMBLE = 1 << 0, /* leave arithmetic on uniforms in the shaders */
};

enum gallite_cap {
   GALLITE_CAP_TEXTURE_2D_SIZE = 1,
   GALLITE_CAP_TEXTURE_3D_SIZE = 2,
   GALLITE_CAP_TEXTURE_CUBE_SIZE = 3,
   GALLITE_CAP_COLOR_BUFFERS = 4, /* that get different colours */
   GALLITE_CAP_TEXTURE_UNITS = 5, /* in each stage */
   GALLITE_CAP_VERTEX_ELEMENTS = 6,
   GALLITE_CAP_VERTEX_BUFFERS = 7,
   GALLITE_CAP_VARYINGS = 8,  /* vectors of four */
   GALLITE_CAP_CONSTANTS = 9, /* likewise, in each stage */
   GALLITE_CAP_CLIP_PLANES = 10,
   GALLITE_CAP_POINT_SIZE = 11,
   GALLITE_CAP_LINE_WIDTH = 12,
   GALLITE_CAP_LOD_BIAS = 13,
};

/* Channels are named from the lowest address, or from the lowest bit of a little-endian word. */
enum gallite_format {
   GALLITE_FORMAT_NONE = 0,
   GALLITE_FORMAT_B8G8R8A8_UNORM = 1,
   GALLITE_FORMAT_B8G8R8X8_UNORM = 2,
   GALLITE_FORMAT_B5G5R5A1_UNORM = 5,
   GALLITE_FORMAT_B4G4R4A4_UNORM = 6,
   GALLITE_FORMAT_B5G6R5_UNORM = 7,
   GALLITE_FORMAT_L8_UNORM = 9,
   GALLITE_FORMAT_A8_UNORM = 10,
   GALLITE_FORMAT_L8A8_UNORM = 12,
   GALLITE_FORMAT_Z16_UNORM = 16,
   GALLITE_FORMAT_Z24_UNORM_S8_UINT = 19,
   GALLITE_FORMAT_S8_UINT_Z24_UNORM = 20,
   GALLITE_FORMAT_Z24X8_UNORM = 21,
   GALLITE_FORMAT_X8Z24_UNORM = 22,
   GALLITE_FORMAT_R8G8B8A8_UNORM = 67,
   GALLITE_FORMAT_B8G8R8A8_SRGB = 100,
   GALLITE_FORMAT_R8G8B8A8_SRGB = 104,
   GALLITE_FORMAT_B5G5R5X1_UNORM = 122,
   GALLITE_FORMAT_R8G8B8X8_UNORM = 134,
   GALLITE_FORMAT_B4G4R4X4_UNORM = 135,
};

enum gallite_format_use {
   GALLITE_USE_DEPTH_STENCIL = 1 << 0,
   GALLITE_USE_COLOR_BUFFER = 1 << 1,
   GALLITE_USE_TEXTURE = 1 << 3,
};

/* Opens the DRM device at `path`. With NULL, it takes the first render node that has a GPU of
 * `target` ("mali400" or "a2xx"), or of any target if that is NULL too.
 *
 * The result is NULL only if memory has run out. Otherwise ask gallite_screen_error(): a screen
 * that did not open can do nothing but be destroyed. */
GALLITE_API struct gallite_screen *gallite_screen_open(const char *target, const char *path,
                                                       unsigned flags);

/* Waits for the GPU. All that was made from the screen must have been destroyed. */
GALLITE_API void gallite_screen_destroy(struct gallite_screen *screen);

/* The latest failure, or GALLITE_OK if there has been none. `message`, unless NULL, gets its
 * reason, which lasts until the next failure. */
GALLITE_API enum gallite_error gallite_screen_error(const struct gallite_screen *screen,
                                                    const char **message);

/* Such as "mali400", and "Mali-450 MP4". */
GALLITE_API const char *gallite_screen_target(const struct gallite_screen *screen);
GALLITE_API const char *gallite_screen_name(const struct gallite_screen *screen);

/* The greatest value; 0 for a capability that this release does not know. */
GALLITE_API uint32_t gallite_screen_cap(const struct gallite_screen *screen, enum gallite_cap cap);

/* A mask of enum gallite_format_use; 0 for a number that is no format. */
GALLITE_API unsigned gallite_screen_format_uses(const struct gallite_screen *screen,
                                                enum gallite_format format);

/* Bytes in a texel; 0 for a number that is no format. */
GALLITE_API unsigned gallite_format_size(enum gallite_format format);

/* ---- Fences ---- */

/* Sends all work so far to the GPU. `fence`, unless NULL, gets a number that stands for it. */
GALLITE_API enum gallite_error gallite_flush(struct gallite_screen *screen, uint64_t *fence);

/* Whether that work has ended, after waiting for at most `nanoseconds`. */
GALLITE_API bool gallite_fence_wait(struct gallite_screen *screen, uint64_t fence,
                                    uint64_t nanoseconds);

/* ---- Resources ---- */

enum gallite_resource_kind {
   GALLITE_BUFFER = 0,
   GALLITE_TEXTURE_1D = 1,
   GALLITE_TEXTURE_2D = 2,
   GALLITE_TEXTURE_3D = 3,
   GALLITE_TEXTURE_CUBE = 4,
   GALLITE_TEXTURE_RECT = 5,
};

/* A buffer has only a width, in bytes. A height or depth of 0 means 1; a cube's depth is 1. */
struct gallite_resource_info {
   enum gallite_resource_kind kind;
   enum gallite_format format;
   uint32_t width, height, depth;
   uint32_t last_level;
   uint32_t reserved[6];
};

/* In a cube, z is the face: +X, -X, +Y, -Y, +Z, -Z. In a buffer only x and the width count. */
struct gallite_box {
   int32_t x, y, z;
   int32_t width, height, depth;
};

/* It starts as zeros, and serves any use that its format has. */
GALLITE_API struct gallite_resource *
gallite_resource_create(struct gallite_screen *screen, const struct gallite_resource_info *info);

/* Takes one more gallite_resource_destroy() to undo. Gives its argument. */
GALLITE_API struct gallite_resource *gallite_resource_ref(struct gallite_resource *resource);
GALLITE_API void gallite_resource_destroy(struct gallite_resource *resource);

/* `data` is the box's first texel, in the resource's format, and the strides are in bytes. Earlier
 * draws do not see a write, and a read sees all of them: both flush and wait if they must. */
GALLITE_API enum gallite_error gallite_resource_write(struct gallite_resource *resource,
                                                      uint32_t level, const struct gallite_box *box,
                                                      const void *data, size_t row_stride,
                                                      size_t slice_stride);
GALLITE_API enum gallite_error gallite_resource_read(struct gallite_resource *resource,
                                                     uint32_t level, const struct gallite_box *box,
                                                     void *data, size_t row_stride,
                                                     size_t slice_stride);

/* A part of a resource. A `format` that is not NONE reads its texels as another of the same size.
 */
struct gallite_region {
   struct gallite_resource *resource;
   enum gallite_format format;
   uint32_t level;
   struct gallite_box box;
};

/* Copies bytes, between buffers or between textures whose texels have the same size. The regions
 * may overlap. Their formats, and the size of the box of `to`, are not read. */
GALLITE_API enum gallite_error gallite_copy(const struct gallite_region *to,
                                            const struct gallite_region *from);

enum gallite_channel {
   GALLITE_CHANNEL_R = 1 << 0,
   GALLITE_CHANNEL_G = 1 << 1,
   GALLITE_CHANNEL_B = 1 << 2,
   GALLITE_CHANNEL_A = 1 << 3,
   GALLITE_CHANNEL_RGBA = 15,
   GALLITE_CHANNEL_DEPTH = 1 << 4,
   GALLITE_CHANNEL_STENCIL = 1 << 5,
};

enum gallite_filter { GALLITE_FILTER_NEAREST = 0, GALLITE_FILTER_LINEAR = 1 };

/* The maxima are outside it. */
struct gallite_rect {
   uint32_t min_x, min_y, max_x, max_y;
};

/* A negative size mirrors. What lies outside `to` is dropped, and `from` is clamped to its edge. */
struct gallite_blit_info {
   struct gallite_region to, from;
   unsigned channels;          /* enum gallite_channel */
   enum gallite_filter filter; /* with stencil, it is the nearest */
   bool has_scissor;
   struct gallite_rect scissor;
   uint32_t reserved[4];
};

/* Scales and converts. No pipe's state affects it. */
GALLITE_API enum gallite_error gallite_blit(const struct gallite_blit_info *blit);

/* Fills each level after the first from the one before. */
GALLITE_API enum gallite_error gallite_generate_mipmaps(struct gallite_resource *texture);

/* ---- Shaders ---- */

enum gallite_stage { GALLITE_STAGE_VERTEX = 0, GALLITE_STAGE_FRAGMENT = 1 };

/* Reads whatever gallite_compile() does, with the same options. Machine code depends on state, so a
 * shader that exceeds the GPU fails later, in gallite_draw(). */
GALLITE_API struct gallite_shader *
gallite_shader_create(struct gallite_screen *screen, enum gallite_stage stage,
                      const struct gallite_source *sources, size_t num_sources,
                      const struct gallite_option *options, size_t num_options);
GALLITE_API void gallite_shader_destroy(struct gallite_shader *shader);

enum gallite_binding {
   GALLITE_BINDING_ATTRIBUTE = 0, /* its first vertex element */
   GALLITE_BINDING_CONSTANT = 1,  /* its first vector; an element or column takes one each */
   GALLITE_BINDING_TEXTURE = 2,   /* its first unit */
};

/* Where a variable is; -1 if the shader has none of that name. */
GALLITE_API int32_t gallite_shader_find(const struct gallite_shader *shader,
                                        enum gallite_binding binding, const char *name);

/* ---- State objects ---- */

/* The incoming value, or the reference, is on the left. */
enum gallite_compare {
   GALLITE_COMPARE_NEVER = 0,
   GALLITE_COMPARE_LESS = 1,
   GALLITE_COMPARE_EQUAL = 2,
   GALLITE_COMPARE_LESS_EQUAL = 3,
   GALLITE_COMPARE_GREATER = 4,
   GALLITE_COMPARE_NOT_EQUAL = 5,
   GALLITE_COMPARE_GREATER_EQUAL = 6,
   GALLITE_COMPARE_ALWAYS = 7,
};

enum gallite_blend_op {
   GALLITE_BLEND_ADD = 0,
   GALLITE_BLEND_SUBTRACT = 1, /* source - destination */
   GALLITE_BLEND_REVERSE_SUBTRACT = 2,
   GALLITE_BLEND_MIN = 3,
   GALLITE_BLEND_MAX = 4,
};

enum gallite_blend_factor {
   GALLITE_FACTOR_ONE = 1,
   GALLITE_FACTOR_SRC_COLOR = 2,
   GALLITE_FACTOR_SRC_ALPHA = 3,
   GALLITE_FACTOR_DST_ALPHA = 4,
   GALLITE_FACTOR_DST_COLOR = 5,
   GALLITE_FACTOR_SRC_ALPHA_SATURATE = 6,
   GALLITE_FACTOR_CONST_COLOR = 7,
   GALLITE_FACTOR_CONST_ALPHA = 8,
   GALLITE_FACTOR_ZERO = 17,
   GALLITE_FACTOR_INV_SRC_COLOR = 18,
   GALLITE_FACTOR_INV_SRC_ALPHA = 19,
   GALLITE_FACTOR_INV_DST_ALPHA = 20,
   GALLITE_FACTOR_INV_DST_COLOR = 21,
   GALLITE_FACTOR_INV_CONST_COLOR = 23,
   GALLITE_FACTOR_INV_CONST_ALPHA = 24,
};

struct gallite_blend_equation {
   enum gallite_blend_op op;
   enum gallite_blend_factor src, dst;
};

struct gallite_blend_state {
   bool blends;
   struct gallite_blend_equation rgb, alpha;
   bool has_logic_op; /* instead of blending */
   unsigned logic_op; /* the result is its bit 2 * source + destination */
   bool dither;       /* a hint */
   unsigned channels; /* those to write: enum gallite_channel */
   uint32_t reserved[4];
};

enum gallite_stencil_op {
   GALLITE_STENCIL_KEEP = 0,
   GALLITE_STENCIL_ZERO = 1,
   GALLITE_STENCIL_REPLACE = 2,
   GALLITE_STENCIL_INCREMENT = 3,
   GALLITE_STENCIL_DECREMENT = 4,
   GALLITE_STENCIL_INCREMENT_WRAP = 5,
   GALLITE_STENCIL_DECREMENT_WRAP = 6,
   GALLITE_STENCIL_INVERT = 7,
};

struct gallite_stencil_face {
   bool enabled;
   enum gallite_compare compare;
   enum gallite_stencil_op fail, depth_fail, pass;
   uint8_t compare_mask, write_mask;
};

struct gallite_depth_stencil_alpha_state {
   bool depth_test, depth_write; /* there is no write without the test */
   enum gallite_compare depth_compare;
   struct gallite_stencil_face front, back; /* unless `back` is enabled, `front` serves both */
   bool alpha_test;
   enum gallite_compare alpha_compare;
   float alpha_reference;
   uint32_t reserved[4];
};

enum gallite_face { GALLITE_FACE_FRONT = 1 << 0, GALLITE_FACE_BACK = 1 << 1 };

enum gallite_polygon_mode {
   GALLITE_POLYGON_FILL = 0,
   GALLITE_POLYGON_LINE = 1,
   GALLITE_POLYGON_POINT = 2,
};

/* "Top" and "counter-clockwise" are as seen with row 0 at the top. */
struct gallite_rasterizer_state {
   bool discard, scissor;
   bool bottom_edge_rule; /* the bottom edge owns ties, not the top */

   bool no_depth_clip;
   bool clip_half_z;    /* z is clipped at 0, not -w */
   uint8_t clip_planes; /* a mask */

   bool flat_shade, first_vertex_provokes, two_sided_color;
   bool clamp_vertex_color, clamp_fragment_color;

   bool front_is_ccw;
   unsigned cull; /* enum gallite_face */
   enum gallite_polygon_mode front_mode, back_mode;
   bool polygon_stipple;
   bool offset_fill, offset_line, offset_point; /* by polygon mode */
   float offset_units, offset_scale, offset_clamp;

   float line_width;
   bool line_stipple, line_last_pixel;
   uint16_t line_stipple_pattern;
   uint8_t line_stipple_repeats; /* after the first use of each bit */

   float point_size;
   bool point_size_from_shader;
   bool point_sprite;
   bool sprite_t_from_bottom;   /* t is 0 at the highest row */
   uint32_t sprite_coordinates; /* the texture coordinates to replace, as a mask */

   bool smooth_points; /* those that are no sprites are discs, and coverage scales their alpha */
   bool smooth_lines, smooth_polygons; /* hints */
   uint32_t reserved[8];
};

enum gallite_wrap {
   GALLITE_WRAP_REPEAT = 0,
   GALLITE_WRAP_CLAMP = 1, /* GL_CLAMP */
   GALLITE_WRAP_CLAMP_TO_EDGE = 2,
   GALLITE_WRAP_CLAMP_TO_BORDER = 3,
   GALLITE_WRAP_MIRRORED_REPEAT = 4,
};

struct gallite_sampler_state {
   enum gallite_wrap wrap[3];
   enum gallite_filter min_filter, mag_filter;
   bool mipmaps;
   enum gallite_filter mip_filter;
   float lod_bias, min_lod, max_lod; /* from the view's first level */
   bool compares;
   enum gallite_compare compare;
   float border[4];
   uint32_t reserved[4];
};

enum gallite_component {
   GALLITE_COMPONENT_FLOAT32 = 0,
   GALLITE_COMPONENT_FLOAT16 = 1,
   GALLITE_COMPONENT_FLOAT64 = 2,
   GALLITE_COMPONENT_UINT8 = 3,
   GALLITE_COMPONENT_INT8 = 4,
   GALLITE_COMPONENT_UINT16 = 5,
   GALLITE_COMPONENT_INT16 = 6,
   GALLITE_COMPONENT_UINT32 = 7,
   GALLITE_COMPONENT_INT32 = 8,
   GALLITE_COMPONENT_UINT10_10_10_2 = 9, /* four components in a word, the first lowest */
   GALLITE_COMPONENT_INT10_10_10_2 = 10,
};

/* Every attribute is read as floats. Missing components, and all of those that lie outside the
 * buffer, are those of (0, 0, 0, 1). */
struct gallite_vertex_element {
   uint32_t buffer, offset;
   uint32_t instance_divisor; /* 0 for one value a vertex */
   enum gallite_component type;
   uint8_t components;
   bool normalized;
   bool bgra; /* the first and third components change places */
   uint32_t reserved[2];
};

GALLITE_API struct gallite_state *gallite_blend_create(struct gallite_screen *screen,
                                                       const struct gallite_blend_state *state);
GALLITE_API struct gallite_state *
gallite_depth_stencil_alpha_create(struct gallite_screen *screen,
                                   const struct gallite_depth_stencil_alpha_state *state);
GALLITE_API struct gallite_state *
gallite_rasterizer_create(struct gallite_screen *screen,
                          const struct gallite_rasterizer_state *state);
GALLITE_API struct gallite_state *gallite_sampler_create(struct gallite_screen *screen,
                                                         const struct gallite_sampler_state *state);

/* Element i feeds the vertex shader's input i. */
GALLITE_API struct gallite_state *
gallite_vertex_elements_create(struct gallite_screen *screen,
                               const struct gallite_vertex_element *elements, size_t count);

GALLITE_API void gallite_state_destroy(struct gallite_state *state);

/* ---- Pipes ---- */

/* It starts with every state all zeros, except that it writes all colour channels, and that its
 * scissor and polygon stipple remove nothing. */
GALLITE_API struct gallite_pipe *gallite_pipe_create(struct gallite_screen *screen);
GALLITE_API void gallite_pipe_destroy(struct gallite_pipe *pipe);

/* Takes any kind but a sampler, and replaces the state of that kind. */
GALLITE_API enum gallite_error gallite_bind_state(struct gallite_pipe *pipe,
                                                  const struct gallite_state *state);

/* In these, NULL unbinds. A unit without a texture reads as (0, 0, 0, 1). */
GALLITE_API enum gallite_error gallite_bind_shader(struct gallite_pipe *pipe,
                                                   enum gallite_stage stage,
                                                   struct gallite_shader *shader);
GALLITE_API enum gallite_error gallite_bind_sampler(struct gallite_pipe *pipe,
                                                    enum gallite_stage stage, uint32_t unit,
                                                    const struct gallite_state *sampler);

enum gallite_swizzle {
   GALLITE_SWIZZLE_R = 0,
   GALLITE_SWIZZLE_G = 1,
   GALLITE_SWIZZLE_B = 2,
   GALLITE_SWIZZLE_A = 3,
   GALLITE_SWIZZLE_ZERO = 4,
   GALLITE_SWIZZLE_ONE = 5,
};

struct gallite_view {
   struct gallite_resource *texture;
   enum gallite_format format; /* NONE, or one that differs only in being sRGB or lacking alpha */
   uint32_t first_level, last_level;
   bool swizzles; /* last of all, after any comparison */
   enum gallite_swizzle swizzle[4];
   uint32_t reserved[4];
};

GALLITE_API enum gallite_error gallite_set_view(struct gallite_pipe *pipe, enum gallite_stage stage,
                                                uint32_t unit, const struct gallite_view *view);

/* Copies vectors of four 32-bit words, floats or integers as the shader has them. Any further ones
 * have their initializers, or are 0. */
GALLITE_API enum gallite_error gallite_set_constants(struct gallite_pipe *pipe,
                                                     enum gallite_stage stage, const void *vectors,
                                                     size_t count);

struct gallite_vertex_buffer {
   struct gallite_resource *buffer; /* or NULL */
   uint32_t offset, stride;
};

/* Replaces them all. */
GALLITE_API enum gallite_error
gallite_set_vertex_buffers(struct gallite_pipe *pipe, const struct gallite_vertex_buffer *buffers,
                           size_t count);

struct gallite_surface {
   struct gallite_resource *texture; /* or NULL */
   enum gallite_format format;       /* as in a view */
   uint32_t level;
   uint32_t layer; /* a face or a slice */
};

/* Its size is the least of its surfaces'. `depth_stencil` may be NULL. A second colour buffer gets
 * the same colours as the first, as with GL_FRONT_AND_BACK, and at the cost of a second draw. */
GALLITE_API enum gallite_error gallite_set_framebuffer(struct gallite_pipe *pipe,
                                                       const struct gallite_surface *colors,
                                                       size_t num_colors,
                                                       const struct gallite_surface *depth_stencil);

/* A position in the window is clip position / w * scale + translate. */
struct gallite_viewport {
   float scale[3], translate[3];
};

GALLITE_API void gallite_set_viewport(struct gallite_pipe *pipe,
                                      const struct gallite_viewport *viewport);
GALLITE_API void gallite_set_scissor(struct gallite_pipe *pipe, const struct gallite_rect *scissor);
GALLITE_API void gallite_set_blend_color(struct gallite_pipe *pipe, const float color[4]);
GALLITE_API void gallite_set_stencil_reference(struct gallite_pipe *pipe, uint8_t front,
                                               uint8_t back);

/* A pixel is drawn if word y % 32 has bit 31 - x % 32. */
GALLITE_API void gallite_set_polygon_stipple(struct gallite_pipe *pipe, const uint32_t rows[32]);

/* It keeps the side where its product with the clip vertex, or else the position, is at least 0. */
GALLITE_API enum gallite_error gallite_set_clip_plane(struct gallite_pipe *pipe, uint32_t index,
                                                      const float plane[4]);

/* ---- Drawing ---- */

enum gallite_clear_bit {
   GALLITE_CLEAR_DEPTH = 1 << 0,
   GALLITE_CLEAR_STENCIL = 1 << 1,
   GALLITE_CLEAR_COLOR = 1 << 2, /* shifted left by the buffer's number */
};

/* Ignores the scissor, the write masks, and any buffer that the framebuffer lacks. */
GALLITE_API enum gallite_error gallite_clear(struct gallite_pipe *pipe, unsigned buffers,
                                             const float color[4], double depth, uint8_t stencil);

enum gallite_primitive {
   GALLITE_POINTS = 0,
   GALLITE_LINES = 1,
   GALLITE_LINE_LOOP = 2,
   GALLITE_LINE_STRIP = 3,
   GALLITE_TRIANGLES = 4,
   GALLITE_TRIANGLE_STRIP = 5,
   GALLITE_TRIANGLE_FAN = 6,
   GALLITE_QUADS = 7,
   GALLITE_QUAD_STRIP = 8,
   GALLITE_POLYGON = 9,
};

struct gallite_draw_info {
   enum gallite_primitive primitive;
   uint32_t first, count;              /* vertices, or indices */
   uint32_t first_instance, instances; /* 0 instances means 1 */

   struct gallite_resource *indices; /* or NULL */
   uint32_t index_size;              /* 1, 2 or 4 bytes */
   uint32_t index_offset;            /* in bytes, of index 0 */
   int32_t index_bias;
   bool restarts;
   uint32_t restart_index;
   uint32_t reserved[6];
};

GALLITE_API enum gallite_error gallite_draw(struct gallite_pipe *pipe,
                                            const struct gallite_draw_info *draw);

/* ---- Queries ---- */

enum gallite_query_kind {
   GALLITE_QUERY_SAMPLES_PASSED = 0,
   GALLITE_QUERY_ANY_SAMPLE_PASSED = 1,
   GALLITE_QUERY_TIMESTAMP = 2,    /* nanoseconds of CLOCK_MONOTONIC; it has only an end */
   GALLITE_QUERY_TIME_ELAPSED = 4, /* nanoseconds */
};

/* It must be destroyed before its pipe. */
GALLITE_API struct gallite_query *gallite_query_create(struct gallite_pipe *pipe,
                                                       enum gallite_query_kind kind);
GALLITE_API void gallite_query_destroy(struct gallite_query *query);
GALLITE_API enum gallite_error gallite_query_begin(struct gallite_query *query);
GALLITE_API enum gallite_error gallite_query_end(struct gallite_query *query);

/* Of a query that has ended. It waits if it must. */
GALLITE_API enum gallite_error gallite_query_result(struct gallite_query *query, uint64_t *result);

#ifdef __cplusplus
}
#endif

#endif
