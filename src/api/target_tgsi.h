/* The settings of the target `tgsi`, by their place in a program's. */
#pragma once

#include "api/program.h"

enum { API_TGSI_ONLY_FLOATS, API_TGSI_UBO_LOADS, API_TGSI_VIRGL, API_TGSI_MAX_TEMPORARIES };

extern const struct api_target api_target_tgsi;
