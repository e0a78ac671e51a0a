/* Buffer objects. Only making one and waiting for it differ between kernel drivers. */
#include "pipe/common/screen.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <xf86drm.h>

enum { PAGE = 4096, MAX_SIZE = 1 << 30 };

static void destroy(struct pipe_bo *bo)
{
   if (bo->map)
      munmap(bo->map, bo->size);
   if (bo->handle)
      drmCloseBufferHandle(bo->screen->device.fd, bo->handle);
   free(bo);
}

static bool map(struct pipe_bo *bo)
{
   void *memory = mmap64(NULL, bo->size, PROT_READ | PROT_WRITE, MAP_SHARED, bo->screen->device.fd,
                         (off64_t)bo->map_offset);
   if (memory == MAP_FAILED)
      return pipe_fail_errno(bo->screen, "mapping a buffer");
   bo->map = memory;
   return true;
}

struct pipe_bo *pipe_bo_create(struct gallite_screen *screen, uint32_t size)
{
   if (size > MAX_SIZE) {
      pipe_fail_limit(screen, "bytes in a buffer", size, MAX_SIZE);
      return NULL;
   }
   struct pipe_bo *bo = pipe_calloc(screen, 1, sizeof(*bo));
   if (!bo)
      return NULL;

   *bo = (struct pipe_bo){ (GIR_MAX(size, 1) + PAGE - 1) / PAGE * PAGE, .screen = screen,
                           .references = 1 };
   if (screen->driver->create_bo(&screen->device, bo) && map(bo))
      return bo;
   destroy(bo);
   return NULL;
}

void pipe_bo_unref(struct pipe_bo *bo)
{
   if (bo && --bo->references == 0)
      destroy(bo);
}
