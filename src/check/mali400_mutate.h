/* Mutations of Utgard PP code, for struct check_gpu. */
#pragma once

#include "check/gpu.h"

struct api_bytes check_mutate_mali400(const struct gallite_program *original,
                                      enum check_mutation mutation, struct check_random *random,
                                      struct gir_arena *arena);
