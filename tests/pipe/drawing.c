/* Draws: variants, the state that is built into them, and queries. */
#include "pipe/common/screen.h"
#include "scene.h"

#include <math.h>
#include <stdio.h>

SCENE_TEST(the_alpha_test_has_every_comparison)
{
   for (unsigned compare = 0; compare <= GALLITE_COMPARE_ALWAYS; compare++) {
      const struct gallite_depth_stencil_alpha_state tests = { .alpha_test = true,
                                                               .alpha_compare = compare,
                                                               .alpha_reference = 0.5f };
      bind_state(s, gallite_depth_stencil_alpha_create(s->screen, &tests));
      for (unsigned relation = 0; relation < 3; relation++) {
         OK(gallite_clear(s->pipe, GALLITE_CLEAR_COLOR, (const float[4]){ 0 }, 0, 0));
         set_color(s, 1, 0, 0, (float)(relation + 1) / 4);
         draw_rectangle(s);
         assert_int_equal(pixel_at(s, 0, 0) & 1, compare >> relation & 1);
      }
   }
}

SCENE_TEST(the_stipple_follows_rows_and_columns)
{
   uint32_t rows[32] = { [2] = 1u << (31 - 5) };
   gallite_set_polygon_stipple(s->pipe, rows);
   bind_state(s, gallite_rasterizer_create(
                    s->screen, &(struct gallite_rasterizer_state){ .polygon_stipple = true }));
   set_color(s, 1, 1, 1, 1);
   draw_rectangle(s);
   for (int32_t i = 0; i < SIZE * SIZE; i++)
      expect_pixel(i % SIZE, i / SIZE, i == 2 * SIZE + 5 ? ~0u : 0);
}

SCENE_TEST(a_smooth_point_is_a_disc)
{
   const struct gallite_rasterizer_state smooth = { .point_size = SIZE, .smooth_points = true };
   bind_state(s, gallite_rasterizer_create(s->screen, &smooth));
   OK(gallite_set_vertex_buffers(s->pipe, NULL, 0));
   set_color(s, 1, 0, 0, 1);
   OK(gallite_draw(s->pipe, &(struct gallite_draw_info){ GALLITE_POINTS, .count = 1 }));

   double area = 0;
   for (int32_t i = 0; i < SIZE * SIZE; i++)
      area += (pixel_at(s, i % SIZE, i / SIZE) >> 24) / 255.0;
   assert_float_equal(area, M_PI * SIZE * SIZE / 4, 1);
   expect_pixel(0, 0, 0);
}

SCENE_TEST(a_second_colour_buffer_mirrors_the_first)
{
   struct gallite_resource *first = s->color,
                           *second = create(s, (struct gallite_resource_info){
                                                  GALLITE_TEXTURE_2D, GALLITE_FORMAT_R8G8B8A8_UNORM,
                                                  SIZE, SIZE });
   OK(gallite_set_framebuffer(s->pipe, (struct gallite_surface[]){ { first }, { second } }, 2,
                              &(struct gallite_surface){ s->depth }));
   OK(gallite_clear(s->pipe, EVERY_BUFFER, (const float[4]){ 0, 0, 1, 1 }, 1, 0));

   /* Only a pixel's first fragment passes, so neither buffer may use up the other's turn. */
   const struct gallite_depth_stencil_alpha_state tests = { .depth_test = true,
                                                            .depth_write = true,
                                                            .depth_compare = GALLITE_COMPARE_LESS };
   bind_state(s, gallite_depth_stencil_alpha_create(s->screen, &tests));
   bind_state(s, gallite_rasterizer_create(s->screen,
                                           &(struct gallite_rasterizer_state){ .scissor = true }));
   for (uint32_t i = 0; i < 2; i++) {
      gallite_set_scissor(s->pipe, &(struct gallite_rect){ 0, 0, i + 1, 1 });
      set_color(s, (float)!i, (float)i, 0, 1);
      draw_rectangle(s);
   }
   for (unsigned i = 0; i < 2; i++) {
      s->color = i ? first : second;
      expect_pixel(0, 0, 0xff0000ff);
      expect_pixel(1, 0, 0xff00ff00);
      expect_pixel(2, 0, 0xffff0000);
   }
   gallite_resource_destroy(second);
}

SCENE_TEST(variants_are_shared_and_bounded)
{
   const struct pipe_variants *variants = &s->screen->variants;
   uint64_t compiles[3];
   for (unsigned round = 0; round < 2; round++) {
      bind_shader(s, GALLITE_STAGE_FRAGMENT,
                  "DCL OUT[0], COLOR\nDCL CONST[0]\nRCP OUT[0], CONST[0].xxxx");
      set_color(s, (float)round + 2, 0, 0, 0);
      draw_rectangle(s);
      expect_pixel(0, 0, round ? 0x55555555 : 0x80808080);
      compiles[round] = variants->compiles;
   }
   assert_true(compiles[0] && compiles[1] == compiles[0]);

   /* The batch still needs the code of those that are dropped. */
   bind_state(s, gallite_rasterizer_create(s->screen,
                                           &(struct gallite_rasterizer_state){ .scissor = true }));
   for (uint32_t i = 0; i < PIPE_MAX_VARIANTS + 50; i++) {
      char text[100];
      snprintf(text, sizeof(text),
               "DCL OUT[0], COLOR\nIMM[0] FLT32 {1, 0, 0, -%u}\nMOV OUT[0], IMM[0]", i);
      bind_shader(s, GALLITE_STAGE_FRAGMENT, text);
      gallite_set_scissor(s->pipe, &(struct gallite_rect){ !!i, 0, 1 + !!i, 1 });
      draw_rectangle(s);
   }
   expect_pixel(0, 0, 0xff);
   assert_int_equal(variants->count, PIPE_MAX_VARIANTS);
}

SCENE_TEST(glsl_has_names_and_initializers)
{
   static const char text[] =
      "#version 120\n"
      "uniform vec2 given; uniform float kept = 0.2; uniform sampler2D a, b;\n"
      "void main() { gl_FragColor = vec4(given, kept,\n"
      "   texture2D(a, given).x + texture2D(b, given).w); }";
   struct gallite_shader *shader = gallite_shader_create(
      s->screen, GALLITE_STAGE_FRAGMENT,
      &(struct gallite_source){ .bytes = text, sizeof(text) - 1 }, 1, NULL, 0);
   scene_check(s, shader, text);
   assert_int_equal(gallite_shader_find(shader, GALLITE_BINDING_CONSTANT, "given"), 0);
   assert_int_equal(gallite_shader_find(shader, GALLITE_BINDING_CONSTANT, "kept"), 1);
   assert_int_equal(gallite_shader_find(shader, GALLITE_BINDING_TEXTURE, "b"), 1);
   assert_int_equal(gallite_shader_find(shader, GALLITE_BINDING_TEXTURE, "kept"), -1);
   OK(gallite_bind_shader(s->pipe, GALLITE_STAGE_FRAGMENT, shader));
   gallite_shader_destroy(shader);

   set_color(s, 1, 0, 1, 1);
   draw_rectangle(s);
   expect_pixel(0, 0, 0xff3300ff);
}

SCENE_TEST(indices_may_lie_far_apart)
{
   static const uint32_t indices[] = { 7, 1, 2, 3, 77, 4, 2, UINT32_MAX - 5 };
   struct gallite_draw_info draw = {
      GALLITE_TRIANGLE_FAN, 1, 7, .index_size = 4, .index_bias = -1, .restarts = true,
      .restart_index = 77
   };
   draw.indices = create_buffer(s, indices, sizeof(indices));
   set_color(s, 1, 1, 1, 1);
   OK(gallite_draw(s->pipe, &draw));
   gallite_resource_destroy(draw.indices);

   /* The vertex outside the buffer is at the centre. */
   expect_pixel(1, SIZE / 2, ~0u);
   expect_pixel(SIZE - 2, SIZE / 2, ~0u);
   expect_pixel(SIZE / 2, SIZE - 2, 0);
}

static uint64_t count_samples(const struct scene *s, enum gallite_query_kind kind,
                              uint32_t instances)
{
   struct gallite_query *query = gallite_query_create(s->pipe, kind);
   uint64_t result;
   OK(gallite_query_begin(query));
   OK(gallite_draw(s->pipe, &(struct gallite_draw_info){ GALLITE_TRIANGLE_STRIP, .count = 4,
                                                         .instances = instances }));
   OK(gallite_query_end(query));
   OK(gallite_query_result(query, &result));
   gallite_query_destroy(query);
   return result;
}

SCENE_TEST(queries_count_what_passes)
{
   set_color(s, 1, 0, 0, 1);
   assert_int_equal(count_samples(s, GALLITE_QUERY_SAMPLES_PASSED, 300), 300 * SIZE * SIZE);
   assert_int_equal(count_samples(s, GALLITE_QUERY_ANY_SAMPLE_PASSED, 1), 1);

   /* Only the first instance passes, and then nothing does. */
   const struct gallite_depth_stencil_alpha_state less = { true, true, GALLITE_COMPARE_LESS };
   bind_state(s, gallite_depth_stencil_alpha_create(s->screen, &less));
   bind_state(s, gallite_rasterizer_create(s->screen,
                                           &(struct gallite_rasterizer_state){ .scissor = true }));
   gallite_set_scissor(s->pipe, &(struct gallite_rect){ 2, 3, 7, 6 });
   OK(gallite_clear(s->pipe, EVERY_BUFFER, (const float[4]){ 0 }, 1, 0));
   assert_int_equal(count_samples(s, GALLITE_QUERY_SAMPLES_PASSED, 3), 5 * 3);
   expect_pixel(2, 3, 0xff0000ff);
   assert_int_equal(count_samples(s, GALLITE_QUERY_ANY_SAMPLE_PASSED, 1), 0);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      IN_SCENE(the_alpha_test_has_every_comparison),
      IN_SCENE(the_stipple_follows_rows_and_columns),
      IN_SCENE(a_smooth_point_is_a_disc),
      IN_SCENE(a_second_colour_buffer_mirrors_the_first),
      IN_SCENE(variants_are_shared_and_bounded),
      IN_SCENE(glsl_has_names_and_initializers),
      IN_SCENE(indices_may_lie_far_apart),
      IN_SCENE(queries_count_what_passes),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
