/* Signatures: where each input and output is among a stage's 32 rows of four columns.
 *
 * Two neighbouring stages get theirs from one layout of all that either declares. So they match by
 * construction, whatever the optimiser removes from each. */
#pragma once

#include "dxil_tess/tess/patch.h"

enum { DXIL_MAX_ROWS = 32, DXIL_UNPLACED = -1 };

/* `kind` is its number in metadata, and `code` that in the container's signatures. */
/* clang-format off */
#define DXIL_SYSTEM_VALUES(V) \
   /* name                   kind code type */ \
   V(Position,               3,   1,   FLOAT) \
   V(VertexID,               1,   6,   UINT) \
   V(InstanceID,             2,   8,   UINT) \
   V(RenderTargetArrayIndex, 4,   4,   UINT) \
   V(ViewportArrayIndex,     5,   5,   UINT) \
   V(ClipDistance,           6,   2,   FLOAT) \
   V(CullDistance,           7,   3,   FLOAT) \
   V(PrimitiveID,            10,  7,   UINT) \
   V(SampleIndex,            12,  10,  UINT) \
   V(IsFrontFace,            13,  9,   UINT) \
   V(Coverage,               14,  66,  UINT) \
   V(Target,                 16,  64,  FLOAT) \
   V(Depth,                  17,  65,  FLOAT) \
   V(StencilRef,             20,  69,  UINT) \
   V(TessFactor,             25,  11,  FLOAT) /* these two codes are a quad's */ \
   V(InsideTessFactor,       26,  12,  FLOAT)
/* clang-format on */

enum dxil_system_value {
   DXIL_USER_VALUE,
#define AS_ENUM(name, ...) DXIL_SV_##name,
   DXIL_SYSTEM_VALUES(AS_ENUM)
#undef AS_ENUM
      DXIL_SYSTEM_VALUE_COUNT
};

struct dxil_system_info {
   const char *name;
   uint8_t kind, code;
   enum gir_alu_type scalar;
};

extern const struct dxil_system_info dxil_system_infos[DXIL_SYSTEM_VALUE_COUNT];

enum dxil_interpolation {
   DXIL_NOT_INTERPOLATED,
   DXIL_FLAT,
   DXIL_PERSPECTIVE,
   DXIL_PERSPECTIVE_CENTROID,
   DXIL_LINEAR,
   DXIL_LINEAR_CENTROID,
   DXIL_PERSPECTIVE_SAMPLE,
   DXIL_LINEAR_SAMPLE,
};

/* The smallest element that holds a type. Where scalars differ, or are booleans, it has uints. */
struct dxil_shape {
   enum gir_alu_type scalar;
   uint32_t rows, columns;
};

struct dxil_shape dxil_shape_of(const struct gir_shader *shader, gir_type_id id);

/* A lane of an input or output, by what it means in the IR. */
struct dxil_meaning {
   enum gir_semantic semantic;
   uint32_t index;
   unsigned lane;
};

static inline struct dxil_meaning dxil_meaning_of(const struct gir_variable *variable,
                                                  uint32_t slot, unsigned lane)
{
   uint32_t index = variable->semantic_index + (slot - variable->location);
   return (struct dxil_meaning){ variable->semantic, index, lane };
}

struct dxil_element {
   enum dxil_system_value system;
   uint32_t index; /* the semantic index of its first row */
   struct dxil_shape shape;
   enum dxil_interpolation interpolation;
   int row, column;
   struct dxil_meaning first; /* the semantic is GIR_SEMANTIC_COUNT if no variable stands for it */
   bool is_consumed;          /* the later stage declares it */

   /* From the selector. Bits count from its first column; or for `stored` levels, its first row. */
   uint8_t used, indexed, stored;
};

typedef GIR_ARRAY(struct dxil_element) dxil_signature;

const char *dxil_element_name(const struct dxil_element *element);
uint32_t dxil_count_rows(const dxil_signature *signature);

/* The lanes of the levels are its rows. */
static inline bool dxil_holds_levels(const struct dxil_element *element)
{
   return element->system == DXIL_SV_TessFactor || element->system == DXIL_SV_InsideTessFactor;
}

static inline bool dxil_is_per_patch(enum gir_semantic semantic)
{
   return semantic == GIR_SEMANTIC_PATCH || semantic == GIR_SEMANTIC_TESS_LEVEL_OUTER ||
          semantic == GIR_SEMANTIC_TESS_LEVEL_INNER;
}

/* The row and column count from the element's first. */
struct dxil_site {
   struct dxil_element *element; /* NULL if the lane has no place */
   uint32_t row, column;
};

struct dxil_site dxil_find_site(const dxil_signature *signature, struct dxil_meaning meaning);

/* Finds or adds a system value that no neighbour shares. */
struct dxil_element *dxil_own_element(struct gir_shader *shader, dxil_signature *signature,
                                      enum dxil_system_value system, uint32_t index);

/* ---- Layouts (layout.c) ---- */

enum dxil_link {
   DXIL_ATTRIBUTES, /* into the vertex shader */
   DXIL_VERTICES,   /* or control points */
   DXIL_PATCH_CONSTANTS,
   DXIL_RASTERIZED,
};

/* Either stage may be NULL. The domain is for patch constants. Returns false after an error. */
bool dxil_lay_out(enum dxil_link link, const struct gir_shader *producer,
                  const struct gir_shader *consumer, enum dxil_domain domain,
                  dxil_signature *signature);
