/* An open device is known by its memory file's inode, whatever descriptor leads there. */
#include "model/drm/node.h"

#include "model/drm/environment.h"
#include "model/drm/file.h"
#include "util/bits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEVICES "/dev/dri"
#define SYSFS "/sys/dev/char/226:"

struct open_node {
   struct open_node *next;
   uint64_t inode;
   struct drm_file *file;
   bool in_use;
};

/* Recursive, since the model's own calls come back through the preloaded functions. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct open_node *open_nodes;
static _Atomic dev_t memory_files; /* their file system, so that other files need not lock */

static void take_lock(void)
{
   pthread_mutex_lock(&lock);
}

static void release_lock(void)
{
   pthread_mutex_unlock(&lock);
}

static void renew_lock(void)
{
   lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
   pthread_atfork(take_lock, release_lock, renew_lock);
}

static const struct drm_kernel *chosen_kernel(void)
{
   return drm_find_kernel(getenv(MODEL_ENV_CHIP));
}

static bool starts_with(const char *string, const char *start)
{
   return !strncmp(string, start, strlen(start));
}

enum node_kind node_look_up(const char *path)
{
   static const struct {
      const char *path;
      enum node_kind kind;
   } entries[] = {
      { DEVICES, NODE_LISTING },
      { DEVICES "/", NODE_LISTING },
      { DEVICES "/" NODE_NAME, NODE_DEVICE },
      { SYSFS "128", NODE_FOLDER },
      { SYSFS "128/uevent", NODE_CLASS_EVENT },
      { SYSFS "128/device", NODE_FOLDER },
      { SYSFS "128/device/drm", NODE_LISTING },
      { SYSFS "128/device/subsystem", NODE_SUBSYSTEM_LINK },
      { SYSFS "128/device/uevent", NODE_DEVICE_EVENT },
   };
   if (!path ||
       !(starts_with(path, DEVICES "/") || !strcmp(path, DEVICES) || starts_with(path, SYSFS)))
      return NODE_FOREIGN;
   for (unsigned i = 0; i < GIR_COUNT_OF(entries); i++) {
      if (!strcmp(path, entries[i].path) && chosen_kernel())
         return entries[i].kind;
   }
   return NODE_ABSENT;
}

static struct open_node *find_node(dev_t device, uint64_t inode)
{
   struct open_node *node = device == memory_files ? open_nodes : NULL;
   while (node && node->inode != inode)
      node = node->next;
   return node;
}

/* Frees what belonged to devices that the process has closed since. */
static void collect_closed_nodes(void)
{
   DIR *descriptors = open_nodes ? opendir("/proc/self/fd") : NULL;
   if (!descriptors)
      return;
   for (struct dirent *entry; (entry = readdir(descriptors));) {
      struct stat status;
      struct open_node *node = fstatat(dirfd(descriptors), entry->d_name, &status, 0)
                                  ? NULL
                                  : find_node(status.st_dev, status.st_ino);
      if (node)
         node->in_use = true;
   }
   closedir(descriptors);

   for (struct open_node **link = &open_nodes, *node; (node = *link);) {
      if (node->in_use) {
         node->in_use = false;
         link = &node->next;
      } else {
         *link = node->next;
         drm_file_destroy(node->file);
         free(node);
      }
   }
}

static bool add_node(const struct drm_kernel *kernel, int fd)
{
   struct stat status;
   struct open_node *node = malloc(sizeof(*node));
   struct drm_file *file = node && !fstat(fd, &status) ? drm_file_create(kernel, fd) : NULL;
   if (!file) {
      free(node);
      return false;
   }
   take_lock();
   collect_closed_nodes();
   *node = (struct open_node){ open_nodes, status.st_ino, file };
   open_nodes = node;
   memory_files = status.st_dev;
   release_lock();
   return true;
}

static bool fill(int fd, enum node_kind kind, const struct drm_kernel *kernel)
{
   if (kind == NODE_DEVICE)
      return add_node(kernel, fd);
   int length =
      kind == NODE_CLASS_EVENT
         ? dprintf(fd, "MAJOR=%d\nMINOR=%d\nDEVNAME=dri/" NODE_NAME "\n", NODE_MAJOR, NODE_MINOR)
         : dprintf(fd,
                   "DRIVER=%s\nOF_FULLNAME=/soc/gpu\nOF_COMPATIBLE_0=%s\n"
                   "OF_COMPATIBLE_N=1\n",
                   kernel->driver, kernel->compatible);
   return length > 0 && !lseek(fd, 0, SEEK_SET);
}

int node_open(enum node_kind kind, int flags)
{
   const struct drm_kernel *kernel = chosen_kernel();
   if (!kernel || (kind != NODE_DEVICE && kind != NODE_CLASS_EVENT && kind != NODE_DEVICE_EVENT)) {
      errno = kind == NODE_ABSENT ? ENOENT : EACCES;
      return -1;
   }
   int fd = memfd_create(kernel->chip, flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
   if (fd < 0 || fill(fd, kind, kernel))
      return fd;
   close(fd);
   errno = ENOMEM;
   return -1;
}

bool node_is_open(dev_t device, uint64_t inode)
{
   if (device != memory_files)
      return false;
   take_lock();
   bool found = find_node(device, inode);
   release_lock();
   return found;
}

bool node_ioctl(int fd, unsigned long request, void *argument, int *result)
{
   struct stat status;
   if (fstat(fd, &status) || status.st_dev != memory_files)
      return false;
   take_lock();
   struct open_node *node = find_node(status.st_dev, status.st_ino);
   int error = node ? drm_file_ioctl(node->file, fd, request, argument) : 0;
   release_lock();
   if (error)
      errno = error;
   *result = error ? -1 : 0;
   return node;
}
