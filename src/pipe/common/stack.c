#include "pipe/common/stack.h"

static struct gallite_region region_of(const struct pipe_attachment *attachment)
{
   struct gallite_box box = pipe_level_box(attachment->texture, attachment->level);
   box.z = (int32_t)attachment->layer;
   box.depth = 1;
   return (struct gallite_region){ attachment->texture, .level = attachment->level, box };
}

static bool copy(const struct pipe_attachment *to, const struct pipe_attachment *from)
{
   const struct gallite_region regions[] = { region_of(to), region_of(from) };
   return !gallite_copy(&regions[0], &regions[1]);
}

bool pipe_stack_lend(const struct pipe_attachment *bound, struct pipe_attachment *drawable)
{
   *drawable = *bound;
   if (!bound->texture || !pipe_is_stacked(bound->texture))
      return true;

   struct gallite_box box = region_of(bound).box;
   const struct gallite_resource_info slice = { GALLITE_TEXTURE_2D, bound->texture->info.format,
                                                box.width, box.height };
   *drawable = (struct pipe_attachment){ gallite_resource_create(bound->texture->screen, &slice),
                                         bound->format };
   if (drawable->texture && copy(drawable, bound))
      return true;
   gallite_resource_destroy(drawable->texture);
   return false;
}

bool pipe_stack_take_back(const struct pipe_attachment *bound, struct pipe_attachment *drawable)
{
   if (drawable->texture == bound->texture)
      return true;
   bool copied = copy(bound, drawable);
   gallite_resource_destroy(drawable->texture);
   return copied;
}
