/* Counts are kept on the host, so lists that a driver has let overlap do no harm. */
#include "model/utgard/gp/binner.h"

#define BLOCK_ALIGNMENT 32 /* what a tile stream can name */

struct binner_list {
   struct list_chunk *chunk;
   uint32_t count;
};

static unsigned blocks_along(const struct binner_layout *layout, unsigned axis)
{
   return ((layout->tiles[axis] - 1) >> layout->shifts[axis]) + 1;
}

static bool start_chunk(struct binner_list *list, const struct mali_reader *r, uint32_t address)
{
   *list = (struct binner_list){ (void *)mali_reach(r, "a list", address, MALI_BLOCK_BYTES) };
   if (list->chunk)
      list->chunk->seal = 0;
   return list->chunk;
}

static void seal(struct binner_list *list)
{
   list->chunk->count = list->count;
   list->chunk->seal = LIST_CLOSED;
}

bool binner_open(struct binner *b, const struct mali_reader *r)
{
   const struct binner_layout *layout = &b->layout;
   unsigned count = layout->blocks_per_row * blocks_along(layout, 1);
   unsigned limit = r->job->is_mali450 ? MALI_450_MAX_BLOCKS : MALI_400_MAX_BLOCKS;
   mali_require(r, layout->blocks_per_row >= blocks_along(layout, 0),
                "the frame is %u blocks wide, but a row has %u", blocks_along(layout, 0),
                layout->blocks_per_row);
   mali_require(r, count <= limit, "%u blocks; the limit is %u", count, limit);
   mali_require(r, count <= layout->table_length, "there are %u blocks, but only %u pointers",
                count, layout->table_length);

   b->lists = GIR_NEW(r->job->arena, struct binner_list, count);
   for (uint32_t address; b->list_count < count && mali_ok(r->job); b->list_count++) {
      if (mali_fetch(r, "a block pointer", layout->table + 4 * b->list_count, &address, 4) &&
          mali_require(r, address % BLOCK_ALIGNMENT == 0, "the block at 0x%08x is misaligned",
                       address))
         start_chunk(&b->lists[b->list_count], r, address);
   }
   return mali_ok(r->job);
}

void binner_close(struct binner *b)
{
   for (unsigned i = 0; i < b->list_count; i++)
      seal(&b->lists[i]);
}

static bool allocate(struct binner *b, const struct mali_reader *r, uint32_t size,
                     uint32_t *address)
{
   *address = b->heap;
   if (b->heap % 4 || b->heap_end - b->heap < size)
      return mali_fault(r, "the tile heap is %s", b->heap % 4 ? "misaligned" : "exhausted");
   b->heap += size;
   return true;
}

bool binner_store(struct binner *b, const struct mali_reader *r, const void *data, uint32_t size,
                  uint32_t *address)
{
   uint8_t *room = allocate(b, r, size, address) ? mali_reach(r, "heap", *address, size) : NULL;
   if (room)
      memcpy(room, data, size);
   return room;
}

static bool append(struct binner *b, const struct mali_reader *r, struct binner_list *list,
                   uint32_t item)
{
   list->chunk->items[list->count++] = item;
   if (list->count < LIST_CHUNK_ITEMS)
      return true;
   uint32_t next;
   if (!allocate(b, r, MALI_BLOCK_BYTES, &next))
      return false;
   list->chunk->next = next;
   seal(list);
   return start_chunk(list, r, next);
}

bool binner_add(struct binner *b, const struct mali_reader *r, struct list_primitive primitive,
                struct raster_rect pixels)
{
   const struct binner_layout *layout = &b->layout;
   pixels =
      raster_intersect(pixels, (struct raster_rect){ 0, 0, (int)layout->tiles[0] * MALI_TILE_SIZE,
                                                     (int)layout->tiles[1] * MALI_TILE_SIZE });
   if (raster_is_empty(pixels))
      return true;

   uint8_t *first = primitive.first_tile, *last = primitive.last_tile;
   first[0] = pixels.x0 / MALI_TILE_SIZE;
   first[1] = pixels.y0 / MALI_TILE_SIZE;
   last[0] = (pixels.x1 - 1) / MALI_TILE_SIZE;
   last[1] = (pixels.y1 - 1) / MALI_TILE_SIZE;
   uint32_t address;
   if (!binner_store(b, r, &primitive, sizeof(primitive), &address))
      return false;

   for (int y = first[1] >> layout->shifts[1]; y <= last[1] >> layout->shifts[1]; y++) {
      for (int x = first[0] >> layout->shifts[0]; x <= last[0] >> layout->shifts[0]; x++) {
         if (!append(b, r, &b->lists[y * layout->blocks_per_row + x], address))
            return false;
      }
   }
   return true;
}
