/* Finding and opening a device, and what it can do. */
#include "pipe/common/screen.h"

#include "pipe/common/format.h"
#include "pipe/common/primitives/primitives.h"
#include "pipe/common/resource.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <xf86drm.h>

enum { FIRST_RENDER_NODE = 128, RENDER_NODES = 64 };

static const struct pipe_driver *const drivers[] = { &lima_driver, &freedreno_driver };

static bool serves(const struct pipe_driver *driver, const char *target)
{
   return !target || strcmp(driver->target, target) == 0;
}

static const struct pipe_driver *driver_for(int fd, const char *target)
{
   const struct pipe_driver *found = NULL;
   drmVersion *version = drmGetVersion(fd);
   for (unsigned i = 0; version && i < GIR_COUNT_OF(drivers); i++) {
      if (serves(drivers[i], target) && strcmp(drivers[i]->kernel_name, version->name) == 0)
         found = drivers[i];
   }
   drmFreeVersion(version);
   return found;
}

static void close_device(struct gallite_screen *screen)
{
   screen->driver->close(&screen->device);
   close(screen->device.fd);
   screen->driver = NULL;
}

/* Takes the descriptor. To find no driver for it is not yet a failure. */
static bool adopt(struct gallite_screen *screen, int fd, const char *target)
{
   screen->driver = driver_for(fd, target);
   if (!screen->driver) {
      close(fd);
      return false;
   }

   screen->device = (struct pipe_device){ screen, fd };
   screen->error = GALLITE_OK;
   if (screen->driver->open(&screen->device))
      return true;
   close_device(screen);
   return false;
}

static void open_device(struct gallite_screen *screen, const char *target, const char *path)
{
   const char *gpu = target ? target : "supported";
   if (path) {
      int fd = open(path, O_RDWR | O_CLOEXEC);
      if (fd < 0)
         pipe_fail_errno(screen, path);
      else if (!adopt(screen, fd, target) && !screen->error)
         pipe_fail(screen, GALLITE_ERROR_DEVICE, "%s: this is no %s GPU", path, gpu);
      return;
   }

   for (int node = 0; node < RENDER_NODES; node++) {
      int fd = drmOpenRender(FIRST_RENDER_NODE + node);
      if (fd >= 0 && adopt(screen, fd, target))
         return;
   }
   if (!screen->error)
      pipe_fail(screen, GALLITE_ERROR_DEVICE, "no render node that can be opened has a %s GPU",
                gpu);
}

struct gallite_screen *gallite_screen_open(const char *target, const char *path, unsigned flags)
{
   struct gallite_screen *screen = calloc(1, sizeof(*screen));
   if (screen)
      screen->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
   if (!screen || !screen->c_locale) {
      free(screen);
      return NULL;
   }

   bool known = false;
   for (unsigned i = 0; i < GIR_COUNT_OF(drivers); i++)
      known |= serves(drivers[i], target);

   screen->preamble = !(flags & GALLITE_SCREEN_NO_PREAMBLE);
   if (!known)
      pipe_fail_argument(screen, "there is no driver for '%s'", target);
   else if (flags & ~(unsigned)GALLITE_SCREEN_NO_PREAMBLE)
      pipe_fail_argument(screen, "there are no screen flags %#x", flags);
   else
      open_device(screen, target, path);
   return screen;
}

void gallite_screen_destroy(struct gallite_screen *screen)
{
   if (!screen)
      return;
   if (screen->driver) {
      gallite_pipe_destroy(screen->blitter);
      gallite_resource_destroy(screen->blank);
      pipe_queue_finish(screen);
      pipe_variants_finish(&screen->variants);
      close_device(screen);
   }
   gir_arena_finish(&screen->scratch);
   gir_arena_finish(&screen->primitives);
   freelocale(screen->c_locale);
   free(screen);
}

const char *gallite_screen_target(const struct gallite_screen *screen)
{
   return screen->driver ? screen->driver->target : "";
}

const char *gallite_screen_name(const struct gallite_screen *screen)
{
   return screen->device.caps.name;
}

uint32_t gallite_screen_cap(const struct gallite_screen *screen, enum gallite_cap cap)
{
   const struct pipe_caps *caps = &screen->device.caps;
   switch (cap) {
   case GALLITE_CAP_TEXTURE_2D_SIZE:
   case GALLITE_CAP_TEXTURE_CUBE_SIZE: return caps->max_texture_size;
   case GALLITE_CAP_TEXTURE_3D_SIZE: return caps->textures_3d ? 256 : PIPE_MAX_STACKED_SIZE;
   case GALLITE_CAP_COLOR_BUFFERS: return 1;
   case GALLITE_CAP_TEXTURE_UNITS: return PIPE_MAX_UNITS;
   case GALLITE_CAP_VERTEX_ELEMENTS:
   case GALLITE_CAP_VERTEX_BUFFERS: return PIPE_MAX_ELEMENTS;
   case GALLITE_CAP_VARYINGS: return caps->max_varyings;
   case GALLITE_CAP_CONSTANTS: return caps->max_constants ? caps->max_constants : 1024;
   case GALLITE_CAP_CLIP_PLANES: return PIPE_MAX_CLIP_PLANES;
   case GALLITE_CAP_POINT_SIZE:
   case GALLITE_CAP_LINE_WIDTH: return PRIM_MAX_SIZE;
   case GALLITE_CAP_LOD_BIAS: return PIPE_MAX_LOD_BIAS;
   }
   return 0;
}

unsigned gallite_screen_format_uses(const struct gallite_screen *screen, enum gallite_format format)
{
   unsigned uses = 0;
   if (pipe_format(format))
      pipe_format_storage(&screen->device.caps, pipe_format(format), &uses);
   return uses;
}
