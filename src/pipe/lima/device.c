/* The driver's entry points, and its dealings with the kernel apart from jobs. */
#include "lima_pp/isa/isa.h"
#include "pipe/lima/lima.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <xf86drm.h>

enum {
   /* The Allwinner H5's Mali-450 takes only this many, and the others lose little by it. */
   MALI_450_SAFE_BLOCKS = 2048,

   /* These keep a batch's lists within the heap. */
   MAX_DRAWS = 2500,
   MAX_BATCH_INDICES = 3 << 18,
};

static bool create_buffer(struct pipe_device *device, struct pipe_bo *bo, uint32_t flags)
{
   struct lima_gem_create create = { .size = bo->size, .flags = flags };
   if (drmIoctl(device->fd, LIMA_IOCTL_GEM_CREATE, &create))
      return pipe_fail_errno(device->screen, flags & LIMA_CREATE_HEAP
                                                ? "cannot create a heap, which needs Linux 5.7"
                                                : "cannot create a buffer");

   struct lima_gem_info info = { .handle = create.handle };
   if (drmIoctl(device->fd, LIMA_IOCTL_GEM_INFO, &info)) {
      pipe_fail_errno(device->screen, "cannot find a buffer's address");
      drmCloseBufferHandle(device->fd, create.handle);
      return false;
   }
   bo->handle = create.handle;
   bo->address = info.address;
   bo->map_offset = info.mmap_offset;
   return true;
}

static bool create_bo(struct pipe_device *device, struct pipe_bo *bo)
{
   return create_buffer(device, bo, 0);
}

static bool wait_bo(struct pipe_device *device, const struct pipe_bo *bo, int64_t deadline)
{
   struct lima_gem_wait wait = { bo->handle, LIMA_ACCESS_WRITE, deadline };
   if (!drmIoctl(device->fd, LIMA_IOCTL_GEM_WAIT, &wait))
      return true;
   return errno != EBUSY && errno != ETIMEDOUT &&
          pipe_fail_errno(device->screen, "cannot wait for the GPU");
}

static bool identify(struct pipe_device *device, struct lima_device *lima)
{
   struct lima_get_param gpu = { LIMA_PARAM_GPU }, cores = { LIMA_PARAM_PP_CORES };
   if (drmIoctl(device->fd, LIMA_IOCTL_GET_PARAM, &gpu) ||
       drmIoctl(device->fd, LIMA_IOCTL_GET_PARAM, &cores))
      return pipe_fail_errno(device->screen, "cannot ask which GPU this is");

   lima->is_mali450 = gpu.value == LIMA_GPU_MALI450;
   if ((!lima->is_mali450 && gpu.value != LIMA_GPU_MALI400) || !cores.value ||
       cores.value > (lima->is_mali450 ? MALI_450_MAX_CORES : MALI_400_MAX_CORES))
      return pipe_fail(device->screen, GALLITE_ERROR_UNSUPPORTED,
                       "the kernel reports GPU %llu with %llu cores, which is no Mali-400 or 450",
                       (unsigned long long)gpu.value, (unsigned long long)cores.value);
   lima->num_cores = cores.value;
   lima->max_blocks = lima->is_mali450 ? MALI_450_SAFE_BLOCKS : MALI_400_MAX_BLOCKS;
   return true;
}

static void describe(const struct lima_device *lima, struct pipe_caps *caps)
{
   *caps = (struct pipe_caps){
      .max_texture_size = MALI_MAX_TEXTURE_SIZE,
      .max_varyings = PP_VARYING_SLOTS,
      .max_constants = 2048,
      .max_indices = MAX_BATCH_INDICES,
      .max_draws = MAX_DRAWS,
      .max_batch_indices = MAX_BATCH_INDICES,
      .textures_1d = true,
      .textures_3d = true,
      .texel_coordinates = true,
      .any_border = true,
   };
   lima_list_formats(caps);
   snprintf(caps->name, sizeof(caps->name), "Mali-%d MP%u", lima->is_mali450 ? 450 : 400,
            (unsigned)lima->num_cores);
}

static bool create_bins(struct pipe_device *device, uint32_t count, struct lima_bins *bins)
{
   bins->blocks = pipe_bo_create(device->screen, count * (MALI_BLOCK_BYTES + sizeof(uint32_t)));
   if (!bins->blocks)
      return false;
   uint32_t *table = (uint32_t *)(bins->blocks->map + (size_t)count * MALI_BLOCK_BYTES);
   for (uint32_t i = 0; i < count; i++)
      table[i] = bins->blocks->address + i * MALI_BLOCK_BYTES;

   bins->heap.size = LIMA_HEAP_BYTES;
   return create_buffer(device, &bins->heap, LIMA_CREATE_HEAP);
}

static bool open_device(struct pipe_device *device)
{
   struct lima_device *lima = device->driver = calloc(1, sizeof(*lima));
   if (!lima)
      return pipe_fail(device->screen, GALLITE_ERROR_OUT_OF_MEMORY, "out of memory");
   if (!identify(device, lima))
      return false;
   describe(lima, &device->caps);

   struct lima_context_id context = { 0 };
   if (drmIoctl(device->fd, LIMA_IOCTL_CTX_CREATE, &context))
      return pipe_fail_errno(device->screen, "cannot create a context");
   lima->context = context.id;

   for (unsigned i = 0; i < LIMA_BIN_SETS; i++) {
      if (!create_bins(device, lima->max_blocks, &lima->bins[i]))
         return false;
   }
   return lima_create_builtins(device->screen, &lima->builtins);
}

/* The context and the heaps end with the file. */
static void close_device(struct pipe_device *device)
{
   struct lima_device *lima = device->driver;
   if (!lima)
      return;
   for (unsigned i = 0; i < LIMA_BIN_SETS; i++)
      pipe_bo_unref(lima->bins[i].blocks);
   pipe_bo_unref(lima->builtins.bo);
   free(lima);
}

const struct pipe_driver lima_driver = {
   .target = "mali400",
   .kernel_name = "lima",
   .open = open_device,
   .close = close_device,
   .create_bo = create_bo,
   .wait_bo = wait_bo,
   .lay_out = lima_lay_out,
   .transfer = lima_transfer,
   .compile = lima_compile,
   .draw = lima_draw,
   .submit = lima_submit,
};
