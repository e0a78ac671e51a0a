/* Draws a family's scenes, and says how they compare with the model's pictures. */
#pragma once

#include "selftest/scene.h"

struct selftest_tally {
   unsigned differing;
   unsigned worst_agreeing; /* the greatest difference that was within the tolerance */
};

/* Adds lines to `report` for each scene that differs, or is not drawn. Allocates in its arena. */
struct selftest_tally selftest_compare_family(struct gallite_screen *screen,
                                              const struct selftest_family *family,
                                              const struct selftest_picture *expected,
                                              struct gir_text *report);
