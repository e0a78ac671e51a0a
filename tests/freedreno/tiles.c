/* Tiles and bins must not show. The chips have different sizes of GMEM, and the a220 does not bin,
 * so each is the others' reference. */
#include "rig.h"

#include "check/random.h"

struct target {
   int32_t width, height;
   enum gallite_format color, depth;
};

static const char vertex_shader[] = "attribute vec4 position; varying vec4 v;\n"
                                    "void main() { gl_Position = v = position; }";
static const char fragment_shader[] =
   "varying vec4 v;\n"
   "void main() { gl_FragColor = vec4(fract(gl_FragCoord.xy / 37.0), fract(v.z), 0.7); }";

/* Primitives of all sizes; the last few reach behind the eye. */
static void draw_some(struct rig *rig, struct check_random *random,
                      enum gallite_primitive primitive)
{
   enum { COUNT = 60, BEHIND = 12 };
   float positions[COUNT][4], centre[3];
   for (unsigned i = 0; i < COUNT; i++) {
      float reach = i % 12 < 3 ? 0.6f : 0.1f, w = check_random_between(random, 1, 4);
      if (i >= COUNT - BEHIND && i % 3 == 2)
         w = -w;
      for (unsigned axis = 0; axis < 3; axis++) {
         if (i % 3 == 0)
            centre[axis] = check_random_between(random, -0.9f, 0.9f);
         positions[i][axis] = (centre[axis] + check_random_between(random, -reach, reach)) * w;
      }
      positions[i][3] = w;
      if (w < 0)
         positions[i][2] = 1.1f * w;
   }
   OK(draw(rig, primitive, (const float *)positions, COUNT));
}

/* Three batches: one cleared, one restored but for the stencil, and one that damages a part. */
static void draw_scene(struct rig *rig)
{
   struct check_random random = { 6 };
   const struct gallite_blend_equation over = { GALLITE_BLEND_ADD, GALLITE_FACTOR_SRC_ALPHA,
                                                GALLITE_FACTOR_INV_SRC_ALPHA };
   use_shaders(rig, vertex_shader, fragment_shader);
   bind(rig, gallite_blend_create(
                rig->screen, &(struct gallite_blend_state){ true, over, over, .channels = 15 }));
   bind(rig, gallite_depth_stencil_alpha_create(
                rig->screen, &(struct gallite_depth_stencil_alpha_state){
                                true,
                                true,
                                GALLITE_COMPARE_LESS,
                                { true, GALLITE_COMPARE_ALWAYS, GALLITE_STENCIL_KEEP,
                                  GALLITE_STENCIL_INVERT, GALLITE_STENCIL_INCREMENT, 255, 255 } }));

   const float background[] = { 0, 1, 0, 1 };
   OK(gallite_clear(rig->pipe, ~0u, background, 1, 3));
   draw_some(rig, &random, GALLITE_TRIANGLES);
   draw_some(rig, &random, GALLITE_LINES);
   draw_some(rig, &random, GALLITE_TRIANGLES);
   OK(gallite_flush(rig->screen, NULL));

   OK(gallite_clear(rig->pipe, GALLITE_CLEAR_STENCIL, background, 0, 9));
   draw_some(rig, &random, GALLITE_TRIANGLES);
   bind(rig, gallite_rasterizer_create(rig->screen,
                                       &(struct gallite_rasterizer_state){ .line_width = 5 }));
   draw_some(rig, &random, GALLITE_LINES);
   OK(gallite_flush(rig->screen, NULL));

   bind(rig, gallite_rasterizer_create(rig->screen,
                                       &(struct gallite_rasterizer_state){ .scissor = true }));
   gallite_set_scissor(rig->pipe, &(struct gallite_rect){ 71, 45, 203, 170 });
   draw_some(rig, &random, GALLITE_TRIANGLE_STRIP);
}

static void render(const char *chip, const struct target *target, uint8_t *surfaces[2])
{
   struct rig rig;
   open_rig(&rig, chip, target->width, target->height, target->color, target->depth);
   draw_scene(&rig);
   surfaces[0] = read_back(&rig, rig.color, target->color);
   surfaces[1] = read_back(&rig, rig.depth, target->depth);
   close_rig(&rig);
}

static void assert_chips_agree(const struct target *target)
{
   size_t pixels = (size_t)target->width * target->height;
   const size_t sizes[] = { gallite_format_size(target->color),
                            gallite_format_size(target->depth) };
   uint8_t *wanted[2], *found[2][2];
   render("a220", target, wanted);
   render("a200", target, found[0]);
   render("a201", target, found[1]);

   for (unsigned i = 0; i < 2; i++) {
      size_t changes = 0;
      for (const uint8_t *p = wanted[i] + sizes[i]; p < wanted[i] + pixels * sizes[i];
           p += sizes[i])
         changes += memcmp(p, p - sizes[i], sizes[i]) != 0;
      assert_true(changes > pixels / 10);
      for (unsigned chip = 0; chip < 2; chip++) {
         assert_true(memcmp(found[chip][i], wanted[i], pixels * sizes[i]) == 0);
         free(found[chip][i]);
      }
      free(wanted[i]);
   }
}

/* Each of these just fits the a220's 512 KiB. */
TEST(many_tiles_give_the_pixels_of_one)
{
   assert_chips_agree(&(struct target){ 256, 256, GALLITE_FORMAT_B8G8R8A8_UNORM,
                                        GALLITE_FORMAT_S8_UINT_Z24_UNORM });
   assert_chips_agree(
      &(struct target){ 411, 283, GALLITE_FORMAT_B5G6R5_UNORM, GALLITE_FORMAT_Z16_UNORM });
}

/* On an a201 this has more tiles than there are bins. */
TEST(a_large_target_is_the_same_however_it_is_divided)
{
   assert_chips_agree(&(struct target){ 1001, 603, GALLITE_FORMAT_R8G8B8A8_UNORM,
                                        GALLITE_FORMAT_S8_UINT_Z24_UNORM });
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(many_tiles_give_the_pixels_of_one),
      cmocka_unit_test(a_large_target_is_the_same_however_it_is_divided),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
