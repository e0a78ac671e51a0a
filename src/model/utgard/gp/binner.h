/* Writes the lists of lists.h. Faults are put down to the command that `r` is at. */
#pragma once

#include "model/utgard/lists.h"
#include "model/utgard/reader.h"

struct binner_layout {
   unsigned tiles[2], shifts[2], blocks_per_row;
   uint32_t table, table_length;
};

struct binner {
   struct binner_layout layout;
   struct binner_list *lists; /* NULL until it is opened */
   unsigned list_count;
   uint32_t heap, heap_end;
};

bool binner_open(struct binner *b, const struct mali_reader *r);
void binner_close(struct binner *b);

/* Copies something to the heap. */
bool binner_store(struct binner *b, const struct mali_reader *r, const void *data, uint32_t size,
                  uint32_t *address);

/* Adds the primitive to the list of each block that these pixels touch. */
bool binner_add(struct binner *b, const struct mali_reader *r, struct list_primitive primitive,
                struct raster_rect pixels);
