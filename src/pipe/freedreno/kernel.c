/* The ioctls of Linux's msm driver. Buffers keep their addresses, so nothing is relocated. */
#include "freedreno_a2xx/regs/kernel.h"
#include "pipe/freedreno/freedreno.h"

#include <errno.h>
#include <xf86drm.h>

enum { NANOSECONDS = 1000000000 };

static bool ask(struct pipe_device *device, enum msm_param which, uint32_t *value)
{
   struct msm_get_param param = { .pipe = MSM_PIPE_3D, .param = which };
   if (drmIoctl(device->fd, MSM_IOCTL_GET_PARAM, &param))
      return pipe_fail_errno(device->screen, "cannot ask the kernel about the GPU");
   *value = (uint32_t)param.value;
   return true;
}

bool fd_ask_kernel(struct pipe_device *device, uint32_t *gpu_id, uint32_t *gmem_size)
{
   return ask(device, MSM_PARAM_GPU_ID, gpu_id) && ask(device, MSM_PARAM_GMEM_SIZE, gmem_size);
}

static bool ask_about(struct pipe_device *device, uint32_t handle, enum msm_info which,
                      uint64_t *value)
{
   struct msm_gem_info info = { handle, which };
   bool answered = drmIoctl(device->fd, MSM_IOCTL_GEM_INFO, &info) == 0;
   *value = info.value;
   return answered;
}

bool fd_create_bo(struct pipe_device *device, struct pipe_bo *bo)
{
   struct msm_gem_new request = { .size = bo->size, .flags = MSM_BUFFER_WRITE_COMBINED };
   if (drmIoctl(device->fd, MSM_IOCTL_GEM_NEW, &request))
      return pipe_fail_errno(device->screen, "cannot create a buffer");

   uint64_t address;
   if (!ask_about(device, request.handle, MSM_INFO_MMAP_OFFSET, &bo->map_offset) ||
       !ask_about(device, request.handle, MSM_INFO_ADDRESS, &address)) {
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
   struct msm_gem_cpu_prep request = {
      .handle = bo->handle,
      .access = MSM_ACCESS_READ | MSM_ACCESS_WRITE,
      .deadline = { deadline / NANOSECONDS, deadline % NANOSECONDS },
   };
   if (drmIoctl(device->fd, MSM_IOCTL_GEM_CPU_PREP, &request) == 0)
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

   struct msm_submit_buffer *bos =
      GIR_NEW(&batch->arena, struct msm_submit_buffer, batch->bos.count);
   for (uint32_t i = 0; i < batch->bos.count; i++) {
      const struct pipe_bo_use *use = &batch->bos.items[i];
      bos[i].handle = use->bo->handle;
      bos[i].flags = MSM_ACCESS_READ | (use->access & PIPE_WRITE ? MSM_ACCESS_WRITE : 0);
      holder = use->bo == upload.bo ? i : holder;
   }

   struct msm_submit_commands *pieces =
      GIR_NEW(&batch->arena, struct msm_submit_commands, stream->cuts.count + 1);
   for (uint32_t i = 0, start = 0; i <= stream->cuts.count; i++) {
      uint32_t end = i < stream->cuts.count
                        ? stream->cuts.items[i].position * (uint32_t)sizeof(uint32_t)
                        : size;
      pieces[i] = (struct msm_submit_commands){
         .type = MSM_COMMANDS_RUN,
         .buffer = holder,
         .offset = upload.address - upload.bo->address + start,
         .size = end - start,
      };
      start = end;
   }

   struct msm_gem_submit request = {
      .flags = MSM_PIPE_3D,
      .buffer_count = batch->bos.count,
      .commands_count = stream->cuts.count + 1,
      .buffers = (uintptr_t)bos,
      .commands = (uintptr_t)pieces,
   };
   return drmIoctl(device->fd, MSM_IOCTL_GEM_SUBMIT, &request) == 0 ||
          pipe_fail_errno(device->screen, "the kernel refused the commands");
}
