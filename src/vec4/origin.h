/* Where a lane comes from, if the program does not compute it. A compiler lays out its uniforms and
 * varyings as its instructions want them, and lists an origin for each lane; the driver, which has
 * to convert them anyway, gathers them by that list. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum v4_origin_kind {
   V4_UNUSED,
   V4_LITERAL,     /* the value is a float's bits; for the kinds below it is 4 * slot + lane */
   V4_UNIFORM,     /* plus an enum gir_convert gives the next two */
   V4_INT_UNIFORM, /* converted to a float */
   V4_UINT_UNIFORM,
   V4_PREAMBLE,
   V4_INPUT,
   V4_DRIVER, /* state that the target names */
};

struct v4_origin {
   enum v4_origin_kind kind;
   uint32_t value;
};

static inline bool v4_same_origin(struct v4_origin a, struct v4_origin b)
{
   return memcmp(&a, &b, sizeof(a)) == 0;
}

struct v4_slot {
   struct v4_origin lanes[4];
};
