/* The ioctls of Linux's msm driver. Buffers keep their addresses, so nothing is relocated. */
#include "pipe/freedreno/freedreno.h"

#include <errno.h>
#include <msm_drm.h>
#include <xf86drm.h>

enum { NANOSECONDS = 1000000000 };

static bool ask(struct pipe_device *device, uint32_t which, uint32_t *value)
{
   struct drm_msm_param param = { .pipe = MSM_PIPE_3D0, .param = which };
   if (drmIoctl(device->fd, DRM_IOCTL_MSM_GET_PARAM, &param))
      return pipe_fail_errno(device->screen, "cannot ask the kernel about the GPU");
   *value = (uint32_t)param.value;
   return true;
}

bool fd_ask_kernel(struct pipe_device *device, uint32_t *gpu_id, uint32_t *gmem_size)
{
   return ask(device, MSM_PARAM_GPU_ID, gpu_id) && ask(device, MSM_PARAM_GMEM_SIZE, gmem_size);
}

/* Releases of libdrm name this request's fields differently; the layout is the kernel's promise. */
enum buffer_fact { MAP_OFFSET, ADDRESS };

static bool ask_about(struct pipe_device *device, uint32_t handle, enum buffer_fact fact,
                      uint64_t *value)
{
   struct {
      uint32_t handle, fact;
      uint64_t value;
   } info = { handle, fact };
   bool answered = drmCommandWriteRead(device->fd, DRM_MSM_GEM_INFO, &info, sizeof(info)) == 0;
   *value = info.value;
   return answered;
}

bool fd_create_bo(struct pipe_device *device, struct pipe_bo *bo)
{
   struct drm_msm_gem_new request = { .size = bo->size, .flags = MSM_BO_WC };
   if (drmIoctl(device->fd, DRM_IOCTL_MSM_GEM_NEW, &request))
      return pipe_fail_errno(device->screen, "cannot create a buffer");

   uint64_t address;
   if (!ask_about(device, request.handle, MAP_OFFSET, &bo->map_offset) ||
       !ask_about(device, request.handle, ADDRESS, &address)) {
      pipe_fail_errno(device->screen, "cannot give a buffer an address");
      drmCloseBufferHandle(device->fd, request.handle);
      return false;
   }
   bo->handle = request.handle;
   bo->address = (uint32_t)address;
   return true;
}

bool fd_wait_bo(struct pipe_device *device, const struct pipe_bo *bo, int64_t deadline)
{
   struct drm_msm_gem_cpu_prep request = {
      .handle = bo->handle,
      .op = MSM_PREP_READ | MSM_PREP_WRITE,
      .timeout = { deadline / NANOSECONDS, deadline % NANOSECONDS },
   };
   if (drmIoctl(device->fd, DRM_IOCTL_MSM_GEM_CPU_PREP, &request) == 0)
      return true;
   return errno != ETIMEDOUT && errno != EBUSY &&
          pipe_fail_errno(device->screen, "cannot wait for the GPU");
}

bool fd_run_stream(struct pipe_device *device, struct pipe_batch *batch,
                   const struct fd_stream *stream)
{
   uint32_t size = stream->words.count * (uint32_t)sizeof(uint32_t), holder = 0;
   struct pipe_upload upload = pipe_batch_upload(batch, size, FD_UPLOAD_ALIGNMENT);
   memcpy(upload.map, stream->words.items, size);

   struct drm_msm_gem_submit_bo *bos =
      GIR_NEW(&batch->arena, struct drm_msm_gem_submit_bo, batch->bos.count);
   for (uint32_t i = 0; i < batch->bos.count; i++) {
      const struct pipe_bo_use *use = &batch->bos.items[i];
      bos[i].handle = use->bo->handle;
      bos[i].flags = MSM_SUBMIT_BO_READ | (use->access & PIPE_WRITE ? MSM_SUBMIT_BO_WRITE : 0);
      holder = use->bo == upload.bo ? i : holder;
   }

   struct drm_msm_gem_submit_cmd *pieces =
      GIR_NEW(&batch->arena, struct drm_msm_gem_submit_cmd, stream->cuts.count + 1);
   for (uint32_t i = 0, start = 0; i <= stream->cuts.count; i++) {
      uint32_t end = i < stream->cuts.count
                        ? stream->cuts.items[i].position * (uint32_t)sizeof(uint32_t)
                        : size;
      pieces[i] = (struct drm_msm_gem_submit_cmd){
         .type = MSM_SUBMIT_CMD_BUF,
         .submit_idx = holder,
         .submit_offset = upload.address - upload.bo->address + start,
         .size = end - start,
      };
      start = end;
   }

   struct drm_msm_gem_submit request = {
      .flags = MSM_PIPE_3D0,
      .nr_bos = batch->bos.count,
      .nr_cmds = stream->cuts.count + 1,
      .bos = (uintptr_t)bos,
      .cmds = (uintptr_t)pieces,
   };
   return drmIoctl(device->fd, DRM_IOCTL_MSM_GEM_SUBMIT, &request) == 0 ||
          pipe_fail_errno(device->screen, "the kernel refused the commands");
}
