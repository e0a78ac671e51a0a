/* One draw, from its packet through vertices and primitives to pixels. */
#pragma once

#include "model/a2xx/gpu/backend.h"
#include "model/common/assembly.h"
#include "model/common/parallel.h"

#define A2XX_QUEUED_PRIMITIVES 1024

struct a2xx_draw_call {
   enum model_topology topology;
   uint32_t count;
   const uint8_t *indices; /* NULL if they are counted */
   unsigned index_bytes;
   const uint8_t *bins; /* a byte for each index, or NULL */
};

/* A shaded vertex is these floats, and then four for each parameter. */
enum { A2XX_VERTEX_POSITION = 0, A2XX_VERTEX_POINT_SIZE = 4, A2XX_VERTEX_PARAMETERS };

struct a2xx_vertices {
   GIR_ARRAY(float) floats;
   GIR_ARRAY(uint32_t) of_index; /* where in `floats` the vertex of each of the draw's indices is */
   GIR_ARRAY(uint32_t) indices;  /* of the vertices that are shaded */
   GIR_ARRAY(uint32_t) recent;   /* the reuse cache */
   unsigned parameter_count;
};

struct a2xx_queued_primitive {
   struct raster_primitive raster;
   const float *vertices[3];
   unsigned corners; /* 1 for a point, 2 for a line */
   bool back;
};

/* Memory that every draw of a submission uses again. */
struct a2xx_scratch {
   struct a2xx_shader_stage stages[2];
   struct a2xx_vertices vertices;
   struct a2xx_wave *waves; /* one for each worker */

   /* Primitives are rasterised before the window offset, so that tiling changes no pixel. */
   int offset[2];
   struct raster_rect scissor;
   struct a2xx_queued_primitive *queue;
   unsigned queued;
};

bool a2xx_shade_vertices(struct a2xx_gpu *gpu, const struct a2xx_draw_call *call);
bool a2xx_draw_primitives(struct a2xx_gpu *gpu, const struct a2xx_draw_call *call);
/* Empties the queue. */
bool a2xx_draw_pixels(struct a2xx_gpu *gpu);
