/* Register pressure. */
#pragma once

#include "analyser/listing.h"

/* By step: the lanes that it writes, or that hold something which it or a later step may read. */
const uint32_t *an_measure_pressure(const struct an_listing *listing);
