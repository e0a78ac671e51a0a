/* An open render node, with what every DRM driver has: buffers, their addresses, sync objects.
 *
 * The client's descriptor is a sparse memory file that holds all its buffers, so mmap() and dup()
 * need no help. Every job ends inside the call that submits it, so nothing is ever busy. Functions
 * that give an int give 0 or an errno value. The caller serializes all calls. */
#pragma once

#include "model/common/memory.h"
#include "util/diag.h"

#include <sys/types.h>

#define DRM_PAGE_SIZE 4096u
#define DRM_FILE_SIZE \
   (INT64_C(1) << 43) /* offsets are never reused; a 32-bit mmap() ends at 2^44 */

struct drm_file;

/* A chip and its kernel driver. */
struct drm_kernel {
   const char *chip;
   const char *driver;
   int minor_version;
   const char *compatible; /* in the device tree */
   uint32_t first_address, end_address;
   uint32_t gpu_id;
   size_t state_size;

   /* The argument is a copy that is padded with zeros, as in Linux. */
   int (*ioctl)(struct drm_file *file, unsigned number, void *argument);
   void (*close)(struct drm_file *file); /* frees what `state` holds */
};

/* Each list ends with a row that has no chip. */
extern const struct drm_kernel lima_kernels[], msm_kernels[];

struct drm_buffer {
   struct model_region region;
   uint64_t offset; /* for mmap() */
   uint32_t flags;  /* the driver's */
   pid_t creator;
};

/* Numbers things from 1, and reuses the lowest free number. All zeros is empty. */
struct drm_handles {
   void **items;
   uint32_t count;
};

uint32_t drm_handle_add(struct drm_handles *handles, void *item); /* 0 if memory ran out */
void *drm_handle_find(const struct drm_handles *handles, uint32_t handle);
void *drm_handle_remove(struct drm_handles *handles, uint32_t handle);

struct drm_file {
   const struct drm_kernel *kernel;
   void *state;        /* the driver's; zeros at first */
   const char *defect; /* see environment.h; may be NULL */
   struct model_memory memory;

   int fd; /* the descriptor of the call in progress */
   struct drm_handles buffers, syncobjs;
   _Atomic uint64_t *end_offset; /* in the file, since a forked child allocates from it too */
   struct gir_arena arena;       /* the running job's */
   unsigned jobs, frames, faults;
};

/* NULL if there is no such chip. */
const struct drm_kernel *drm_find_kernel(const char *chip);

/* `fd` is an empty memory file, and stays the caller's. NULL if memory ran out. */
struct drm_file *drm_file_create(const struct drm_kernel *kernel, int fd);
void drm_file_destroy(struct drm_file *file);
int drm_file_ioctl(struct drm_file *file, int fd, unsigned long request, void *argument);

/* Zeroed, and in whole pages. */
int drm_buffer_create(struct drm_file *file, uint64_t size, uint32_t flags, uint32_t *handle);
int drm_buffer_close(struct drm_file *file, uint32_t handle);
void drm_buffers_finish(struct drm_file *file);

static inline struct drm_buffer *drm_buffer_find(const struct drm_file *file, uint32_t handle)
{
   return drm_handle_find(&file->buffers, handle);
}

/* Requests carry the client's pointers as numbers. */
static inline void *drm_pointer(uint64_t number)
{
   return (void *)(uintptr_t)number; /* NOLINT(performance-no-int-to-ptr) */
}

struct drm_syncobj {
   bool signalled;
};

int drm_syncobj_ioctl(struct drm_file *file, unsigned number, void *argument);

/* A descriptor that polls like the fence of a finished job, or -1. */
int drm_signalled_fence(void);

/* Runs `work` with an empty, guarded arena, and reports the diagnostics of a false result as a
 * fault of job `kind` number N. */
typedef bool drm_job(void *data, struct gir_arena *arena, struct gir_diag *diag);
bool drm_run_job(struct drm_file *file, const char *kind, drm_job *work, void *data);

/* Fragment instructions are counted for each covered pixel. */
void drm_report_frame(struct drm_file *file, uint64_t vertex_instructions,
                      uint64_t fragment_instructions);
