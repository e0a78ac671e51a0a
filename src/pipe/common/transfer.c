/* Moves bytes between the host and a resource, and between resources. */
#include "pipe/common/screen.h"
#include "pipe/common/stack.h"

#include <stdlib.h>

struct transfer {
   struct gallite_resource *resource;
   uint32_t level;
   struct gallite_box box;
   enum pipe_access access;
   struct pipe_texels host;
};

static void transfer_buffer(const struct transfer *t)
{
   struct gallite_resource *buffer = t->resource;
   uint32_t begin = t->box.x, end = begin + t->box.width;
   if (t->access == PIPE_READ) {
      memcpy(t->host.bytes, buffer->bytes + begin, end - begin);
      return;
   }
   memcpy(buffer->bytes + begin, t->host.bytes, end - begin);
   buffer->stale_begin = buffer->stale_end ? GIR_MIN(buffer->stale_begin, begin) : begin;
   buffer->stale_end = GIR_MAX(buffer->stale_end, end);
}

/* `rows` are in the GPU's format, and the row and slice count from the box's first. */
static void move_rows(const struct transfer *t, uint32_t row, uint32_t num_rows, uint32_t slice,
                      uint8_t *rows)
{
   struct gallite_resource *texture = t->resource;
   struct pipe_surface surface = { &texture->image, t->level, t->box.z + slice };
   uint32_t x = t->box.x, y = t->box.y + row;
   if (pipe_is_stacked(texture)) {
      x += pipe_stack_column(texture->info.width, t->level);
      y += surface.layer * pipe_minify(texture->info.height, t->level);
      surface.level = surface.layer = 0;
   }
   texture->screen->driver->transfer(&surface,
                                     (struct gallite_rect){ x, y, x + t->box.width, y + num_rows },
                                     rows, t->host.row_stride, t->access);
}

static void convert_slice(const struct transfer *t, uint32_t slice, uint8_t *host, uint8_t *stored)
{
   const struct gallite_resource *texture = t->resource;
   for (int32_t row = 0; row < t->box.height; row++) {
      uint8_t *texels = host + row * t->host.row_stride;
      if (t->access == PIPE_WRITE)
         pipe_convert(texture->storage, stored, texture->format, texels, t->box.width);
      move_rows(t, row, 1, slice, stored);
      if (t->access == PIPE_READ)
         pipe_convert(texture->format, texels, texture->storage, stored, t->box.width);
   }
}

/* To replace the whole of a texture that is only being sampled needs no flush and no wait. */
static bool make_idle(const struct transfer *t)
{
   struct pipe_image *image = &t->resource->image;
   struct gallite_box all = pipe_level_box(t->resource, 0);
   if (t->access == PIPE_READ || t->resource->info.last_level ||
       memcmp(&all, &t->box, sizeof(all)) != 0 || pipe_bo_is_busy(image->bo, PIPE_READ) ||
       !pipe_bo_is_busy(image->bo, PIPE_WRITE))
      return pipe_bo_wait(image->bo, t->access);

   struct pipe_bo *fresh = pipe_bo_create(t->resource->screen, image->bo->size);
   if (!fresh)
      return false;
   pipe_bo_unref(image->bo);
   image->bo = fresh;
   return true;
}

static bool transfer(const struct transfer *t)
{
   const struct gallite_resource *resource = t->resource;
   if (!pipe_check_box(resource, t->level, &t->box))
      return false;
   if (t->box.width && pipe_is_buffer(resource))
      transfer_buffer(t);
   if (!t->box.width || !t->box.height || pipe_is_buffer(resource))
      return true;
   if (!make_idle(t))
      return false;

   bool converts = resource->format->family != resource->storage->family;
   uint8_t *stored =
      converts ? pipe_calloc(resource->screen, t->box.width, resource->storage->size) : NULL;
   if (converts && !stored)
      return false;
   for (int32_t slice = 0; slice < t->box.depth; slice++) {
      uint8_t *host = t->host.bytes + slice * t->host.slice_stride;
      if (converts)
         convert_slice(t, slice, host, stored);
      else
         move_rows(t, 0, t->box.height, slice, host);
   }
   free(stored);
   return true;
}

enum gallite_error gallite_resource_write(struct gallite_resource *resource, uint32_t level,
                                          const struct gallite_box *box, const void *data,
                                          size_t row_stride, size_t slice_stride)
{
   const struct transfer t = {
      resource, level, *box, PIPE_WRITE, { (uint8_t *)data, row_stride, slice_stride }
   };
   return pipe_status(resource->screen, transfer(&t));
}

enum gallite_error gallite_resource_read(struct gallite_resource *resource, uint32_t level,
                                         const struct gallite_box *box, void *data,
                                         size_t row_stride, size_t slice_stride)
{
   const struct transfer t = {
      resource, level, *box, PIPE_READ, { data, row_stride, slice_stride }
   };
   return pipe_status(resource->screen, transfer(&t));
}

static unsigned texel_size(const struct gallite_resource *resource)
{
   return pipe_is_buffer(resource) ? 1 : resource->format->size;
}

bool pipe_read_texels(struct gallite_resource *resource, uint32_t level,
                      const struct gallite_box *box, struct pipe_texels *texels)
{
   *texels = (struct pipe_texels){ 0 };
   if (!pipe_check_box(resource, level, box))
      return false;

   bool is_buffer = pipe_is_buffer(resource);
   texels->row_stride = (size_t)box->width * texel_size(resource);
   texels->slice_stride = texels->row_stride * (is_buffer ? 1 : box->height);
   texels->bytes =
      pipe_calloc(resource->screen, texels->slice_stride * (is_buffer ? 1 : box->depth), 1);
   return texels->bytes &&
          transfer(&(struct transfer){ resource, level, *box, PIPE_READ, *texels });
}

static bool copy(const struct gallite_region *to, const struct gallite_region *from)
{
   struct gallite_screen *screen = to->resource->screen;
   if (!pipe_check_owner(screen, from->resource))
      return false;
   if (pipe_is_buffer(to->resource) != pipe_is_buffer(from->resource) ||
       texel_size(to->resource) != texel_size(from->resource))
      return pipe_fail_argument(screen, "a copy needs two buffers, or texels of one size");

   struct transfer t = { to->resource, to->level, from->box, PIPE_WRITE };
   t.box.x = to->box.x;
   t.box.y = to->box.y;
   t.box.z = to->box.z;
   bool copied = pipe_read_texels(from->resource, from->level, &from->box, &t.host) && transfer(&t);
   free(t.host.bytes);
   return copied;
}

enum gallite_error gallite_copy(const struct gallite_region *to, const struct gallite_region *from)
{
   return pipe_status(to->resource->screen, copy(to, from));
}
