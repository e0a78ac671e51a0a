/* Where the work of each unit of each instruction comes from. It is kept only on request. */
#pragma once

#include "util/arena.h"

enum { V4_MAX_UNITS = 12 };

/* In the shader's places; 0 if unknown. */
struct v4_locs {
   uint32_t of_units[V4_MAX_UNITS];
};

/* It may end before the last instruction. */
struct v4_source_map {
   GIR_ARRAY(struct v4_locs) rows;
};

/* Grows the map to have this row. */
static inline struct v4_locs *v4_map_row(struct gir_arena *arena, struct v4_source_map *map,
                                         uint32_t index)
{
   while (map->rows.count <= index)
      *GIR_PUSH(arena, map->rows) = (struct v4_locs){ 0 };
   return &map->rows.items[index];
}

static inline struct v4_locs v4_mapped_locs(const struct v4_source_map *map, uint32_t index)
{
   return index < map->rows.count ? map->rows.items[index] : (struct v4_locs){ 0 };
}
