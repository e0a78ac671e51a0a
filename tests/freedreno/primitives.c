/* The CPU's primitive stage, against figures worked out from the GL specification. */
#include "../unit/test.h"

#include "pipe/common/primitives/primitives.h"
#include "tgsi/tgsi.h"
#include "util/bits.h"

#include <math.h>

enum { SIZE = 64, MAX_DRAWN = 1 << 16 };
enum { COLOR_LANE = 0, SPRITE_LANE = 4 };

struct shaded {
   float position[4], color[4], back_color[4], edge_flag[4], size[4];
};

struct drawn {
   float position[4], lanes[8];
};

struct bench {
   struct gallite_rasterizer_state state;
   struct prim_elements elements;
   float planes[8][4];
   bool needs_facing;

   struct drawn *drawn; /* one for each index */
   uint32_t count, num_vertices, num_batches, num_lines;
};

static bool record(void *data, const struct prim_batch *batch)
{
   struct bench *bench = data;
   assert_true(bench->count + batch->num_indices <= MAX_DRAWN);
   for (uint32_t i = 0; i < batch->num_indices; i++) {
      size_t index = batch->indices[i];
      assert_true(index < batch->num_vertices);
      struct drawn *drawn = &bench->drawn[bench->count++];
      memcpy(drawn->position, batch->positions[index], sizeof(drawn->position));
      memcpy(drawn->lanes, batch->varyings[2 * index], sizeof(drawn->lanes));
   }
   bench->num_vertices += batch->num_vertices;
   bench->num_lines += batch->lines ? batch->num_indices / 2 : 0;
   bench->num_batches++;
   return true;
}

static void run(struct bench *bench, enum gallite_primitive mode, const struct shaded *vertices,
                uint32_t count)
{
   static const char vertex[] =
      "VERT\nDCL OUT[0], POSITION\nDCL OUT[1], COLOR\nDCL OUT[2], BCOLOR\nDCL OUT[3], EDGEFLAG\n"
      "DCL OUT[4], PSIZE\nEND\n";
   static const char fragment[] =
      "FRAG\nDCL IN[0], COLOR, COLOR\nDCL IN[1], PCOORD, LINEAR\nDCL OUT[0], COLOR\n"
      "ADD OUT[0], IN[0], IN[1]\nEND\n";
   static struct drawn drawn[MAX_DRAWN];
   struct gir_arena arena = { 0 }, scratch = { 0 };
   struct gir_diag diag = { .log.arena = &arena };
   struct gir_shader *reader = tgsi_read(&arena, &diag, "f", fragment, strlen(fragment), true);
   assert_true(reader && prim_lower_point_coord(reader));

   struct v4_slot varyings[2];
   const uint32_t slots[] = { 0, gir_count_slots(reader, GIR_MODE_INPUT) - 1 };
   for (unsigned i = 0; i < 8; i++)
      varyings[i / 4].lanes[i % 4] = (struct v4_origin){ V4_INPUT, 4 * slots[i / 4] + i % 4 };

   struct prim_draw draw = {
      .elements = bench->elements,
      .vertices = (const float(*)[4])vertices,
      .num_vertices = count,
      .vertex_shader = tgsi_read(&arena, &diag, "v", vertex, strlen(vertex), true),
      .fragment_shader = reader,
      .varyings = varyings,
      .num_varyings = 2,
      .rasterizer = &bench->state,
      .viewport = &(struct gallite_viewport){ { SIZE / 2.0f, SIZE / 2.0f, 0.5f },
                                              { SIZE / 2.0f, SIZE / 2.0f, 0.5f } },
      .clip_planes = (const float(*)[4])bench->planes,
      .depth_bits = 16,
      .needs_facing = bench->needs_facing,
      .emit = record,
      .data = bench,
   };
   draw.elements.mode = mode;
   draw.elements.count = bench->elements.indices ? bench->elements.count : count;
   bench->drawn = drawn;
   bench->count = bench->num_vertices = bench->num_batches = bench->num_lines = 0;
   assert_true(prim_run(&draw, &scratch));
   gir_arena_finish(&arena);
   gir_arena_finish(&scratch);
}

/* Its colour is its name, and its back colour the negative. */
static struct shaded at(float column, float row, float name)
{
   return (struct shaded){
      { 2 * column / SIZE - 1, 2 * row / SIZE - 1, 0, 1 }, { name }, { -name }, { 1 }
   };
}

/* Positive if clockwise. */
static float area(const struct bench *bench)
{
   float sum = 0;
   assert_int_equal(bench->num_lines, 0);
   for (const struct drawn *v = bench->drawn; v < bench->drawn + bench->count; v += 3) {
      const float *a = v[0].position, *b = v[1].position, *c = v[2].position;
      sum += ((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2;
   }
   return sum;
}

static void assert_names(const struct bench *bench, const char *names)
{
   char found[64] = "";
   for (uint32_t i = 0; i < bench->count && i < sizeof(found) - 1; i++) {
      float name = bench->drawn[i].lanes[COLOR_LANE];
      found[i] = (char)(name < 0 ? 'A' - 1 - name : 'a' - 1 + name);
   }
   assert_string_equal(found, names);
}

static const struct shaded *hexagon(void)
{
   static struct shaded corners[6];
   for (unsigned i = 0; i < 6; i++)
      corners[i] = at(32 + 20 * cosf((float)i), 32 + 20 * sinf((float)i), (float)i + 1);
   return corners;
}

TEST(each_mode_assembles_and_provokes_as_gl_says)
{
   static const struct {
      enum gallite_primitive mode;
      const char *smooth, *last, *first;
   } cases[] = {
      { GALLITE_LINES, "abcd", "bbdd", "aacc" },
      { GALLITE_LINE_STRIP, "abbccdde", "bbccddee", "aabbccdd" },
      { GALLITE_LINE_LOOP, "abbccddeea", "bbccddeeaa", "aabbccddee" },
      { GALLITE_TRIANGLES, "abc", "ccc", "aaa" },
      { GALLITE_TRIANGLE_STRIP, "abccbdcde", "cccdddeee", "aaabbbccc" },
      { GALLITE_TRIANGLE_FAN, "abcacdade", "cccdddeee", "bbbcccddd" },
      { GALLITE_QUADS, "abdbcd", "dddddd", "aaaaaa" },
      { GALLITE_QUAD_STRIP, "abcbdc", "dddddd", "aaaaaa" },
      { GALLITE_POLYGON, "abcacdade", "aaaaaaaaa", "aaaaaaaaa" },
   };
   for (unsigned i = 0; i < 3 * GIR_COUNT_OF(cases); i++) {
      struct bench bench = { { .flat_shade = i % 3, .first_vertex_provokes = i % 3 == 2 } };
      run(&bench, cases[i / 3].mode, hexagon(), 5);
      assert_names(&bench, i % 3 == 0   ? cases[i / 3].smooth
                           : i % 3 == 1 ? cases[i / 3].last
                                        : cases[i / 3].first);
   }
}

TEST(indices_restart_and_wild_ones_drop_their_primitive)
{
   static const uint8_t indices[] = {
      10, 11, 12, 255, 13, 14, 255, 13, 14, 15, 200, 255, 9, 10, 11
   };
   struct bench bench = { .elements = { .indices = indices,
                                        .index_size = 1,
                                        .count = sizeof(indices),
                                        .bias = -10u,
                                        .restarts = true,
                                        .restart_index = 255 } };
   run(&bench, GALLITE_TRIANGLE_STRIP, hexagon(), 6);
   assert_names(&bench, "abcdef");

   uint32_t least, greatest;
   bench.elements.bias = 1;
   assert_true(prim_vertex_range(&bench.elements, &least, &greatest));
   assert_true(least == 10 && greatest == 201);
}

TEST(a_long_strip_shares_its_vertices_in_every_batch)
{
   enum { COUNT = 3 * PRIM_MAX_VERTICES };
   static struct shaded strip[COUNT];
   for (unsigned i = 0; i < COUNT; i++)
      strip[i] = at((float)(i & ~1u) * SIZE / COUNT, i % 2 ? SIZE : 0, (float)i);
   struct bench bench = { 0 };
   run(&bench, GALLITE_TRIANGLE_STRIP, strip, COUNT);
   assert_int_equal(bench.count, 3 * (COUNT - 2));
   assert_int_equal(bench.num_vertices, COUNT + 2 * (bench.num_batches - 1));
   for (unsigned i = 0; i < COUNT - 2; i++)
      assert_true(bench.drawn[3 * i + 2].lanes[COLOR_LANE] == (float)i + 2);
}

TEST(facing_picks_the_colour_and_culls)
{
   struct bench bench = { { .two_sided_color = true, .front_is_ccw = true } };
   run(&bench, GALLITE_TRIANGLES, hexagon(), 3);
   assert_true(area(&bench) > 0);
   assert_names(&bench, "ABC");
   bench.state.cull = GALLITE_FACE_BACK;
   run(&bench, GALLITE_TRIANGLES, hexagon(), 3);
   assert_names(&bench, "");
   bench.state.front_is_ccw = false;
   run(&bench, GALLITE_TRIANGLES, hexagon(), 3);
   assert_names(&bench, "abc");
}

TEST(clipping_keeps_the_area_inside_and_interpolates)
{
   const struct shaded huge[] = { at(-100, -100, -100), at(500, -100, 500), at(-100, 500, -100) };
   struct bench bench = { 0 };
   run(&bench, GALLITE_TRIANGLES, huge, 3);
   assert_float_equal(area(&bench), SIZE * SIZE, 0.01);

   bench.state.clip_planes = 1 << 7;
   bench.planes[7][0] = bench.planes[7][1] = -1;
   run(&bench, GALLITE_TRIANGLES, huge, 3);
   assert_float_equal(area(&bench), SIZE * SIZE / 2.0, 0.01);
   for (uint32_t i = 0; i < bench.count; i++)
      assert_float_equal(bench.drawn[i].lanes[COLOR_LANE], bench.drawn[i].position[0], 0.001);
}

TEST(a_vertex_behind_the_eye_is_cut_off_and_one_that_is_no_number_drops_all)
{
   struct shaded floor[] = { { { -1, 1, 0, 2 } }, { { 1, 1, 0, 2 } }, { { 0, 1, -3, -1 } } };
   struct bench bench = { { .cull = GALLITE_FACE_BACK } };
   run(&bench, GALLITE_TRIANGLES, floor, 3);
   assert_float_equal(area(&bench), (32 + 128 / 3.0) / 2 * 16, 0.01);
   for (uint32_t i = 0; i < bench.count; i++)
      assert_true(bench.drawn[i].position[3] > 0);

   floor[2].position[0] = NAN;
   run(&bench, GALLITE_TRIANGLES, floor, 3);
   assert_int_equal(bench.count, 0);
}

TEST(outlines_have_no_diagonals_and_obey_edge_flags)
{
   struct shaded corners[5];
   memcpy(corners, hexagon(), sizeof(corners));
   struct bench bench = { { .front_mode = GALLITE_POLYGON_LINE } };
   run(&bench, GALLITE_POLYGON, corners, 5);
   assert_names(&bench, "abbccddeea");
   corners[1].edge_flag[0] = 0;
   run(&bench, GALLITE_QUADS, corners, 4);
   assert_names(&bench, "abdacd");
   run(&bench, GALLITE_TRIANGLE_FAN, corners, 3);
   assert_names(&bench, "abbcca");

   bench.state.front_mode = GALLITE_POLYGON_POINT;
   run(&bench, GALLITE_TRIANGLES, corners, 3);
   assert_names(&bench, "aaaaaacccccc");
}

TEST(the_outline_of_a_back_face_still_faces_back)
{
   struct bench bench = { { .front_is_ccw = true, .back_mode = GALLITE_POLYGON_LINE },
                          .needs_facing = true };
   run(&bench, GALLITE_TRIANGLES, (struct shaded[]){ at(8, 8, 1), at(18, 8, 2), at(8, 18, 3) }, 3);
   assert_float_equal(area(&bench), 30, 0.001);
}

TEST(the_offset_follows_the_steepest_slope)
{
   struct shaded ramp[] = { at(0, 0, 1), at(32, 0, 2), at(0, 32, 3) };
   ramp[1].position[2] = 0.5f;
   ramp[2].position[2] = -0.25f;
   struct bench bench = { { .offset_fill = true, .offset_scale = 4, .offset_units = 8 } };
   run(&bench, GALLITE_TRIANGLES, ramp, 3);
   assert_true(bench.drawn[0].position[2] == 0.5f + 4 * 0.25f / 32 + 8 * 0x2p-16f);
   bench.state.offset_clamp = 0x1p-8f;
   run(&bench, GALLITE_TRIANGLES, ramp, 3);
   assert_true(bench.drawn[0].position[2] == 0.5f + 0x1p-8f);
}

TEST(points_are_front_facing_squares_and_sprites_are_not_snapped)
{
   struct shaded point = at(10.25f, 63.25f, 1);
   point.size[0] = 5;
   struct bench bench = { { .point_size = 2.8f, .front_is_ccw = true } };
   run(&bench, GALLITE_POINTS, &point, 1);
   assert_true(area(&bench) == -9);
   assert_true(bench.drawn[0].position[0] == 9 && bench.drawn[0].position[1] == 62);

   struct shaded on_an_edge = at(9.9999f, 63.25f, 1);
   run(&bench, GALLITE_POINTS, &on_an_edge, 1);
   assert_true(bench.drawn[0].position[0] == 9);

   bench.state = (struct gallite_rasterizer_state){ .point_size_from_shader = true,
                                                    .point_sprite = true,
                                                    .sprite_t_from_bottom = true };
   run(&bench, GALLITE_POINTS, &point, 1);
   assert_true(area(&bench) == 25);
   for (const struct drawn *v = bench.drawn; v < bench.drawn + bench.count; v++) {
      assert_true(v->lanes[SPRITE_LANE] == (v->position[0] - 7.75f) / 5);
      assert_true(v->lanes[SPRITE_LANE + 1] == (65.75f - v->position[1]) / 5);
   }

   point = at(10, 64.25f, 1);
   run(&bench, GALLITE_POINTS, &point, 1);
   assert_int_equal(bench.count, 0);
}

TEST(a_wide_line_is_as_wide_along_its_minor_axis)
{
   struct bench bench = { { .line_width = 3.2f } };
   run(&bench, GALLITE_LINES, (struct shaded[]){ at(30, 10, 1), at(10, 20, 2) }, 2);
   assert_float_equal(area(&bench), 20 * 3, 0.001);
}

TEST(the_stipple_runs_on_along_a_strip)
{
   struct bench bench = {
      { .line_stipple = true, .line_stipple_pattern = 0x0019, .line_stipple_repeats = 1 }
   };
   run(&bench, GALLITE_LINE_STRIP, (struct shaded[]){ at(0, 8, 0), at(8, 8, 8), at(40, 8, 40) }, 3);
   static const float ends[] = { 0, 2, 6, 8, 8, 10, 32, 34, 38, 40 };
   assert_int_equal(bench.count, GIR_COUNT_OF(ends));
   for (unsigned i = 0; i < GIR_COUNT_OF(ends); i++) {
      assert_float_equal(bench.drawn[i].position[0], ends[i], 0.001);
      assert_float_equal(bench.drawn[i].lanes[COLOR_LANE], ends[i], 0.001);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_mode_assembles_and_provokes_as_gl_says),
      cmocka_unit_test(indices_restart_and_wild_ones_drop_their_primitive),
      cmocka_unit_test(a_long_strip_shares_its_vertices_in_every_batch),
      cmocka_unit_test(facing_picks_the_colour_and_culls),
      cmocka_unit_test(clipping_keeps_the_area_inside_and_interpolates),
      cmocka_unit_test(a_vertex_behind_the_eye_is_cut_off_and_one_that_is_no_number_drops_all),
      cmocka_unit_test(outlines_have_no_diagonals_and_obey_edge_flags),
      cmocka_unit_test(the_outline_of_a_back_face_still_faces_back),
      cmocka_unit_test(the_offset_follows_the_steepest_slope),
      cmocka_unit_test(points_are_front_facing_squares_and_sprites_are_not_snapped),
      cmocka_unit_test(a_wide_line_is_as_wide_along_its_minor_axis),
      cmocka_unit_test(the_stipple_runs_on_along_a_strip),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
