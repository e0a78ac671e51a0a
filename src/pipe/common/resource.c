#include "pipe/common/resource.h"

#include "pipe/common/screen.h"
#include "pipe/common/stack.h"

#include <stdlib.h>

enum { MAX_BUFFER_SIZE = 1 << 30 };

static bool check_shape(struct gallite_screen *screen, const struct gallite_resource_info *info)
{
   enum gallite_resource_kind kind = info->kind;
   if ((unsigned)kind > GALLITE_TEXTURE_RECT)
      return pipe_fail_argument(screen, "there is no kind of resource %u", kind);
   if (!info->width || (kind <= GALLITE_TEXTURE_1D && info->height > 1) ||
       (kind != GALLITE_TEXTURE_3D && info->depth > 1) ||
       (kind == GALLITE_TEXTURE_CUBE && info->width != info->height))
      return pipe_fail_argument(screen, "a resource of kind %u cannot measure %u by %u by %u", kind,
                                info->width, info->height, info->depth);

   uint32_t size = GIR_MAX(info->width, GIR_MAX(info->height, info->depth));
   uint32_t limit = kind == GALLITE_BUFFER ? MAX_BUFFER_SIZE
                    : kind == GALLITE_TEXTURE_3D
                       ? gallite_screen_cap(screen, GALLITE_CAP_TEXTURE_3D_SIZE)
                       : screen->device.caps.max_texture_size;
   if (size > limit)
      return pipe_fail_limit(screen, "the size of a resource", size, limit);

   uint32_t levels = kind == GALLITE_BUFFER ? 1 : gir_bit_width(size);
   return info->last_level < levels ||
          pipe_fail_limit(screen, "levels", info->last_level + UINT64_C(1), levels);
}

static bool create_image(struct gallite_resource *texture)
{
   struct gallite_screen *screen = texture->screen;
   const struct pipe_caps *caps = &screen->device.caps;
   const struct gallite_resource_info *info = &texture->info;
   unsigned uses;
   texture->format = pipe_format(info->format);
   texture->storage = texture->format ? pipe_format_storage(caps, texture->format, &uses) : NULL;
   if (!texture->storage)
      return pipe_fail(screen, GALLITE_ERROR_UNSUPPORTED, "there are no textures of format %u",
                       info->format);

   struct pipe_image *image = &texture->image;
   *image = (struct pipe_image){
      info->kind,  texture->storage->format, texture->storage->size, info->width, info->height,
      info->depth, info->last_level
   };
   if (info->kind == GALLITE_TEXTURE_RECT ||
       (info->kind == GALLITE_TEXTURE_1D && !caps->textures_1d))
      image->kind = GALLITE_TEXTURE_2D;
   if (info->kind == GALLITE_TEXTURE_3D && !caps->textures_3d)
      pipe_stack_image(image);

   uint64_t size = screen->driver->lay_out(image);
   image->bo = pipe_bo_create(screen, (uint32_t)GIR_MIN(size, UINT32_MAX));
   return image->bo;
}

struct gallite_resource *gallite_resource_create(struct gallite_screen *screen,
                                                 const struct gallite_resource_info *info)
{
   struct gallite_resource_info shape = *info;
   shape.height = GIR_MAX(info->height, 1);
   shape.depth = GIR_MAX(info->depth, 1);
   if (!pipe_check_reserved(screen, info) || !check_shape(screen, &shape))
      return NULL;
   struct gallite_resource *resource = pipe_calloc(screen, 1, sizeof(*resource));
   if (!resource)
      return NULL;

   *resource = (struct gallite_resource){ screen, 1, shape };
   if (pipe_is_buffer(resource))
      resource->bytes = pipe_calloc(screen, shape.width, 1);
   if (pipe_is_buffer(resource) ? resource->bytes != NULL : create_image(resource))
      return resource;
   free(resource);
   return NULL;
}

struct gallite_resource *gallite_resource_ref(struct gallite_resource *resource)
{
   if (resource)
      resource->references++;
   return resource;
}

void gallite_resource_destroy(struct gallite_resource *resource)
{
   if (!resource || --resource->references)
      return;
   pipe_bo_unref(resource->image.bo);
   pipe_bo_unref(resource->mirror);
   free(resource->bytes);
   free(resource);
}

void pipe_resource_assign(struct gallite_resource **slot, struct gallite_resource *resource)
{
   gallite_resource_ref(resource);
   gallite_resource_destroy(*slot);
   *slot = resource;
}

struct gallite_box pipe_level_box(const struct gallite_resource *resource, uint32_t level)
{
   const struct gallite_resource_info *info = &resource->info;
   return (struct gallite_box){
      .width = (int32_t)pipe_minify(info->width, level),
      .height = (int32_t)pipe_minify(info->height, level),
      .depth = info->kind == GALLITE_TEXTURE_CUBE ? 6 : (int32_t)pipe_minify(info->depth, level),
   };
}

bool pipe_check_owner(struct gallite_screen *screen, const struct gallite_resource *resource)
{
   return !resource || resource->screen == screen ||
          pipe_fail_argument(screen, "the resource is another screen's");
}

bool pipe_check_level(const struct gallite_resource *resource, uint32_t level)
{
   return level <= resource->info.last_level ||
          pipe_fail_argument(resource->screen, "there is no level %u; the last is %u", level,
                             resource->info.last_level);
}

static bool spans(int32_t first, int32_t count, int32_t size)
{
   return first >= 0 && count >= 0 && count <= size - first;
}

bool pipe_check_box(const struct gallite_resource *resource, uint32_t level,
                    const struct gallite_box *box)
{
   if (!pipe_check_level(resource, level))
      return false;
   struct gallite_box all = pipe_level_box(resource, level);
   if (spans(box->x, box->width, all.width) &&
       (pipe_is_buffer(resource) ||
        (spans(box->y, box->height, all.height) && spans(box->z, box->depth, all.depth))))
      return true;
   return pipe_fail_argument(resource->screen,
                             "a box of %d by %d by %d at (%d, %d, %d) is not inside %d by %d by %d",
                             box->width, box->height, box->depth, box->x, box->y, box->z, all.width,
                             all.height, all.depth);
}

const struct pipe_format *pipe_view_format(const struct gallite_resource *texture,
                                           enum gallite_format format)
{
   const struct pipe_format *view = format ? pipe_format(format) : texture->format;
   if (pipe_is_buffer(texture))
      pipe_fail_argument(texture->screen, "a buffer cannot stand for a texture");
   else if (!view || view->family != texture->format->family)
      pipe_fail_argument(texture->screen, "a texture of format %u cannot be seen in format %u",
                         texture->info.format, format);
   else
      return view;
   return NULL;
}

/* A buffer that is filled from start to end, a draw at a time, keeps its mirror. Any other change
 * to one that is in use makes a new mirror, so that nothing waits. */
struct pipe_bo *pipe_buffer_mirror(struct gallite_resource *buffer, uint32_t end)
{
   bool overwrites = buffer->stale_begin < GIR_MIN(buffer->stale_end, buffer->fetched_end);
   if (!buffer->mirror || (overwrites && pipe_bo_is_busy(buffer->mirror, PIPE_WRITE))) {
      struct pipe_bo *mirror = pipe_bo_create(buffer->screen, buffer->info.width);
      if (!mirror)
         return NULL;
      pipe_bo_unref(buffer->mirror);
      buffer->mirror = mirror;
      buffer->stale_begin = 0;
      buffer->stale_end = buffer->info.width;
   }
   if (buffer->mirror->last_use <= buffer->screen->queue.retired)
      buffer->fetched_end = 0;

   memcpy(buffer->mirror->map + buffer->stale_begin, buffer->bytes + buffer->stale_begin,
          buffer->stale_end - buffer->stale_begin);
   buffer->stale_begin = buffer->stale_end = 0;
   buffer->fetched_end = GIR_MAX(buffer->fetched_end, end);
   return buffer->mirror;
}
