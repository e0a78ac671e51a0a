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

static bool clear_tally(struct pipe_pass *pass)
{
   return pipe_queue_clear(pass->pipe->screen, &pass->attachments, GALLITE_CLEAR_COLOR,
                           (const float[4]){ 0 }, 0, 0);
}

static bool read_tally(struct pipe_pass *pass)
{
   struct count *count = (struct count *)pass;
   struct gallite_box box = pipe_box_of(pass->draw.scissor, 0);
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

   return pipe_spare_depth_stencil(pass) && clear_tally(pass) && pipe_run_pass(pass) &&
          (in_parts || read_tally(pass));
}

bool pipe_count_samples(const struct pipe_pass *pass)
{
   struct gallite_pipe *pipe = pass->pipe;
   struct count count;
   if (!pipe_provide_spare(pipe->screen, &pipe->tally, GALLITE_FORMAT_R8G8B8A8_UNORM,
                           pipe_attached_area(&pipe->attachments)) ||
       !count_once(pass, false, &count) || (count.overflowed && !count_once(pass, true, &count)))
      return false;
   pipe->samples_passed += count.sum;
   return true;
}
