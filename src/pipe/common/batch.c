/* Fills the open batch with clears and draws, and decides when it must end. */
#include "pipe/common/queue.h"
#include "pipe/common/resource.h"

enum {
   DEPTH_STENCIL = GALLITE_CLEAR_DEPTH | GALLITE_CLEAR_STENCIL,
   MAX_UPLOAD_SIZE = 16 << 20,
   MAX_HELD_SIZE = 256 << 20, /* a batch keeps even the textures that its program has deleted */
};

unsigned pipe_attached_buffers(const struct pipe_attachments *attachments)
{
   unsigned buffers = attachments->color.texture ? GALLITE_CLEAR_COLOR : 0;
   if (attachments->depth_stencil.texture)
      buffers |= pipe_format_has(attachments->depth_stencil.texture->format, PIPE_STENCIL)
                    ? DEPTH_STENCIL
                    : GALLITE_CLEAR_DEPTH;
   return buffers;
}

static struct gallite_rect area_of(const struct pipe_attachment *attachment)
{
   if (!attachment->texture)
      return (struct gallite_rect){ 0, 0, UINT32_MAX, UINT32_MAX };
   struct gallite_box box = pipe_level_box(attachment->texture, attachment->level);
   return (struct gallite_rect){ 0, 0, box.width, box.height };
}

struct gallite_rect pipe_attached_area(const struct pipe_attachments *attachments)
{
   if (!pipe_attached_buffers(attachments))
      return (struct gallite_rect){ 0 };
   return pipe_rect_overlap(area_of(&attachments->color), area_of(&attachments->depth_stencil));
}

static bool same_attachment(const struct pipe_attachment *a, const struct pipe_attachment *b)
{
   return a->texture == b->texture && a->level == b->level && a->layer == b->layer;
}

static struct pipe_surface attach(const struct pipe_attachment *attachment)
{
   if (!attachment->texture)
      return (struct pipe_surface){ 0 };
   return (struct pipe_surface){ &gallite_resource_ref(attachment->texture)->image,
                                 attachment->level, attachment->layer };
}

static void list_surfaces(void *data)
{
   struct pipe_batch *batch = data;
   if (batch->framebuffer.color.image)
      pipe_batch_use(batch, batch->framebuffer.color.image->bo, PIPE_WRITE);
   if (batch->framebuffer.depth_stencil.image)
      pipe_batch_use(batch, batch->framebuffer.depth_stencil.image->bo, PIPE_WRITE);
}

/* A batch that runs out of memory may end within a command, so none of it can run. */
static bool record(struct gallite_screen *screen, void (*work)(void *data), void *data)
{
   if (gir_arena_guard(&screen->queue.open->batch.arena, work, data))
      return true;
   pipe_queue_close(screen, true);
   return pipe_fail_memory(screen);
}

static struct pipe_queued *batch_for(struct gallite_screen *screen,
                                     const struct pipe_attachments *attachments)
{
   struct pipe_queued *queued = screen->queue.open;
   if (queued && same_attachment(&queued->attachments.color, &attachments->color) &&
       same_attachment(&queued->attachments.depth_stencil, &attachments->depth_stencil))
      return queued;

   queued = pipe_queue_flush(screen) ? pipe_queue_open(screen) : NULL;
   if (!queued)
      return NULL;
   struct gallite_rect area = pipe_attached_area(attachments);
   queued->attachments = *attachments;
   queued->batch.framebuffer =
      (struct pipe_framebuffer){ attach(&attachments->color), attach(&attachments->depth_stencil),
                                 area.max_x, area.max_y };
   queued->batch.damage = (struct gallite_rect){ area.max_x, area.max_y };
   return record(screen, list_surfaces, &queued->batch) ? queued : NULL;
}

static void add_damage(struct pipe_batch *batch, struct gallite_rect rect)
{
   struct gallite_rect old = batch->damage;
   batch->damage =
      (struct gallite_rect){ GIR_MIN(old.min_x, rect.min_x), GIR_MIN(old.min_y, rect.min_y),
                             GIR_MAX(old.max_x, rect.max_x), GIR_MAX(old.max_y, rect.max_y) };
}

bool pipe_queue_clear(struct gallite_screen *screen, const struct pipe_attachments *attachments,
                      unsigned buffers, const float color[4], double depth, uint8_t stencil)
{
   buffers &= pipe_attached_buffers(attachments);
   if (!buffers)
      return true;
   if (screen->queue.open && screen->queue.open->batch.num_draws && !pipe_queue_flush(screen))
      return false;
   struct pipe_queued *queued = batch_for(screen, attachments);
   if (!queued)
      return false;

   struct pipe_batch *batch = &queued->batch;
   for (unsigned i = 0; i < 4 && buffers & GALLITE_CLEAR_COLOR; i++)
      batch->clear_color[i] =
         pipe_format_has(attachments->color.format, i) ? pipe_saturate(color[i]) : 1;
   if (buffers & GALLITE_CLEAR_DEPTH)
      batch->clear_depth = depth > 0 ? GIR_MIN(depth, 1) : 0;
   if (buffers & GALLITE_CLEAR_STENCIL)
      batch->clear_stencil = stencil;
   batch->clears |= buffers;
   batch->stores |= buffers;
   add_damage(batch, pipe_attached_area(attachments));
   return true;
}

static bool changes_stencil(const struct gallite_stencil_face *face)
{
   return face->write_mask && (face->fail || face->depth_fail || face->pass);
}

unsigned pipe_changed_buffers(const struct pipe_draw *draw)
{
   const struct gallite_depth_stencil_alpha_state *tests = &draw->depth_stencil;
   return (draw->blend.channels ? GALLITE_CLEAR_COLOR : 0) |
          (tests->depth_write ? GALLITE_CLEAR_DEPTH : 0) |
          (changes_stencil(&tests->front) || changes_stencil(&tests->back) ? GALLITE_CLEAR_STENCIL
                                                                           : 0);
}

static bool samples(const struct pipe_stage *stage, const struct pipe_surface *surface)
{
   for (uint32_t i = 0; i < stage->num_textures; i++) {
      if (stage->textures[i].image == surface->image)
         return true;
   }
   return false;
}

/* What the batch has drawn reaches memory only when it ends. */
static bool reads_own_results(const struct pipe_batch *batch, const struct pipe_stage *stage)
{
   return (batch->stores & GALLITE_CLEAR_COLOR && samples(stage, &batch->framebuffer.color)) ||
          (batch->stores & DEPTH_STENCIL && samples(stage, &batch->framebuffer.depth_stencil));
}

static bool can_join(const struct pipe_queued *queued, const struct pipe_draw *draw)
{
   const struct pipe_caps *caps = &queued->screen->device.caps;
   const struct pipe_batch *batch = &queued->batch;
   return !batch->is_full && batch->num_draws < caps->max_draws &&
          queued->upload_size < MAX_UPLOAD_SIZE && queued->held_size < MAX_HELD_SIZE &&
          (uint64_t)queued->num_indices + draw->count <= caps->max_batch_indices &&
          !reads_own_results(batch, &draw->vertex) && !reads_own_results(batch, &draw->fragment);
}

static void list_stage(struct pipe_batch *batch, const struct pipe_stage *stage)
{
   if (stage->program && stage->program->bo)
      pipe_batch_use(batch, stage->program->bo, PIPE_READ);
   for (uint32_t i = 0; i < stage->num_textures; i++)
      pipe_batch_use(batch, stage->textures[i].image->bo, PIPE_READ);
}

struct emission {
   struct pipe_queued *queued;
   const struct pipe_draw *draw;
};

static void emit(void *data)
{
   const struct emission *emission = data;
   const struct pipe_draw *draw = emission->draw;
   struct gallite_screen *screen = emission->queued->screen;
   struct pipe_batch *batch = &emission->queued->batch;

   list_stage(batch, &draw->vertex);
   list_stage(batch, &draw->fragment);
   for (uint32_t i = 0; i < draw->num_attributes; i++)
      pipe_batch_use(batch, draw->attributes[i].bo, PIPE_READ);
   screen->driver->draw(&screen->device, batch, draw);
}

bool pipe_queue_draw(struct gallite_screen *screen, const struct pipe_attachments *attachments,
                     const struct pipe_draw *draw, struct gallite_rect damage)
{
   unsigned changed = pipe_changed_buffers(draw);
   damage = pipe_rect_overlap(damage, draw->scissor);
   if (!changed || pipe_rect_is_empty(damage))
      return true;
   if (screen->queue.open && !can_join(screen->queue.open, draw) && !pipe_queue_flush(screen))
      return false;
   struct pipe_queued *queued = batch_for(screen, attachments);
   if (!queued || !record(screen, emit, &(struct emission){ queued, draw }))
      return false;

   queued->uses |= (draw->depth_stencil.depth_test ? GALLITE_CLEAR_DEPTH : 0) |
                   (draw->depth_stencil.front.enabled ? GALLITE_CLEAR_STENCIL : 0);
   queued->num_indices += draw->count;
   queued->batch.num_draws++;
   queued->batch.stores |= changed;
   add_damage(&queued->batch, damage);
   return true;
}

bool pipe_queue_flush(struct gallite_screen *screen)
{
   struct pipe_queued *queued = screen->queue.open;
   if (!queued)
      return true;

   struct pipe_batch *batch = &queued->batch;
   if (batch->stores & DEPTH_STENCIL)
      batch->stores |= pipe_attached_buffers(&queued->attachments) & DEPTH_STENCIL;
   batch->loads = (batch->stores | queued->uses) & ~batch->clears;
   return pipe_queue_close(screen, false);
}
