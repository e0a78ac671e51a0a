/* A GPU's address space. No access may leave the buffer in which it starts: on a board it would
 * reach whatever happened to lie next. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct model_region {
   uint32_t address, size;
   uint8_t *data;
};

struct model_memory {
   struct model_region *regions; /* in order of address */
   uint32_t count;
};

/* From `address` to the end of its buffer; no data and no size if it is in none. */
static inline struct model_region model_rest_of_buffer(const struct model_memory *memory,
                                                       uint32_t address)
{
   for (uint32_t low = 0, high = memory->count; low < high;) {
      uint32_t middle = (low + high) / 2;
      const struct model_region *region = &memory->regions[middle];
      uint32_t offset = address - region->address;
      if (address < region->address)
         high = middle;
      else if (offset >= region->size)
         low = middle + 1;
      else
         return (struct model_region){ address, region->size - offset, region->data + offset };
   }
   return (struct model_region){ address };
}

/* NULL unless all of these bytes lie in one buffer. */
static inline uint8_t *model_reach(const struct model_memory *memory, uint32_t address,
                                   uint64_t size)
{
   struct model_region rest = model_rest_of_buffer(memory, address);
   return size <= rest.size ? rest.data : NULL;
}
