/* The interface of Linux's msm driver, from version 1.4. The header that libdrm installs is older.
 */
#pragma once

#include <drm.h>
#include <stdint.h>

#define MSM_PIPE_3D 0x10u

enum msm_param {
   MSM_PARAM_GPU_ID = 1,
   MSM_PARAM_GMEM_SIZE,
   MSM_PARAM_CHIP_ID,
   MSM_PARAM_MAX_FREQ,
   MSM_PARAM_GMEM_BASE = 6, /* means nothing on these chips */
   MSM_PARAM_PRIORITIES,
   MSM_PARAM_FAULTS = 9,
   MSM_PARAM_SUSPENDS,
};

struct msm_get_param {
   uint32_t pipe, param;
   uint64_t value; /* out */
   uint32_t length, pad;
};

enum {
   MSM_BUFFER_SCANOUT = 1,
   MSM_BUFFER_GPU_READ_ONLY = 2,
   MSM_BUFFER_CACHED = 0x10000,
   MSM_BUFFER_WRITE_COMBINED = 0x20000,
   MSM_BUFFER_UNCACHED = 0x40000,
};

struct msm_gem_new {
   uint64_t size;
   uint32_t flags;
   uint32_t handle; /* out */
};

enum msm_info { MSM_INFO_MMAP_OFFSET, MSM_INFO_ADDRESS, MSM_INFO_SET_NAME };

struct msm_gem_info {
   uint32_t handle, info;
   uint64_t value;
   uint32_t length, pad;
};

/* Absolute, on CLOCK_MONOTONIC. */
struct msm_deadline {
   int64_t seconds, nanoseconds;
};

/* What a submission will do with a buffer, or the CPU after a wait. */
enum { MSM_ACCESS_READ = 1, MSM_ACCESS_WRITE = 2 };
enum { MSM_PREP_NO_WAIT = 4, MSM_PREP_BOOST = 8 };
enum { MSM_LISTED_FOR_DUMPS = 4, MSM_LISTED_NO_IMPLICIT_SYNC = 8 };

struct msm_gem_cpu_prep {
   uint32_t handle, access;
   struct msm_deadline deadline;
};

struct msm_submit_buffer {
   uint32_t flags, handle;
   uint64_t presumed_address; /* 0 will do */
};

/* The word at `offset` in the commands' buffer becomes (address of the target << shift) | bits. */
struct msm_relocation {
   uint32_t offset, bits;
   int32_t shift;
   uint32_t target; /* in the list of buffers */
   uint64_t target_offset;
};

enum msm_commands_type { MSM_COMMANDS_RUN = 1, MSM_COMMANDS_CALLED, MSM_COMMANDS_RESTORE };

struct msm_submit_commands {
   uint32_t type;
   uint32_t buffer; /* in the list of buffers */
   uint32_t offset, size, pad;
   uint32_t relocation_count;
   uint64_t relocations;
};

#define MSM_SUBMIT_OWN_FENCE_NUMBER 0x02000000u
#define MSM_SUBMIT_FENCE_FD_OUT 0x20000000u
#define MSM_SUBMIT_FENCE_FD_IN 0x40000000u
#define MSM_SUBMIT_NO_IMPLICIT_SYNC 0x80000000u

struct msm_gem_submit {
   uint32_t flags; /* with the pipe */
   uint32_t fence; /* out: from 1 up in each queue */
   uint32_t buffer_count, commands_count;
   uint64_t buffers, commands;
   int32_t fence_fd;
   uint32_t queue; /* 0 always exists */
};

struct msm_wait_fence {
   uint32_t fence, flags;
   struct msm_deadline deadline;
   uint32_t queue, pad;
};

struct msm_gem_madvise {
   uint32_t handle, not_needed;
   uint32_t retained; /* out */
};

struct msm_queue_new {
   uint32_t flags, priority;
   uint32_t queue; /* out */
};

/* The only parameter, 0, is the number of faults, as a uint32_t. */
struct msm_queue_query {
   uint64_t result;
   uint32_t queue, param, length, pad;
};

#define MSM_IOCTL_GET_PARAM DRM_IOWR(DRM_COMMAND_BASE + 0, struct msm_get_param)
#define MSM_IOCTL_GEM_NEW DRM_IOWR(DRM_COMMAND_BASE + 2, struct msm_gem_new)
#define MSM_IOCTL_GEM_INFO DRM_IOWR(DRM_COMMAND_BASE + 3, struct msm_gem_info)
#define MSM_IOCTL_GEM_CPU_PREP DRM_IOW(DRM_COMMAND_BASE + 4, struct msm_gem_cpu_prep)
#define MSM_IOCTL_GEM_CPU_FINI DRM_IOW(DRM_COMMAND_BASE + 5, uint32_t)
#define MSM_IOCTL_GEM_SUBMIT DRM_IOWR(DRM_COMMAND_BASE + 6, struct msm_gem_submit)
#define MSM_IOCTL_WAIT_FENCE DRM_IOW(DRM_COMMAND_BASE + 7, struct msm_wait_fence)
#define MSM_IOCTL_GEM_MADVISE DRM_IOWR(DRM_COMMAND_BASE + 8, struct msm_gem_madvise)
#define MSM_IOCTL_QUEUE_NEW DRM_IOWR(DRM_COMMAND_BASE + 10, struct msm_queue_new)
#define MSM_IOCTL_QUEUE_CLOSE DRM_IOW(DRM_COMMAND_BASE + 11, uint32_t)
#define MSM_IOCTL_QUEUE_QUERY DRM_IOWR(DRM_COMMAND_BASE + 12, struct msm_queue_query)
