/* All that is known of one compiled stage: what the selector fills in, and the container states. */
#pragma once

#include "dxil_tess/bitcode/module.h"
#include "dxil_tess/resources.h"
#include "dxil_tess/signature.h"

/* What a shader needs of the device. `flag` is its bit in metadata; `feature` is a mask in SFI0. */
/* clang-format off */
#define DXIL_NEEDS(NEED) \
   /* name               flag feature */ \
   NEED(DOUBLES,           2,  0x1) \
   NEED(EARLY_TESTS,       3,  0) \
   NEED(RAW_BUFFERS,       4,  0) \
   NEED(DOUBLE_EXTENSIONS, 6,  0x20) \
   NEED(LAYER_OUTPUT,      9,  0x2000) \
   NEED(STENCIL_OUTPUT,    11, 0x200) \
   NEED(TYPED_LOADS,       13, 0x800) \
   NEED(MANY_UAVS,         15, 0x8) \
   NEED(UAVS_ANYWHERE,     16, 0x4) \
   NEED(INT64,             20, 0x8000)
/* clang-format on */

enum dxil_need {
#define AS_ENUM(name, flag, feature) DXIL_NEEDS_##name = 1 << flag,
   DXIL_NEEDS(AS_ENUM)
#undef AS_ENUM
};

/* The versions that are written. That of the validator decides the layout of the container. */
enum {
   DXIL_MAJOR = 1,
   DXIL_MINOR = 0,
   DXIL_MODEL_MAJOR = 6,
   DXIL_MODEL_MINOR = 0,
   DXIL_VALIDATOR_MAJOR = 1,
   DXIL_VALIDATOR_MINOR = 8,
};

#define DXIL_ENTRY_NAME "main"

struct dxil_program {
   struct gir_shader *shader;
   struct gir_function *patch_function; /* of a hull shader */
   struct dxil_patch patch;             /* of a hull or domain shader */
   dxil_signature inputs, outputs, patch_constants;
   dxil_resources resources;

   /* From the selector. */
   struct bc_module *module;
   struct bc_function *entry_code, *patch_code;
   unsigned needs; /* enum dxil_need */

   const uint32_t *container;
   uint32_t num_words;
};

/* ---- The steps, in order. Those that return false have reported an error. ---- */

struct dxil_conventions {
   bool vulkan;
   bool is_rasterized;    /* the stage's position is */
   uint32_t input_points; /* of a tessellation stage */
};

/* Turns what GL or Vulkan means by positions, ids and texture coordinates into D3D12's terms. */
bool dxil_lower(struct gir_shader *shader, const struct dxil_conventions *conventions);

bool dxil_select(struct dxil_program *program);
void dxil_add_metadata(const struct dxil_program *program);
void dxil_write_container(struct dxil_program *program);
