/* Pictures of a program, in SVG and HTML. page.css colours them. */
#pragma once

#include "analyser/listing.h"

/* A column for each instruction: the units that it fills, and under them its register pressure. */
void an_print_chart(struct gir_text *out, const struct an_listing *listing,
                    const uint32_t *pressure);

/* A box for each unit of one instruction, with a vector unit's lanes apart. */
void an_print_units(struct gir_text *out, const struct an_listing *listing,
                    const struct an_step *step);
