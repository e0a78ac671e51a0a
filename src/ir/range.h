/* Bounds on float values, from a look at the few instructions behind them. */
#pragma once

#include "ir/src.h"

enum gir_range {
   GIR_NOT_NEGATIVE = 1 << 0,
   GIR_AT_MOST_ONE = 1 << 1,
   GIR_WHOLE = 1 << 2,

   GIR_UNIT_RANGE = GIR_NOT_NEGATIVE | GIR_AT_MOST_ONE,
   GIR_ZERO_OR_ONE = GIR_UNIT_RANGE | GIR_WHOLE,
};

/* Whether all of `range` is known of every lane that is not NaN. It takes constant time. */
bool gir_is_in_range(const struct gir_impl *impl, struct gir_src src, unsigned range);

/* Whether `src` is a constant with this value in every lane. */
static inline bool gir_is_float(const struct gir_impl *impl, struct gir_src src, double value)
{
   if (!gir_is_const(impl, src))
      return false;
   for (unsigned lane = 0; lane < src.num_components; lane++) {
      if (gir_const_float(impl, src, lane) != value)
         return false;
   }
   return true;
}

/* Whether fp16 holds this number without overflowing or flushing it. */
bool gir_fits_half(double value);
