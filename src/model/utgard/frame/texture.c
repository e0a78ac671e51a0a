/* Decodes texture descriptors. Filtering is GL's, with one level of detail for a quad, and is
 * never anisotropic. */
#include "model/utgard/frame/texture.h"

#include "lima_pp/regs/texture.h"
#include "model/utgard/frame/frame.h"

#include <math.h>

#define CUBE_FACES 6
#define MAX_ANISOTROPY_LOG2 4

/* clang-format off */
#define ZERO SAMPLER_SWIZZLE_0
#define ONE SAMPLER_SWIZZLE_1
static const struct texture_format {
   struct texel_format stored;
   uint8_t swizzle[4];
} formats[64] = {
   [MALI_TEXEL_L8]           = { { TEXEL_UNORM, { 8 } },              { 0, 0, 0, ONE } },
   [MALI_TEXEL_A8]           = { { TEXEL_UNORM, { 8 } },              { ZERO, ZERO, ZERO, 0 } },
   [MALI_TEXEL_I8]           = { { TEXEL_UNORM, { 8 } },              { 0, 0, 0, 0 } },
   [MALI_TEXEL_L8A8]         = { { TEXEL_UNORM, { 8, 8 } },           { 0, 0, 0, 1 } },
   [MALI_TEXEL_L16]          = { { TEXEL_UNORM, { 16 } },             { 0, 0, 0, ONE } },
   [MALI_TEXEL_A16]          = { { TEXEL_UNORM, { 16 } },             { ZERO, ZERO, ZERO, 0 } },
   [MALI_TEXEL_I16]          = { { TEXEL_UNORM, { 16 } },             { 0, 0, 0, 0 } },
   [MALI_TEXEL_L_F16]        = { { TEXEL_FLOAT, { 16 } },             { 0, 0, 0, ONE } },
   [MALI_TEXEL_A_F16]        = { { TEXEL_FLOAT, { 16 } },             { ZERO, ZERO, ZERO, 0 } },
   [MALI_TEXEL_I_F16]        = { { TEXEL_FLOAT, { 16 } },             { 0, 0, 0, 0 } },
   [MALI_TEXEL_LA_F16]       = { { TEXEL_FLOAT, { 16, 16 } },         { 0, 0, 0, 1 } },
   [MALI_TEXEL_B5G6R5]       = { { TEXEL_UNORM, { 5, 6, 5 } },        { 2, 1, 0, ONE } },
   [MALI_TEXEL_B5G5R5A1]     = { { TEXEL_UNORM, { 5, 5, 5, 1 } },     { 2, 1, 0, 3 } },
   [MALI_TEXEL_B4G4R4A4]     = { { TEXEL_UNORM, { 4, 4, 4, 4 } },     { 2, 1, 0, 3 } },
   [MALI_TEXEL_B8G8R8A8]     = { { TEXEL_UNORM, { 8, 8, 8, 8 } },     { 2, 1, 0, 3 } },
   [MALI_TEXEL_B8G8R8X8]     = { { TEXEL_UNORM, { 8, 8, 8, 8 } },     { 2, 1, 0, ONE } },
   [MALI_TEXEL_BGRA_F16]     = { { TEXEL_FLOAT, { 16, 16, 16, 16 } }, { 2, 1, 0, 3 } },
   [MALI_TEXEL_ETC1]         = { { TEXEL_ETC1 },                      { 0, 1, 2, ONE } },
   /* Only the red of the first is known, and nothing of the second but that it can be undone. */
   [MALI_TEXEL_Z24X8]        = { { TEXEL_UNORM, { 24, 8 } },          { 0, 0, 0, ONE } },
   [MALI_TEXEL_Z24S8_RELOAD] = { { TEXEL_UNORM, { 8, 8, 8, 8 } },     { 0, 1, 2, 3 } },
};
/* clang-format on */

static size_t texel_in_tiles(const struct sampler_level *level, unsigned x, unsigned y,
                             unsigned bytes)
{
   return y / 16 * level->pitch + (size_t)(x / 16 * 256 + mali_index_in_tile(x, y)) * bytes;
}

static size_t block_in_tiles(const struct sampler_level *level, unsigned x, unsigned y,
                             unsigned bytes)
{
   return y / 4 * level->pitch + (size_t)(x / 4 * 16 + mali_index_in_tile(x % 4, y % 4)) * bytes;
}

static void decode_format(struct texture *t, const uint32_t *words)
{
   unsigned code = gir_field_get(words, MALI_TEX_FORMAT);
   const struct texture_format *format = &formats[code];
   mali_require(&t->place, format->stored.type || format->stored.bits[0],
                "texel format 0x%x is unproven", code);
   struct model_sampler *s = &t->sampler;
   s->format = format->stored;
   bool swap = gir_field_get(words, MALI_TEX_SWAP_RED_BLUE);
   for (unsigned i = 4; i--;) {
      s->swizzle[i] = format->swizzle[swap && i % 2 == 0 ? 2 - i : i];
      if (s->swizzle[i] < ZERO)
         s->border[s->swizzle[i]] =
            (float)gir_field_get(words, mali_nth(MALI_TEX_BORDER, i)) / UINT16_MAX;
   }
}

static void decode_filters(struct texture *t, const uint32_t *words)
{
   struct model_sampler *s = &t->sampler;
   unsigned min_lod = gir_field_get(words, MALI_TEX_MIN_LOD),
            max_lod = gir_field_get(words, MALI_TEX_MAX_LOD);
   bool mip_linear = mali_get_code(&t->place, words, MALI_TEX_MIP_FILTER,
                                   1 << MALI_MIP_NEAREST | 1 << MALI_MIP_LINEAR, "mip filter");
   s->minify_linear = !gir_field_get(words, MALI_TEX_MINIFY_NEAREST);
   s->magnify_linear = !gir_field_get(words, MALI_TEX_MAGNIFY_NEAREST);
   s->mip = mip_linear ? SAMPLER_MIP_LINEAR : SAMPLER_MIP_NEAREST;
   s->level_count = (GIR_MAX(min_lod, max_lod) + MALI_LOD_ONE - 1) / MALI_LOD_ONE + 1;
   s->min_lod = (float)min_lod / MALI_LOD_ONE;
   /* A limit of 0 is how mipmaps are turned off, and does not turn minification off too. */
   s->max_lod = max_lod ? (float)max_lod / MALI_LOD_ONE : INFINITY;
   int correction =
      mali_bias_correction(!s->minify_linear, !s->magnify_linear, !mip_linear, min_lod < max_lod);
   t->bias = (float)(mali_get_signed(words, MALI_TEX_BIAS) - correction) / MALI_LOD_ONE;

   for (unsigned axis = 0; axis < 3; axis++)
      s->wrap[axis] = gir_field_get(words, mali_nth(MALI_TEX_WRAP, axis));
   mali_get_code(&t->place, words, MALI_TEX_ANISOTROPY_LOG2, MALI_CODES_UP_TO(MAX_ANISOTROPY_LOG2),
                 "anisotropy");
}

static unsigned tiles_along(unsigned size)
{
   return (size + MALI_TILE_SIZE - 1) / MALI_TILE_SIZE;
}

/* A level that is not there is a fault only once it is sampled. */
static void find_level(struct texture *t, const uint32_t *words, unsigned number)
{
   struct model_sampler *s = &t->sampler;
   struct sampler_level *level = &s->levels[number];
   unsigned shift = texel_block_shift(s->format), side = MALI_TILE_SIZE >> shift;
   uint64_t bytes = texel_bytes(s->format), tile_rows = tiles_along(level->size[1]);
   uint64_t pitch = s->address ? tiles_along(level->size[0]) * bytes * side * side
                               : gir_field_get(words, MALI_TEX_PITCH);
   uint64_t layer_pitch = pitch * tile_rows * (s->address ? 1 : side);
   uint64_t last_layer = s->address ? layer_pitch
                                    : pitch * ((level->size[1] - 1) >> shift) +
                                         bytes * (((level->size[0] - 1) >> shift) + 1);
   uint64_t size = layer_pitch * ((t->cube ? CUBE_FACES : level->size[2]) - 1) + last_layer;

   level->pitch = pitch;
   level->layer_pitch = layer_pitch;
   level->data = number >= (s->address ? MALI_TEXTURE_LEVELS : 1)
                    ? NULL
                    : model_reach(t->place.job->memory,
                                  mali_get_address(words, mali_nth(MALI_TEX_LEVEL, number)), size);
}

static void decode_levels(struct texture *t, const uint32_t *words)
{
   struct model_sampler *s = &t->sampler;
   bool tiled = mali_get_code(&t->place, words, MALI_TEX_LAYOUT,
                              1 << MALI_TEXTURE_LINEAR | 1 << MALI_TEXTURE_TILED, "layout");
   mali_expect(&t->place, words, MALI_TEX_HAS_PITCH, !tiled, "in this layout, the pitch flag");
   s->address = !tiled ? NULL : texel_block_shift(s->format) ? block_in_tiles : texel_in_tiles;

   unsigned size[3], largest = 1;
   for (unsigned axis = 0; axis < 3; axis++) {
      struct gir_field field = mali_nth(MALI_TEX_SIZE, axis);
      size[axis] = axis < s->dimensions ? gir_field_get(words, field) : 1;
      mali_require(MALI_AT(&t->place, field), size[axis] - 1 < MALI_MAX_TEXTURE_SIZE,
                   "a size of %u is unproven", size[axis]);
      largest = GIR_MAX(largest, size[axis]);
   }
   s->level_count = GIR_MIN(s->level_count, gir_bit_width(largest));
   for (unsigned level = 0; level < s->level_count; level++) {
      for (unsigned axis = 0; axis < 3; axis++)
         s->levels[level].size[axis] = GIR_MAX(size[axis] >> level, 1);
      find_level(t, words, level);
   }
}

static void check_bits(const struct mali_reader *r, const uint32_t *words)
{
   struct gir_field known[32] = { MALI_TEXTURE_FIELDS(MALI_AS_ITEM) }, *next = known;
   while (next->width)
      next++;
   for (unsigned i = 1; i < 3; i++) {
      *next++ = mali_nth(MALI_TEX_WRAP, i);
      *next++ = mali_nth(MALI_TEX_SIZE, i);
   }
   for (unsigned i = 1; i < 4; i++)
      *next++ = mali_nth(MALI_TEX_BORDER, i);
   /* The rest of the words hold only addresses. */
   mali_check_bits(r, words, MALI_TEX_LEVEL.first / 32 + 1, known, next - known);
}

static bool decode(const struct texture_list *list, unsigned index, struct texture *t)
{
   uint32_t address, words[MALI_TEXTURE_WORDS];
   if (!mali_fetch(&list->place, "the texture list", list->address + 4 * index, &address, 4))
      return false;
   struct mali_reader item = { list->place.job, "texture list", list->address, index };
   if (!mali_require(&item, address % sizeof(words) == 0, "the descriptor is misaligned") ||
       !mali_fetch(&item, "a descriptor", address, words, sizeof(words)))
      return false;

   *t = (struct texture){ { item.job, "texture descriptor", address } };
   t->unbound = !memcmp(words, (const uint32_t[MALI_TEXTURE_WORDS]){ 0 }, sizeof(words));
   if (t->unbound)
      return true;

   check_bits(&t->place, words);
   t->cube = gir_field_get(words, MALI_TEX_CUBE);
   unsigned last = mali_get_code(&t->place, words, MALI_TEX_LAST_DIMENSION,
                                 t->cube ? 1 << 2 : MALI_CODES_UP_TO(2), "dimension code");
   t->sampler.dimensions = t->cube ? 2 : last + 1;
   t->sampler.in_texels = gir_field_get(words, MALI_TEX_IN_TEXELS);
   decode_format(t, words);
   decode_filters(t, words);
   if (mali_ok(item.job))
      decode_levels(t, words);

   const struct model_sampler *s = &t->sampler;
   t->is_plain = texel_is_rgba8(s->format) && s->dimensions == 2 && !t->cube && s->levels[0].data &&
                 !s->magnify_linear && !sampler_needs_lod(s);
   return mali_ok(item.job);
}

static float implicit_lod(const struct texture *t, const struct pp_lookup *lookup)
{
   float at[3][3], across[3], down[3];
   for (unsigned thread = 0; thread < 3; thread++) {
      if (t->cube)
         sampler_cube_project(lookup->coords[thread], sampler_cube_face(lookup->coords[0]),
                              at[thread]);
      else
         memcpy(at[thread], lookup->coords[thread], sizeof(at[thread]));
   }
   for (unsigned axis = 0; axis < 3; axis++) {
      across[axis] = at[1][axis] - at[0][axis];
      down[axis] = at[2][axis] - at[0][axis];
   }
   return sampler_lod(&t->sampler, across, down);
}

/* A shortcut for what every tile reload does. False if a texel is not inside the image. */
static bool copy_texels(const struct model_sampler *s, const struct pp_lookup *lookup,
                        float texels[PP_QUAD_THREADS][4])
{
   const struct sampler_level *level = s->levels;
   float width = (float)level->size[0], height = (float)level->size[1];
   for (unsigned thread = 0; thread < PP_QUAD_THREADS; thread++) {
      float x = lookup->coords[thread][0] * (s->in_texels ? 1 : width);
      float y = lookup->coords[thread][1] * (s->in_texels ? 1 : height);
      if (!(x >= 0 && x < width && y >= 0 && y < height))
         return false;
      uint32_t word;
      size_t offset = s->address ? texel_in_tiles(level, (int)x, (int)y, sizeof(word))
                                 : (int)y * level->pitch + (int)x * sizeof(word);
      memcpy(&word, level->data + offset, sizeof(word));
      if (s->swizzle[0])
         word = swap_red_blue(word);
      *(float4 *)texels[thread] =
         texel_unpack_rgba8(s->swizzle[3] == ONE ? word | 0xff000000 : word);
   }
   return true;
}

static bool sample(const struct texture *t, const struct pp_lookup *lookup,
                   float texels[PP_QUAD_THREADS][4])
{
   if (t->is_plain && copy_texels(&t->sampler, lookup, texels))
      return true;
   float lod = t->bias;
   if (lookup->lod_mode != PP_LOD_EXPLICIT && sampler_needs_lod(&t->sampler))
      lod += implicit_lod(t, lookup);
   gir_for_each_bit (thread, lookup->threads) {
      const float *coords = lookup->coords[thread];
      float on_face[3];
      unsigned face = t->cube ? sampler_cube_face(coords) : 0;
      if (t->cube)
         sampler_cube_project(coords, face, on_face);
      if (!sampler_sample(&t->sampler, t->cube ? on_face : coords, face, lod + lookup->lod[thread],
                          (float4 *)texels[thread]))
         return mali_fault(
            MALI_AT(&t->place, MALI_TEX_LEVEL),
            "bad address: a level that is sampled lies in no buffer, or where it lies is unproven");
   }
   return true;
}

unsigned texture_sample(void *data, const struct pp_lookup *lookup,
                        float texels[PP_QUAD_THREADS][4])
{
   struct texture_list *list = data;
   if (lookup->texture >= list->count)
      return 0;
   struct texture *t = &list->textures[lookup->texture];
   if (!(list->decoded >> lookup->texture & 1) && !decode(list, lookup->texture, t))
      return 0;
   list->decoded |= 1u << lookup->texture;

   if (t->unbound) /* as Mesa leaves a sampler without a texture; the result is not known */
      return 1;
   return t->cube == lookup->cube && sample(t, lookup, texels) ? t->sampler.dimensions + t->cube
                                                               : 0;
}
