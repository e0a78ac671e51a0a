/* Buffers for a pass that repeats a draw, and must leave depth and stencil to the real one. */
#include "pipe/common/draw.h"

bool pipe_provide_spare(struct gallite_screen *screen, struct gallite_resource **slot,
                        enum gallite_format format, struct gallite_rect area)
{
   const struct gallite_resource_info wanted = { GALLITE_TEXTURE_2D, format, area.max_x,
                                                 area.max_y };
   if (*slot && (*slot)->info.format == format && (*slot)->info.width == wanted.width &&
       (*slot)->info.height == wanted.height)
      return true;
   gallite_resource_destroy(*slot);
   *slot = gallite_resource_create(screen, &wanted);
   return *slot;
}

struct gallite_box pipe_box_of(struct gallite_rect rect, uint32_t layer)
{
   return (struct gallite_box){ (int32_t)rect.min_x,
                                (int32_t)rect.min_y,
                                (int32_t)layer,
                                (int32_t)(rect.max_x - rect.min_x),
                                (int32_t)(rect.max_y - rect.min_y),
                                1 };
}

bool pipe_spare_depth_stencil(struct pipe_pass *pass)
{
   if (!(pipe_changed_buffers(&pass->draw) & ~GALLITE_CLEAR_COLOR))
      return true;

   struct gallite_pipe *pipe = pass->pipe;
   struct pipe_attachment *attachment = &pass->attachments.depth_stencil;
   const struct gallite_region from = { attachment->texture, .level = attachment->level,
                                        pipe_box_of(pass->draw.scissor, attachment->layer) };
   if (!pipe_provide_spare(pipe->screen, &pipe->spare_depth, from.resource->info.format,
                           pipe_attached_area(&pass->attachments)))
      return false;

   *attachment = (struct pipe_attachment){ pipe->spare_depth, attachment->format };
   return !gallite_copy(
      &(struct gallite_region){ pipe->spare_depth, .box = pipe_box_of(pass->draw.scissor, 0) },
      &from);
}
