/* What a GPU's driver implements, and what it is handed.
 *
 * A driver lays out images, compiles, emits commands and submits them. It has no contexts, tracks
 * no state and checks nothing: each draw comes whole, valid, and within its `pipe_caps`. A screen
 * has one batch at a time, and the common layer decides when that ends.
 *
 * A function that returns false or NULL has called pipe_fail(), or gir_fail() if it compiles. */
#pragma once

#include "ir/shader.h"
#include "vec4/origin.h"

#include <gallite/pipe.h>

enum {
   PIPE_MAX_LEVELS = 13,
   PIPE_MAX_UNITS = 16,
   PIPE_MAX_ELEMENTS = 16,
};

/* ---- Memory ---- */

enum pipe_access { PIPE_READ = 1 << 0, PIPE_WRITE = 1 << 1 };

/* A buffer object. It is always mapped, and slow for the CPU to read. */
struct pipe_bo {
   uint32_t size; /* whole pages */

   /* From the driver. */
   uint32_t handle, address;
   uint64_t map_offset;

   uint8_t *map;
   struct gallite_screen *screen;
   uint32_t references;
   uint64_t last_use, last_write; /* as serials of batches */
};

/* Its contents are zeros. */
struct pipe_bo *pipe_bo_create(struct gallite_screen *screen, uint32_t size);
void pipe_bo_unref(struct pipe_bo *bo); /* accepts NULL */

struct pipe_level {
   uint32_t offset;     /* in bytes, of its first layer */
   uint32_t layer_size; /* in bytes */
   uint32_t pitch;      /* in the driver's own unit */
};

/* A texture as the GPU has it: of a kind and a format that the driver lists. */
struct pipe_image {
   enum gallite_resource_kind kind; /* a rectangle is 2D */
   enum gallite_format format;
   unsigned texel_size;
   uint32_t width, height, depth; /* a cube's depth is 1 */
   uint32_t last_level;

   struct pipe_level levels[PIPE_MAX_LEVELS]; /* from the driver */
   struct pipe_bo *bo;
};

static inline uint32_t pipe_minify(uint32_t size, uint32_t level)
{
   return size >> level ? size >> level : 1;
}

/* One layer of one level. */
struct pipe_surface {
   struct pipe_image *image; /* or NULL */
   uint32_t level, layer;
};

static inline uint32_t pipe_surface_offset(const struct pipe_surface *surface)
{
   const struct pipe_level *level = &surface->image->levels[surface->level];
   return level->offset + surface->layer * level->layer_size;
}

/* ---- Batches ---- */

struct pipe_framebuffer {
   struct pipe_surface color, depth_stencil; /* it has at least one; either may be larger */
   uint32_t width, height;
};

struct pipe_bo_use {
   struct pipe_bo *bo;
   unsigned access; /* enum pipe_access */
};

/* The work for one framebuffer. The masks are of enum gallite_clear_bit, and name only buffers that
 * it has. Depth and stencil are stored together; one that is neither cleared nor loaded is
 * undefined at first. */
struct pipe_batch {
   uint64_t serial; /* from 1 */
   struct pipe_framebuffer framebuffer;

   unsigned clears; /* before the first draw */
   float clear_color[4];
   double clear_depth; /* within 0 to 1, like the colour */
   uint8_t clear_stencil;

   /* These are final only at submission. */
   unsigned loads, stores;
   struct gallite_rect damage; /* nothing outside it changes */
   uint32_t num_draws;         /* before the one being emitted; it may be 0 at submission */

   /* Each once: the surfaces, textures, vertex buffers, programs and uploads. */
   GIR_ARRAY(struct pipe_bo_use) bos;

   /* Reset after submission. Every call of the driver that has a batch is under its guard. */
   struct gir_arena arena;
   void *driver; /* NULL at first */
   bool is_full; /* set by the driver, to have no further draw join */
};

/* Lists a buffer of the driver's own, and keeps it until the batch has run. */
void pipe_batch_use(struct pipe_batch *batch, struct pipe_bo *bo, unsigned access);

struct pipe_upload {
   void *map;
   uint32_t address;
   struct pipe_bo *bo;
};

/* Uninitialised memory that the GPU can read until the batch has run. The alignment is a power of
 * two up to 4096. Like an allocation, it unwinds instead of failing. */
struct pipe_upload pipe_batch_upload(struct pipe_batch *batch, uint32_t size, uint32_t alignment);

/* ---- Programs ---- */

/* A variant of a shader. It lives in its shader's arena, as may whatever the driver adds. */
struct pipe_program {
   struct gir_shader *shader;
   uint64_t serial; /* no other program of the screen ever has it */

   /* From the driver. */
   const void *binary;
   const struct v4_slot *uniforms, *varyings; /* varyings of a fragment shader only */
   uint32_t num_uniforms, num_varyings;
   struct pipe_bo *bo; /* or NULL. The common layer lists it in batches, and releases it. */
};

struct pipe_compile_options {
   bool preamble;
   const struct pipe_program *fragment; /* for a vertex shader */
};

/* ---- Draws ---- */

struct pipe_texture {
   struct pipe_image *image;
   uint32_t first_level, last_level;
   enum gallite_swizzle swizzle[4]; /* of the format's RGBA; the identity without `swizzles` */
   bool in_texels;                  /* only with `texel_coordinates` */

   /* It never compares. 0 <= min_lod <= max_lod <= last_level - first_level, and GL_CLAMP comes
    * only with a linear filter. */
   struct gallite_sampler_state sampler;
};

struct pipe_stage {
   const struct pipe_program *program;
   float (*uniforms)[4]; /* as the program lists them; V4_DRIVER lanes are the driver's to fill */
   uint32_t num_textures;
   struct pipe_texture textures[PIPE_MAX_UNITS]; /* each of these has an image */
};

/* Vertex i has its value at `offset` + i * `stride` of the buffer. */
struct pipe_attribute {
   struct gallite_vertex_element element; /* only its format counts */
   struct pipe_bo *bo;
   uint32_t offset, stride;
};

/* Vertices that the CPU has shaded, clipped and culled. All of this is host memory. */
struct pipe_vertices {
   uint32_t count;              /* at most 65536 */
   const float (*positions)[4]; /* x and y in pixels, depth, and 1/w */

   /* For each vertex, the fragment program's varyings. An input whose semantic is POSITION has
    * (x * w, y * w, depth * w, w), which suits the draw's viewport of scale 1 and no offset. */
   const float (*varyings)[4];
};

struct pipe_draw {
   /* Whole primitives, and from 1 to `max_indices` indices. From the CPU they are a list of points,
    * lines or triangles, and always indexed, by 16 bits. */
   enum gallite_primitive primitive;
   uint32_t count;
   const void *indices; /* host memory; or NULL for 0, 1, 2... */
   unsigned index_size; /* 2 or 4 */
   uint32_t max_index;  /* every attribute of every vertex up to it is inside its buffer */

   /* Either there is a vertex program and attributes, by input slot, or there are `vertices`. */
   struct pipe_stage vertex, fragment;
   uint32_t num_attributes;
   struct pipe_attribute attributes[PIPE_MAX_ELEMENTS];
   struct pipe_vertices vertices;

   struct gallite_viewport viewport;
   struct gallite_rect scissor; /* not empty, and inside the framebuffer */
   bool front_is_ccw;           /* seen with row 0 at the top */
   unsigned cull;               /* enum gallite_face; never both, and none from the CPU */

   /* Points and lines are one pixel wide. Flat shading, offsets, sprites, stipples, clip planes and
    * the alpha test have been dealt with. */

   /* What is off is also neutral: a comparison is ALWAYS, an operation KEEP, blending ONE and ZERO
    * (MIN and MAX have ONE and ONE). Nothing is on that needs a buffer which the framebuffer lacks,
    * `back` is filled in, and no factor reads an alpha that the format lacks. */
   struct gallite_depth_stencil_alpha_state depth_stencil;
   uint8_t stencil_reference[2]; /* front, back */
   struct gallite_blend_state blend;
   float blend_color[4]; /* within 0 to 1 */
};

/* ---- Drivers ---- */

/* The common layer emulates the other formats, by R8G8B8A8_UNORM and by a 24-bit depth format. */
struct pipe_native_format {
   enum gallite_format format;
   unsigned uses; /* enum gallite_format_use. A depth texture gives its depth in R. */
};

struct pipe_caps {
   char name[32];
   const struct pipe_native_format *formats;
   uint32_t num_formats;

   uint32_t max_texture_size; /* and of a framebuffer; at most 4096 */
   uint32_t max_varyings;
   uint32_t max_constants;     /* that a shader may declare, or 0 for 1024 */
   uint32_t max_indices;       /* in a draw */
   uint32_t max_draws;         /* in a batch */
   uint32_t max_batch_indices; /* over all its draws */

   bool textures_1d, textures_3d; /* without them, the driver sees 2D images and lookups */
   bool texel_coordinates;        /* without them, it sees no lookup in a rectangle */
   bool swizzles;
   bool any_border; /* without it, a border is all 0 or all 1 */

   /* With a compiler for vertex shaders. */
   uint32_t primitives; /* a bit for each enum gallite_primitive */
};

/* What a driver may see of its screen. */
struct pipe_device {
   struct gallite_screen *screen;
   int fd;
   struct pipe_caps caps; /* from open() */
   void *driver;          /* likewise */
};

struct pipe_driver {
   const char *target, *kernel_name;

   /* pipe_bo_create() works in open() already. close() follows every open(), even a failed one,
    * once the GPU is idle. */
   bool (*open)(struct pipe_device *device);
   void (*close)(struct pipe_device *device);

   bool (*create_bo)(struct pipe_device *device, struct pipe_bo *bo);

   /* Whether every submitted use of the buffer has ended by that time of CLOCK_MONOTONIC, in
    * nanoseconds. To run out of time is no failure. */
   bool (*wait_bo)(struct pipe_device *device, const struct pipe_bo *bo, int64_t deadline);

   /* Fills in the levels, and gives the size in bytes. */
   uint64_t (*lay_out)(struct pipe_image *image);

   /* Copies a rectangle of texels between the surface, which is idle, and rows of the host's. */
   void (*transfer)(const struct pipe_surface *surface, struct gallite_rect rect, uint8_t *rows,
                    size_t stride, enum pipe_access access);

   /* Takes `program->shader`, under the guard of its arena. Its y is the row, and its lookups are
    * plain ones. A vertex shader that fails runs on the CPU instead. */
   bool (*compile)(struct pipe_device *device, struct pipe_program *program,
                   const struct pipe_compile_options *options);

   /* Whether the GPU can read an attribute. NULL if every vertex is to be shaded by the CPU. */
   bool (*fetches)(const struct pipe_attribute *attribute);

   /* Nothing that the draw points to outlasts the call, but its buffer objects. */
   void (*draw)(struct pipe_device *device, struct pipe_batch *batch, const struct pipe_draw *draw);

   /* The last job lists all of `batch->bos`: the common layer's fences wait on one of them. */
   bool (*submit)(struct pipe_device *device, struct pipe_batch *batch);
};

extern const struct pipe_driver lima_driver, freedreno_driver;

/* Records the screen's error, and returns false. */
bool pipe_fail(struct gallite_screen *screen, enum gallite_error error, const char *format, ...)
   GIR_PRINTF(3, 4);

/* The same for a system call that has just set errno: "WHAT: reason". */
bool pipe_fail_errno(struct gallite_screen *screen, const char *what);
