/* What a quad of pixels, or four vertices, come to on the interpreter or on a GPU's model. The rest
 * of this folder calls a vertex a pixel too. */
#pragma once

#include "ir/interp/interp.h"

enum { CHECK_MAX_VARYINGS = 16 };

/* The colour is that of the first buffer. A discarded pixel has only CHECK_DISCARD, which is 1. */
enum check_output {
   CHECK_DISCARD,
   CHECK_COLOR,
   CHECK_DEPTH = CHECK_COLOR + 4,

   CHECK_POSITION = CHECK_COLOR,
   CHECK_POINT_SIZE = CHECK_DEPTH,
   CHECK_VARYINGS, /* the lanes of the program's table */

   CHECK_MAX_OUTPUTS = CHECK_VARYINGS + 4 * CHECK_MAX_VARYINGS
};

/* Pixels are in the interpreter's order. An undefined value is a NaN. */
struct check_outcome {
   float values[GIR_QUAD][CHECK_MAX_OUTPUTS];
   uint32_t executed; /* on a model: the instructions of each pixel, added up */
};

/* The arithmetic of a model, and so the size of the rounding errors to expect from it. */
enum check_precision { CHECK_FP32, CHECK_FP16, CHECK_PRECISION_COUNT };
