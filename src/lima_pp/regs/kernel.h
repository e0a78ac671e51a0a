/* The interface of Linux's lima driver, for which libdrm installs no header. Frames are arrays of
 * words, laid out in gp_job.h and pp_job.h. */
#pragma once

#include <drm.h>
#include <stdint.h>

#define LIMA_PAGE_SIZE 4096u

enum lima_param {
   LIMA_PARAM_GPU,
   LIMA_PARAM_PP_CORES,
   LIMA_PARAM_GP_VERSION,
   LIMA_PARAM_PP_VERSION
};
enum lima_gpu { LIMA_GPU_MALI400 = 1, LIMA_GPU_MALI450 = 2 };

struct lima_get_param {
   uint32_t param, pad;
   uint64_t value; /* out */
};

/* A heap grows as the PLBU fills it, and cannot be mapped. It needs version 1.1. */
#define LIMA_CREATE_HEAP 1u

struct lima_gem_create {
   uint32_t size, flags;
   uint32_t handle; /* out */
   uint32_t pad;
};

struct lima_gem_info {
   uint32_t handle;
   uint32_t address;     /* out; 0 is a valid one */
   uint64_t mmap_offset; /* out */
};

enum lima_pipe { LIMA_PIPE_GP, LIMA_PIPE_PP };

/* What a job will do with a buffer, or the CPU after a wait. */
enum lima_access { LIMA_ACCESS_READ = 1, LIMA_ACCESS_WRITE = 2 };

struct lima_submit_buffer {
   uint32_t handle, access;
};

#define LIMA_SUBMIT_EXPLICIT_FENCE 1u

struct lima_gem_submit {
   uint32_t context, pipe, buffer_count, frame_size;
   uint64_t buffers, frame; /* pointers */
   uint32_t flags;
   uint32_t out_syncobj, in_syncobjs[2]; /* 0 for none */
};

struct lima_gem_wait {
   uint32_t handle, access;
   int64_t deadline; /* nanoseconds on the monotonic clock */
};

struct lima_context_id {
   uint32_t id, pad;
};

#define LIMA_IOCTL_GET_PARAM DRM_IOWR(DRM_COMMAND_BASE + 0, struct lima_get_param)
#define LIMA_IOCTL_GEM_CREATE DRM_IOWR(DRM_COMMAND_BASE + 1, struct lima_gem_create)
#define LIMA_IOCTL_GEM_INFO DRM_IOWR(DRM_COMMAND_BASE + 2, struct lima_gem_info)
#define LIMA_IOCTL_GEM_SUBMIT DRM_IOW(DRM_COMMAND_BASE + 3, struct lima_gem_submit)
#define LIMA_IOCTL_GEM_WAIT DRM_IOW(DRM_COMMAND_BASE + 4, struct lima_gem_wait)
#define LIMA_IOCTL_CTX_CREATE DRM_IOR(DRM_COMMAND_BASE + 5, struct lima_context_id)
#define LIMA_IOCTL_CTX_FREE DRM_IOW(DRM_COMMAND_BASE + 6, struct lima_context_id)
