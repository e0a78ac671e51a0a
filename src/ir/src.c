#include "ir/src.h"

#define PAIR(mask, half) (((mask)&1) << ((half)&15) | ((mask) >> 1) << ((half) >> 4))
#define PAIRS_4(mask, half) \
   PAIR(mask, half), PAIR(mask, (half) + 1), PAIR(mask, (half) + 2), PAIR(mask, (half) + 3)
#define PAIRS_16(mask, half)                                                  \
   PAIRS_4(mask, half), PAIRS_4(mask, (half) + 4), PAIRS_4(mask, (half) + 8), \
      PAIRS_4(mask, (half) + 12)
#define PAIRS_64(mask, half)                                                       \
   PAIRS_16(mask, half), PAIRS_16(mask, (half) + 16), PAIRS_16(mask, (half) + 32), \
      PAIRS_16(mask, (half) + 48)
#define PAIRS(mask)                                                                   \
   {                                                                                  \
      PAIRS_64(mask, 0), PAIRS_64(mask, 64), PAIRS_64(mask, 128), PAIRS_64(mask, 192) \
   }

const uint16_t gir_components_of_pair[4][256] = { PAIRS(0), PAIRS(1), PAIRS(2), PAIRS(3) };
