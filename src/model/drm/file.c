/* Opens and closes files, and answers the requests that no driver owns. */
#include "model/drm/file.h"

#include "model/drm/environment.h"
#include "util/bits.h"

#include <drm.h>
#include <errno.h>
#include <fenv.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

const struct drm_kernel *drm_find_kernel(const char *chip)
{
   static const struct drm_kernel *const drivers[] = { lima_kernels, msm_kernels };
   for (unsigned i = 0; chip && i < GIR_COUNT_OF(drivers); i++) {
      for (const struct drm_kernel *kernel = drivers[i]; kernel->chip; kernel++) {
         if (!strcmp(kernel->chip, chip))
            return kernel;
      }
   }
   return NULL;
}

struct drm_file *drm_file_create(const struct drm_kernel *kernel, int fd)
{
   size_t page = sysconf(_SC_PAGESIZE);
   struct drm_file *file = malloc(sizeof(*file));
   void *state = calloc(1, kernel->state_size);
   void *header = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
   if (!file || !state || header == MAP_FAILED || ftruncate(fd, DRM_FILE_SIZE)) {
      if (header != MAP_FAILED)
         munmap(header, page);
      free(state);
      free(file);
      return NULL;
   }
   const char *defect = getenv(MODEL_ENV_DEFECT);
   *file = (struct drm_file){ kernel, state, .defect = defect && *defect ? defect : NULL,
                              .end_offset = header };
   *file->end_offset = page;
   return file;
}

void drm_file_destroy(struct drm_file *file)
{
   file->kernel->close(file);
   free(file->state);
   drm_buffers_finish(file);
   for (uint32_t i = 0; i < file->syncobjs.count; i++)
      free(file->syncobjs.items[i]);
   free(file->syncobjs.items);
   munmap((void *)file->end_offset, sysconf(_SC_PAGESIZE));
   gir_arena_finish(&file->arena);
   free(file);
}

/* The caller asks twice, first for the length. */
static void copy_string(char *buffer, __kernel_size_t *length, const char *string)
{
   size_t room = buffer ? *length : 0;
   *length = strlen(string);
   for (size_t i = 0; i < GIR_MIN(room, *length); i++)
      buffer[i] = string[i];
}

static int get_version(const struct drm_kernel *kernel, struct drm_version *version)
{
   version->version_major = 1;
   version->version_minor = kernel->minor_version;
   version->version_patchlevel = 0;
   copy_string(version->name, &version->name_len, kernel->driver);
   copy_string(version->date, &version->date_len, "0");
   copy_string(version->desc, &version->desc_len, MODEL_DESCRIPTION);
   return 0;
}

static int get_capability(struct drm_get_cap *capability)
{
   capability->value = capability->capability != DRM_CAP_PRIME;
   switch (capability->capability) {
   case DRM_CAP_PRIME:
   case DRM_CAP_SYNCOBJ:
   case DRM_CAP_TIMESTAMP_MONOTONIC: return 0;
   default: return EOPNOTSUPP;
   }
}

static int dispatch(struct drm_file *file, unsigned number, void *argument)
{
   if (number >= DRM_COMMAND_BASE && number < DRM_COMMAND_END)
      return file->kernel->ioctl(file, number, argument);
   switch (number) {
   case _IOC_NR(DRM_IOCTL_VERSION): return get_version(file->kernel, argument);
   case _IOC_NR(DRM_IOCTL_GET_CAP): return get_capability(argument);
   case _IOC_NR(DRM_IOCTL_GEM_CLOSE):
      return drm_buffer_close(file, ((struct drm_gem_close *)argument)->handle);
   default: return drm_syncobj_ioctl(file, number, argument);
   }
}

int drm_file_ioctl(struct drm_file *file, int fd, unsigned long request, void *argument)
{
   uint64_t copy[32] = { 0 };
   size_t size = GIR_MIN(_IOC_SIZE(request), sizeof(copy));
   if (size && !argument)
      return EFAULT;
   if (size && _IOC_DIR(request) & _IOC_WRITE)
      memcpy(copy, argument, size);

   /* The client may round differently, flush subnormals or trap. */
   fenv_t clients;
   fegetenv(&clients);
   fesetenv(FE_DFL_ENV);
   file->fd = fd;
   int error = dispatch(file, _IOC_NR(request), copy);
   fesetenv(&clients);

   if (size && _IOC_DIR(request) & _IOC_READ)
      memcpy(argument, copy, size);
   return error;
}
