/* Texture filtering. Wrapping works on whole texels, as GL 4.6 tabulates it. */
#include "model/common/sampler.h"

#include "util/bits.h"

#include <math.h>

#define BORDER (-1)
#define FARTHEST 0x1p30f /* in texels; a float this large has no fraction left */

/* The one or two texels that are read along an axis. */
struct taps {
   int texels[2]; /* or BORDER */
   float weight;  /* of the second */
};

/* One level's face. */
struct image {
   const struct model_sampler *sampler;
   const struct sampler_level *level;
   const uint8_t *data;
   unsigned bytes;
   bool is_rgba8;
};

static int wrap_outside(unsigned mode, int texel, int size, bool linear)
{
   unsigned beyond = mode & ~SAMPLER_MIRROR;
   if (beyond == SAMPLER_REPEAT) {
      int period = mode & SAMPLER_MIRROR ? 2 * size : size;
      texel = (texel % period + period) % period;
      return texel < size ? texel : period - 1 - texel;
   }
   if (mode & SAMPLER_MIRROR && texel < 0)
      texel = -1 - texel;
   if (texel >= 0 && texel < size)
      return texel;
   if (beyond == SAMPLER_CLAMP_TO_BORDER || (beyond == SAMPLER_CLAMP && linear))
      return BORDER;
   return texel < 0 ? 0 : size - 1;
}

static inline int wrap(unsigned mode, int texel, int size, bool linear)
{
   return texel >= 0 && texel < size ? texel : wrap_outside(mode, texel, size, linear);
}

static GIR_ALWAYS_INLINE struct taps find_taps(const struct image *image, const float coords[3],
                                               unsigned axis, bool linear)
{
   unsigned mode = image->sampler->wrap[axis];
   float size = (float)image->level->size[axis];
   float at = image->sampler->in_texels ? coords[axis] : coords[axis] * size;
   if (!(fabsf(at) < FARTHEST))
      at = isnan(at) ? 0 : copysignf(FARTHEST, at);
   if ((mode & ~SAMPLER_MIRROR) == SAMPLER_CLAMP)
      at = fminf(fmaxf(at, mode & SAMPLER_MIRROR ? -size : 0), size);

   at -= linear ? 0.5f : 0;
   int texel = (int)at - (at < (float)(int)at);
   struct taps taps = { { wrap(mode, texel, (int)size, linear) } };
   if (linear) {
      taps.texels[1] = wrap(mode, texel + 1, (int)size, linear);
      taps.weight = at - (float)texel;
   }
   return taps;
}

static GIR_ALWAYS_INLINE float4 read_texel(const struct image *image, int x, int y, int z)
{
   const struct model_sampler *s = image->sampler;
   if ((x | y | z) < 0)
      return s->border;

   unsigned shift = texel_block_shift(s->format), column = x >> shift, row = y >> shift;
   const uint8_t *texel = image->data + z * image->level->layer_pitch +
                          (s->address ? s->address(image->level, column, row, image->bytes)
                                      : row * image->level->pitch + column * image->bytes);
   if (image->is_rgba8) {
      uint32_t word;
      memcpy(&word, texel, sizeof(word));
      return texel_unpack_rgba8(word);
   }
   return shift ? texel_decompress(s->format.type, texel, x & 3, y & 3)
                : texel_unpack(s->format, texel);
}

/* Exact where the two are equal. */
static inline float4 mix(float4 a, float4 b, float weight)
{
   return a + (b - a) * weight;
}

static GIR_ALWAYS_INLINE float4 filter_row(const struct image *image, struct taps x, int y, int z)
{
   float4 first = read_texel(image, x.texels[0], y, z);
   return x.weight == 0 ? first : mix(first, read_texel(image, x.texels[1], y, z), x.weight);
}

static float4 filter_slice(const struct image *image, const struct taps *x, const struct taps *y,
                           int z)
{
   float4 first = filter_row(image, *x, y->texels[0], z);
   return y->weight == 0 ? first : mix(first, filter_row(image, *x, y->texels[1], z), y->weight);
}

/* A shortcut for what restoring a tile does. Gives false if anything else is asked for. */
static inline bool read_plainly(const struct model_sampler *s, const float coords[3], float4 *texel)
{
   const struct sampler_level *level = s->levels;
   float width = (float)level->size[0], height = (float)level->size[1];
   float x = coords[0] * width, y = coords[1] * height;
   if (!texel_is_rgba8(s->format) || s->dimensions != 2 || s->in_texels || s->address ||
       !(x >= 0 && x < width && y >= 0 && y < height))
      return false;
   uint32_t word;
   memcpy(&word, level->data + (int)y * level->pitch + (int)x * sizeof(word), sizeof(word));
   *texel = texel_unpack_rgba8(word);
   return true;
}

static float4 filter_level(const struct model_sampler *s, unsigned level, const float coords[3],
                           unsigned face, bool linear)
{
   const struct sampler_level *l = &s->levels[level];
   bool is_rgba8 = texel_is_rgba8(s->format);
   struct image image = { s, l, l->data + face * l->layer_pitch,
                          is_rgba8 ? 4 : texel_bytes(s->format), is_rgba8 };
   struct taps x = find_taps(&image, coords, 0, linear), y = { 0 };
   if (s->dimensions > 1)
      y = find_taps(&image, coords, 1, linear);
   if (s->dimensions < 3)
      return filter_slice(&image, &x, &y, 0);

   struct taps z = find_taps(&image, coords, 2, linear);
   float4 first = filter_slice(&image, &x, &y, z.texels[0]);
   return z.weight == 0 ? first : mix(first, filter_slice(&image, &x, &y, z.texels[1]), z.weight);
}

float sampler_lod(const struct model_sampler *s, const float across[3], const float down[3])
{
   float squares[2] = { 0, 0 };
   for (unsigned axis = 0; axis < s->dimensions; axis++) {
      float size = s->in_texels ? 1 : (float)s->levels[0].size[axis];
      squares[0] += across[axis] * size * (across[axis] * size);
      squares[1] += down[axis] * size * (down[axis] * size);
   }
   return log2f(GIR_MAX(squares[0], squares[1])) / 2;
}

bool sampler_sample(const struct model_sampler *s, const float coords[3], unsigned face, float lod,
                    float4 *result)
{
   lod = lod > s->min_lod ? lod : s->min_lod;
   lod = lod < s->max_lod ? lod : s->max_lod;
   bool linear = lod > 0 ? s->minify_linear : s->magnify_linear;

   unsigned level = 0;
   float weight = 0;
   if (s->mip && lod > 0) {
      lod = GIR_MIN(lod, (float)(s->level_count - 1));
      level = (unsigned)lod;
      weight = lod - (float)level;
      if (s->mip == SAMPLER_MIP_NEAREST) {
         level += weight > 0.5f;
         weight = 0;
      }
   }
   if (!s->levels[level].data || (weight != 0 && !s->levels[level + 1].data))
      return false;

   float4 texel;
   if (linear || level || face || !read_plainly(s, coords, &texel))
      texel = filter_level(s, level, coords, face, linear);
   if (weight != 0)
      texel = mix(texel, filter_level(s, level + 1, coords, face, linear), weight);
   float sources[8] = { texel[0], texel[1], texel[2], texel[3], [SAMPLER_SWIZZLE_1] = 1 };
   *result = (float4){ sources[s->swizzle[0]], sources[s->swizzle[1]], sources[s->swizzle[2]],
                       sources[s->swizzle[3]] };
   return true;
}

unsigned sampler_cube_face(const float direction[3])
{
   float x = fabsf(direction[0]), y = fabsf(direction[1]), z = fabsf(direction[2]);
   unsigned axis = z >= x && z >= y ? 2 : y >= x;
   return 2 * axis + (direction[axis] < 0);
}

void sampler_cube_project(const float direction[3], unsigned face, float coords[3])
{
   float sign = face % 2 ? -1 : 1, x = direction[0], y = direction[1], z = direction[2];
   unsigned axis = face / 2;
   float s = axis == 0 ? -z * sign : axis == 1 ? x : x * sign, t = axis == 1 ? z * sign : -y;
   float width = 2 * fabsf(direction[axis]);
   coords[0] = s / width + 0.5f;
   coords[1] = t / width + 0.5f;
   coords[2] = 0;
}

void sampler_cube_direction(const float coords[2], unsigned face, float direction[3])
{
   float s = 2 * coords[0] - 1, t = 2 * coords[1] - 1;
   const float faces[6][3] = { { 1, -t, -s }, { -1, -t, s }, { s, 1, t },
                               { s, -1, -t }, { s, -t, 1 },  { -s, -t, -1 } };
   memcpy(direction, faces[face], sizeof(faces[face]));
}
