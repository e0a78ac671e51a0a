/* Stands in for glslang.c where the meson feature `glslang` is disabled. */
#include "glsl/front.h"

bool gir_glslang_is_running(void)
{
   return false;
}

void gir_abandon_glslang(const char *cause)
{
   (void)cause;
}

bool glsl_compile(const struct glsl_front *front, const struct glsl_stage *stage,
                  struct glsl_module *module)
{
   (void)module;
   return gir_fail(front->diag, stage->places.items[0], GALLITE_ERROR_UNSUPPORTED,
                   "this gallite was built without glslang, and reads SPIR-V and TGSI but no GLSL");
}
