/* What the two files of the msm driver share. */
#pragma once

#include "freedreno_a2xx/regs/kernel.h"
#include "model/drm/file.h"
#include "util/bits.h"

struct msm_queue {
   uint32_t last_fence, faults;
};

/* NULL if there is none. */
struct msm_queue *msm_find_queue(const struct drm_file *file, uint32_t id);
int msm_submit(struct drm_file *file, struct msm_gem_submit *request);
