/* The resources that a shader binds, and their registers: see docs/dxil.md. */
#pragma once

#include "ir/shader.h"

/* The IR numbers each of these from 0. */
enum dxil_table {
   DXIL_UNIFORM_BUFFERS,
   DXIL_DRIVER_VALUES,
   DXIL_SAMPLERS,
   DXIL_TEXTURES,
   DXIL_STORAGE_BUFFERS,
   DXIL_IMAGES,
   DXIL_COUNTERS,
};

/* The words of DXIL_DRIVER_VALUES: what GL has as state, and D3D12 lacks. */
enum dxil_driver_value {
   DXIL_DEFAULT_OUTER_LEVELS = 0,
   DXIL_DEFAULT_INNER_LEVELS = 4,
   DXIL_FRAMEBUFFER_HEIGHT = 6,
   DXIL_BASE_VERTEX = 8,
   DXIL_BASE_INSTANCE,
   DXIL_DRAW_ID,
   DXIL_DRIVER_WORDS = 12
};

/* The first word that an intrinsic reads, or DXIL_DRIVER_WORDS. */
enum dxil_driver_value dxil_driver_value_of(const struct gir_shader *shader,
                                            const struct gir_instr *intrinsic);

/* These two are numbered as in DXIL. */
enum dxil_class { DXIL_SRV, DXIL_UAV, DXIL_CBV, DXIL_SAMPLER, DXIL_CLASS_COUNT };

enum dxil_resource_shape {
   DXIL_NO_SHAPE,
   DXIL_1D,
   DXIL_2D,
   DXIL_2D_MS,
   DXIL_3D,
   DXIL_CUBE,
   DXIL_1D_ARRAY,
   DXIL_2D_ARRAY,
   DXIL_2D_MS_ARRAY,
   DXIL_CUBE_ARRAY,
   DXIL_TYPED_BUFFER,
   DXIL_RAW_BUFFER,
   DXIL_CONSTANT_BUFFER = 13,
   DXIL_SAMPLER_STATE,
};

/* Consecutive registers: as many as a variable index ties together. */
struct dxil_resource {
   enum dxil_table table;
   uint32_t first, count;
   enum dxil_resource_shape shape;
   enum gir_alu_type scalar; /* of texels */
   unsigned components;      /* likewise */
   uint32_t num_rows;        /* of a constant buffer */
   bool compares, coherent, may_write;
   uint32_t loc;

   enum dxil_class class;
   uint32_t space, id;
};

typedef GIR_ARRAY(struct dxil_resource) dxil_resources;

/* The first block, buffer, image or counter that is declared there; or NULL. */
const struct gir_variable *dxil_variable_at(const struct gir_shader *shader, enum dxil_table table,
                                            uint32_t binding);

/* The textures or the samplers among which a lookup chooses. */
struct dxil_units {
   uint32_t first, count;
   struct gir_src offset; /* or GIR_NO_SRC */
};

struct dxil_units dxil_units_of(const struct gir_shader *shader, const struct gir_impl *impl,
                                const struct gir_tex *tex, enum dxil_table table);

/* Gives what an instruction uses: nothing, one resource, or a texture and then its sampler. Only
 * the members before `class` are set. */
unsigned dxil_resources_of(const struct gir_shader *shader, const struct gir_impl *impl,
                           const struct gir_instr *instr, struct dxil_resource uses[2]);

/* Finds those of every function. Returns false after an error. */
bool dxil_find_resources(const struct gir_shader *shader, dxil_resources *resources);

/* The one that covers a register of a table. */
const struct dxil_resource *dxil_resource_at(const dxil_resources *resources, enum dxil_table table,
                                             uint32_t index);
