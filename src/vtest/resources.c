/* Resources, and the shared memory through which the client fills and reads them.
 *
 * That memory is only a staging copy, and a transfer is over before the next request is read. So
 * nothing but a fence is ever busy. */
#include "vtest/connection.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum create_word { HANDLE, KIND, FORMAT, BIND, WIDTH, HEIGHT, DEPTH, LAYERS, LAST_LEVEL };
enum transfer_word { LEVEL = 1, BOX, OFFSET = 9 };

/* A fence, which has no layers, or a query's result. */
enum { BIND_CUSTOM = 0x20000 };
enum { CUBE_FACES = 6 };

void vtest_destroy_resource(void *resource)
{
   struct vtest_resource *r = resource;
   gallite_resource_destroy(r->storage);
   if (r->shared)
      munmap(r->shared, r->shared_size);
   free(r);
}

struct vtest_resource *vtest_resource(struct vtest_connection *c, uint32_t handle)
{
   struct vtest_resource *resource = vtest_find(&c->resources, handle);
   if (!resource)
      vtest_fail(&c->link, "there is no resource %" PRIu32, handle);
   return resource;
}

struct gallite_resource *vtest_storage(struct vtest_connection *c, uint32_t handle)
{
   struct vtest_resource *resource = vtest_resource(c, handle);
   if (resource && !resource->storage)
      vtest_fail(&c->link, "resource %" PRIu32 " is neither a buffer nor a texture", handle);
   return resource ? resource->storage : NULL;
}

struct gallite_box vtest_box(const uint32_t *words)
{
   return (struct gallite_box){ words[0], words[1], words[2], words[3], words[4], words[5] };
}

static bool create_storage(struct vtest_connection *c, struct vtest_resource *resource,
                           const uint32_t *words)
{
   if (words[BIND] & BIND_CUSTOM)
      return words[LAYERS] ||
             vtest_check(c, "cannot flush", gallite_flush(c->screen, &resource->fence));

   resource->info = (struct gallite_resource_info){ words[KIND], .width = words[WIDTH] };
   if (words[KIND] != GALLITE_BUFFER) {
      resource->info.format = words[FORMAT];
      resource->info.height = words[HEIGHT];
      resource->info.depth = words[DEPTH];
      resource->info.last_level = words[LAST_LEVEL];
   }
   resource->storage = gallite_resource_create(c->screen, &resource->info);
   if (!resource->storage)
      vtest_report(c, "the program gets GL_OUT_OF_MEMORY", true);
   return resource->storage;
}

/* Gives a descriptor, or -1. It is sealed, or the client could take the memory from under us. */
static int share_memory(struct vtest_resource *resource, uint32_t size)
{
   int memory = memfd_create("gallite-resource", MFD_CLOEXEC | MFD_ALLOW_SEALING);
   if (memory < 0)
      return -1;
   void *shared = MAP_FAILED;
   if (ftruncate(memory, size) == 0 && fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
      shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
   if (shared == MAP_FAILED) {
      close(memory);
      return -1;
   }
   resource->shared = shared;
   resource->shared_size = size;
   return memory;
}

bool vtest_create_resource(struct vtest_connection *c, const uint32_t *words)
{
   struct vtest_resource *resource =
      vtest_add(c, &c->resources, "resource", words[HANDLE], sizeof(*resource));
   if (!resource)
      return false;
   bool created = create_storage(c, resource, words);
   if (!words[VTEST_RESOURCE_SIZE_WORD])
      return true;

   int memory = created ? share_memory(resource, words[VTEST_RESOURCE_SIZE_WORD]) : -1;
   bool sent = vtest_write_descriptor(&c->link, memory);
   if (memory >= 0)
      close(memory);
   else
      vtest_remove(&c->resources, words[HANDLE], vtest_destroy_resource);
   return sent;
}

static uint32_t minify(uint32_t size, uint32_t level)
{
   return GIR_MAX(size >> level, 1);
}

static bool fits(int32_t start, int32_t size, uint32_t limit)
{
   return start >= 0 && size >= 0 && (uint32_t)start + (uint32_t)size <= limit;
}

bool vtest_transfer(struct vtest_connection *c, const uint32_t *words, bool to_client)
{
   struct vtest_resource *resource = vtest_resource(c, words[HANDLE]);
   if (!resource || !resource->storage)
      return resource;

   const struct gallite_resource_info *info = &resource->info;
   uint32_t level = words[LEVEL];
   if (level > info->last_level)
      return vtest_fail(&c->link, "resource %" PRIu32 " has no level %" PRIu32, words[HANDLE],
                        level);
   uint32_t width = minify(info->width, level), height = minify(info->height, level);
   uint32_t depth = info->kind == GALLITE_TEXTURE_CUBE ? CUBE_FACES : minify(info->depth, level);
   struct gallite_box box = vtest_box(&words[BOX]);
   if (!fits(box.x, box.width, width) || !fits(box.y, box.height, height) ||
       !fits(box.z, box.depth, depth))
      return vtest_fail(&c->link, "a transfer lies outside resource %" PRIu32, words[HANDLE]);
   if (!box.width || !box.height || !box.depth)
      return true;

   /* The request's own count of bytes is not to be trusted: Mesa's can exceed the memory. */
   uint64_t texel = info->kind == GALLITE_BUFFER ? 1 : gallite_format_size(info->format);
   uint64_t row = width * texel, slice = row * height;
   uint64_t size = (box.depth - 1) * slice + (box.height - 1) * row + box.width * texel;
   if (words[OFFSET] + size > resource->shared_size)
      return vtest_fail(&c->link, "a transfer lies outside the memory of resource %" PRIu32,
                        words[HANDLE]);

   char *first = (char *)resource->shared + words[OFFSET];
   return vtest_check(
      c, "a transfer is lost",
      to_client ? gallite_resource_read(resource->storage, level, &box, first, row, slice)
                : gallite_resource_write(resource->storage, level, &box, first, row, slice));
}

bool vtest_is_busy(struct vtest_connection *c, uint32_t handle, bool wait)
{
   const struct vtest_resource *resource = vtest_find(&c->resources, handle);
   return resource && resource->fence &&
          !gallite_fence_wait(c->screen, resource->fence, wait ? UINT64_MAX : 0) && !wait;
}
