/* Blits and mipmaps. The CPU does all that the GPU does not, exactly, and for every format. It
 * reads the source before it writes anything, so the two may overlap. */
#include "pipe/common/blit_gpu.h"

#include <math.h>
#include <stdlib.h>

/* Up to this many texels, a job costs more than the CPU's work does. */
enum { SMALL_AREA = 64 * 64 };

/* How one axis of the destination maps to the source. */
struct axis {
   int32_t first, count;           /* the texels written */
   int32_t from_first, from_count; /* those read */
   double start, step;             /* the centre of the first one written, among those read */
};

struct blit {
   const struct gallite_blit_info *info;
   const struct pipe_format *to_format, *from_format;
   unsigned mask; /* of the formats' channels */
   struct axis axes[3];
   struct pipe_texels to, from;
};

struct span {
   int32_t first, size, limit; /* as in a box; and the level's size */
};

static int32_t clamp(double whole, int32_t least, int32_t greatest)
{
   return (int32_t)fmin(fmax(whole, least), greatest);
}

static struct axis map_axis(struct span to, struct span from, uint32_t least, uint32_t end)
{
   double other_side = (double)to.first + to.size;
   int32_t first = clamp(fmax(fmin(to.first, other_side), least), 0, to.limit);
   int32_t count = clamp(fmin(fmax(to.first, other_side), end), first, to.limit) - first;
   if (!count || !from.size)
      return (struct axis){ 0 };

   double step = (double)from.size / to.size;
   double start = from.first + (first + 0.5 - to.first) * step, last = start + (count - 1) * step;
   int32_t low = clamp(floor(fmin(start, last) - 0.5), 0, from.limit - 1);
   int32_t high = clamp(ceil(fmax(start, last) - 0.5), low, from.limit - 1);
   return (struct axis){ first, count, low, high - low + 1, start - low, step };
}

static void map_axes(struct blit *b)
{
   const struct gallite_blit_info *info = b->info;
   struct gallite_box to = info->to.box, from = info->from.box;
   struct gallite_box to_all = pipe_level_box(info->to.resource, info->to.level);
   struct gallite_box from_all = pipe_level_box(info->from.resource, info->from.level);
   struct gallite_rect scissor =
      info->has_scissor ? info->scissor : (struct gallite_rect){ 0, 0, UINT32_MAX, UINT32_MAX };

   b->axes[0] =
      map_axis((struct span){ to.x, to.width, to_all.width },
               (struct span){ from.x, from.width, from_all.width }, scissor.min_x, scissor.max_x);
   b->axes[1] =
      map_axis((struct span){ to.y, to.height, to_all.height },
               (struct span){ from.y, from.height, from_all.height }, scissor.min_y, scissor.max_y);
   b->axes[2] = map_axis((struct span){ to.z, to.depth, to_all.depth },
                         (struct span){ from.z, from.depth, from_all.depth }, 0, UINT32_MAX);
}

/* The two source texels along an axis, and the weight of the second. */
struct taps {
   int32_t at[2];
   float weight;
};

static struct taps find_taps(const struct blit *b, unsigned index, int32_t texel)
{
   const struct axis *axis = &b->axes[index];
   double place = axis->start + texel * axis->step;
   bool filters = b->info->filter &&
                  (b->from_format->class != PIPE_DEPTH_STENCIL || b->mask == 1 << PIPE_DEPTH);
   place = filters ? place - 0.5 : floor(place);
   int32_t last = axis->from_count - 1;
   return (struct taps){ { clamp(floor(place), 0, last), clamp(ceil(place), 0, last) },
                         (float)(place - floor(place)) };
}

static void blit_texel(const struct blit *b, const struct taps taps[3], uint8_t *to)
{
   const size_t strides[3] = { b->from_format->size, b->from.row_stride, b->from.slice_stride };
   float sum[4] = { 0 };
   for (unsigned corner = 0; corner < 8; corner++) {
      const uint8_t *from = b->from.bytes;
      float weight = 1, texel[4];
      for (unsigned axis = 0; axis < 3; axis++) {
         weight *= corner >> axis & 1 ? taps[axis].weight : 1 - taps[axis].weight;
         from += taps[axis].at[corner >> axis & 1] * strides[axis];
      }
      if (weight == 1 && b->to_format == b->from_format && b->mask == GALLITE_CHANNEL_RGBA) {
         memcpy(to, from, b->to_format->size);
         return;
      }
      if (weight == 0)
         continue;

      pipe_unpack(b->from_format, from, texel);
      for (unsigned i = 0; i < 4; i++) {
         bool is_srgb = b->from_format->class == PIPE_SRGB && i != PIPE_ALPHA;
         sum[i] += weight * (is_srgb ? pipe_srgb_to_linear(texel[i]) : texel[i]);
      }
   }
   for (unsigned i = 0; i < PIPE_ALPHA && b->to_format->class == PIPE_SRGB; i++)
      sum[i] = pipe_linear_to_srgb(sum[i]);
   pipe_pack(b->to_format, to, sum, b->mask);
}

static void blit_texels(const struct blit *b)
{
   uint8_t *to = b->to.bytes;
   struct taps taps[3];
   for (int32_t z = 0; z < b->axes[2].count; z++) {
      taps[2] = find_taps(b, 2, z);
      for (int32_t y = 0; y < b->axes[1].count; y++) {
         taps[1] = find_taps(b, 1, y);
         for (int32_t x = 0; x < b->axes[0].count; x++, to += b->to_format->size) {
            taps[0] = find_taps(b, 0, x);
            blit_texel(b, taps, to);
         }
      }
   }
}

static bool blit_on_cpu(struct blit *b)
{
   const struct gallite_region *to = &b->info->to, *from = &b->info->from;
   const struct axis *x = &b->axes[0], *y = &b->axes[1], *z = &b->axes[2];
   const struct gallite_box written = {
      x->first, y->first, z->first, x->count, y->count, z->count
   };
   const struct gallite_box read = { x->from_first, y->from_first, z->from_first,
                                     x->from_count, y->from_count, z->from_count };
   bool done = pipe_read_texels(from->resource, from->level, &read, &b->from) &&
               pipe_read_texels(to->resource, to->level, &written, &b->to);
   if (done) {
      blit_texels(b);
      done = !gallite_resource_write(to->resource, to->level, &written, b->to.bytes,
                                     b->to.row_stride, b->to.slice_stride);
   }
   free(b->from.bytes);
   free(b->to.bytes);
   return done;
}

static const struct pipe_format *region_format(struct gallite_screen *screen,
                                               const struct gallite_region *region)
{
   const struct gallite_resource *texture = region->resource;
   if (!pipe_check_owner(screen, texture) || !pipe_check_level(texture, region->level))
      return NULL;
   const struct pipe_format *format =
      region->format ? pipe_format(region->format) : texture->format;
   if (!pipe_is_buffer(texture) && format && format->size == texture->format->size)
      return format;
   pipe_fail_argument(screen, "a blit needs textures, and formats of their texels' sizes");
   return NULL;
}

static bool blit(struct gallite_screen *screen, const struct gallite_blit_info *info)
{
   struct blit b = { info, region_format(screen, &info->to), region_format(screen, &info->from) };
   if (!b.to_format || !b.from_format || !pipe_check_reserved(screen, info))
      return false;
   if ((unsigned)info->filter > GALLITE_FILTER_LINEAR)
      return pipe_fail_argument(screen, "there is no filter %u", info->filter);

   bool is_depth = b.to_format->class == PIPE_DEPTH_STENCIL;
   if (is_depth != (b.from_format->class == PIPE_DEPTH_STENCIL))
      return pipe_fail_argument(screen, "a blit cannot go between colour and depth");
   b.mask = info->channels & GALLITE_CHANNEL_RGBA;
   if (is_depth)
      b.mask = info->channels / GALLITE_CHANNEL_DEPTH &
               gir_mask(1 + pipe_format_has(b.from_format, PIPE_STENCIL));

   map_axes(&b);
   const struct axis *x = &b.axes[0], *y = &b.axes[1];
   if (!b.mask || !x->count || !y->count || !b.axes[2].count)
      return true;
   if (x->count * y->count <= SMALL_AREA || !pipe_gpu_can_blit(info))
      return blit_on_cpu(&b);
   return pipe_blit_on_gpu(
      info, (struct gallite_rect){ x->first, y->first, x->first + x->count, y->first + y->count });
}

enum gallite_error gallite_blit(const struct gallite_blit_info *info)
{
   struct gallite_screen *screen = info->to.resource->screen;
   return pipe_status(screen, blit(screen, info));
}

enum gallite_error gallite_generate_mipmaps(struct gallite_resource *texture)
{
   enum gallite_error error = GALLITE_OK;
   for (uint32_t level = 1; level <= texture->info.last_level && !error; level++) {
      error = gallite_blit(&(struct gallite_blit_info){
         { texture, .level = level, pipe_level_box(texture, level) },
         { texture, .level = level - 1, pipe_level_box(texture, level - 1) },
         GALLITE_CHANNEL_RGBA | GALLITE_CHANNEL_DEPTH,
         GALLITE_FILTER_LINEAR,
      });
   }
   return error;
}
