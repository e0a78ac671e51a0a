/* Connects a program to the constant stores and to memory. */
#include "model/a2xx/gpu/stage.h"

#include <math.h>

/* The bit patterns of a memory export's address: of lane x above the address, and of z and w. */
#define EXPORT_ADDRESS_TAG 0x40000000u
#define EXPORT_BIN_FORMAT 0x4b00d000u
#define EXPORT_COUNT_TAG 0x4b000000u

/* Mesa gives the size of the whole buffer even with an address in its middle. */
static struct a2xx_bytes vertex_buffer(void *data, unsigned slot, unsigned buffer)
{
   const struct a2xx_gpu *gpu = ((struct a2xx_shader_stage *)data)->gpu;
   const uint32_t *words = &gpu->fetch[slot][2 * buffer];
   struct model_region rest =
      model_rest_of_buffer(&gpu->submission->readable, words[0] - A2XX_VERTEX_BUFFER_TYPE);
   if (words[0] % 4 != A2XX_VERTEX_BUFFER_TYPE || words[1] % 4)
      return (struct a2xx_bytes){ 0 };
   return (struct a2xx_bytes){ rest.data, GIR_MIN(words[1], rest.size) };
}

/* A cube's s and t run from 1 to 2, and the third coordinate is the face. */
struct cube_point {
   float coords[3];
   unsigned face;
};

static struct cube_point on_cube(const float coords[3])
{
   return (struct cube_point){ { coords[0] - 1, coords[1] - 1 },
                               (unsigned)fminf(fmaxf(coords[2], 0), 5) };
}

/* What the GPU does where a quad has several faces is not known. GL goes by the directions. */
static float level_across_faces(const struct model_sampler *sampler,
                                const struct a2xx_lookup *lookup, unsigned t)
{
   struct cube_point own = on_cube(lookup->coords[t]);
   float steps[2][3];
   for (unsigned axis = 0; axis < 2; axis++) {
      struct cube_point neighbour = on_cube(lookup->coords[t ^ 1u << axis]);
      float direction[3];
      sampler_cube_direction(neighbour.coords, neighbour.face, direction);
      sampler_cube_project(direction, own.face, steps[axis]);
      steps[axis][0] -= own.coords[0];
      steps[axis][1] -= own.coords[1];
   }
   return sampler_lod(sampler, steps[0], steps[1]);
}

static float computed_level(const struct a2xx_texture *texture, const struct a2xx_lookup *lookup,
                            unsigned t)
{
   const float *across = lookup->gradients[t][0], *down = lookup->gradients[t][1];
   if (texture->is_cube && !lookup->fetch->texture.register_gradients &&
       (across[2] != 0 || down[2] != 0))
      return level_across_faces(&texture->sampler, lookup, t);
   return sampler_lod(&texture->sampler, across, down);
}

static float level_of_detail(const struct a2xx_texture *texture, const struct a2xx_lookup *lookup,
                             unsigned t)
{
   float base = lookup->fetch->texture.computed_lod ? computed_level(texture, lookup, t)
                                                    : -texture->first_level;
   return base + lookup->lod[t] + texture->lod_bias;
}

static unsigned sample(void *data, const struct a2xx_lookup *lookup, float texels[A2XX_THREADS][4])
{
   const struct a2xx_shader_stage *stage = data;
   const struct a2xx_texture *texture =
      &stage->textures[lookup->fetch->texture.unnormalized][lookup->fetch->slot];
   bool needs_lod = sampler_needs_lod(&texture->sampler);
   gir_for_each_bit (t, lookup->threads) {
      const float *coords = lookup->coords[t];
      struct cube_point point = texture->is_cube ? on_cube(coords) : (struct cube_point){ 0 };
      float4 texel = { 0 };
      sampler_sample(&texture->sampler, texture->is_cube ? point.coords : coords, point.face,
                     needs_lod ? level_of_detail(texture, lookup, t) : 0, &texel);
      texel *= texture->scale;
      memcpy(texels[t], &texel, sizeof(texel));
   }
   return texture->is_cube ? 3 : texture->sampler.dimensions;
}

/* Only vertex programs export, and they run on the submitting thread. */
static void export_bin(void *data, unsigned thread, const struct a2xx_value *address,
                       const struct a2xx_value *value)
{
   (void)thread;
   struct a2xx_gpu *gpu = ((struct a2xx_shader_stage *)data)->gpu;
   uint32_t base = gir_float_bits(address->lanes[0]) - EXPORT_ADDRESS_TAG;
   uint32_t count = gir_float_bits(address->lanes[3]) - EXPORT_COUNT_TAG;
   float index = address->lanes[1];
   bool known = base < EXPORT_ADDRESS_TAG && count < 1u << 23 && !(value->poison & 7) &&
                gir_float_bits(address->lanes[2]) == EXPORT_BIN_FORMAT;
   if (!a2xx_known(gpu, known, "a memory export of other than a bin byte") ||
       !(index >= 0 && index < (float)count))
      return;

   float4 scaled = float4_saturate((float4){ value->lanes[0], value->lanes[1], value->lanes[2] });
   int4 bytes = __builtin_convertvector(scaled * 255, int4);
   uint8_t *byte = a2xx_writable(gpu, "a bin byte", 4 * base + (uint32_t)index, 1);
   if (byte)
      *byte = bytes[0] >> 5 | bytes[1] >> 5 << 3 | bytes[2] >> 6 << 6;
}

bool a2xx_prepare_stage(struct a2xx_gpu *gpu, enum a2xx_stage which,
                        struct a2xx_shader_stage *stage)
{
   uint32_t window =
      a2xx_register(gpu, which == A2XX_STAGE_PIXEL ? A2XX_SQ_PS_CONST : A2XX_SQ_VS_CONST);
   unsigned base = a2xx_get(window, A2XX_WINDOW_BASE), size = a2xx_get(window, A2XX_WINDOW_SIZE);
   stage->gpu = gpu;
   stage->program = a2xx_current_program(gpu, which);
   stage->draw = (struct a2xx_draw){
      .constants = (const float(*)[4])gpu->floats + base,
      .constant_count = GIR_MIN(size, A2XX_CONSTANT_STORE - base),
      .store = (const float(*)[4])gpu->floats,
      .store_count = A2XX_CONSTANT_STORE,
      .bool_constants = gpu->bools,
      .loop_constants = gpu->loops,
      .vertex_buffer = vertex_buffer,
      .sample = sample,
      .export_memory = export_bin,
      .data = stage,
      .jump_rule = A2XX_JUMP_IF_ANY,
   };
   for (unsigned in_texels = 0; stage->program && in_texels < 2; in_texels++) {
      gir_for_each_bit (slot, stage->program->textures[in_texels]) {
         a2xx_decode_texture(gpu, slot, &stage->textures[in_texels][slot]);
         stage->textures[in_texels][slot].sampler.in_texels = in_texels;
      }
   }
   return a2xx_gpu_runs(gpu);
}
