/* Checks a draw, prepares its fragment stage, and sends its vertices to the GPU or the CPU. */
#include "pipe/common/draw.h"

#include "pipe/common/stack.h"

#include <math.h>

/* So that no draw takes the CPU for hours. */
enum { MAX_VERTICES = 1 << 26 };

static bool find_indices(struct pipe_pass *pass)
{
   const struct gallite_draw_info *info = pass->info;
   struct gallite_screen *screen = pass->pipe->screen;
   const struct gallite_resource *buffer = info->indices;
   uint32_t size = info->index_size;
   if (!pipe_check_owner(screen, buffer))
      return false;
   if (!pipe_is_buffer(buffer) || (size != 1 && size != 2 && size != 4))
      return pipe_fail_argument(screen, "indices need a buffer, and 1, 2 or 4 bytes each");

   uint64_t begin = info->index_offset + (uint64_t)info->first * size;
   uint64_t end = begin + (uint64_t)info->count * size;
   if (end > buffer->info.width)
      return pipe_fail_argument(screen, "the indices end at byte %llu of a buffer of %u",
                                (unsigned long long)end, buffer->info.width);
   pass->elements =
      (struct prim_elements){ info->primitive,    buffer->bytes + begin, size,
                              info->count,        info->index_bias,      info->restarts,
                              info->restart_index };
   return true;
}

static bool check_draw(struct pipe_pass *pass)
{
   const struct gallite_draw_info *info = pass->info;
   const struct gallite_pipe *pipe = pass->pipe;
   struct gallite_screen *screen = pipe->screen;
   uint64_t vertices = (uint64_t)info->count * GIR_MAX(info->instances, 1);
   if ((unsigned)info->primitive > GALLITE_POLYGON)
      return pipe_fail_argument(screen, "there is no primitive %u", info->primitive);
   if (vertices > MAX_VERTICES)
      return pipe_fail_limit(screen, "vertices in a draw", vertices, MAX_VERTICES);
   if (!pipe->rasterizer.discard && !(pipe->stages[0].shader && pipe->stages[1].shader))
      return pipe_fail_argument(screen, "a draw needs a vertex and a fragment shader");

   pass->elements =
      (struct prim_elements){ info->primitive, .count = info->count, .bias = info->first };
   return pipe_check_reserved(screen, info) && (!info->indices || find_indices(pass));
}

static bool create_stipple(struct gallite_pipe *pipe)
{
   enum { SIZE = 32 };
   uint8_t alphas[SIZE][SIZE];
   for (unsigned y = 0; y < SIZE; y++) {
      for (unsigned x = 0; x < SIZE; x++)
         alphas[y][x] = pipe->stipple[y] << x >> 31 ? UINT8_MAX : 0;
   }
   pipe->stipple_texture = gallite_resource_create(
      pipe->screen,
      &(struct gallite_resource_info){ GALLITE_TEXTURE_2D, GALLITE_FORMAT_A8_UNORM, SIZE, SIZE });
   return pipe->stipple_texture &&
          !gallite_resource_write(pipe->stipple_texture, 0,
                                  &(struct gallite_box){ 0, 0, 0, SIZE, SIZE, 1 }, alphas, SIZE, 0);
}

static bool is_stippled(const struct pipe_pass *pass)
{
   const struct gallite_rasterizer_state *rasterizer = &pass->pipe->rasterizer;
   return rasterizer->polygon_stipple && prim_vertices_each(pass->info->primitive) == 3 &&
          (rasterizer->front_mode == GALLITE_POLYGON_FILL ||
           rasterizer->back_mode == GALLITE_POLYGON_FILL);
}

static bool prepare_fragments(struct pipe_pass *pass)
{
   struct gallite_pipe *pipe = pass->pipe;
   const struct pipe_shader_facts *facts = &pipe->stages[GALLITE_STAGE_FRAGMENT].shader->facts;
   struct pipe_stage *stage = &pass->draw.fragment;
   struct pipe_key key = {
      .tests_alpha = pipe->tests.alpha_test && pipe->tests.alpha_compare != GALLITE_COMPARE_ALWAYS,
      .stipples = is_stippled(pass),
      .rounds_points = pass->info->primitive == GALLITE_POINTS && pipe->rasterizer.smooth_points &&
                       !pipe->rasterizer.point_sprite,
      .drops_depth = facts->writes_depth && !pass->draw.depth_stencil.depth_test,
      .draws_white = pass->draws_white,
   };
   key.alpha_compare = key.tests_alpha ? pipe->tests.alpha_compare : 0;
   key.stipple_unit = key.stipples ? gir_first_bit(~facts->units) : 0;
   if (key.stipple_unit == PIPE_MAX_UNITS)
      return pipe_fail_limit(pipe->screen, "texture units, with one for the polygon stipple",
                             PIPE_MAX_UNITS + 1, PIPE_MAX_UNITS);
   if (key.stipples && !pipe->stipple_texture && !create_stipple(pipe))
      return false;

   pass->fragment = pipe_prepare_stage(pipe, GALLITE_STAGE_FRAGMENT, &key, NULL, stage);
   if (key.stipples) {
      stage->textures[key.stipple_unit] =
         (struct pipe_texture){ &pipe->stipple_texture->image, .swizzle = { 0, 1, 2, 3 } };
      stage->num_textures = GIR_MAX(stage->num_textures, key.stipple_unit + 1u);
   }
   return pass->fragment &&
          (!pass->fragment->diag.error || pipe_fail_diag(pipe->screen, &pass->fragment->diag));
}

bool pipe_run_pass(struct pipe_pass *pass)
{
   if (!prepare_fragments(pass))
      return false;
   enum pipe_outcome outcome = pipe_draw_on_gpu(pass);
   return outcome == PIPE_DECLINED ? pipe_draw_on_cpu(pass) : outcome == PIPE_DRAWN;
}

static bool draw(struct pipe_pass *pass, bool is_mirror)
{
   if (!check_draw(pass))
      return false;
   pipe_choose_output(pass);
   if (pass->pipe->rasterizer.discard || pipe_rect_is_empty(pass->draw.scissor) ||
       !prim_vertex_range(&pass->elements, &pass->least_vertex, &pass->greatest_vertex))
      return true;
   bool ready = is_mirror ? pipe_spare_depth_stencil(pass)
                          : !pass->pipe->num_counting || pipe_count_samples(pass);
   return ready && (!pipe_changed_buffers(&pass->draw) || pipe_run_pass(pass));
}

static bool draw_to(struct gallite_pipe *pipe, const struct gallite_draw_info *info,
                    const struct pipe_attachment *color)
{
   struct pipe_pass pass = { pipe, info, .attachments = pipe->attachments };
   if (!pipe_stack_lend(color, &pass.attachments.color))
      return false;
   bool drawn = draw(&pass, color == &pipe->mirror);
   return pipe_stack_take_back(color, &pass.attachments.color) && drawn;
}

enum gallite_error gallite_draw(struct gallite_pipe *pipe, const struct gallite_draw_info *info)
{
   return pipe_status(pipe->screen, (!pipe->mirror.texture || draw_to(pipe, info, &pipe->mirror)) &&
                                       draw_to(pipe, info, &pipe->attachments.color));
}

static uint32_t to_pixel(float whole)
{
   return whole > 0 ? (uint32_t)GIR_MIN(whole, UINT16_MAX) : 0;
}

struct gallite_rect pipe_pixels_between(const float low[2], const float high[2])
{
   return (struct gallite_rect){ to_pixel(floorf(low[0])), to_pixel(floorf(low[1])),
                                 to_pixel(ceilf(high[0])), to_pixel(ceilf(high[1])) };
}
