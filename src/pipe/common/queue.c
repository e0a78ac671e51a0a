/* The life of a batch: its memory, its submission and its fence. */
#include "pipe/common/queue.h"

#include <time.h>

enum { BLOCK_SIZE = 256 * 1024 };

int64_t pipe_now(void)
{
   struct timespec now;
   clock_gettime(CLOCK_MONOTONIC, &now);
   return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* ---- Memory ---- */

void pipe_batch_use(struct pipe_batch *batch, struct pipe_bo *bo, unsigned access)
{
   if (bo->last_use != batch->serial) {
      *GIR_PUSH(&batch->arena, batch->bos) = (struct pipe_bo_use){ bo, PIPE_READ };
      ((struct pipe_queued *)batch)->held_size += bo->size;
      bo->references++;
      bo->last_use = batch->serial;
   }
   if (access & PIPE_WRITE && bo->last_write != batch->serial) {
      struct pipe_bo_use *use = batch->bos.items;
      while (use->bo != bo)
         use++;
      use->access |= PIPE_WRITE;
      bo->last_write = batch->serial;
   }
}

static void take_block(struct pipe_queued *queued, uint32_t size)
{
   struct pipe_queue *queue = &queued->screen->queue;
   struct pipe_batch *batch = &queued->batch;
   GIR_RESERVE(&batch->arena, batch->bos, 1);

   struct pipe_bo *block = size <= BLOCK_SIZE && queue->num_spare_blocks
                              ? queue->spare_blocks[--queue->num_spare_blocks]
                              : pipe_bo_create(queued->screen, GIR_MAX(size, BLOCK_SIZE));
   if (!block)
      gir_arena_exhausted(&batch->arena);
   pipe_batch_use(batch, block, PIPE_READ);
   pipe_bo_unref(block);
   queued->block = block;
   queued->block_used = 0;
   queued->upload_size += block->size;
}

struct pipe_upload pipe_batch_upload(struct pipe_batch *batch, uint32_t size, uint32_t alignment)
{
   struct pipe_queued *queued = (struct pipe_queued *)batch;
   queued->block_used = (queued->block_used + alignment - 1) & -alignment;
   if (!queued->block || size > queued->block->size - queued->block_used)
      take_block(queued, size);

   struct pipe_bo *block = queued->block;
   uint32_t offset = queued->block_used;
   queued->block_used += size;
   return (struct pipe_upload){ block->map + offset, block->address + offset, block };
}

/* Any buffer of a block's size that nothing else holds will do as a spare. */
static void release_memory(struct pipe_queue *queue, struct pipe_batch *batch)
{
   for (uint32_t i = 0; i < batch->bos.count; i++) {
      struct pipe_bo *bo = batch->bos.items[i].bo;
      if (bo->references == 1 && bo->size == BLOCK_SIZE &&
          queue->num_spare_blocks < PIPE_SPARE_BLOCKS)
         queue->spare_blocks[queue->num_spare_blocks++] = bo;
      else
         pipe_bo_unref(bo);
   }
   batch->bos.count = 0;
   gir_arena_reset(&batch->arena);
}

/* ---- Fences ---- */

static bool retire(struct gallite_screen *screen, uint64_t serial, int64_t deadline)
{
   struct pipe_queue *queue = &screen->queue;
   for (; queue->retired < serial; queue->retired++) {
      struct pipe_queued *queued = &queue->ring[(queue->retired + 1) % PIPE_QUEUE_LENGTH];
      if (queued->block && !screen->driver->wait_bo(&screen->device, queued->block, deadline))
         return false;
      release_memory(queue, &queued->batch);
   }
   return true;
}

/* The kernel ends a job that hangs well before this. */
static bool await(struct gallite_screen *screen, uint64_t serial)
{
   const int64_t patience = 600 * INT64_C(1000000000);
   return serial <= screen->queue.retired || retire(screen, serial, pipe_now() + patience) ||
          pipe_fail(screen, GALLITE_ERROR_DEVICE, "the GPU did not finish its work");
}

bool gallite_fence_wait(struct gallite_screen *screen, uint64_t fence, uint64_t nanoseconds)
{
   return fence <= screen->queue.submitted &&
          retire(screen, fence, pipe_now() + (int64_t)GIR_MIN(nanoseconds, INT64_MAX / 2));
}

bool pipe_queue_drain(struct gallite_screen *screen)
{
   bool flushed = pipe_queue_flush(screen);
   return await(screen, screen->queue.submitted) && flushed;
}

static uint64_t last_conflict(const struct pipe_bo *bo, enum pipe_access access)
{
   return access == PIPE_WRITE ? bo->last_use : bo->last_write;
}

bool pipe_bo_is_busy(const struct pipe_bo *bo, enum pipe_access access)
{
   uint64_t serial = last_conflict(bo, access);
   return serial > bo->screen->queue.submitted || !retire(bo->screen, serial, 0);
}

bool pipe_bo_wait(const struct pipe_bo *bo, enum pipe_access access)
{
   uint64_t serial = last_conflict(bo, access);
   return (serial <= bo->screen->queue.submitted || pipe_queue_flush(bo->screen)) &&
          await(bo->screen, serial);
}

enum gallite_error gallite_flush(struct gallite_screen *screen, uint64_t *fence)
{
   bool flushed = pipe_queue_flush(screen);
   if (fence)
      *fence = screen->queue.submitted;
   return pipe_status(screen, flushed);
}

/* ---- Opening and closing ---- */

struct pipe_queued *pipe_queue_open(struct gallite_screen *screen)
{
   struct pipe_queue *queue = &screen->queue;
   uint64_t serial = queue->submitted + 1;
   retire(screen, queue->submitted, 0);
   if (serial > PIPE_QUEUE_LENGTH && !await(screen, serial - PIPE_QUEUE_LENGTH))
      return NULL;

   queue->open = &queue->ring[serial % PIPE_QUEUE_LENGTH];
   *queue->open = (struct pipe_queued){ { serial, .arena = queue->open->batch.arena }, screen };
   return queue->open;
}

struct submission {
   struct pipe_queued *queued;
   bool accepted;
};

static void submit(void *data)
{
   struct submission *submission = data;
   struct gallite_screen *screen = submission->queued->screen;
   struct pipe_batch *batch = &submission->queued->batch;
   pipe_batch_upload(batch, 0, 1); /* for the fence */
   submission->accepted = screen->driver->submit(&screen->device, batch);
}

bool pipe_queue_close(struct gallite_screen *screen, bool discard)
{
   struct pipe_queued *queued = screen->queue.open;
   struct submission submission = { queued, discard };
   if (!discard && !gir_arena_guard(&queued->batch.arena, submit, &submission))
      pipe_fail_memory(screen);

   gallite_resource_destroy(queued->attachments.color.texture);
   gallite_resource_destroy(queued->attachments.depth_stencil.texture);
   screen->queue.open = NULL;
   screen->queue.submitted++;
   return submission.accepted;
}

void pipe_queue_finish(struct gallite_screen *screen)
{
   struct pipe_queue *queue = &screen->queue;
   pipe_queue_drain(screen);
   for (unsigned i = 0; i < PIPE_QUEUE_LENGTH; i++) {
      release_memory(queue, &queue->ring[i].batch);
      gir_arena_finish(&queue->ring[i].batch.arena);
   }
   while (queue->num_spare_blocks)
      pipe_bo_unref(queue->spare_blocks[--queue->num_spare_blocks]);
}
