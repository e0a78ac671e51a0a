/* What shaders read from textures. */
#include "scene.h"

#include <stdio.h>

static void sample_in_fragment(const struct scene *s, const char *opcode, const char *target)
{
   char text[200];
   snprintf(text, sizeof(text),
            "DCL OUT[0], COLOR\nDCL SAMP[0]\nDCL CONST[0]\n%s OUT[0], CONST[0], SAMP[0], %s",
            opcode, target);
   bind_shader(s, GALLITE_STAGE_FRAGMENT, text);
}

static void bind_texels(const struct scene *s, struct gallite_view view, enum gallite_format format,
                        int32_t width, const void *texels)
{
   view.texture = create(s, (struct gallite_resource_info){ GALLITE_TEXTURE_2D, format, width });
   OK(gallite_resource_write(view.texture, 0, &(struct gallite_box){ 0, 0, 0, width, 1, 1 }, texels,
                             0, 0));
   OK(gallite_set_view(s->pipe, GALLITE_STAGE_FRAGMENT, 0, &view));
   gallite_resource_destroy(view.texture);
}

SCENE_TEST(formats_expand_and_then_swizzle)
{
   static const struct {
      enum gallite_format format;
      uint32_t texel, plain, swizzled;
   } cases[] = {
      { GALLITE_FORMAT_B8G8R8A8_UNORM, 0x10203040, 0x10403020, 0xff002010 },
      { GALLITE_FORMAT_R8G8B8X8_UNORM, 0x10203040, 0xff203040, 0xff0040ff },
      { GALLITE_FORMAT_R8G8B8A8_SRGB, 0x80ff80bc, 0x80ff3780, 0xff008080 },
      { GALLITE_FORMAT_B4G4R4A4_UNORM, 0x1234, 0x11443322, 0xff002211 },
      { GALLITE_FORMAT_L8_UNORM, 0x40, 0xff404040, 0xff0040ff },
      { GALLITE_FORMAT_A8_UNORM, 0x40, 0x40000000, 0xff000040 },
      { GALLITE_FORMAT_L8A8_UNORM, 0x2040, 0x20404040, 0xff004020 },
      { GALLITE_FORMAT_Z16_UNORM, 0x4040, 0x40404040, 0xff004040 },
      { GALLITE_FORMAT_S8_UINT_Z24_UNORM, 0x404040ff, 0x40404040, 0xff004040 },
   };
   sample_in_fragment(s, "TEX", "2D");
   for (unsigned i = 0; i < 2 * sizeof(cases) / sizeof(*cases); i++) {
      const struct gallite_view view = { .swizzles = i % 2,
                                         .swizzle = { GALLITE_SWIZZLE_A, GALLITE_SWIZZLE_R,
                                                      GALLITE_SWIZZLE_ZERO, GALLITE_SWIZZLE_ONE } };
      bind_texels(s, view, cases[i / 2].format, 1, &cases[i / 2].texel);
      draw_rectangle(s);
      expect_pixel(0, 0, i % 2 ? cases[i / 2].swizzled : cases[i / 2].plain);
   }
}

SCENE_TEST(an_empty_or_unsuitable_unit_is_opaque_black)
{
   sample_in_fragment(s, "TEX", "CUBE");
   draw_rectangle(s);
   expect_pixel(0, 0, 0xff000000);
   bind_texels(s, (struct gallite_view){ 0 }, GALLITE_FORMAT_L8A8_UNORM, 1, "\x80\x80");
   draw_rectangle(s);
   expect_pixel(0, 0, 0xff000000);
}

SCENE_TEST(shadows_compare_a_clamped_reference)
{
   /* A comparison's number has a bit for each of less, equal and greater. */
   static const struct {
      float s, reference;
      unsigned relation;
   } cases[] = {
      { 0.5f, 0.25f, 1 },
      { 0.5f, 0.75f, 4 },
      { 0.1f, -3, 2 },
      { 0.9f, 3, 2 },
   };
   sample_in_fragment(s, "TXP", "SHADOW2D");
   bind_texels(s, (struct gallite_view){ 0 }, GALLITE_FORMAT_Z24X8_UNORM, 3,
               (const uint32_t[]){ 0, 0x800000, 0xffffff });
   for (unsigned compare = 0; compare <= GALLITE_COMPARE_ALWAYS; compare++) {
      bind_sampler(s, GALLITE_STAGE_FRAGMENT,
                   (struct gallite_sampler_state){ .compares = true, .compare = compare });
      for (unsigned i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
         set_color(s, 2 * cases[i].s, 0, 2 * cases[i].reference, 2);
         draw_rectangle(s);
         expect_pixel(0, 0, compare & cases[i].relation ? ~0u : 0);
      }
   }
}

SCENE_TEST(a_border_has_any_color)
{
   static const struct {
      enum gallite_wrap wrap;
      float s;
      uint32_t color;
   } cases[] = {
      { GALLITE_WRAP_CLAMP_TO_BORDER, 0.5f, 0x000000ff },
      { GALLITE_WRAP_CLAMP_TO_BORDER, 1.25f, 0x4d99003f },
      { GALLITE_WRAP_CLAMP_TO_BORDER, -2, 0x66cc0000 },
      { GALLITE_WRAP_CLAMP, -2, 0x33660080 },
   };
   sample_in_fragment(s, "TEX", "2D");
   bind_texels(s, (struct gallite_view){ 0 }, GALLITE_FORMAT_R8G8B8A8_UNORM, 1,
               &(uint32_t){ 0xff });
   for (unsigned i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
      bind_sampler(s, GALLITE_STAGE_FRAGMENT,
                   (struct gallite_sampler_state){ { cases[i].wrap },
                                                   GALLITE_FILTER_LINEAR,
                                                   GALLITE_FILTER_LINEAR,
                                                   .border = { 0, 0, 0.8f, 0.4f } });
      set_color(s, cases[i].s, 0.5f, 0, 0);
      draw_rectangle(s);
      expect_pixel(0, 0, cases[i].color);
   }
}

static struct gallite_view random_view(const struct scene *s, enum gallite_resource_kind kind,
                                       uint64_t *seed)
{
   int32_t width = 8, height = kind == GALLITE_TEXTURE_1D     ? 1
                               : kind == GALLITE_TEXTURE_CUBE ? 8
                                                              : 4;
   int32_t depth = kind == GALLITE_TEXTURE_3D ? 4 : 1;
   uint32_t last = kind == GALLITE_TEXTURE_RECT ? 0 : 2;
   struct gallite_resource *texture =
      create(s, (struct gallite_resource_info){ kind, GALLITE_FORMAT_R8G8B8A8_UNORM, width, height,
                                                depth, last });
   for (uint32_t level = 0; level <= last; level++) {
      uint32_t texels[6][8][8];
      for (unsigned i = 0; i < sizeof(texels); i++)
         ((uint8_t *)texels)[i] = random_below(seed, 256);
      const struct gallite_box box = { .width = width >> level,
                                       .height = height > 1 ? height >> level : 1,
                                       .depth = kind == GALLITE_TEXTURE_CUBE ? 6
                                                : depth > 1                  ? depth >> level
                                                                             : 1 };
      OK(gallite_resource_write(texture, level, &box, texels, sizeof(**texels), sizeof(*texels)));
   }
   return (struct gallite_view){ texture, .first_level = random_below(seed, last / 2 + 1), last };
}

static struct gallite_sampler_state random_sampler(enum gallite_resource_kind kind, uint64_t *seed)
{
   struct gallite_sampler_state sampler = { .max_lod = 100, .border = { 1, 0.5f, 0, 1 } };
   sampler.min_filter = sampler.mag_filter = random_below(seed, 2);
   sampler.mipmaps = random_below(seed, 2);
   sampler.mip_filter = random_below(seed, 2);

   /* Where the shader blends the border in, it does so as for the first level. */
   static const uint8_t modes[] = { GALLITE_WRAP_REPEAT, GALLITE_WRAP_MIRRORED_REPEAT,
                                    GALLITE_WRAP_CLAMP_TO_EDGE, GALLITE_WRAP_CLAMP,
                                    GALLITE_WRAP_CLAMP_TO_BORDER };
   for (unsigned axis = 0; axis < 3; axis++)
      sampler.wrap[axis] =
         kind == GALLITE_TEXTURE_RECT
            ? modes[2 + random_below(seed, 3)]
            : modes[random_below(seed, sampler.mipmaps && sampler.min_filter ? 3 : 5)];
   return sampler;
}

static uint32_t sample_in_vertex(const struct scene *s, const char *target)
{
   char text[300];
   snprintf(text, sizeof(text),
            "DCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[0]\nDCL SAMP[0]\nDCL CONST[0]\n"
            "MOV OUT[0], IN[0]\nTXL OUT[1], CONST[0], SAMP[0], %s",
            target);
   bind_shader(s, GALLITE_STAGE_VERTEX, text);
   bind_shader(s, GALLITE_STAGE_FRAGMENT,
               "DCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]");
   draw_rectangle(s);
   return pixel_at(s, 1, 1);
}

/* The CPU's sampler shares nothing with the GPU's, or with the code that stands in for it. */
SCENE_TEST(both_stages_read_the_same)
{
   static const char *const targets[] = { NULL, "1D", "2D", "3D", "CUBE", "RECT" };
   uint64_t seed = 1;
   bind_state(s, gallite_rasterizer_create(s->screen,
                                           &(struct gallite_rasterizer_state){ .clip_planes = 1 }));
   for (unsigned trial = 0; trial < 300; trial++) {
      enum gallite_resource_kind kind = GALLITE_TEXTURE_1D + trial % 5;
      struct gallite_view view = random_view(s, kind, &seed);
      struct gallite_sampler_state sampler = random_sampler(kind, &seed);

      /* These are exact in fp16, and never on a border between texels or levels. */
      float place[4];
      for (unsigned i = 0; i < 3; i++)
         place[i] = ((float)random_below(&seed, 24) - 8 + (i + 1.0f) / 4) /
                    (kind == GALLITE_TEXTURE_RECT ? 2 : 8);
      place[3] = (float)random_below(&seed, 6) / 2 - 0.25f;
      if (kind == GALLITE_TEXTURE_CUBE)
         place[random_below(&seed, 3)] = random_below(&seed, 2) ? 2 : -2;

      for (unsigned stage = 0; stage < 2; stage++) {
         OK(gallite_set_view(s->pipe, stage, 0, &view));
         OK(gallite_set_constants(s->pipe, stage, place, 1));
         bind_sampler(s, stage, sampler);
      }
      gallite_resource_destroy(view.texture);

      uint32_t want = sample_in_vertex(s, targets[kind]);
      sample_in_fragment(s, "TXL", targets[kind]);
      draw_rectangle(s);
      if (!is_near(pixel_at(s, 1, 1), want, 2))
         fail_msg("trial %u, %s: %08x, not %08x", trial, targets[kind], pixel_at(s, 1, 1), want);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      IN_SCENE(formats_expand_and_then_swizzle),
      IN_SCENE(an_empty_or_unsuitable_unit_is_opaque_black),
      IN_SCENE(shadows_compare_a_clamped_reference),
      IN_SCENE(a_border_has_any_color),
      IN_SCENE(both_stages_read_the_same),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
