/* Blits that are one textured rectangle, and so need no flush and no wait. */
#pragma once

#include "pipe/common/pipe.h"

/* Of a valid blit that writes something. */
bool pipe_gpu_can_blit(const struct gallite_blit_info *info);

/* `rect` is the part of the destination to write. */
bool pipe_blit_on_gpu(const struct gallite_blit_info *info, struct gallite_rect rect);
