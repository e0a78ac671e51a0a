/* Linux's lima driver, with its checks. Like it, this never looks inside a job. */
#include "lima_pp/regs/gp_job.h"
#include "lima_pp/regs/kernel.h"
#include "lima_pp/regs/pp_job.h"
#include "model/drm/file.h"

#include <errno.h>
#include <stdlib.h>

struct lima_state {
   struct drm_handles contexts;
};

static bool is_mali450(const struct drm_file *file)
{
   return file->kernel->gpu_id == LIMA_GPU_MALI450;
}

static unsigned core_count(const struct drm_file *file)
{
   return is_mali450(file) ? 6 : 2;
}

static int get_param(const struct drm_file *file, struct lima_get_param *request)
{
   const uint32_t values[] = {
      [LIMA_PARAM_GPU] = file->kernel->gpu_id,
      [LIMA_PARAM_PP_CORES] = core_count(file),
      [LIMA_PARAM_GP_VERSION] = is_mali450(file) ? 0x0d070000 : 0x0b070101,
      [LIMA_PARAM_PP_VERSION] = is_mali450(file) ? 0xcf070000 : 0xcd070101,
   };
   if (request->pad || request->param > LIMA_PARAM_PP_VERSION)
      return EINVAL;
   request->value = values[request->param];
   return 0;
}

static int create_buffer(struct drm_file *file, struct lima_gem_create *request)
{
   if (request->pad || request->flags & ~LIMA_CREATE_HEAP)
      return EINVAL;
   return drm_buffer_create(file, request->size, request->flags, &request->handle);
}

static int describe_buffer(const struct drm_file *file, struct lima_gem_info *request)
{
   const struct drm_buffer *buffer = drm_buffer_find(file, request->handle);
   if (!buffer)
      return ENOENT;
   request->address = buffer->region.address;
   /* Mapping a heap fails with EINVAL, as mapping a misaligned offset does. */
   request->mmap_offset = buffer->offset + (buffer->flags & LIMA_CREATE_HEAP);
   return 0;
}

static int wait_for_buffer(const struct drm_file *file, const struct lima_gem_wait *request)
{
   if (request->access & ~(LIMA_ACCESS_READ | LIMA_ACCESS_WRITE))
      return EINVAL;
   return !request->access || drm_buffer_find(file, request->handle) ? 0 : ENOENT;
}

/* Linux numbers contexts from 0. */
static int create_context(struct lima_state *state, struct lima_context_id *request)
{
   if (request->pad)
      return EINVAL;
   uint32_t handle = drm_handle_add(&state->contexts, state);
   request->id = handle - 1;
   return handle ? 0 : ENOMEM;
}

static int free_context(struct lima_state *state, const struct lima_context_id *request)
{
   return !request->pad && drm_handle_remove(&state->contexts, request->id + 1) ? 0 : EINVAL;
}

static int lima_ioctl(struct drm_file *file, unsigned number, void *argument)
{
   if (!file->state)
      file->state = calloc(1, sizeof(struct lima_state));
   if (!file->state)
      return ENOMEM;
   switch (number) {
   case _IOC_NR(LIMA_IOCTL_GET_PARAM): return get_param(file, argument);
   case _IOC_NR(LIMA_IOCTL_GEM_CREATE): return create_buffer(file, argument);
   case _IOC_NR(LIMA_IOCTL_GEM_INFO): return describe_buffer(file, argument);
   case _IOC_NR(LIMA_IOCTL_GEM_WAIT): return wait_for_buffer(file, argument);
   case _IOC_NR(LIMA_IOCTL_CTX_CREATE): return create_context(file->state, argument);
   case _IOC_NR(LIMA_IOCTL_CTX_FREE): return free_context(file->state, argument);
   default: return EINVAL;
   }
}

static void lima_close(struct drm_file *file)
{
   struct lima_state *state = file->state;
   if (!state)
      return;
   free(state->contexts.items);
   free(state);
}

const struct drm_kernel lima_kernels[] = {
   { "mali400", "lima", 1, "arm,mali-400", 0, 0xfffff000, LIMA_GPU_MALI400, lima_ioctl,
     lima_close },
   { "mali450", "lima", 1, "arm,mali-450", 0, 0xfff00000, LIMA_GPU_MALI450, lima_ioctl,
     lima_close },
   { NULL },
};
