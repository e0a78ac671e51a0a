/* The statistics that take an analysis, and that the library therefore does not give. */
#pragma once

#include "analyser/listing.h"

enum { AN_NUM_FIGURES = 5 };

void an_list_figures(const struct an_listing *listing,
                     struct api_statistic figures[AN_NUM_FIGURES]);
