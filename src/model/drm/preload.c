/* Stands in front of the C library's calls with which libdrm and Mesa find and use a GPU. A call
 * about any other file costs a string comparison more. */

/* Either would rename the functions that are defined here. */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include "model/drm/node.h"
#include "util/bits.h"

#include <dirent.h>
#include <dlfcn.h>
#include <drm.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* NOLINTBEGIN(*-reserved-identifier, cert-dcl*, *-parameter-name) */
#define EXPORT __attribute__((visibility("default")))

/* The function of this name that we hide. Other libraries' constructors may run before ours. */
#define NEXT(name)                       \
   ({                                    \
      static void *_Atomic next;         \
      if (!next)                         \
         next = dlsym(RTLD_NEXT, #name); \
      (__typeof__(&name))next;           \
   })

/* What fortified programs call. */
int __open_2(const char *path, int flags);
int __open64_2(const char *path, int flags);
ssize_t __readlink_chk(const char *path, char *buffer, size_t size, size_t room);
char *__realpath_chk(const char *path, char *resolved, size_t room);

/* A client with AddressSanitizer would otherwise insist that nothing is loaded before it. */
const char *__asan_default_options(void);
EXPORT const char *__asan_default_options(void)
{
   return "verify_asan_link_order=0";
}

static int fail(int error)
{
   errno = error;
   return -1;
}

#define DEFINE_OPEN(name, parameters, ...)                                         \
   EXPORT int name parameters                                                      \
   {                                                                               \
      va_list args;                                                                \
      va_start(args, flags);                                                       \
      bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;         \
      mode_t mode = has_mode ? va_arg(args, mode_t) : 0;                           \
      va_end(args);                                                                \
      enum node_kind kind = node_look_up(path);                                    \
      return kind ? node_open(kind, flags) : NEXT(name)(__VA_ARGS__, flags, mode); \
   }

static mode_t mode_of(enum node_kind kind)
{
   switch (kind) {
   case NODE_DEVICE: return S_IFCHR | 0666;
   case NODE_CLASS_EVENT:
   case NODE_DEVICE_EVENT: return S_IFREG | 0444;
   default: return S_IFDIR | 0755;
   }
}

static dev_t device_of(enum node_kind kind)
{
   return kind == NODE_DEVICE ? makedev(NODE_MAJOR, NODE_MINOR) : 0;
}

#define DEFINE_STAT(name, type)                                                                \
   EXPORT int name(const char *path, type *status)                                             \
   {                                                                                           \
      enum node_kind kind = node_look_up(path);                                                \
      if (!kind)                                                                               \
         return NEXT(name)(path, status);                                                      \
      *status = (type){ .st_mode = mode_of(kind), .st_rdev = device_of(kind), .st_nlink = 1 }; \
      return kind == NODE_ABSENT ? fail(ENOENT) : 0;                                           \
   }

/* Listings in progress. Each borrows a real folder's handle, which works in every other call. */
static struct listing {
   DIR *_Atomic handle;
   bool read;
} listings[16];

static struct listing *find_listing(const DIR *handle)
{
   for (unsigned i = 0; handle && i < GIR_COUNT_OF(listings); i++) {
      if (listings[i].handle == handle)
         return &listings[i];
   }
   return NULL;
}

/* Each of these has a twin for large files. */
#define DEFINE_CALLS(bits)                                                                     \
   DEFINE_OPEN(open##bits, (const char *path, int flags, ...), path)                           \
   DEFINE_OPEN(openat##bits, (int folder, const char *path, int flags, ...), folder, path)     \
   DEFINE_STAT(stat##bits, struct stat##bits)                                                  \
   DEFINE_STAT(lstat##bits, struct stat##bits)                                                 \
                                                                                               \
   EXPORT int __open##bits##_2(const char *path, int flags)                                    \
   {                                                                                           \
      enum node_kind kind = node_look_up(path);                                                \
      return kind ? node_open(kind, flags) : NEXT(__open##bits##_2)(path, flags);              \
   }                                                                                           \
                                                                                               \
   EXPORT FILE *fopen##bits(const char *path, const char *mode)                                \
   {                                                                                           \
      enum node_kind kind = node_look_up(path);                                                \
      if (!kind)                                                                               \
         return NEXT(fopen##bits)(path, mode);                                                 \
      int fd = node_open(kind, O_CLOEXEC);                                                     \
      return fd < 0 ? NULL : fdopen(fd, mode);                                                 \
   }                                                                                           \
                                                                                               \
   EXPORT int fstat##bits(int fd, struct stat##bits *status)                                   \
   {                                                                                           \
      int result = NEXT(fstat##bits)(fd, status);                                              \
      if (!result && node_is_open(status->st_dev, status->st_ino)) {                           \
         status->st_mode = mode_of(NODE_DEVICE);                                               \
         status->st_rdev = device_of(NODE_DEVICE);                                             \
         status->st_size = 0;                                                                  \
      }                                                                                        \
      return result;                                                                           \
   }                                                                                           \
                                                                                               \
   EXPORT struct dirent##bits *readdir##bits(DIR *handle)                                      \
   {                                                                                           \
      static struct dirent##bits node = { .d_ino = 1, .d_type = DT_CHR, .d_name = NODE_NAME }; \
      struct listing *listing = find_listing(handle);                                          \
      if (!listing)                                                                            \
         return NEXT(readdir##bits)(handle);                                                   \
      bool first = !listing->read;                                                             \
      listing->read = true;                                                                    \
      return first ? &node : NULL;                                                             \
   }

DEFINE_CALLS()
DEFINE_CALLS(64)

EXPORT DIR *opendir(const char *path)
{
   enum node_kind kind = node_look_up(path);
   if (kind && kind != NODE_LISTING) {
      errno = kind == NODE_ABSENT ? ENOENT : EACCES;
      return NULL;
   }
   DIR *handle = NEXT(opendir)(kind ? "/" : path);
   if (!kind || !handle)
      return handle;

   for (unsigned i = 0; i < GIR_COUNT_OF(listings); i++) {
      if (atomic_compare_exchange_strong(&listings[i].handle, &(DIR *){ NULL }, handle)) {
         listings[i].read = false;
         return handle;
      }
   }
   closedir(handle);
   errno = EMFILE;
   return NULL;
}

EXPORT int closedir(DIR *handle)
{
   struct listing *listing = find_listing(handle);
   if (listing)
      listing->handle = NULL;
   return NEXT(closedir)(handle);
}

EXPORT int access(const char *path, int mode)
{
   enum node_kind kind = node_look_up(path);
   return !kind ? NEXT(access)(path, mode) : kind == NODE_ABSENT ? fail(ENOENT) : 0;
}

EXPORT ssize_t readlink(const char *path, char *buffer, size_t size)
{
   enum node_kind kind = node_look_up(path);
   if (!kind)
      return NEXT(readlink)(path, buffer, size);
   if (kind != NODE_SUBSYSTEM_LINK)
      return fail(kind == NODE_ABSENT ? ENOENT : EINVAL);
   size = GIR_MIN(size, strlen(NODE_SUBSYSTEM));
   memcpy(buffer, NODE_SUBSYSTEM, size); /* NOLINT(bugprone-not-null-terminated-result) */
   return (ssize_t)size;
}

EXPORT ssize_t __readlink_chk(const char *path, char *buffer, size_t size, size_t room)
{
   return node_look_up(path) ? readlink(path, buffer, GIR_MIN(size, room))
                             : NEXT(__readlink_chk)(path, buffer, size, room);
}

EXPORT char *realpath(const char *path, char *resolved)
{
   enum node_kind kind = node_look_up(path);
   if (!kind)
      return NEXT(realpath)(path, resolved);
   if (kind == NODE_ABSENT) {
      errno = ENOENT;
      return NULL;
   }
   return resolved ? memcpy(resolved, path, strlen(path) + 1) : strdup(path);
}

EXPORT char *__realpath_chk(const char *path, char *resolved, size_t room)
{
   return node_look_up(path) ? realpath(path, resolved)
                             : NEXT(__realpath_chk)(path, resolved, room);
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
   va_list args;
   va_start(args, request);
   void *argument = va_arg(args, void *);
   va_end(args);

   int result;
   if (_IOC_TYPE(request) == DRM_IOCTL_BASE && node_ioctl(fd, request, argument, &result))
      return result;
   return NEXT(ioctl)(fd, request, argument);
}
/* NOLINTEND(*-reserved-identifier, cert-dcl*, *-parameter-name) */
