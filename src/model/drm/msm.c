/* Linux's msm driver, as it is on an Adreno 2xx, with its checks. */
#include "model/drm/msm.h"

#include "freedreno_a2xx/regs/chips.h"

#include <errno.h>
#include <stdlib.h>

#define MINOR_VERSION 9

struct msm_state {
   struct msm_queue first;    /* queue 0 */
   struct drm_handles queues; /* the others */
};

struct msm_queue *msm_find_queue(const struct drm_file *file, uint32_t id)
{
   struct msm_state *state = file->state;
   return id ? drm_handle_find(&state->queues, id) : &state->first;
}

static int get_param(const struct drm_file *file, struct msm_get_param *request)
{
   const struct a2xx_chip chip = a2xx_find_chip(file->kernel->gpu_id);
   if (request->pipe != MSM_PIPE_3D || request->length || request->pad)
      return EINVAL;
   switch (request->param) {
   case MSM_PARAM_GPU_ID: request->value = chip.gpu_id; return 0;
   case MSM_PARAM_GMEM_SIZE: request->value = chip.gmem_size; return 0;
   case MSM_PARAM_CHIP_ID: request->value = chip.chip_id; return 0;
   case MSM_PARAM_MAX_FREQ: request->value = 200000000; return 0;
   case MSM_PARAM_GMEM_BASE: request->value = 0x100000; return 0;
   case MSM_PARAM_PRIORITIES: request->value = 1; return 0;
   case MSM_PARAM_FAULTS: request->value = file->faults; return 0;
   case MSM_PARAM_SUSPENDS: request->value = 0; return 0;
   default: return EINVAL;
   }
}

static int create_buffer(struct drm_file *file, struct msm_gem_new *request)
{
   uint32_t caching = request->flags & ~(MSM_BUFFER_SCANOUT | MSM_BUFFER_GPU_READ_ONLY);
   if (caching != MSM_BUFFER_CACHED && caching != MSM_BUFFER_WRITE_COMBINED &&
       caching != MSM_BUFFER_UNCACHED)
      return EINVAL;
   return drm_buffer_create(file, request->size, request->flags, &request->handle);
}

static int describe_buffer(const struct drm_file *file, struct msm_gem_info *request)
{
   const struct drm_buffer *buffer = drm_buffer_find(file, request->handle);
   if (request->pad || request->info > MSM_INFO_SET_NAME ||
       (request->length && request->info != MSM_INFO_SET_NAME))
      return EINVAL;
   if (!buffer)
      return ENOENT;
   if (request->info != MSM_INFO_SET_NAME)
      request->value = request->info == MSM_INFO_ADDRESS ? buffer->region.address : buffer->offset;
   return 0;
}

static int find_buffer(const struct drm_file *file, uint32_t handle)
{
   return drm_buffer_find(file, handle) ? 0 : ENOENT;
}

static int prepare_buffer(const struct drm_file *file, const struct msm_gem_cpu_prep *request)
{
   if (request->access & ~(MSM_ACCESS_READ | MSM_ACCESS_WRITE | MSM_PREP_NO_WAIT | MSM_PREP_BOOST))
      return EINVAL;
   return find_buffer(file, request->handle);
}

static int advise(const struct drm_file *file, struct msm_gem_madvise *request)
{
   request->retained = 1;
   return request->not_needed > 1 ? EINVAL : find_buffer(file, request->handle);
}

static int wait_for_fence(const struct drm_file *file, const struct msm_wait_fence *request)
{
   const struct msm_queue *queue = msm_find_queue(file, request->queue);
   if (!queue)
      return ENOENT;
   return request->flags > 1 || (int32_t)(request->fence - queue->last_fence) > 0 ? EINVAL : 0;
}

static int create_queue(struct msm_state *state, struct msm_queue_new *request)
{
   if (request->flags || request->priority)
      return EINVAL;
   struct msm_queue *queue = calloc(1, sizeof(*queue));
   request->queue = queue ? drm_handle_add(&state->queues, queue) : 0;
   if (!request->queue)
      free(queue);
   return request->queue ? 0 : ENOMEM;
}

static int close_queue(struct msm_state *state, uint32_t id)
{
   struct msm_queue *queue = drm_handle_remove(&state->queues, id);
   int error = queue ? 0 : ENOENT;
   free(queue);
   return error;
}

static int query_queue(const struct drm_file *file, struct msm_queue_query *request)
{
   const struct msm_queue *queue = msm_find_queue(file, request->queue);
   if (request->pad || request->param)
      return EINVAL;
   if (!queue)
      return ENOENT;
   if (!request->length)
      request->length = sizeof(queue->faults);
   else if (!request->result)
      return EFAULT;
   else
      memcpy(drm_pointer(request->result), &queue->faults,
             GIR_MIN(request->length, sizeof(queue->faults)));
   return 0;
}

static int msm_ioctl(struct drm_file *file, unsigned number, void *argument)
{
   switch (number) {
   case _IOC_NR(MSM_IOCTL_GET_PARAM): return get_param(file, argument);
   case _IOC_NR(MSM_IOCTL_GEM_NEW): return create_buffer(file, argument);
   case _IOC_NR(MSM_IOCTL_GEM_INFO): return describe_buffer(file, argument);
   case _IOC_NR(MSM_IOCTL_GEM_CPU_PREP): return prepare_buffer(file, argument);
   case _IOC_NR(MSM_IOCTL_GEM_CPU_FINI): return find_buffer(file, *(uint32_t *)argument);
   case _IOC_NR(MSM_IOCTL_GEM_SUBMIT): return msm_submit(file, argument);
   case _IOC_NR(MSM_IOCTL_WAIT_FENCE): return wait_for_fence(file, argument);
   case _IOC_NR(MSM_IOCTL_GEM_MADVISE): return advise(file, argument);
   case _IOC_NR(MSM_IOCTL_QUEUE_NEW): return create_queue(file->state, argument);
   case _IOC_NR(MSM_IOCTL_QUEUE_CLOSE): return close_queue(file->state, *(uint32_t *)argument);
   case _IOC_NR(MSM_IOCTL_QUEUE_QUERY): return query_queue(file, argument);
   default: return EINVAL;
   }
}

static void msm_close(struct drm_file *file)
{
   struct msm_state *state = file->state;
   for (uint32_t i = 0; i < state->queues.count; i++)
      free(state->queues.items[i]);
   free(state->queues.items);
}

#define AS_KERNEL(id, chip_id, gmem_size) \
   { "a" #id,                             \
     "msm",                               \
     MINOR_VERSION,                       \
     "qcom,adreno",                       \
     A2XX_FIRST_ADDRESS,                  \
     A2XX_ADDRESS_END,                    \
     id,                                  \
     sizeof(struct msm_state),            \
     msm_ioctl,                           \
     msm_close },
const struct drm_kernel msm_kernels[] = { A2XX_CHIPS(AS_KERNEL){ NULL } };
