/* What D3D12 must know of a patch, gathered from both tessellation stages. */
#pragma once

#include "ir/shader.h"

enum { DXIL_MAX_POINTS = 32 };

/* These three are numbered as in DXIL. */
enum dxil_domain { DXIL_ISOLINES = 1, DXIL_TRIANGLES, DXIL_QUADS };
enum dxil_partitioning { DXIL_INTEGER = 1, DXIL_FRACTIONAL_ODD = 3, DXIL_FRACTIONAL_EVEN };
enum dxil_topology { DXIL_POINTS = 1, DXIL_LINES, DXIL_CLOCKWISE, DXIL_COUNTER_CLOCKWISE };

struct dxil_patch {
   uint32_t input_points, output_points;
   enum dxil_domain domain;
   enum dxil_partitioning partitioning;
   enum dxil_topology topology;
};

static inline unsigned dxil_outer_levels(enum dxil_domain domain)
{
   return domain + 1;
}

static inline unsigned dxil_inner_levels(enum dxil_domain domain)
{
   return domain - 1;
}

/* Sets the domain, partitioning and topology. `evaluation` may be NULL. */
bool dxil_find_modes(const struct gir_shader *control, const struct gir_shader *evaluation,
                     bool vulkan, struct dxil_patch *patch);

/* One more than the highest vertex whose inputs an optimised shader reads by a constant. */
uint32_t dxil_points_named(const struct gir_shader *shader);

/* A control shader that passes on each point that `evaluation` reads, and the default levels. Its
 * number of vertices is left at 0, since it is that of the input patch. */
struct gir_shader *dxil_generate_control_shader(const struct gir_shader *evaluation);
