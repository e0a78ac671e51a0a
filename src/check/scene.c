#include "check/scene.h"

#include <math.h>

/* Lanes that follow one another mostly belong to one vector, or to vectors that are compared. */
enum { REMEMBERED = 8, MAX_EXACT_INTEGER = 2048 };

struct drawing {
   const struct check_profile *profile;
   struct check_style style;
   struct check_random *random;
   float recent[REMEMBERED];
};

struct check_style check_random_style(struct check_random *random)
{
   static const enum check_numbers uniforms[] = {
      CHECK_FRACTIONS, CHECK_FRACTIONS, CHECK_FRACTIONS, CHECK_SIGNED, CHECK_SIGNED,
      CHECK_MODERATE,  CHECK_MODERATE,  CHECK_ROUND,     CHECK_ROUND,  CHECK_SMALL,
      CHECK_LARGE,     CHECK_MIXED,     CHECK_MIXED,     CHECK_MIXED,  CHECK_MIXED,
   };
   static const enum check_numbers varyings[] = {
      CHECK_FRACTIONS, CHECK_FRACTIONS, CHECK_FRACTIONS, CHECK_FRACTIONS,
      CHECK_SIGNED,    CHECK_SIGNED,    CHECK_MODERATE,  CHECK_ROUND,
      CHECK_SMALL,     CHECK_LARGE,     CHECK_MIXED,     CHECK_MIXED,
   };
   static const unsigned integers[] = { 2, 2, 3, 4, 8, 16 }, pixels[] = { 4, 16, 256, 1024 };
   static const float slopes[] = { 0.5f, 0.5f, 0.06f, 0.004f };
   /* At the highest frequency, a coordinate that was rounded to fp16 gives another texel. */
   static const float frequencies[] = { 0.25f, 1, 1, 4, 256 };
   static const float contrasts[] = { 0.9f, 0.9f, 1.3f, 8 };

   struct check_style style;
   style.uniforms = CHECK_PICK(random, uniforms);
   style.varyings = CHECK_PICK(random, varyings);
   style.integers = CHECK_PICK(random, integers);
   style.pixels = CHECK_PICK(random, pixels);
   style.slope = CHECK_PICK(random, slopes);
   style.frequency = CHECK_PICK(random, frequencies);
   style.contrast = CHECK_PICK(random, contrasts);
   style.initializers = check_one_in(random, 2);
   return style;
}

/* As likely in each power of two, from 2^low up to 2^high. */
static float draw_magnitude(struct check_random *random, int low, int high)
{
   int exponent = low + (int)check_random_below(random, high - low);
   return ldexpf(check_random_between(random, 1, 2), exponent);
}

static float draw_plain(struct check_random *random, enum check_numbers numbers)
{
   static const float round[] = { 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 0.5f, 0.25f, -1 };
   switch (numbers) {
   case CHECK_SIGNED: return check_random_between(random, -1, 1);
   case CHECK_MODERATE: return draw_magnitude(random, -2, 3);
   case CHECK_ROUND: return CHECK_PICK(random, round);
   case CHECK_SMALL: return draw_magnitude(random, -9, -2);
   case CHECK_LARGE: return draw_magnitude(random, 3, 11);
   default: return check_random_between(random, 0, 1);
   }
}

static float draw_mixed(struct drawing *d)
{
   static const enum check_numbers kinds[] = {
      CHECK_FRACTIONS, CHECK_FRACTIONS, CHECK_SIGNED, CHECK_MODERATE, CHECK_MODERATE,
      CHECK_ROUND,     CHECK_ROUND,     CHECK_ROUND,  CHECK_SMALL,    CHECK_LARGE,
   };
   uint32_t num_thresholds = d->profile->float_thresholds.count;
   if (num_thresholds && check_one_in(d->random, 5))
      return d->profile->float_thresholds.items[check_random_below(d->random, num_thresholds)];
   if (check_one_in(d->random, 8))
      return CHECK_PICK(d->random, d->recent);
   return draw_plain(d->random, CHECK_PICK(d->random, kinds));
}

static float draw_float(struct drawing *d, enum check_numbers numbers)
{
   float value = numbers == CHECK_MIXED ? draw_mixed(d) : draw_plain(d->random, numbers);
   CHECK_PICK(d->random, d->recent) = value;
   return value;
}

/* A GPU that has only floats promises no more than small integers. */
static int32_t draw_integer(struct drawing *d)
{
   uint32_t num_thresholds = d->profile->int_thresholds.count;
   if (d->style.uniforms == CHECK_MIXED && num_thresholds && check_one_in(d->random, 2)) {
      int32_t value =
         d->profile->int_thresholds.items[check_random_below(d->random, num_thresholds)];
      if (value >= 0 && value < MAX_EXACT_INTEGER)
         return value;
   }
   int32_t value = (int32_t)check_random_below(d->random, d->style.integers);
   return d->style.uniforms == CHECK_SIGNED && check_one_in(d->random, 3) ? -value : value;
}

static struct gir_slots draw_uniforms(struct drawing *d, const struct gir_shader *shader)
{
   uint32_t count = d->profile->num_uniform_slots;
   uint32_t *words = GIR_NEW_UNSET(shader->arena, uint32_t, 4 * (size_t)count);
   for (uint32_t i = 0; i < 4 * count; i++) {
      bool is_integer = d->profile->integer_lanes[i / 4] >> i % 4 & 1;
      words[i] =
         is_integer ? (uint32_t)draw_integer(d) : gir_float_bits(draw_float(d, d->style.uniforms));
   }
   if (d->style.initializers)
      gir_apply_initializers(shader, words, count);
   return (struct gir_slots){ words, count };
}

/* The first pixel has the value that was drawn, so it alone may hit a threshold exactly. */
static void draw_varyings(struct drawing *d, struct gir_arena *arena, struct gir_run *run)
{
   uint32_t count = d->profile->num_input_slots;
   uint32_t *words[GIR_QUAD];
   for (unsigned pixel = 0; pixel < GIR_QUAD; pixel++) {
      words[pixel] = GIR_NEW_UNSET(arena, uint32_t, 4 * (size_t)count);
      run->invocations[pixel].inputs = (struct gir_slots){ words[pixel], count };
   }

   for (uint32_t i = 0; i < 4 * count; i++) {
      float value = draw_float(d, d->style.varyings), step = d->style.slope * fabsf(value);
      float dx = check_random_between(d->random, -step, step);
      float dy = check_random_between(d->random, -step, step);
      for (unsigned pixel = 0; pixel < GIR_QUAD; pixel++)
         words[pixel][i] = gir_float_bits(value + (pixel & 1 ? dx : 0) + (pixel & 2 ? dy : 0));
   }
}

static void draw_built_ins(struct drawing *d, struct gir_run *run)
{
   const float point_size = 16;
   float x = 2 * (float)check_random_below(d->random, d->style.pixels / 2);
   float y = 2 * (float)check_random_below(d->random, d->style.pixels / 2);
   float s = check_random_between(d->random, 0, 1 - 1 / point_size);
   float t = check_random_between(d->random, 1 / point_size, 1);
   float depth = check_random_between(d->random, 0, 0.9f);
   float inverse_w = draw_magnitude(d->random, -4, 1);
   bool front_face = check_one_in(d->random, 2);

   for (unsigned pixel = 0; pixel < GIR_QUAD; pixel++) {
      struct gir_invocation *invocation = &run->invocations[pixel];
      float right = (float)(pixel & 1), up = (float)(pixel >> 1);
      float tilt = 1 + 0.01f * right + 0.02f * up;
      invocation->frag_coord[0] = x + right + 0.5f;
      invocation->frag_coord[1] = y + up + 0.5f;
      invocation->frag_coord[2] = depth * tilt;
      invocation->frag_coord[3] = inverse_w / tilt;
      invocation->point_coord[0] = s + right / point_size;
      invocation->point_coord[1] = t - up / point_size;
      invocation->front_face = front_face;
      invocation->vertex_id = pixel;
   }
}

struct check_scene check_make_scene(const struct gir_shader *shader,
                                    const struct check_profile *profile, struct check_style style,
                                    struct check_random *random)
{
   struct drawing d = { profile, style, random };
   struct check_scene scene = { style, .run.num_invocations = GIR_QUAD };
   scene.run.uniforms = draw_uniforms(&d, shader);
   draw_varyings(&d, shader->arena, &scene.run);
   draw_built_ins(&d, &scene.run);
   scene.textures =
      (struct check_textures){ check_random_bits(random), style.frequency, style.contrast };
   return scene;
}
