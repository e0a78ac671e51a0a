#ifndef SHADE
#define SHADE
#include "shade.glsl"
#include <half.glsl>
float shade() { return HALF; }
#endif
