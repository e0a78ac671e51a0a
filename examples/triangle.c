/* Draws a textured triangle through <gallite/pipe.h>, and saves it as a PNG.
 *
 *    cc triangle.c -o triangle $(pkg-config --cflags --libs gallite libpng)
 *    ./triangle triangle.png                                  on a board
 *    gallite model -t mali400 -- ./triangle triangle.png      anywhere else
 */
#include <gallite/pipe.h>

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 256, SQUARES = 8 };

static const char vertex_text[] = "#version 110\n"
                                  "attribute vec2 position;\n"
                                  "varying vec2 place;\n"
                                  "void main() {\n"
                                  "   place = position * 0.5 + 0.5;\n"
                                  "   gl_Position = vec4(position, 0.0, 1.0);\n"
                                  "}\n";

static const char fragment_text[] = "#version 110\n"
                                    "uniform sampler2D board;\n"
                                    "uniform vec4 tint;\n"
                                    "varying vec2 place;\n"
                                    "void main() {\n"
                                    "   gl_FragColor = texture2D(board, place) * tint;\n"
                                    "}\n";

/* A screen keeps its latest failure, so one check can follow several calls. */
static void check(struct gallite_screen *screen)
{
   const char *message = "out of memory";
   if (!screen || gallite_screen_error(screen, &message)) {
      fprintf(stderr, "triangle: %s\n", message);
      exit(1);
   }
}

static struct gallite_resource *create(struct gallite_screen *screen,
                                       struct gallite_resource_info info, const void *data)
{
   struct gallite_resource *resource = gallite_resource_create(screen, &info);
   check(screen);
   const struct gallite_box all = { .width = (int32_t)info.width,
                                    .height = (int32_t)info.height,
                                    .depth = 1 };
   if (data)
      gallite_resource_write(resource, 0, &all, data,
                             (size_t)info.width * gallite_format_size(info.format), 0);
   return resource;
}

/* Whatever is bound stays alive, so each of these steps lets go of what it makes. */

static void bind_shaders(struct gallite_screen *screen, struct gallite_pipe *pipe)
{
   const struct gallite_source sources[] = {
      { .name = "triangle.vert", .bytes = vertex_text, .size = sizeof(vertex_text) - 1 },
      { .name = "triangle.frag", .bytes = fragment_text, .size = sizeof(fragment_text) - 1 },
   };
   for (enum gallite_stage stage = GALLITE_STAGE_VERTEX; stage <= GALLITE_STAGE_FRAGMENT; stage++) {
      struct gallite_shader *shader = gallite_shader_create(screen, stage, sources, 2, NULL, 0);
      gallite_bind_shader(pipe, stage, shader);
      gallite_shader_destroy(shader);
   }

   /* With more than one uniform, gallite_shader_find() would say which goes where. */
   const float tint[4] = { 1, 0.6f, 0.2f, 1 };
   gallite_set_constants(pipe, GALLITE_STAGE_FRAGMENT, tint, 1);
}

static void bind_vertices(struct gallite_screen *screen, struct gallite_pipe *pipe)
{
   static const float corners[3][2] = { { 0, -0.875f }, { -0.875f, 0.875f }, { 0.875f, 0.875f } };
   struct gallite_resource *buffer = create(
      screen, (struct gallite_resource_info){ .kind = GALLITE_BUFFER, .width = sizeof(corners) },
      corners);
   gallite_set_vertex_buffers(
      pipe, &(struct gallite_vertex_buffer){ .buffer = buffer, .stride = sizeof(corners[0]) }, 1);
   gallite_resource_destroy(buffer);

   const struct gallite_vertex_element position = { .type = GALLITE_COMPONENT_FLOAT32,
                                                    .components = 2 };
   struct gallite_state *elements = gallite_vertex_elements_create(screen, &position, 1);
   check(screen);
   gallite_bind_state(pipe, elements);
   gallite_state_destroy(elements);
}

static void bind_texture(struct gallite_screen *screen, struct gallite_pipe *pipe)
{
   uint8_t squares[SQUARES][SQUARES];
   for (int y = 0; y < SQUARES; y++) {
      for (int x = 0; x < SQUARES; x++)
         squares[y][x] = (x + y) % 2 ? 255 : 85;
   }
   struct gallite_resource *texture =
      create(screen,
             (struct gallite_resource_info){ GALLITE_TEXTURE_2D, GALLITE_FORMAT_L8_UNORM, SQUARES,
                                             SQUARES },
             squares);
   gallite_set_view(pipe, GALLITE_STAGE_FRAGMENT, 0, &(struct gallite_view){ .texture = texture });
   gallite_resource_destroy(texture);
}

static void draw(struct gallite_screen *screen, void *pixels)
{
   struct gallite_resource *target =
      create(screen,
             (struct gallite_resource_info){ GALLITE_TEXTURE_2D, GALLITE_FORMAT_R8G8B8A8_UNORM,
                                             SIZE, SIZE },
             NULL);
   struct gallite_pipe *pipe = gallite_pipe_create(screen);
   check(screen);
   bind_shaders(screen, pipe);
   bind_vertices(screen, pipe);
   bind_texture(screen, pipe);
   gallite_set_framebuffer(pipe, &(struct gallite_surface){ .texture = target }, 1, NULL);
   gallite_set_viewport(pipe, &(struct gallite_viewport){ { SIZE / 2.0f, SIZE / 2.0f, 0.5f },
                                                          { SIZE / 2.0f, SIZE / 2.0f, 0.5f } });
   check(screen);

   gallite_clear(pipe, GALLITE_CLEAR_COLOR, (const float[]){ 0, 0.2f, 0.4f, 1 }, 0, 0);
   gallite_draw(pipe, &(struct gallite_draw_info){ .primitive = GALLITE_TRIANGLES, .count = 3 });
   gallite_resource_read(target, 0, &(struct gallite_box){ 0, 0, 0, SIZE, SIZE, 1 }, pixels,
                         SIZE * sizeof(uint32_t), 0);
   check(screen);

   gallite_pipe_destroy(pipe);
   gallite_resource_destroy(target);
}

int main(int argc, char **argv)
{
   if (argc != 2) {
      fputs("usage: triangle OUTPUT.png\n", stderr);
      return 2;
   }

   static uint32_t pixels[SIZE][SIZE];
   struct gallite_screen *screen = gallite_screen_open(NULL, NULL, 0);
   check(screen);
   draw(screen, pixels);
   gallite_screen_destroy(screen);

   png_image image = {
      .version = PNG_IMAGE_VERSION, .width = SIZE, .height = SIZE, .format = PNG_FORMAT_RGBA
   };
   if (png_image_write_to_file(&image, argv[1], 0, pixels, 0, NULL))
      return 0;
   fprintf(stderr, "triangle: %s: %s\n", argv[1], image.message);
   return 1;
}
