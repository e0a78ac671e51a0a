/* Counts the samples that pass, on GPUs that have no counter.
 *
 * The draw is done once more, into a tally: a colour buffer to which each fragment adds one unit.
 * If it changes depth or stencil, that pass works on a copy of them. Should a pixel reach the most
 * that it can hold, the pass is done anew in parts too small for that. */
#include "pipe/common/draw.h"

#include <stdlib.h>

enum { FULL = UINT8_MAX };

struct count {
   struct pipe_pass pass; /* first, so that it leads back here */
   uint64_t sum;
   bool overflowed;
};

/* Keeps the texture if it has that size and format. */
static bool provide(struct gallite_screen *screen, struct gallite_resource **slot,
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

static struct gallite_box box_of(struct gallite_rect rect, uint32_t layer)
{
   return (struct gallite_box){ (int32_t)rect.min_x,
                                (int32_t)rect.min_y,
                                (int32_t)layer,
                                (int32_t)(rect.max_x - rect.min_x),
                                (int32_t)(rect.max_y - rect.min_y),
                                1 };
}

static bool copy_depth_stencil(struct pipe_pass *pass)
{
   struct gallite_pipe *pipe = pass->pipe;
   struct pipe_attachment *attachment = &pass->attachments.depth_stencil;
   const struct gallite_region from = { attachment->texture, .level = attachment->level,
                                        box_of(pass->draw.scissor, attachment->layer) };
   if (!provide(pipe->screen, &pipe->spare_depth, from.resource->info.format,
                pipe_attached_area(&pipe->attachments)))
      return false;

   *attachment = (struct pipe_attachment){ pipe->spare_depth, attachment->format };
   return !gallite_copy(
      &(struct gallite_region){ pipe->spare_depth, .box = box_of(pass->draw.scissor, 0) }, &from);
}

static bool clear_tally(struct pipe_pass *pass)
{
   return pipe_queue_clear(pass->pipe->screen, &pass->attachments, GALLITE_CLEAR_COLOR,
                           (const float[4]){ 0 }, 0, 0);
}

static bool read_tally(struct pipe_pass *pass)
{
   struct count *count = (struct count *)pass;
   struct gallite_box box = box_of(pass->draw.scissor, 0);
   struct pipe_texels texels;
   bool read = pipe_read_texels(pass->pipe->tally, 0, &box, &texels);
   for (size_t red = 0; read && red < texels.slice_stride; red += 4) {
      count->sum += texels.bytes[red];
      count->overflowed |= texels.bytes[red] == FULL;
   }
   free(texels.bytes);
   return read;
}

static bool end_part(struct pipe_pass *pass)
{
   return read_tally(pass) && clear_tally(pass);
}

static bool count_once(const struct pipe_pass *original, bool in_parts, struct count *count)
{
   const struct gallite_blend_equation add_unit = { GALLITE_BLEND_ADD, GALLITE_FACTOR_CONST_COLOR,
                                                    GALLITE_FACTOR_ONE };
   struct gallite_resource *tally = original->pipe->tally;
   struct pipe_pass *pass = &count->pass;
   *count = (struct count){ *original };
   pass->attachments.color = (struct pipe_attachment){ tally, tally->format };
   pass->draws_white = true;
   pass->after_part = in_parts ? end_part : NULL;
   pass->part_size = FULL;
   pass->draw.blend =
      (struct gallite_blend_state){ true, add_unit, add_unit, .channels = GALLITE_CHANNEL_RGBA };
   for (unsigned i = 0; i < 4; i++)
      pass->draw.blend_color[i] = 1.0f / FULL;

   return (pipe_changed_buffers(&pass->draw) == GALLITE_CLEAR_COLOR || copy_depth_stencil(pass)) &&
          clear_tally(pass) && pipe_run_pass(pass) && (in_parts || read_tally(pass));
}

bool pipe_count_samples(const struct pipe_pass *pass)
{
   struct gallite_pipe *pipe = pass->pipe;
   struct count count;
   if (!provide(pipe->screen, &pipe->tally, GALLITE_FORMAT_R8G8B8A8_UNORM,
                pipe_attached_area(&pipe->attachments)) ||
       !count_once(pass, false, &count) || (count.overflowed && !count_once(pass, true, &count)))
      return false;
   pipe->samples_passed += count.sum;
   return true;
}
