/* The Adreno 2xx chips that Linux drives, and the addresses that it gives to buffers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*     GPU id, chip id, bytes of GMEM */
#define A2XX_CHIPS(CHIP)            \
   CHIP(200, 0x02000000, 256 << 10) \
   CHIP(201, 0x02000001, 128 << 10) \
   CHIP(220, 0x02020000, 512 << 10)

struct a2xx_chip {
   uint32_t gpu_id, chip_id, gmem_size;
};

/* All zeros if there is no such chip. */
static inline struct a2xx_chip a2xx_find_chip(uint32_t gpu_id)
{
#define A2XX_AS_CHIP(...) { __VA_ARGS__ },
   static const struct a2xx_chip chips[] = { A2XX_CHIPS(A2XX_AS_CHIP){ 0 } };
   const struct a2xx_chip *chip = chips;
   while (chip->gpu_id && chip->gpu_id != gpu_id)
      chip++;
   return *chip;
}

/* The families differ in draw packets, clears, binning and the origin of pixel coordinates. */
static inline bool a2xx_is_a20x(unsigned gpu_id)
{
   return gpu_id < 210;
}

#define A2XX_FIRST_ADDRESS 0x01000000u /* GMEM lies below, from 0 */
#define A2XX_ADDRESS_END 0x10ff0000u
