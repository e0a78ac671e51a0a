/* Draws a scene through gallite/pipe.h alone, as a grid of squares that alternate in winding. */
#include "selftest/scene.h"

#include "util/bits.h"

#include <math.h>

enum {
   CELLS = SELFTEST_SIZE / SELFTEST_CELL, /* in a row */
   CELL_VERTICES = 6,
   NUM_VERTICES = CELLS * CELLS * CELL_VERTICES,
   CUBE_FACES = 6,
   STENCIL_CLEAR = 3,
};
#define DEPTH_CLEAR 0.47 /* which nothing draws */

/* Whatever is bound lasts, so each object is destroyed as soon as it is. */
struct drawing {
   struct gallite_screen *screen;
   struct gallite_pipe *pipe;
   const struct selftest_scene *scene;
   struct check_random random;
   struct gir_arena *arena;
};

static bool bind_state(struct drawing *d, struct gallite_state *state)
{
   bool bound = state && !gallite_bind_state(d->pipe, state);
   gallite_state_destroy(state);
   return bound;
}

static bool bind_shader(struct drawing *d, enum gallite_stage stage, const char *text)
{
   struct gallite_source source = { "<self-test>", "tgsi", text, strlen(text) };
   struct gallite_shader *shader = gallite_shader_create(d->screen, stage, &source, 1, NULL, 0);
   float constants[SELFTEST_CONSTANTS][4];
   for (unsigned i = 0; i < SELFTEST_CONSTANTS * 4; i++)
      constants[i / 4][i % 4] = selftest_random_constant(&d->random);

   bool bound = shader && !gallite_bind_shader(d->pipe, stage, shader) &&
                !gallite_set_constants(d->pipe, stage, constants, SELFTEST_CONSTANTS);
   gallite_shader_destroy(shader);
   return bound;
}

/* From 0 to 1, with a period of 1. */
static float wave(float at)
{
   return fabsf(2 * (at - floorf(at)) - 1);
}

static void fill_wave(struct drawing *d, struct gallite_box box, uint8_t *bytes, unsigned channel)
{
   float phases[3];
   for (unsigned i = 0; i < 3; i++)
      phases[i] = check_random_between(&d->random, 0, 1);
   for (int32_t i = 0; i < box.width * box.height * box.depth; i++) {
      int32_t x = i % box.width, y = i / box.width % box.height, z = i / box.width / box.height;
      float sum = wave(phases[0] + (float)x / box.width) + wave(phases[1] + (float)y / box.height) +
                  wave(phases[2] + (float)z / box.depth);
      bytes[4 * i + channel] = (uint8_t)(sum * (UINT8_MAX / 3.0f));
   }
}

static bool fill_texture(struct drawing *d, const struct selftest_texture *texture,
                         struct gallite_resource *resource)
{
   const struct gallite_resource_info *info = &texture->info;
   unsigned num_faces = info->kind == GALLITE_TEXTURE_CUBE ? CUBE_FACES : 1;
   for (unsigned image = 0; image < (info->last_level + 1) * num_faces; image++) {
      unsigned level = image / num_faces;
      struct gallite_box box = { .z = image % num_faces,
                                 GIR_MAX(info->width >> level, 1),
                                 GIR_MAX(info->height >> level, 1),
                                 GIR_MAX(info->depth >> level, 1) };
      size_t row = box.width * gallite_format_size(info->format), slice = row * box.height;
      uint8_t *bytes = GIR_NEW_UNSET(d->arena, uint8_t, slice * box.depth);
      for (size_t i = 0; texture->noisy && i < slice * box.depth; i++)
         bytes[i] = check_random_bits(&d->random);
      for (unsigned channel = 0; !texture->noisy && channel < 4; channel++)
         fill_wave(d, box, bytes, channel);
      if (gallite_resource_write(resource, level, &box, bytes, row, slice))
         return false;
   }
   return true;
}

static bool bind_texture(struct drawing *d, unsigned unit)
{
   const struct selftest_texture *texture = &d->scene->textures[unit];
   struct gallite_view view = { gallite_resource_create(d->screen, &texture->info),
                                .first_level = texture->first_level,
                                .last_level = texture->info.last_level };
   struct gallite_state *sampler = gallite_sampler_create(d->screen, &texture->sampler);
   bool bound = view.texture && sampler && fill_texture(d, texture, view.texture);
   for (enum gallite_stage stage = GALLITE_STAGE_VERTEX; stage <= GALLITE_STAGE_FRAGMENT; stage++)
      bound = bound && !gallite_set_view(d->pipe, stage, unit, &view) &&
              !gallite_bind_sampler(d->pipe, stage, unit, sampler);
   gallite_state_destroy(sampler);
   gallite_resource_destroy(view.texture);
   return bound;
}

struct vertex {
   float position[2];
   union {
      float floats[2];
      uint16_t shorts[2];
      uint8_t bytes[2];
   } cell;
};

static struct vertex make_vertex(unsigned index, enum gallite_component type)
{
   static const uint8_t corners[CELL_VERTICES][2] = { { 0, 0 }, { 1, 0 }, { 0, 1 },
                                                      { 0, 1 }, { 1, 0 }, { 1, 1 } };
   unsigned cell[2] = { index / CELL_VERTICES % CELLS, index / CELL_VERTICES / CELLS };
   unsigned mirrored = (cell[0] + cell[1]) % 2;
   struct vertex vertex = { 0 };
   for (unsigned i = 0; i < 2; i++) {
      vertex.position[i] =
         (cell[i] + corners[index % CELL_VERTICES][i ^ mirrored]) * 2.0f / CELLS - 1;
      if (type == GALLITE_COMPONENT_FLOAT32)
         vertex.cell.floats[i] = cell[i];
      else if (type == GALLITE_COMPONENT_UINT16 || type == GALLITE_COMPONENT_INT16)
         vertex.cell.shorts[i] = cell[i];
      else
         vertex.cell.bytes[i] = cell[i];
   }
   return vertex;
}

static bool bind_vertices(struct drawing *d)
{
   struct vertex vertices[NUM_VERTICES];
   for (unsigned i = 0; i < NUM_VERTICES; i++)
      vertices[i] = make_vertex(i, d->scene->cell_type);
   struct gallite_vertex_element elements[] = {
      { .type = GALLITE_COMPONENT_FLOAT32, .components = 2 },
      { .offset = offsetof(struct vertex, cell), .type = d->scene->cell_type, .components = 2 },
   };
   struct gallite_resource_info info = { GALLITE_BUFFER, .width = sizeof(vertices) };
   struct gallite_vertex_buffer buffer = { gallite_resource_create(d->screen, &info),
                                           .stride = sizeof(vertices[0]) };
   struct gallite_box all = { .width = sizeof(vertices), 1, 1 };

   bool bound = buffer.buffer && !gallite_resource_write(buffer.buffer, 0, &all, vertices, 0, 0) &&
                !gallite_set_vertex_buffers(d->pipe, &buffer, 1) &&
                bind_state(d, gallite_vertex_elements_create(d->screen, elements, 2));
   gallite_resource_destroy(buffer.buffer);
   return bound;
}

static bool bind_scene(struct drawing *d)
{
   const struct selftest_scene *scene = d->scene;
   float half = SELFTEST_SIZE / 2.0f, centre = scene->margin + half + scene->shift;
   gallite_set_viewport(
      d->pipe, &(struct gallite_viewport){ { half, half, 0.5f }, { centre, centre, 0.5f } });
   gallite_set_scissor(d->pipe, &(struct gallite_rect){ 3, 1, 14, 10 });
   gallite_set_blend_color(d->pipe, (float[]){ 0.25f, 0.875f, 0.625f, 0.375f });
   gallite_set_stencil_reference(d->pipe, STENCIL_CLEAR, STENCIL_CLEAR + 1);

   for (unsigned unit = 0; unit < SELFTEST_UNITS; unit++) {
      if (!bind_texture(d, unit))
         return false;
   }
   return !gallite_set_clip_plane(d->pipe, 0, (float[]){ 1, 0, 0, 0.5f }) && bind_vertices(d) &&
          bind_shader(d, GALLITE_STAGE_VERTEX, scene->shaders.vertex) &&
          bind_shader(d, GALLITE_STAGE_FRAGMENT, scene->shaders.fragment) &&
          bind_state(d, gallite_blend_create(d->screen, &scene->blend)) &&
          bind_state(d, gallite_depth_stencil_alpha_create(d->screen, &scene->depth_stencil)) &&
          bind_state(d, gallite_rasterizer_create(d->screen, &scene->rasterizer));
}

static struct gallite_surface create_surface(struct drawing *d, enum gallite_format format)
{
   uint32_t size = SELFTEST_SIZE + 2 * d->scene->margin;
   struct gallite_resource_info info = { GALLITE_TEXTURE_2D, format, size, size };
   return (struct gallite_surface){ gallite_resource_create(d->screen, &info) };
}

/* The last of several passes has a batch of its own, which must first load the tiles. */
static bool draw_passes(struct drawing *d)
{
   static const float background[4] = { 0.2f, 0.7f, 0.4f, 0.6f };
   static const struct gallite_draw_info grid = { GALLITE_TRIANGLES, .count = NUM_VERTICES };
   if (gallite_clear(d->pipe, GALLITE_CLEAR_COLOR | GALLITE_CLEAR_DEPTH | GALLITE_CLEAR_STENCIL,
                     background, DEPTH_CLEAR, STENCIL_CLEAR))
      return false;
   for (unsigned left = d->scene->passes; left--;) {
      if (gallite_draw(d->pipe, &grid) || (left == 1 && gallite_flush(d->screen, NULL)))
         return false;
   }
   return true;
}

bool selftest_draw(struct gallite_screen *screen, const struct selftest_scene *scene,
                   struct gir_arena *arena, struct selftest_picture *picture)
{
   struct drawing d = { screen, gallite_pipe_create(screen), scene, scene->random, arena };
   struct gallite_surface color = create_surface(&d, scene->format);
   struct gallite_surface depth = create_surface(&d, scene->depth_format);
   struct gallite_box box = { scene->margin, scene->margin, 0, SELFTEST_SIZE, SELFTEST_SIZE, 1 };
   *picture = (struct selftest_picture){ 0 };

   bool drawn = d.pipe && color.texture && depth.texture && bind_scene(&d) &&
                !gallite_set_framebuffer(d.pipe, &color, 1, &depth) && draw_passes(&d) &&
                !gallite_resource_read(color.texture, 0, &box, picture->pixels,
                                       sizeof(picture->pixels[0]), sizeof(picture->pixels));
   gallite_pipe_destroy(d.pipe);
   gallite_resource_destroy(color.texture);
   gallite_resource_destroy(depth.texture);
   return drawn;
}
