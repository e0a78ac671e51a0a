/* Handles, and buffers with their addresses. */
#include "model/drm/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

uint32_t drm_handle_add(struct drm_handles *handles, void *item)
{
   uint32_t index = 0;
   while (index < handles->count && handles->items[index])
      index++;
   if (index == handles->count) {
      void **items = reallocarray(handles->items, index + 1, sizeof(*items));
      if (!items)
         return 0;
      *handles = (struct drm_handles){ items, index + 1 };
   }
   handles->items[index] = item;
   return index + 1;
}

void *drm_handle_find(const struct drm_handles *handles, uint32_t handle)
{
   return handle - 1 < handles->count ? handles->items[handle - 1] : NULL;
}

void *drm_handle_remove(struct drm_handles *handles, uint32_t handle)
{
   void *item = drm_handle_find(handles, handle);
   if (item)
      handles->items[handle - 1] = NULL;
   return item;
}

/* Takes the lowest address at which the region fits, as Linux does. */
static int place_region(struct drm_file *file, struct model_region *region)
{
   struct model_memory *memory = &file->memory;
   uint32_t index = 0;
   region->address = file->kernel->first_address;
   for (; index < memory->count; index++) {
      if (memory->regions[index].address - region->address >= region->size)
         break;
      region->address = memory->regions[index].address + memory->regions[index].size;
   }
   if (file->kernel->end_address - region->address < region->size)
      return ENOSPC;

   struct model_region *regions = reallocarray(memory->regions, memory->count + 1, sizeof(*region));
   if (!regions)
      return ENOMEM;
   memmove(&regions[index + 1], &regions[index], (memory->count - index) * sizeof(*region));
   regions[index] = *region;
   *memory = (struct model_memory){ regions, memory->count + 1 };
   return 0;
}

static void remove_region(struct model_memory *memory, uint32_t address)
{
   uint32_t kept = 0;
   for (uint32_t i = 0; i < memory->count; i++) {
      if (memory->regions[i].address != address)
         memory->regions[kept++] = memory->regions[i];
   }
   memory->count = kept;
}

static uint64_t round_up(uint64_t size, uint64_t unit)
{
   return (size + unit - 1) & -unit;
}

static void free_buffer(struct drm_buffer *buffer)
{
   if (buffer && buffer->region.data != MAP_FAILED)
      munmap(buffer->region.data, buffer->region.size);
   free(buffer);
}

int drm_buffer_create(struct drm_file *file, uint64_t size, uint32_t flags, uint32_t *handle)
{
   if (!size)
      return EINVAL;
   if (size > file->kernel->end_address - file->kernel->first_address)
      return ENOSPC;
   struct drm_buffer *buffer = malloc(sizeof(*buffer));
   if (!buffer)
      return ENOMEM;

   size = round_up(size, DRM_PAGE_SIZE);
   uint64_t offset = atomic_fetch_add(file->end_offset, round_up(size, sysconf(_SC_PAGESIZE)));
   void *data = offset + size > DRM_FILE_SIZE
                   ? MAP_FAILED
                   : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file->fd, (off_t)offset);
   *buffer = (struct drm_buffer){ { 0, size, data }, offset, flags, getpid() };
   *handle = data == MAP_FAILED ? 0 : drm_handle_add(&file->buffers, buffer);
   int error = *handle ? place_region(file, &buffer->region) : ENOMEM;
   if (error) {
      drm_handle_remove(&file->buffers, *handle);
      free_buffer(buffer);
   }
   return error;
}

int drm_buffer_close(struct drm_file *file, uint32_t handle)
{
   struct drm_buffer *buffer = drm_handle_remove(&file->buffers, handle);
   if (!buffer)
      return EINVAL;
   /* A child that cleans up what it inherited must not wipe its parent's contents. */
   if (buffer->creator == getpid()) {
      fallocate(file->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)buffer->offset,
                (off_t)round_up(buffer->region.size, sysconf(_SC_PAGESIZE)));
   }
   remove_region(&file->memory, buffer->region.address);
   free_buffer(buffer);
   return 0;
}

void drm_buffers_finish(struct drm_file *file)
{
   for (uint32_t i = 0; i < file->buffers.count; i++)
      free_buffer(file->buffers.items[i]);
   free(file->buffers.items);
   free(file->memory.regions);
}
