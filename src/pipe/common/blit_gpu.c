#include "pipe/common/blit_gpu.h"

static const char *const shaders[PIPE_STAGES] = {
   [GALLITE_STAGE_VERTEX] = "VERT\n"
                            "DCL IN[0]\n"
                            "DCL OUT[0], POSITION\n"
                            "DCL OUT[1], GENERIC[0]\n"
                            "DCL CONST[0..1]\n"
                            "MOV OUT[0], IN[0]\n"
                            "MAD OUT[1], IN[0], CONST[0], CONST[1]\n"
                            "END\n",
   [GALLITE_STAGE_FRAGMENT] = "FRAG\n"
                              "DCL IN[0], GENERIC[0], PERSPECTIVE\n"
                              "DCL OUT[0], COLOR\n"
                              "DCL SAMP[0]\n"
                              "TEX OUT[0], IN[0], SAMP[0], 2D\n"
                              "END\n",
};

static bool is_plain_color(const struct gallite_region *region)
{
   const struct pipe_format *own = region->resource->format;
   const struct pipe_format *format = region->format ? pipe_format(region->format) : own;
   return format->class == PIPE_RGB && format->family == own->family && region->box.depth == 1 &&
          gallite_screen_format_uses(region->resource->screen, format->format) &
             GALLITE_USE_COLOR_BUFFER;
}

bool pipe_gpu_can_blit(const struct gallite_blit_info *info)
{
   const struct gallite_region *to = &info->to, *from = &info->from;
   return is_plain_color(to) && is_plain_color(from) &&
          (from->resource->info.kind == GALLITE_TEXTURE_2D ||
           from->resource->info.kind == GALLITE_TEXTURE_RECT) &&
          (to->resource != from->resource || to->level != from->level);
}

static bool bind_shader(struct gallite_pipe *pipe, enum gallite_stage stage)
{
   const struct gallite_source source = { "<blit>", "tgsi", shaders[stage],
                                          strlen(shaders[stage]) };
   pipe->stages[stage].shader = gallite_shader_create(pipe->screen, stage, &source, 1, NULL, 0);
   return pipe->stages[stage].shader;
}

static bool bind_corners(struct gallite_pipe *pipe)
{
   static const float corners[] = { -1, -1, 1, -1, -1, 1, 1, 1 };
   struct gallite_resource *buffer = gallite_resource_create(
      pipe->screen, &(struct gallite_resource_info){ GALLITE_BUFFER, .width = sizeof(corners) });
   pipe->vertex_buffers[0] = (struct gallite_vertex_buffer){ buffer, 0, 2 * sizeof(float) };
   pipe->elements = (struct pipe_elements){ { { .components = 2 } }, 1 };
   return buffer && !gallite_resource_write(
                       buffer, 0, &(struct gallite_box){ .width = sizeof(corners) }, corners, 0, 0);
}

static struct gallite_pipe *create_blitter(struct gallite_screen *screen)
{
   struct gallite_pipe *pipe = gallite_pipe_create(screen);
   if (pipe && bind_shader(pipe, GALLITE_STAGE_VERTEX) &&
       bind_shader(pipe, GALLITE_STAGE_FRAGMENT) && bind_corners(pipe))
      return pipe;
   gallite_pipe_destroy(pipe);
   return NULL;
}

/* The viewport is the rectangle, and the constants take its corners to the source's. */
static bool set_mapping(struct gallite_pipe *pipe, const struct gallite_blit_info *info,
                        struct gallite_rect rect)
{
   struct gallite_box to = info->to.box, from = info->from.box;
   struct gallite_box all = pipe_level_box(info->from.resource, info->from.level);
   const struct {
      double low, high, to, to_size, from, from_size, all;
   } axes[2] = {
      { rect.min_x, rect.max_x, to.x, to.width, from.x, from.width, all.width },
      { rect.min_y, rect.max_y, to.y, to.height, from.y, from.height, all.height },
   };

   float constants[2][4] = { 0 };
   for (unsigned i = 0; i < 2; i++) {
      double radius = (axes[i].high - axes[i].low) / 2, centre = axes[i].low + radius;
      double step = axes[i].from_size / axes[i].to_size;
      pipe->viewport.scale[i] = (float)radius;
      pipe->viewport.translate[i] = (float)centre;
      constants[0][i] = (float)(radius * step / axes[i].all);
      constants[1][i] = (float)((axes[i].from + (centre - axes[i].to) * step) / axes[i].all);
   }
   return !gallite_set_constants(pipe, GALLITE_STAGE_VERTEX, constants, 2);
}

bool pipe_blit_on_gpu(const struct gallite_blit_info *info, struct gallite_rect rect)
{
   const struct gallite_region *to = &info->to, *from = &info->from;
   struct gallite_screen *screen = to->resource->screen;
   if (!screen->blitter)
      screen->blitter = create_blitter(screen);
   struct gallite_pipe *pipe = screen->blitter;
   if (!pipe)
      return false;

   pipe->blend.channels = info->channels & GALLITE_CHANNEL_RGBA;
   pipe->stages[GALLITE_STAGE_FRAGMENT].units[0].sampler = (struct gallite_sampler_state){
      { GALLITE_WRAP_CLAMP_TO_EDGE, GALLITE_WRAP_CLAMP_TO_EDGE }, info->filter, info->filter
   };
   const struct gallite_view view = { from->resource, from->format, from->level, from->level };
   const struct gallite_surface surface = { to->resource, to->format, to->level, to->box.z };
   bool done =
      set_mapping(pipe, info, rect) && !gallite_set_view(pipe, GALLITE_STAGE_FRAGMENT, 0, &view) &&
      !gallite_set_framebuffer(pipe, &surface, 1, NULL) &&
      !gallite_draw(pipe, &(struct gallite_draw_info){ GALLITE_TRIANGLE_STRIP, .count = 4 });

   gallite_set_view(pipe, GALLITE_STAGE_FRAGMENT, 0, NULL);
   gallite_set_framebuffer(pipe, NULL, 0, NULL);
   return done;
}
