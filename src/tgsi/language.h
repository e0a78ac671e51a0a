/* TGSI's vocabularies. Each list is in the order of the numbers that tokens use. */
#pragma once

#include "ir/format.h"
#include "tgsi/opcodes.h"

/* clang-format off */
#define TGSI_STAGE_NAMES(N, P) \
   N(P, VERT) N(P, TESS_CTRL) N(P, TESS_EVAL) N(P, GEOM) N(P, FRAG) N(P, COMP)

#define TGSI_FILE_NAMES(N, P) \
   N(P, NULL) N(P, CONST) N(P, IN) N(P, OUT) N(P, TEMP) N(P, SAMP) N(P, ADDR) N(P, IMM) N(P, SV) \
   N(P, IMAGE) N(P, SVIEW) N(P, BUFFER) N(P, MEMORY) N(P, CONSTBUF) N(P, HWATOMIC)

#define TGSI_SEMANTIC_NAMES(N, P) \
   N(P, POSITION) N(P, COLOR) N(P, BCOLOR) N(P, FOG) N(P, PSIZE) N(P, GENERIC) N(P, NORMAL) \
   N(P, FACE) N(P, EDGEFLAG) N(P, PRIM_ID) N(P, INSTANCEID) N(P, VERTEXID) N(P, STENCIL) \
   N(P, CLIPDIST) N(P, CLIPVERTEX) N(P, GRID_SIZE) N(P, BLOCK_ID) N(P, BLOCK_SIZE) \
   N(P, THREAD_ID) N(P, TEXCOORD) N(P, PCOORD) N(P, VIEWPORT_INDEX) N(P, LAYER) N(P, SAMPLEID) \
   N(P, SAMPLEPOS) N(P, SAMPLEMASK) N(P, INVOCATIONID) N(P, VERTEXID_NOBASE) N(P, BASEVERTEX) \
   N(P, PATCH) N(P, TESSCOORD) N(P, TESSOUTER) N(P, TESSINNER) N(P, VERTICESIN) \
   N(P, HELPER_INVOCATION) N(P, BASEINSTANCE) N(P, DRAWID) N(P, WORK_DIM) N(P, SUBGROUP_SIZE) \
   N(P, SUBGROUP_INVOCATION) N(P, SUBGROUP_EQ_MASK) N(P, SUBGROUP_GE_MASK) N(P, SUBGROUP_GT_MASK) \
   N(P, SUBGROUP_LE_MASK) N(P, SUBGROUP_LT_MASK) N(P, CS_USER_DATA_AMD) N(P, VIEWPORT_MASK)

#define TGSI_INTERPOLATION_NAMES(N, P) \
   N(P, CONSTANT) N(P, LINEAR) N(P, PERSPECTIVE) N(P, COLOR)

#define TGSI_LOCATION_NAMES(N, P) \
   N(P, CENTER) N(P, CENTROID) N(P, SAMPLE)

#define TGSI_TARGET_NAMES(N, P) \
   N(P, BUFFER) N(P, 1D) N(P, 2D) N(P, 3D) N(P, CUBE) N(P, RECT) N(P, SHADOW1D) N(P, SHADOW2D) \
   N(P, SHADOWRECT) N(P, 1D_ARRAY) N(P, 2D_ARRAY) N(P, SHADOW1D_ARRAY) N(P, SHADOW2D_ARRAY) \
   N(P, SHADOWCUBE) N(P, 2D_MSAA) N(P, 2D_ARRAY_MSAA) N(P, CUBEARRAY) N(P, SHADOWCUBEARRAY) \
   N(P, UNKNOWN)

#define TGSI_TEXEL_TYPE_NAMES(N, P) \
   N(P, UNORM) N(P, SNORM) N(P, SINT) N(P, UINT) N(P, FLOAT)

#define TGSI_NUMBER_TYPE_NAMES(N, P) \
   N(P, FLT32) N(P, UINT32) N(P, INT32) N(P, FLT64) N(P, UINT64) N(P, INT64)

#define TGSI_PROPERTY_NAMES(N, P) \
   N(P, GS_INPUT_PRIMITIVE) N(P, GS_OUTPUT_PRIMITIVE) N(P, GS_MAX_OUTPUT_VERTICES) \
   N(P, FS_COORD_ORIGIN) N(P, FS_COORD_PIXEL_CENTER) N(P, FS_COLOR0_WRITES_ALL_CBUFS) \
   N(P, FS_DEPTH_LAYOUT) N(P, VS_PROHIBIT_UCPS) N(P, GS_INVOCATIONS) \
   N(P, VS_WINDOW_SPACE_POSITION) N(P, TCS_VERTICES_OUT) N(P, TES_PRIM_MODE) N(P, TES_SPACING) \
   N(P, TES_VERTEX_ORDER_CW) N(P, TES_POINT_MODE) N(P, NUM_CLIPDIST_ENABLED) \
   N(P, NUM_CULLDIST_ENABLED) N(P, FS_EARLY_DEPTH_STENCIL) N(P, FS_POST_DEPTH_COVERAGE) \
   N(P, NEXT_SHADER) N(P, CS_FIXED_BLOCK_WIDTH) N(P, CS_FIXED_BLOCK_HEIGHT) \
   N(P, CS_FIXED_BLOCK_DEPTH) N(P, LEGACY_MATH_RULES) N(P, VS_BLIT_SGPRS_AMD) \
   N(P, CS_USER_DATA_COMPONENTS_AMD) N(P, LAYER_VIEWPORT_RELATIVE) \
   N(P, FS_BLEND_EQUATION_ADVANCED) N(P, SEPARABLE_PROGRAM)

#define TGSI_ORIGIN_NAMES(N, P) \
   N(P, UPPER_LEFT) N(P, LOWER_LEFT)

#define TGSI_CENTER_NAMES(N, P) \
   N(P, HALF_INTEGER) N(P, INTEGER)

/* In the order of enum gir_primitive. */
#define TGSI_PRIMITIVE_NAMES(N, P) \
   N(P, POINTS) N(P, LINES) N(P, LINE_LOOP) N(P, LINE_STRIP) N(P, TRIANGLES) N(P, TRIANGLE_STRIP) \
   N(P, TRIANGLE_FAN) N(P, QUADS) N(P, QUAD_STRIP) N(P, POLYGON) N(P, LINES_ADJACENCY) \
   N(P, LINE_STRIP_ADJACENCY) N(P, TRIANGLES_ADJACENCY) N(P, TRIANGLE_STRIP_ADJACENCY) \
   N(P, PATCHES)

#define TGSI_MEMORY_NAMES(N, P) \
   N(P, GLOBAL) N(P, SHARED) N(P, PRIVATE) N(P, INPUT)

/* These number the bits of a mask. */
#define TGSI_QUALIFIER_NAMES(N, P) \
   N(P, COHERENT) N(P, RESTRICT) N(P, VOLATILE) N(P, STREAM_CACHE_POLICY)
/* clang-format on */

/* Padded with zeros, so that a name can be compared eight bytes at a time. */
typedef char tgsi_name[32];

struct tgsi_vocabulary {
   const char *what; /* for messages */
   const tgsi_name *names;
   unsigned count;
};

/* Each gives `enum tgsi_file { TGSI_FILE_NULL, ... TGSI_FILE_COUNT }` and `tgsi_file_names`. */
#define TGSI_VOCABULARIES(V)                             \
   V(STAGE, stage, "stage")                              \
   V(FILE, file, "register file")                        \
   V(SEMANTIC, semantic, "semantic")                     \
   V(INTERPOLATION, interpolation, "interpolation mode") \
   V(LOCATION, location, "interpolation location")       \
   V(TARGET, target, "texture target")                   \
   V(TEXEL_TYPE, texel_type, "texel type")               \
   V(NUMBER_TYPE, number_type, "immediate type")         \
   V(PROPERTY, property, "property")                     \
   V(ORIGIN, origin, "coordinate origin")                \
   V(CENTER, center, "pixel centre")                     \
   V(PRIMITIVE, primitive, "primitive")                  \
   V(MEMORY, memory, "kind of memory")                   \
   V(QUALIFIER, qualifier, "memory qualifier")

#define AS_ENUMERATOR(prefix, name) prefix##name,
#define AS_ENUM(upper, lower, what)                                                                \
   enum tgsi_##lower{ TGSI_##upper##_NAMES(AS_ENUMERATOR, TGSI_##upper##_) TGSI_##upper##_COUNT }; \
   extern const struct tgsi_vocabulary tgsi_##lower##_names;
TGSI_VOCABULARIES(AS_ENUM)
#undef AS_ENUM
#undef AS_ENUMERATOR

/* By enum tgsi_opcode; then TGSI_UNSENT_OPCODES. */
extern const struct tgsi_vocabulary tgsi_opcode_names;

/* By enum gir_format: the names, such as PIPE_FORMAT_R32_UINT, and the numbers that tokens use. */
extern const struct tgsi_vocabulary tgsi_format_names;
extern const uint8_t tgsi_format_numbers[GIR_FORMAT_COUNT];

/* The names of a property's values, or NULL if they are written as numbers. */
const struct tgsi_vocabulary *tgsi_property_values(enum tgsi_property property);
