#include "vec4/swizzle.h"

/* clang-format off */
#define HALVES_AFTER(second, x, y, z, w) \
   (x) | (second) << 2, (y) | (second) << 2, (z) | (second) << 2, (w) | (second) << 2
#define PICKED_BESIDE(rest, x, y) \
   (rest), (rest) | 1 << (x), (rest) | 1 << (y), (rest) | 1 << (x) | 1 << (y)
#define FACTS(x, y, z, w) {                                                                  \
   { HALVES_AFTER(x, x, y, z, w), HALVES_AFTER(y, x, y, z, w),                               \
     HALVES_AFTER(z, x, y, z, w), HALVES_AFTER(w, x, y, z, w) },                             \
   { PICKED_BESIDE(0, x, y), PICKED_BESIDE(1 << (z), x, y),                                  \
     PICKED_BESIDE(1 << (w), x, y), PICKED_BESIDE(1 << (z) | 1 << (w), x, y) } }
#define ANY_X(y, z, w) FACTS(0, y, z, w), FACTS(1, y, z, w), FACTS(2, y, z, w), FACTS(3, y, z, w)
#define ANY_XY(z, w)   ANY_X(0, z, w), ANY_X(1, z, w), ANY_X(2, z, w), ANY_X(3, z, w)
#define ANY_XYZ(w)     ANY_XY(0, w), ANY_XY(1, w), ANY_XY(2, w), ANY_XY(3, w)

const struct v4_swizzle_facts v4_swizzle_facts[256] = {
   ANY_XYZ(0), ANY_XYZ(1), ANY_XYZ(2), ANY_XYZ(3)
};

/* Each of x, y, z and w says whether the mask has that lane. */
#define MASK(x, y, z, w) {                                         \
   (y) << 2 * (x) | 2 * (z) << 2 * ((x) + (y)) | 3 * (w) << 2 * ((x) + (y) + (z)), \
   V4_SWIZZLE(0, x, (x) + (y), (x) + (y) + (z)),                   \
   3 * V4_SWIZZLE(x, y, z, w),                                     \
   (x) + (y) + (z) + (w) }
#define MASKS(z, w) MASK(0, 0, z, w), MASK(1, 0, z, w), MASK(0, 1, z, w), MASK(1, 1, z, w)

const struct v4_mask_facts v4_mask_facts[16] = { MASKS(0, 0), MASKS(1, 0), MASKS(0, 1), MASKS(1, 1) };
/* clang-format on */

#define ONES(mask) ((mask)*UINT64_C(0x0000200040008001) & UINT64_C(0x0001000100010001))
#define FOUR_ONES(mask) ONES(mask), ONES((mask) + 1), ONES((mask) + 2), ONES((mask) + 3)
const v4_counts v4_ones_by_mask[16] = { FOUR_ONES(0), FOUR_ONES(4), FOUR_ONES(8), FOUR_ONES(12) };
