/* Transfers, copies, blits and fences, and their order among draws. */
#include "scene.h"

#include <string.h>

static struct gallite_resource *create_2d(const struct scene *s, enum gallite_format format,
                                          int32_t width, int32_t height, const void *texels)
{
   struct gallite_resource *texture =
      create(s, (struct gallite_resource_info){ GALLITE_TEXTURE_2D, format, width, height });
   if (texels)
      OK(gallite_resource_write(texture, 0, &(struct gallite_box){ 0, 0, 0, width, height, 1 },
                                texels, (size_t)width * gallite_format_size(format), 0));
   return texture;
}

/* The bits of four bytes that mean nothing. */
static uint32_t padding_of(enum gallite_format format)
{
   switch (format) {
   case GALLITE_FORMAT_X8Z24_UNORM: return 0xff;
   case GALLITE_FORMAT_Z24X8_UNORM:
   case GALLITE_FORMAT_B8G8R8X8_UNORM:
   case GALLITE_FORMAT_R8G8B8X8_UNORM: return 0xff000000;
   case GALLITE_FORMAT_B5G5R5X1_UNORM: return 0x80008000;
   case GALLITE_FORMAT_B4G4R4X4_UNORM: return 0xf000f000;
   default: return 0;
   }
}

static void round_trip(const struct scene *s, enum gallite_resource_kind kind,
                       enum gallite_format format, uint64_t *seed)
{
   enum { WIDTH = 21, LEVELS = 3 };
   uint32_t size = gallite_format_size(format);
   uint32_t height = kind == GALLITE_TEXTURE_1D ? 1 : kind == GALLITE_TEXTURE_CUBE ? WIDTH : 9;
   uint32_t depth = kind == GALLITE_TEXTURE_3D ? 5 : 1;
   struct gallite_resource *texture =
      create(s, (struct gallite_resource_info){ kind, format, WIDTH, height, depth, LEVELS - 1 });

   static uint8_t written[LEVELS][6][WIDTH][WIDTH * 4], read[LEVELS][6][WIDTH][WIDTH * 4];
   for (size_t i = 0; i < sizeof(written); i++)
      ((uint8_t *)written)[i] = random_below(seed, 256);
   memcpy(read, written, sizeof(read));

   for (unsigned pass = 0; pass < 2; pass++) {
      for (unsigned level = 0; level < LEVELS; level++) {
         struct gallite_box box = { .width = WIDTH >> level,
                                    .height = height > 1 ? height >> level : 1,
                                    .depth = kind == GALLITE_TEXTURE_CUBE ? 6
                                             : depth > 1                  ? depth >> level
                                                                          : 1 };
         const size_t row = sizeof(read[0][0][0]), slice = sizeof(read[0][0]);
         memset(read[level][box.depth - 1][box.height - 1], 0, (size_t)box.width * size);
         OK(pass ? gallite_resource_read(texture, level, &box, read[level], row, slice)
                 : gallite_resource_write(texture, level, &box, written[level], row, slice));
      }
   }

   for (size_t i = 0; i < sizeof(written); i++) {
      if ((((uint8_t *)written)[i] ^ ((uint8_t *)read)[i]) & ~padding_of(format) >> i % 4 * 8)
         fail_msg("kind %d, format %d: byte %zu differs", kind, format, i);
   }
   gallite_resource_destroy(texture);
}

SCENE_TEST(every_texture_keeps_its_bits)
{
   uint64_t seed = 1;
   unsigned formats = 0;
   for (unsigned format = 0; format < 512; format++) {
      if (!gallite_screen_format_uses(s->screen, format))
         continue;
      formats++;
      for (unsigned kind = GALLITE_TEXTURE_1D; kind <= GALLITE_TEXTURE_CUBE; kind++)
         round_trip(s, kind, format, &seed);
   }
   assert_int_equal(formats, 19);
}

SCENE_TEST(a_clear_has_each_formats_bits)
{
   static const struct {
      enum gallite_format format;
      uint32_t bits, mask;
   } cases[] = {
      { GALLITE_FORMAT_R8G8B8A8_UNORM, 0xff0000ff, ~0u },
      { GALLITE_FORMAT_B8G8R8A8_UNORM, 0xffff0000, ~0u },
      { GALLITE_FORMAT_B8G8R8X8_UNORM, 0x00ff0000, 0xffffff },
      { GALLITE_FORMAT_B5G6R5_UNORM, 0xf800, ~0u },
      { GALLITE_FORMAT_B5G5R5A1_UNORM, 0xfc00, ~0u },
      { GALLITE_FORMAT_B4G4R4A4_UNORM, 0xff00, ~0u },
      { GALLITE_FORMAT_Z16_UNORM, 0x3333, ~0u },
      { GALLITE_FORMAT_Z24_UNORM_S8_UINT, 0x5a333333, ~0u },
      { GALLITE_FORMAT_S8_UINT_Z24_UNORM, 0x3333335a, ~0u },
   };
   for (unsigned i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
      struct gallite_surface surface = { create_2d(s, cases[i].format, 5, 5, NULL) };
      bool is_color =
         gallite_screen_format_uses(s->screen, cases[i].format) & GALLITE_USE_COLOR_BUFFER;
      OK(gallite_set_framebuffer(s->pipe, &surface, is_color, is_color ? NULL : &surface));
      OK(gallite_clear(s->pipe, EVERY_BUFFER, (const float[]){ 2, -1, 0, 1 }, 0.2, 0x5a));

      uint32_t bits = 0;
      OK(gallite_resource_read(surface.texture, 0, &(struct gallite_box){ 4, 4, 0, 1, 1, 1 }, &bits,
                               0, 0));
      assert_int_equal(bits & cases[i].mask, cases[i].bits);
      gallite_resource_destroy(surface.texture);
   }
}

static void draw_column(const struct scene *s, uint32_t x)
{
   bind_state(s, gallite_rasterizer_create(s->screen,
                                           &(struct gallite_rasterizer_state){ .scissor = true }));
   gallite_set_scissor(s->pipe, &(struct gallite_rect){ x, 0, x + 1, SIZE });
   draw_rectangle(s);
}

SCENE_TEST(a_draw_does_not_see_a_later_write)
{
   bind_shader(s, GALLITE_STAGE_FRAGMENT,
               "DCL OUT[0], COLOR\nDCL SAMP[0]\nDCL CONST[0]\nTEX OUT[0], CONST[0], SAMP[0], 2D");
   struct gallite_resource *texture = create_2d(s, GALLITE_FORMAT_R8G8B8A8_UNORM, 2, 1, NULL);
   OK(gallite_set_view(s->pipe, GALLITE_STAGE_FRAGMENT, 0, &(struct gallite_view){ texture }));

   /* By turns, the write is of the whole texture and of a part. */
   for (uint32_t x = 0; x < 6; x++) {
      const uint32_t texels[2] = { 0x10203040 * (x + 1) };
      OK(gallite_resource_write(texture, 0, &(struct gallite_box){ 0, 0, 0, 1 + x % 2, 1, 1 },
                                texels, 0, 0));
      draw_column(s, x);
   }
   gallite_resource_destroy(texture);
   for (uint32_t x = 0; x < 6; x++)
      expect_pixel(x, 3, 0x10203040 * (x + 1));
}

SCENE_TEST(a_draw_does_not_see_later_vertices)
{
   struct gallite_resource *buffer = create(s, (struct gallite_resource_info){ .width = 32 });
   OK(gallite_set_vertex_buffers(s->pipe, &(struct gallite_vertex_buffer){ buffer, 0, 8 }, 1));
   for (int half = 0; half < 2; half++) {
      const float left = (float)half - 1,
                  corners[] = { left, -1, left + 1, -1, left, 1, left + 1, 1 };
      OK(gallite_resource_write(buffer, 0, &(struct gallite_box){ .width = 32 }, corners, 0, 0));
      set_color(s, 1, (float)half, 0, 0);
      draw_rectangle(s);
   }
   gallite_resource_destroy(buffer);
   expect_pixel(SIZE / 2 - 1, 0, 0xff);
   expect_pixel(SIZE / 2, 0, 0xffff);
}

SCENE_TEST(a_slice_can_be_drawn_to)
{
   struct gallite_resource *volume =
      create(s, (struct gallite_resource_info){ GALLITE_TEXTURE_3D, GALLITE_FORMAT_R8G8B8A8_UNORM,
                                                4, 2, 4, 1 });
   OK(gallite_set_framebuffer(s->pipe, &(struct gallite_surface){ volume, .level = 1, 1 }, 1,
                              NULL));
   OK(gallite_clear(s->pipe, GALLITE_CLEAR_COLOR, (const float[]){ 0, 1, 0, 0 }, 0, 0));
   set_color(s, 1, 0, 0, 0);
   draw_column(s, 1);

   uint32_t texels[4];
   OK(gallite_resource_read(volume, 1, &(struct gallite_box){ 0, 0, 0, 2, 1, 2 }, texels, 8, 8));
   assert_memory_equal(texels, ((const uint32_t[]){ 0, 0, 0xff00, 0xff }), sizeof(texels));
   gallite_resource_destroy(volume);
}

SCENE_TEST(fences_follow_the_work)
{
   uint64_t last = 0, fence;
   for (int frame = 0; frame < 10; frame++, last = fence) {
      set_color(s, (float)frame / 255, 0, 0, 0);
      draw_rectangle(s);
      assert_false(gallite_fence_wait(s->screen, last + 1, 0));
      OK(gallite_flush(s->screen, &fence));
      assert_true(fence > last);
   }
   assert_true(gallite_fence_wait(s->screen, fence, UINT64_MAX));
   assert_true(gallite_fence_wait(s->screen, 1, 0));
   assert_int_equal(pixel_at(s, 0, 0), 9);
}

SCENE_TEST(a_copy_may_overlap)
{
   uint8_t texels[] = { 1, 2, 3, 4, 5 };
   struct gallite_resource *texture = create_2d(s, GALLITE_FORMAT_A8_UNORM, 5, 1, texels);
   OK(gallite_copy(&(struct gallite_region){ texture, .box.x = 1 },
                   &(struct gallite_region){ texture, .box = { 0, 0, 0, 3, 1, 1 } }));
   OK(gallite_resource_read(texture, 0, &(struct gallite_box){ 0, 0, 0, 5, 1, 1 }, texels, 0, 0));
   assert_memory_equal(texels, "\1\1\2\3\5", 5);
   gallite_resource_destroy(texture);
}

/* The first size is the CPU's, and the second the GPU's. */
SCENE_TEST(a_blit_mirrors_scales_converts_and_is_cut)
{
   static const uint32_t quarters[] = { 0xff0000ff, 0xff00ff00, 0xffff0000, 0x00ffffff };
   for (int32_t size = 8; size <= 128; size *= 16) {
      struct gallite_resource *from = create_2d(s, GALLITE_FORMAT_B8G8R8A8_UNORM, 2, 2, quarters);
      gallite_resource_destroy(s->color);
      s->color = create_2d(s, GALLITE_FORMAT_R8G8B8A8_UNORM, size, size, NULL);
      OK(gallite_blit(&(struct gallite_blit_info){
         { s->color, .box = { 0, -size, 0, size, 3 * size, 1 } },
         { from, .box = { 2, 0, 0, -2, 2, 1 } },
         GALLITE_CHANNEL_RGBA & ~GALLITE_CHANNEL_A,
         .has_scissor = true,
         .scissor = { 1, 0, 1000, 1000 },
      }));
      gallite_resource_destroy(from);

      expect_pixel(0, 0, 0);
      expect_pixel(1, 0, 0x00ff00);
      expect_pixel(size / 2, size / 2 - 1, 0xff0000);
      expect_pixel(size / 2 - 1, size / 2, 0xffffff);
      expect_pixel(size - 1, size - 1, 0x0000ff);
   }
}

SCENE_TEST(a_blit_of_depth_keeps_the_stencil)
{
   struct gallite_resource *from =
      create_2d(s, GALLITE_FORMAT_Z16_UNORM, 1, 1, &(uint16_t){ 0x3333 });
   const struct gallite_box texel = { 0, 0, 0, 1, 1, 1 };
   uint32_t bits;
   OK(gallite_clear(s->pipe, GALLITE_CLEAR_STENCIL, NULL, 0, 0x77));
   OK(gallite_blit(&(struct gallite_blit_info){ { s->depth, .box = texel },
                                                { from, .box = texel },
                                                GALLITE_CHANNEL_DEPTH | GALLITE_CHANNEL_STENCIL }));
   OK(gallite_resource_read(s->depth, 0, &texel, &bits, 0, 0));
   assert_int_equal(bits, 0x77333333);
   gallite_resource_destroy(from);
}

SCENE_TEST(mipmaps_average_depth)
{
   struct gallite_resource *texture =
      create(s, (struct gallite_resource_info){ GALLITE_TEXTURE_1D, GALLITE_FORMAT_Z16_UNORM, 2,
                                                .last_level = 1 });
   uint16_t depths[] = { 100, 300 };
   OK(gallite_resource_write(texture, 0, &(struct gallite_box){ 0, 0, 0, 2, 1, 1 }, depths, 0, 0));
   OK(gallite_generate_mipmaps(texture));
   OK(gallite_resource_read(texture, 1, &(struct gallite_box){ 0, 0, 0, 1, 1, 1 }, depths, 0, 0));
   assert_int_equal(depths[0], 200);
   gallite_resource_destroy(texture);
}

SCENE_TEST(mipmaps_average_light)
{
   static const uint32_t texels[8] = { ~0u, ~0u, ~0u, ~0u };
   for (int srgb = 0; srgb < 2; srgb++) {
      struct gallite_resource *texture = create(
         s, (struct gallite_resource_info){
               GALLITE_TEXTURE_3D,
               srgb ? GALLITE_FORMAT_R8G8B8A8_SRGB : GALLITE_FORMAT_R8G8B8A8_UNORM, 2, 2, 2, 1 });
      uint32_t mean;
      OK(gallite_resource_write(texture, 0, &(struct gallite_box){ 0, 0, 0, 2, 2, 2 }, texels, 8,
                                16));
      OK(gallite_generate_mipmaps(texture));
      OK(gallite_resource_read(texture, 1, &(struct gallite_box){ 0, 0, 0, 1, 1, 1 }, &mean, 0, 0));
      assert_int_equal(mean, srgb ? 0x80bcbcbc : 0x80808080);
      gallite_resource_destroy(texture);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      IN_SCENE(every_texture_keeps_its_bits),
      IN_SCENE(a_clear_has_each_formats_bits),
      IN_SCENE(a_draw_does_not_see_a_later_write),
      IN_SCENE(a_draw_does_not_see_later_vertices),
      IN_SCENE(a_slice_can_be_drawn_to),
      IN_SCENE(fences_follow_the_work),
      IN_SCENE(a_copy_may_overlap),
      IN_SCENE(a_blit_mirrors_scales_converts_and_is_cut),
      IN_SCENE(a_blit_of_depth_keeps_the_stencil),
      IN_SCENE(mipmaps_average_depth),
      IN_SCENE(mipmaps_average_light),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
