/* What a quad of pixels comes to, on the interpreter or on a GPU's model. */
#pragma once

#include "ir/interp/interp.h"

/* The colour is that of the first buffer. A discarded pixel has only CHECK_DISCARD, which is 1. */
enum check_output {
   CHECK_RED,
   CHECK_GREEN,
   CHECK_BLUE,
   CHECK_ALPHA,
   CHECK_DEPTH,
   CHECK_DISCARD,
   CHECK_OUTPUT_COUNT
};

/* Pixels are in the interpreter's order. An undefined value is a NaN. */
struct check_outcome {
   float values[GIR_QUAD][CHECK_OUTPUT_COUNT];
};

/* The arithmetic of a model, and so the size of the rounding errors to expect from it. */
enum check_precision { CHECK_FP32, CHECK_FP16, CHECK_PRECISION_COUNT };
