/* Tells Mesa what the screen can do. What is left at zero, Mesa lacks or does by itself. */
#include "vtest/connection.h"

#include <assert.h>
#include <stdio.h>

enum { MASK_WORDS = 16 };

enum feature {
   PRIMITIVE_RESTART = 1 << 6,
   OCCLUSION_QUERIES = 1 << 11,
   TIMER_QUERIES = 1 << 12,
};

enum capability {
   KEEP_INVARIANT = 1 << 0,
   KEEP_PRECISE = 1 << 4,
   MIXED_COLOR_FORMATS = 1 << 18,
};

enum {
   /* At 120, Mesa drops stores to local arrays, and sends integer opcodes on floats. */
   GLSL_LEVEL = 130,
   /* From 10, every Mesa numbers varyings alike; from 13, it reads the sizes of constants. */
   FEATURE_CHECK_VERSION = 15,
   MAX_VERTEX_STRIDE = 2048,
   VECTOR_BYTES = 16,
};

struct caps {
   uint32_t version;
   uint32_t sampler_formats[MASK_WORDS], color_formats[MASK_WORDS], depth_formats[MASK_WORDS];
   uint32_t vertex_formats[MASK_WORDS];
   uint32_t features, glsl_level;
   uint32_t array_layers, stream_buffers, dual_source_targets, color_buffers, samples;
   uint32_t primitives, texture_buffer_size, constant_buffers, viewports, gather_components;

   /* Version 2. */
   struct range {
      float least, most;
   } point_size, smooth_point_size, line_width, smooth_line_width;
   float lod_bias;
   uint32_t geometry_limits[2], vertex_outputs;
   uint32_t vertex_attributes; /* Mesa takes it for the number of varyings too */
   uint32_t patch_varyings, texel_offsets[4];
   uint32_t texture_alignment, uniform_alignment, storage_alignment;
   uint32_t capabilities, sample_positions[8], vertex_stride, storage_limits[5], compute_limits[8];
   uint32_t size_2d, size_3d, size_cube, atomic_limits[15], feature_check_version;
   uint32_t read_back_formats[MASK_WORDS], scanout_formats[MASK_WORDS];
   uint32_t more_capabilities, video_memory;
   char renderer[VTEST_CAPS_NAME_SIZE];
   float anisotropy;
   uint32_t samplers, multisample_formats[MASK_WORDS], constant_bytes[VTEST_STAGE_COUNT];
   uint32_t video_codecs[129], uniform_block_bytes;
};
static_assert(offsetof(struct caps, renderer) == VTEST_CAPS_NAME_OFFSET, "the protocol's layout");
static_assert(sizeof(struct caps) == 1376, "the protocol's layout");

static void list_formats(const struct gallite_screen *screen, struct caps *caps)
{
   for (unsigned format = 0; format < 32 * MASK_WORDS; format++) {
      unsigned uses = gallite_screen_format_uses(screen, format), word = format / 32;
      uint32_t bit = 1u << format % 32;
      /* Mesa looks every format up here, whatever it is for. */
      caps->sampler_formats[word] |= uses ? bit : 0;
      caps->color_formats[word] |= uses & GALLITE_USE_COLOR_BUFFER ? bit : 0;
      caps->depth_formats[word] |= uses & GALLITE_USE_DEPTH_STENCIL ? bit : 0;
   }
}

bool vtest_send_caps(struct vtest_connection *c, enum vtest_request_id request)
{
#define CAP(name) gallite_screen_cap(c->screen, GALLITE_CAP_##name)
   struct caps caps = {
      .version = 2,
      .features = PRIMITIVE_RESTART | OCCLUSION_QUERIES | TIMER_QUERIES,
      .glsl_level = GLSL_LEVEL,
      .color_buffers = CAP(COLOR_BUFFERS),
      .primitives = gir_mask(GALLITE_POLYGON + 1),
      .constant_buffers = 1,
      .viewports = 1,
      .point_size = { 1, CAP(POINT_SIZE) },
      .smooth_point_size = { 1, CAP(POINT_SIZE) },
      .line_width = { 1, CAP(LINE_WIDTH) },
      .smooth_line_width = { 1, CAP(LINE_WIDTH) },
      .lod_bias = CAP(LOD_BIAS),
      .vertex_outputs = CAP(VARYINGS),
      .vertex_attributes = CAP(VERTEX_ELEMENTS),
      .uniform_alignment = VECTOR_BYTES,
      .capabilities = KEEP_INVARIANT | KEEP_PRECISE | MIXED_COLOR_FORMATS,
      .vertex_stride = MAX_VERTEX_STRIDE,
      .size_2d = CAP(TEXTURE_2D_SIZE),
      .size_3d = CAP(TEXTURE_3D_SIZE),
      .size_cube = CAP(TEXTURE_CUBE_SIZE),
      .feature_check_version = FEATURE_CHECK_VERSION,
      .samplers = CAP(TEXTURE_UNITS),
      .constant_bytes = { CAP(CONSTANTS) * VECTOR_BYTES, CAP(CONSTANTS) * VECTOR_BYTES },
      .uniform_block_bytes = CAP(CONSTANTS) * VECTOR_BYTES,
   };
#undef CAP
   list_formats(c->screen, &caps);
   snprintf(caps.renderer, sizeof(caps.renderer), "%s", c->server->renderer);

   uint32_t version = request == VTEST_GET_CAPS2 ? 2 : 1;
   uint32_t size = version == 2 ? sizeof(caps) : offsetof(struct caps, point_size);
   return vtest_write(&c->link, (struct vtest_header){ size + 1, version }, &caps, size);
}
