/* Coverage against pictures and a plain edge test, and interpolation against worked values. */
#include "values.h"

#include "model/common/assembly.h"
#include "model/common/raster.h"

#define SIZE 32

static const struct raster_rect everything = { 0, 0, SIZE, SIZE };
static const struct raster_state in_pixels = {
   { -INFINITY, -INFINITY, 0 }, { INFINITY, INFINITY, 1 }, { 1, 1, 1 }, { 0 }, 4
};
static const struct raster_state in_clip_space = { { -1, -1, -1 },
                                                   { 1, 1, 1 },
                                                   { SIZE / 2.0f, SIZE / 2.0f, 0.5f },
                                                   { SIZE / 2.0f, SIZE / 2.0f, 0.5f },
                                                   4 };

#define VERTICES(...) ((const struct raster_vertex[]){ __VA_ARGS__ })
#define AT(x, y) \
   {             \
      x, y, 0, 1 \
   }

struct picture {
   unsigned hits[SIZE][SIZE];
   float4 values[SIZE][SIZE]; /* z, q and the two weights */
};

static void paint(struct picture *picture, const struct raster_primitive *p,
                  struct raster_rect bounds)
{
   struct raster_quad quad;
   for (struct raster_walk walk = raster_begin(p, bounds); raster_next(&walk, &quad);) {
      assert_true(quad.covered && quad.x % 2 == 0 && quad.y % 2 == 0);
      gir_for_each_bit (t, quad.covered) {
         int x = quad.x + (int)(t & 1), y = quad.y + (int)(t >> 1);
         assert_true(x >= bounds.x0 && x < bounds.x1 && y >= bounds.y0 && y < bounds.y1);
         picture->hits[y][x]++;
         picture->values[y][x] =
            (float4){ quad.z[t], quad.q[t], quad.weights[0][t], quad.weights[1][t] };
      }
   }
}

static struct picture picture_of(const struct raster_primitive *p)
{
   struct picture picture = { 0 };
   paint(&picture, p, everything);
   return picture;
}

/* Rows end in '/', and what they leave out is not covered. */
static void assert_covers(const struct raster_primitive *p, const char *rows)
{
   struct picture picture = picture_of(p), wanted = { 0 };
   for (unsigned x = 0, y = 0; *rows; rows++) {
      wanted.hits[y][x] = *rows == '#';
      y += *rows == '/';
      x = *rows == '/' ? 0 : x + 1;
   }
   assert_memory_equal(picture.hits, wanted.hits, sizeof(wanted.hits));
}

TEST(ties_go_to_top_and_left_edges)
{
   struct raster_primitive p;
   assert_true(raster_triangle(&p, &in_pixels, VERTICES(AT(0.5, 0.5), AT(3.5, 0.5), AT(3.5, 3.5))));
   assert_true(p.positive);
   assert_covers(&p, "###/.##/..#/");
   assert_true(raster_triangle(&p, &in_pixels, VERTICES(AT(0.5, 0.5), AT(0.5, 3.5), AT(3.5, 3.5))));
   assert_false(p.positive);
   assert_covers(&p, "/#/##/");
   assert_false(raster_triangle(&p, &in_pixels, VERTICES(AT(0, 0), AT(4, 4), AT(8, 8))));
}

TEST(corners_snap_to_the_nearest_sixteenth)
{
   struct raster_primitive p;
   assert_true(raster_rectangle(&p, &in_pixels, VERTICES(AT(0.53, 0), AT(2.54, 0), AT(0.53, 1))));
   assert_covers(&p, "###/");
}

/* For corners in sixteenths that go round with a positive area. */
static bool is_inside(const int corners[3][2], int x, int y)
{
   bool inside = true;
   for (unsigned i = 0; i < 3; i++) {
      const int *a = corners[i], *b = corners[(i + 1) % 3];
      int side = (b[0] - a[0]) * (16 * y + 8 - a[1]) - (b[1] - a[1]) * (16 * x + 8 - a[0]);
      bool top_or_left = b[1] < a[1] || (b[1] == a[1] && b[0] > a[0]);
      inside &= side > 0 || (side == 0 && top_or_left);
   }
   return inside;
}

TEST(coverage_is_that_of_three_edge_tests)
{
   uint32_t seed = 1, covered = 0;
   for (unsigned round = 0; round < 1000; round++) {
      int corners[3][2], grid = round % 2 ? 8 : 1;
      struct raster_vertex vertices[3];
      for (unsigned i = 0; i < 3; i++) {
         corners[i][0] = (int)random_below(&seed, 640 / grid) * grid - 64;
         corners[i][1] = (int)random_below(&seed, 640 / grid) * grid - 64;
         vertices[i] = (struct raster_vertex)AT(corners[i][0] / 16.0, corners[i][1] / 16.0);
      }
      struct raster_primitive p;
      struct picture picture = { 0 };
      if (raster_triangle(&p, &in_pixels, vertices) && p.positive)
         picture = picture_of(&p);
      for (int i = 0; i < SIZE * SIZE; i++) {
         assert_int_equal(picture.hits[i / SIZE][i % SIZE],
                          is_inside((const int(*)[2])corners, i % SIZE, i / SIZE));
         covered += picture.hits[i / SIZE][i % SIZE];
      }
   }
   assert_true(covered > 10000);
}

/* A jittered grid that overhangs the viewport on every side, with a different w at each vertex. */
TEST(a_clipped_mesh_covers_each_pixel_once)
{
   enum { CELLS = 5 };
   uint32_t seed = 2;
   for (unsigned round = 0; round < 200; round++) {
      struct raster_vertex grid[CELLS + 1][CELLS + 1];
      for (int row = 0; row <= CELLS; row++) {
         for (int column = 0; column <= CELLS; column++) {
            double w = 0.1 + random_below(&seed, 1000) / 100.0;
            double x = column * 0.6 - 1.6 + random_below(&seed, 1000) / 5000.0;
            double y = row * 0.6 - 1.6 + random_below(&seed, 1000) / 5000.0;
            grid[row][column] = (struct raster_vertex){ x * w, y * w, 0, w };
         }
      }
      struct picture picture = { 0 };
      for (unsigned i = 0; i < 2 * CELLS * CELLS; i++) {
         unsigned row = i / 2 / CELLS, column = i / 2 % CELLS, half = i % 2;
         struct raster_primitive p;
         if (raster_triangle(&p, &in_clip_space,
                             VERTICES(grid[row][column], grid[row + 1][column + 1],
                                      grid[row + half][column + !half])))
            paint(&picture, &p, (struct raster_rect){ -9, -9, 99, 99 });
      }
      for (unsigned i = 0; i < SIZE * SIZE; i++)
         assert_int_equal(picture.hits[i / SIZE][i % SIZE], 1);
   }
}

/* At (4.5, 2.5) the weights on the screen are 1/4, 1/2 and 1/4; over w they are 1/4, 1/4 and 1/16.
 */
TEST(weights_have_perspective_and_depth_has_none)
{
   struct raster_primitive p;
   assert_true(raster_triangle(&p, &in_pixels,
                               VERTICES(raster_unproject(0.5f, 0.5f, 0, 1),
                                        raster_unproject(8.5f, 0.5f, 0.5f, 0.5f),
                                        raster_unproject(0.5f, 8.5f, 1, 0.25f))));
   assert_near(picture_of(&p).values[2][4], 0.5f, 9 / 16.0f, 4 / 9.0f, 1 / 9.0f);
   raster_offset_depth(&p, 2, 0.125);
   assert_near(picture_of(&p).values[2][4], 0.875f, 9 / 16.0f, 4 / 9.0f, 1 / 9.0f);
}

/* The floor y = -1, from w = 4 in front of the eye to w = -4 behind. Row 7 sees it at w = 32/17. */
TEST(a_vertex_may_be_behind_the_eye)
{
   struct raster_primitive p;
   assert_true(raster_triangle(&p, &in_clip_space,
                               VERTICES({ -100, -1, 0, 4 }, { 100, -1, 0, 4 }, { 0, -1, 0, -4 })));
   struct picture picture = picture_of(&p);
   for (unsigned i = 0; i < SIZE * SIZE; i++)
      assert_int_equal(picture.hits[i / SIZE][i % SIZE], i / SIZE < 12);
   float w = 32 / 17.0f, third = (4 - w) / 8;
   assert_near(picture.values[7][16], 0.5f, 1 / w, (1 - third + w / 32 / 100) / 2, third);
}

TEST(depth_clips_and_the_planes_themselves_are_inside)
{
   struct raster_primitive p;
   assert_true(raster_rectangle(&p, &in_pixels,
                                VERTICES({ 0, 0, -0.5, 1 }, { 8, 0, 1.5, 1 }, { 0, 1, -0.5, 1 })));
   assert_covers(&p, "..####/");

   struct raster_state flat = in_clip_space;
   flat.scale[2] = 0;
   flat.offset[2] = 0x123457 / (float)0xffffff;
   assert_true(
      raster_rectangle(&p, &flat, VERTICES({ -1, 1, 1, 1 }, { 1, 1, 1, 1 }, { -1, -1, 1, 1 })));
   struct picture picture = picture_of(&p);
   for (unsigned i = 0; i < SIZE * SIZE; i++)
      assert_true(picture.values[i / SIZE][i % SIZE][0] == flat.offset[2]);
}

TEST(lines_draw_the_diamonds_that_they_leave)
{
   static const struct {
      struct raster_vertex ends[2];
      float width;
      const char *rows;
   } cases[] = {
      { { AT(0.5, 0.5), AT(4.5, 0.5) }, 1, "####/" },
      { { AT(4.5, 0.5), AT(0.5, 0.5) }, 1, ".####/" },
      { { AT(0.75, 0.5), AT(2.75, 0.5) }, 1, "##/" },
      { { AT(0.5, 0.5), AT(6.5, 2.5) }, 1, "##/..###/.....#/" },
      { { AT(1.5, 3.5), AT(1.5, 0.5) }, 0.2f, "/.#/.#/.#/" },
      { { AT(0.5, 1.5), AT(3.5, 2.5) }, 3.3f, "##/###/###/..#/" },
   };
   struct raster_primitive p;
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      assert_true(raster_line(&p, &in_pixels, cases[i].ends, cases[i].width));
      assert_covers(&p, cases[i].rows);
   }
   assert_false(raster_line(&p, &in_pixels, VERTICES(AT(0.4, 0.5), AT(0.6, 0.5)), 1));
}

TEST(a_clipped_line_keeps_its_weights)
{
   struct raster_primitive p;
   assert_true(raster_line(
      &p, &in_pixels,
      VERTICES(raster_unproject(0.5f, 0.5f, -1, 1), raster_unproject(8.5f, 0.5f, 1, 0.5f)), 1));
   assert_covers(&p, "....####/");
   assert_near(picture_of(&p).values[0][6], 0.5f, 0.625f, 0.6f, 0);
}

TEST(points_are_squares_clipped_by_their_centres)
{
   struct raster_primitive p;
   assert_true(raster_point(&p, &in_pixels, VERTICES({ 6, 4, 0.5, 2 }), 4, 2));
   assert_covers(&p, "/.####/.####/");
   assert_near(picture_of(&p).values[2][1], 0.25f, 0.5f, 0.125f, 0.75f);
   assert_false(raster_point(&p, &in_clip_space, VERTICES(AT(1.01, 0)), 9, 9));
}

TEST(any_input_is_safe_and_tiles_change_nothing)
{
   uint32_t seed = 3, drawn = 0;
   for (unsigned round = 0; round < 40000; round++) {
      struct raster_state s = in_clip_space;
      struct raster_vertex v[3];
      float floats[12];
      for (unsigned i = 0; i < 12; i++)
         floats[i] = hostile_float(&seed);
      for (unsigned i = 0; i < 3; i++)
         v[i] = (struct raster_vertex){ floats[i], floats[3 + i], floats[6 + i], floats[9 + i] };
      if (round % 5 == 0)
         (round % 3 ? s.scale : s.offset)[round / 5 % 3] = hostile_float(&seed);
      if (round % 7 == 0)
         s.max[0] = s.max[1] = INFINITY;

      struct raster_primitive p;
      float size = hostile_float(&seed);
      if (!(round % 4 == 0   ? raster_point(&p, &s, v, size, size)
            : round % 4 == 1 ? raster_line(&p, &s, v, size)
            : round % 4 == 2 ? raster_triangle(&p, &s, v)
                             : raster_rectangle(&p, &s, v)))
         continue;
      struct picture whole = picture_of(&p), tiled = { 0 };
      paint(&tiled, &p, (struct raster_rect){ 0, 0, 13, 7 });
      paint(&tiled, &p, (struct raster_rect){ 13, 0, SIZE, 7 });
      paint(&tiled, &p, (struct raster_rect){ 0, 7, SIZE, SIZE });
      assert_memory_equal(&whole, &tiled, sizeof(whole));
      drawn++;
   }
   assert_true(drawn > 1000);
}

TEST(primitives_are_assembled_as_in_gl)
{
   static const char *const of_seven[] = {
      [MODEL_POINTS] = "0 1 2 3 4 5 6 ",
      [MODEL_LINES] = "01 23 45 ",
      [MODEL_LINE_STRIP] = "01 12 23 34 45 56 ",
      [MODEL_LINE_LOOP] = "01 12 23 34 45 56 60 ",
      [MODEL_TRIANGLES] = "012 345 ",
      [MODEL_TRIANGLE_STRIP] = "012 213 234 435 456 ",
      [MODEL_TRIANGLE_FAN] = "012 023 034 045 056 ",
      [MODEL_QUADS] = "012 023 ",
      [MODEL_QUAD_STRIP] = "012 213 234 435 ",
      [MODEL_RECTANGLES] = "012 345 ",
   };
   for (unsigned topology = 0; topology < GIR_COUNT_OF(of_seven); topology++) {
      char text[32] = "", *end = text;
      for (uint32_t i = 0, vertices[3]; i < model_primitive_count(topology, 7); i++) {
         for (unsigned v = 0, count = model_assemble(topology, 7, i, vertices); v < count; v++)
            *end++ = (char)('0' + vertices[v]);
         *end++ = ' ';
      }
      assert_string_equal(text, of_seven[topology]);
      assert_int_equal(model_primitive_count(topology, 1), topology == MODEL_POINTS);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(ties_go_to_top_and_left_edges),
      cmocka_unit_test(corners_snap_to_the_nearest_sixteenth),
      cmocka_unit_test(coverage_is_that_of_three_edge_tests),
      cmocka_unit_test(a_clipped_mesh_covers_each_pixel_once),
      cmocka_unit_test(weights_have_perspective_and_depth_has_none),
      cmocka_unit_test(a_vertex_may_be_behind_the_eye),
      cmocka_unit_test(depth_clips_and_the_planes_themselves_are_inside),
      cmocka_unit_test(lines_draw_the_diamonds_that_they_leave),
      cmocka_unit_test(a_clipped_line_keeps_its_weights),
      cmocka_unit_test(points_are_squares_clipped_by_their_centres),
      cmocka_unit_test(any_input_is_safe_and_tiles_change_nothing),
      cmocka_unit_test(primitives_are_assembled_as_in_gl),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
