/* The ways through a program. They follow the branches alone, so no input may take them. */
#pragma once

#include "analyser/listing.h"

/* In instructions. The longest goes through each loop once. */
struct an_paths {
   uint32_t shortest, longest;
};

struct an_paths an_measure_paths(const struct an_listing *listing);

/* By step: whether it is in a loop. */
const bool *an_find_loops(const struct an_listing *listing);
