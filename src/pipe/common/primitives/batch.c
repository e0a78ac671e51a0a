/* Collects what the stage draws into batches of bounded size. */
#include "pipe/common/primitives/stage.h"

void prim_flush(struct prim_stage *stage)
{
   const struct prim_batch batch = {
      .lines = stage->lines,
      .indices = stage->indices,
      .num_indices = stage->num_indices,
      .num_vertices = stage->num_vertices,
      .positions = (const float(*)[4])stage->positions,
      .varyings = (const float(*)[4])stage->lanes,
   };
   if (batch.num_indices && !stage->failed)
      stage->failed = !stage->draw->emit(stage->draw->data, &batch);
   stage->first_number += stage->num_vertices;
   stage->num_indices = stage->num_vertices = 0;
}

static inline void make_room(struct prim_stage *stage, bool lines, unsigned vertices,
                             unsigned indices)
{
   if (stage->lines != lines || stage->num_vertices + vertices > PRIM_MAX_VERTICES ||
       stage->num_indices + indices > PRIM_MAX_INDICES)
      prim_flush(stage);
   stage->lines = lines;
}

/* The caller has written the position. */
static inline uint32_t add_vertex(struct prim_stage *stage, const float *lanes)
{
   float *position = stage->positions[stage->num_vertices];
   float *own = stage->lanes + stage->num_vertices * stage->num_lanes;
   position[2] = position[2] > 0 ? GIR_MIN(position[2], 1.0f) : 0;
   memcpy(own, lanes, stage->num_lanes * sizeof(float));
   if (stage->linkage.window.count) {
      float w = 1 / position[3];
      const float undivided[1][4] = { { position[0] * w, position[1] * w, position[2] * w, w } };
      prim_follow(&stage->linkage.window, undivided, false, own);
   }
   return stage->num_vertices++;
}

static uint32_t add_corner(struct prim_stage *stage, const struct prim_corner *corner)
{
   memcpy(stage->positions[stage->num_vertices], corner->position, sizeof(corner->position));
   return add_vertex(stage, corner->lanes);
}

static uint32_t add_shaded(struct prim_stage *stage, uint32_t vertex)
{
   const float(*outputs)[4] = prim_shaded(stage, vertex);
   prim_project(stage, outputs[stage->linkage.position], stage->positions[stage->num_vertices]);
   uint32_t index = add_vertex(stage, stage->linkage.unlinked);
   prim_follow(&stage->linkage.smooth, outputs, false, stage->lanes + index * stage->num_lanes);
   return index;
}

void prim_put_shared_triangle(struct prim_stage *stage, const uint32_t vertices[3])
{
   make_room(stage, false, 3, 3);
   for (unsigned i = 0; i < 3; i++) {
      uint64_t *number = &stage->numbers[vertices[i]];
      if (*number < stage->first_number)
         *number = stage->first_number + add_shaded(stage, vertices[i]);
      stage->indices[stage->num_indices++] = (uint16_t)(*number - stage->first_number);
   }
}

void prim_put_polygon(struct prim_stage *stage, const struct prim_corner *corners, unsigned count)
{
   make_room(stage, false, count, 3 * (count - 2));
   uint32_t first = stage->num_vertices;
   for (unsigned i = 0; i < count; i++)
      add_corner(stage, &corners[i]);
   for (unsigned i = 2; i < count; i++) {
      stage->indices[stage->num_indices++] = first;
      stage->indices[stage->num_indices++] = first + i - 1;
      stage->indices[stage->num_indices++] = first + i;
   }
}

void prim_put_line(struct prim_stage *stage, const struct prim_corner *from,
                   const struct prim_corner *to)
{
   make_room(stage, true, 2, 2);
   stage->indices[stage->num_indices++] = add_corner(stage, from);
   stage->indices[stage->num_indices++] = add_corner(stage, to);
}
