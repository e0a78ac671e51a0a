/* Unpacks state objects. The pipe's enumerations have the protocol's numbers, and it checks them.
 */
#include "vtest/connection.h"

static struct gallite_blend_equation read_equation(uint32_t bits)
{
   return (struct gallite_blend_equation){ vtest_bits(bits, 0, 3), vtest_bits(bits, 3, 5),
                                           vtest_bits(bits, 8, 5) };
}

struct gallite_state *vtest_read_blend(struct gallite_screen *screen, const uint32_t *words,
                                       unsigned count)
{
   (void)count;
   uint32_t flags = words[0], target = words[2];
   struct gallite_blend_state state = {
      .has_logic_op = vtest_bit(flags, 1),
      .dither = vtest_bit(flags, 2),
      .logic_op = vtest_bits(words[1], 0, 4),
      .blends = vtest_bit(target, 0),
      .rgb = read_equation(target >> 1),
      .alpha = read_equation(target >> 14),
      .channels = vtest_bits(target, 27, 4),
   };
   return gallite_blend_create(screen, &state);
}

struct gallite_state *vtest_read_rasterizer(struct gallite_screen *screen, const uint32_t *words,
                                            unsigned count)
{
   (void)count;
   uint32_t flags = words[0];
   struct gallite_rasterizer_state state = {
      .flat_shade = vtest_bit(flags, 0),
      .no_depth_clip = !vtest_bit(flags, 1),
      .clip_half_z = vtest_bit(flags, 2),
      .discard = vtest_bit(flags, 3),
      .first_vertex_provokes = vtest_bit(flags, 4),
      .two_sided_color = vtest_bit(flags, 5),
      .sprite_t_from_bottom = vtest_bit(flags, 6),
      .point_sprite = vtest_bit(flags, 7),
      .cull = vtest_bits(flags, 8, 2),
      .front_mode = vtest_bits(flags, 10, 2),
      .back_mode = vtest_bits(flags, 12, 2),
      .scissor = vtest_bit(flags, 14),
      .front_is_ccw = vtest_bit(flags, 15),
      .clamp_vertex_color = vtest_bit(flags, 16),
      .clamp_fragment_color = vtest_bit(flags, 17),
      .offset_line = vtest_bit(flags, 18),
      .offset_point = vtest_bit(flags, 19),
      .offset_fill = vtest_bit(flags, 20),
      .smooth_polygons = vtest_bit(flags, 21),
      .polygon_stipple = vtest_bit(flags, 22),
      .smooth_points = vtest_bit(flags, 23),
      .point_size_from_shader = vtest_bit(flags, 24),
      .smooth_lines = vtest_bit(flags, 26),
      .line_stipple = vtest_bit(flags, 27),
      .line_last_pixel = vtest_bit(flags, 28),
      .bottom_edge_rule = vtest_bit(flags, 30),
      .point_size = gir_bits_float(words[1]),
      .sprite_coordinates = words[2],
      .line_stipple_pattern = vtest_bits(words[3], 0, 16),
      .line_stipple_repeats = vtest_bits(words[3], 16, 8),
      .clip_planes = vtest_bits(words[3], 24, 8),
      .line_width = gir_bits_float(words[4]),
      .offset_units = gir_bits_float(words[5]),
      .offset_scale = gir_bits_float(words[6]),
      .offset_clamp = gir_bits_float(words[7]),
   };
   return gallite_rasterizer_create(screen, &state);
}

static struct gallite_stencil_face read_stencil_face(uint32_t word)
{
   return (struct gallite_stencil_face){
      .enabled = vtest_bit(word, 0),
      .compare = vtest_bits(word, 1, 3),
      .fail = vtest_bits(word, 4, 3),
      .pass = vtest_bits(word, 7, 3),
      .depth_fail = vtest_bits(word, 10, 3),
      .compare_mask = vtest_bits(word, 13, 8),
      .write_mask = vtest_bits(word, 21, 8),
   };
}

struct gallite_state *vtest_read_depth_stencil_alpha(struct gallite_screen *screen,
                                                     const uint32_t *words, unsigned count)
{
   (void)count;
   struct gallite_depth_stencil_alpha_state state = {
      .depth_test = vtest_bit(words[0], 0),
      .depth_write = vtest_bit(words[0], 1),
      .depth_compare = vtest_bits(words[0], 2, 3),
      .alpha_test = vtest_bit(words[0], 8),
      .alpha_compare = vtest_bits(words[0], 9, 3),
      .front = read_stencil_face(words[1]),
      .back = read_stencil_face(words[2]),
      .alpha_reference = gir_bits_float(words[3]),
   };
   return gallite_depth_stencil_alpha_create(screen, &state);
}

struct gallite_state *vtest_read_sampler(struct gallite_screen *screen, const uint32_t *words,
                                         unsigned count)
{
   (void)count;
   enum { NO_MIPMAPS = 2 };
   uint32_t flags = words[0];
   struct gallite_sampler_state state = {
      .wrap = { vtest_bits(flags, 0, 3), vtest_bits(flags, 3, 3), vtest_bits(flags, 6, 3) },
      .min_filter = vtest_bit(flags, 9),
      .mip_filter = vtest_bit(flags, 11),
      .mipmaps = vtest_bits(flags, 11, 2) != NO_MIPMAPS,
      .mag_filter = vtest_bit(flags, 13),
      .compares = vtest_bit(flags, 15),
      .compare = vtest_bits(flags, 16, 3),
      .lod_bias = gir_bits_float(words[1]),
      .min_lod = gir_bits_float(words[2]),
      .max_lod = gir_bits_float(words[3]),
   };
   memcpy(state.border, &words[4], sizeof(state.border));
   return gallite_sampler_create(screen, &state);
}

/* A run of formats has each number of components from `least` to 4. */
static const struct vertex_formats {
   uint8_t first, least;
   enum gallite_component type;
   bool normalized, bgra;
} vertex_formats[] = {
   { 24, 1, GALLITE_COMPONENT_FLOAT64 },
   { 28, 1, GALLITE_COMPONENT_FLOAT32 },
   { 91, 1, GALLITE_COMPONENT_FLOAT16 },
   { 32, 1, GALLITE_COMPONENT_UINT32, .normalized = true },
   { 36, 1, GALLITE_COMPONENT_UINT32 },
   { 40, 1, GALLITE_COMPONENT_INT32, .normalized = true },
   { 44, 1, GALLITE_COMPONENT_INT32 },
   { 48, 1, GALLITE_COMPONENT_UINT16, .normalized = true },
   { 52, 1, GALLITE_COMPONENT_UINT16 },
   { 56, 1, GALLITE_COMPONENT_INT16, .normalized = true },
   { 60, 1, GALLITE_COMPONENT_INT16 },
   { 64, 1, GALLITE_COMPONENT_UINT8, .normalized = true },
   { 69, 1, GALLITE_COMPONENT_UINT8 },
   { 74, 1, GALLITE_COMPONENT_INT8, .normalized = true },
   { 82, 1, GALLITE_COMPONENT_INT8 },
   { 1, 4, GALLITE_COMPONENT_UINT8, .normalized = true, .bgra = true },
   { 8, 4, GALLITE_COMPONENT_UINT10_10_10_2, .normalized = true },
   { 123, 4, GALLITE_COMPONENT_UINT10_10_10_2 },
   { 173, 4, GALLITE_COMPONENT_INT10_10_10_2, .normalized = true },
   { 172, 4, GALLITE_COMPONENT_INT10_10_10_2 },
   { 131, 4, GALLITE_COMPONENT_UINT10_10_10_2, .normalized = true, .bgra = true },
   { 174, 4, GALLITE_COMPONENT_UINT10_10_10_2, .bgra = true },
   { 176, 4, GALLITE_COMPONENT_INT10_10_10_2, .normalized = true, .bgra = true },
   { 175, 4, GALLITE_COMPONENT_INT10_10_10_2, .bgra = true },
};

/* An unknown format gives no components, which the pipe refuses. */
static struct gallite_vertex_element read_vertex_element(const uint32_t *words)
{
   struct gallite_vertex_element element = { .offset = words[0],
                                             .instance_divisor = words[1],
                                             .buffer = words[2] };
   for (size_t i = 0; i < GIR_COUNT_OF(vertex_formats); i++) {
      const struct vertex_formats *run = &vertex_formats[i];
      if (words[3] - run->first > 4u - run->least)
         continue;
      element.type = run->type;
      element.components = run->least + words[3] - run->first;
      element.normalized = run->normalized;
      element.bgra = run->bgra;
   }
   return element;
}

struct gallite_state *vtest_read_vertex_elements(struct gallite_screen *screen,
                                                 const uint32_t *words, unsigned count)
{
   struct gallite_vertex_element elements[VTEST_MAX_SLOTS];
   for (unsigned i = 0; i < count / VTEST_ELEMENT_WORDS; i++)
      elements[i] = read_vertex_element(&words[i * VTEST_ELEMENT_WORDS]);
   return gallite_vertex_elements_create(screen, elements, count / VTEST_ELEMENT_WORDS);
}
