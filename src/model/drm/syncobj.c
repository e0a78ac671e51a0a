/* Sync objects. Each either has no fence yet, or that of a job that has ended. */
#include "model/drm/file.h"

#include <drm.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>

int drm_signalled_fence(void)
{
   return eventfd(1, EFD_CLOEXEC);
}

static int create(struct drm_file *file, struct drm_syncobj_create *request)
{
   if (request->flags & ~DRM_SYNCOBJ_CREATE_SIGNALED)
      return EINVAL;
   struct drm_syncobj *syncobj = malloc(sizeof(*syncobj));
   request->handle = syncobj ? drm_handle_add(&file->syncobjs, syncobj) : 0;
   if (!request->handle) {
      free(syncobj);
      return ENOMEM;
   }
   syncobj->signalled = request->flags;
   return 0;
}

static int destroy(struct drm_file *file, const struct drm_syncobj_destroy *request)
{
   struct drm_syncobj *syncobj = drm_handle_remove(&file->syncobjs, request->handle);
   int error = syncobj ? 0 : EINVAL;
   free(syncobj);
   return error;
}

static int export_fence(struct drm_file *file, struct drm_syncobj_handle *request)
{
   const struct drm_syncobj *syncobj = drm_handle_find(&file->syncobjs, request->handle);
   if (request->flags != DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE)
      return EOPNOTSUPP;
   if (!syncobj || !syncobj->signalled)
      return syncobj ? EINVAL : ENOENT;
   request->fd = drm_signalled_fence();
   return request->fd < 0 ? errno : 0;
}

static int import_fence(struct drm_file *file, const struct drm_syncobj_handle *request)
{
   struct drm_syncobj *syncobj = drm_handle_find(&file->syncobjs, request->handle);
   if (request->flags != DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE)
      return EOPNOTSUPP;
   if (!syncobj)
      return ENOENT;
   syncobj->signalled = true;
   return 0;
}

/* A wait for a fence that has not been submitted times out at once. */
static int wait_for(struct drm_file *file, struct drm_syncobj_wait *request)
{
   const uint32_t *handles = drm_pointer(request->handles);
   if (!request->count_handles || !handles)
      return request->count_handles ? EFAULT : EINVAL;

   uint32_t signalled = 0;
   for (uint32_t i = 0; i < request->count_handles; i++) {
      const struct drm_syncobj *syncobj = drm_handle_find(&file->syncobjs, handles[i]);
      if (!syncobj)
         return ENOENT;
      if (!syncobj->signalled && !(request->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT))
         return EINVAL;
      if (syncobj->signalled && !signalled++)
         request->first_signaled = i;
   }
   uint32_t needed = request->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL ? request->count_handles : 1;
   return signalled >= needed ? 0 : ETIME;
}

static int set_all(struct drm_file *file, const struct drm_syncobj_array *request, bool signalled)
{
   const uint32_t *handles = drm_pointer(request->handles);
   if (!request->count_handles || !handles)
      return request->count_handles ? EFAULT : EINVAL;
   for (uint32_t i = 0; i < request->count_handles; i++) {
      struct drm_syncobj *syncobj = drm_handle_find(&file->syncobjs, handles[i]);
      if (!syncobj)
         return ENOENT;
      syncobj->signalled = signalled;
   }
   return 0;
}

int drm_syncobj_ioctl(struct drm_file *file, unsigned number, void *argument)
{
   switch (number) {
   case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE): return create(file, argument);
   case _IOC_NR(DRM_IOCTL_SYNCOBJ_DESTROY): return destroy(file, argument);
   case _IOC_NR(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD): return export_fence(file, argument);
   case _IOC_NR(DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE): return import_fence(file, argument);
   case _IOC_NR(DRM_IOCTL_SYNCOBJ_WAIT): return wait_for(file, argument);
   case _IOC_NR(DRM_IOCTL_SYNCOBJ_RESET): return set_all(file, argument, false);
   case _IOC_NR(DRM_IOCTL_SYNCOBJ_SIGNAL): return set_all(file, argument, true);
   default: return EINVAL;
   }
}
