/* The layout of a container. Integers are little-endian, as on every host of ours, and no struct
 * here has padding. */
#pragma once

#include "ir/shader.h"

#define DXIL_TAG_SIZE 4

/* The offset of each part follows. */
struct dxil_header {
   char tag[DXIL_TAG_SIZE];
   uint32_t digest[4]; /* of all after it */
   uint16_t major, minor;
   uint32_t size, num_parts;
};

struct dxil_part {
   char tag[DXIL_TAG_SIZE];
   uint32_t size; /* of what follows */
};

enum dxil_kind { DXIL_PIXEL, DXIL_VERTEX, DXIL_GEOMETRY, DXIL_HULL, DXIL_DOMAIN, DXIL_KIND_COUNT };

static const char dxil_kind_names[DXIL_KIND_COUNT][3] = { "ps", "vs", "gs", "hs", "ds" };

static inline enum dxil_kind dxil_kind_of(enum gir_stage stage)
{
   return stage == GIR_STAGE_VERTEX      ? DXIL_VERTEX
          : stage == GIR_STAGE_TESS_CTRL ? DXIL_HULL
          : stage == GIR_STAGE_TESS_EVAL ? DXIL_DOMAIN
                                         : DXIL_PIXEL;
}

/* ---- The part DXIL ---- */

struct dxil_code_header {
   uint16_t model; /* a nibble each for its major and minor */
   uint16_t kind;
   uint32_t num_words; /* of the part */
   char tag[DXIL_TAG_SIZE];
   uint32_t version;      /* a byte each */
   uint32_t offset, size; /* of the bitcode; the offset is from the tag */
};

/* ---- The parts ISG1, OSG1 and PSG1: a count and an offset, the rows, and their names ---- */

enum dxil_row_type { DXIL_ROW_UINT = 1, DXIL_ROW_INT, DXIL_ROW_FLOAT };

struct dxil_row {
   uint32_t stream, name, index, code, type, row;
   uint8_t columns;
   uint8_t uses; /* the columns that an input reads, or that an output never writes */
   uint8_t zeros[6];
};

/* ---- The part PSV0 ---- */

struct dxil_summary {
   uint32_t of_stage[4];
   uint32_t min_wave_size, max_wave_size;
   uint8_t kind, uses_view_id, num_patch_rows, zero;
   uint8_t num_inputs, num_outputs, num_patch_constants, num_input_rows;
   uint8_t num_output_rows[4]; /* by stream */
   uint32_t workgroup_size[3];
   uint32_t entry_name;
};

struct dxil_binding {
   uint32_t type, space, first, last, shape, flags;
};

struct dxil_summary_element {
   uint32_t name, indices;
   uint8_t rows, row, columns_and_place, kind, type, interpolation, indexed, zero;
};

/* ---- digest.c ---- */

void dxil_digest(const uint32_t *words, uint32_t num_words, uint32_t digest[4]);
