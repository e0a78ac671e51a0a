/* What a shader says about its stage as a whole. Every field is a number, and 0 unless it is set,
 * so the text and serialized forms need nothing but this list. */
#pragma once

#include <stdint.h>

/* Numbered as in GL and Gallium. */
enum gir_primitive {
   GIR_PRIMITIVE_POINTS,
   GIR_PRIMITIVE_LINES,
   GIR_PRIMITIVE_LINE_LOOP,
   GIR_PRIMITIVE_LINE_STRIP,
   GIR_PRIMITIVE_TRIANGLES,
   GIR_PRIMITIVE_TRIANGLE_STRIP,
   GIR_PRIMITIVE_TRIANGLE_FAN,
   GIR_PRIMITIVE_QUADS,
   GIR_PRIMITIVE_QUAD_STRIP,
   GIR_PRIMITIVE_POLYGON,
   GIR_PRIMITIVE_LINES_ADJACENCY,
   GIR_PRIMITIVE_LINE_STRIP_ADJACENCY,
   GIR_PRIMITIVE_TRIANGLES_ADJACENCY,
   GIR_PRIMITIVE_TRIANGLE_STRIP_ADJACENCY,
   GIR_PRIMITIVE_PATCHES,
};

enum gir_spacing { GIR_SPACING_FRACTIONAL_ODD, GIR_SPACING_FRACTIONAL_EVEN, GIR_SPACING_EQUAL };

/* How a written depth relates to the fragment's own. */
enum gir_depth_layout {
   GIR_DEPTH_UNDECLARED,
   GIR_DEPTH_ANY,
   GIR_DEPTH_GREATER,
   GIR_DEPTH_LESS,
   GIR_DEPTH_UNCHANGED,
};

/* clang-format off */
#define GIR_INFO_FIELDS(F) \
   /* name                    greatest value */ \
   F(separable,               1) /* compiled without knowing the other stages */ \
   F(clip_distances,          8) /* scalars; the cull distances follow them */ \
   F(cull_distances,          8) \
   F(no_user_clip_planes,     1) \
   F(window_space_position,   1) \
   F(layer_viewport_relative, 1) \
   F(tcs_vertices_out,        UINT16_MAX) \
   F(tess_primitive,          GIR_PRIMITIVE_QUADS) /* or lines or triangles */ \
   F(tess_spacing,            GIR_SPACING_EQUAL) \
   F(tess_clockwise,          1) \
   F(tess_point_mode,         1) \
   F(gs_input_primitive,      GIR_PRIMITIVE_PATCHES) \
   F(gs_output_primitive,     GIR_PRIMITIVE_PATCHES) \
   F(gs_vertices_out,         UINT16_MAX) \
   F(gs_invocations,          UINT16_MAX) \
   F(origin_lower_left,       1) /* y counts from the last row */ \
   F(depth_layout,            GIR_DEPTH_UNCHANGED) \
   F(early_fragment_tests,    1) \
   F(post_depth_coverage,     1) \
   F(advanced_blend_modes,    UINT32_MAX) /* a mask */ \
   F(workgroup_width,         UINT16_MAX) \
   F(workgroup_height,        UINT16_MAX) \
   F(workgroup_depth,         UINT16_MAX) \
   F(address_bits,            64) /* of a kernel's pointers */
/* clang-format on */

enum gir_info {
#define AS_ENUM(name, greatest) GIR_INFO_##name,
   GIR_INFO_FIELDS(AS_ENUM)
#undef AS_ENUM
      GIR_INFO_COUNT
};

extern const char *const gir_info_names[GIR_INFO_COUNT];
extern const uint32_t gir_info_limits[GIR_INFO_COUNT];
