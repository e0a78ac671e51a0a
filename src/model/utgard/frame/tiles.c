/* Draws a frame's tiles, on several of the host's cores. Which core takes which tile changes no
 * result, unless a tile reads what another writes, which the GPU leaves open too. */
#include "model/common/parallel.h"
#include "model/utgard/frame/worker.h"

#include <stdatomic.h>
#include <stdio.h>

#define TILE_TIME 256
#define DRAW_TIME 512
#define ITEM_TIME 4
#define TILES_WORTH_A_THREAD 16

struct run {
   struct mali_job *job;
   struct frame frame;
   struct worker *workers; /* each is set up when it is first used */
   bool started[MODEL_MAX_WORKERS];
   _Atomic uint64_t time;
};

struct task {
   struct run *run;
   struct worker *worker;
   const struct frame_tile *tile;
   bool done;
};

static void clear_tile(struct tile *tile, const struct frame *frame)
{
   struct tile_sample *sample = tile->samples;
   tile->multisampled = false;
   for (unsigned i = 0; i < TILE_PIXELS; i++) {
      sample->colour[0][i] = frame->initial_colour[0];
      sample->colour[1][i] = frame->initial_colour[1];
      sample->depth_stencil[i] = frame->initial_depth_stencil;
   }
}

static void separate_samples(struct tile *tile)
{
   for (unsigned i = 1; i < MALI_SAMPLES && !tile->multisampled; i++)
      tile->samples[i] = tile->samples[0];
   tile->multisampled = true;
}

static bool draw_item(struct task *t, const struct mali_reader *r, uint32_t address)
{
   struct worker *w = t->worker;
   struct list_primitive primitive;
   w->job.time += ITEM_TIME;
   if (!mali_fetch(r, "a primitive", address, &primitive, sizeof(primitive)))
      return false;
   if (t->tile->x < primitive.first_tile[0] || t->tile->x > primitive.last_tile[0] ||
       t->tile->y < primitive.first_tile[1] || t->tile->y > primitive.last_tile[1])
      return true;

   const struct draw *draw = &w->draw;
   if (!w->has_draw || w->draw_address != primitive.draw) {
      if (!worker_shade_pending(w) ||
          !draw_decode(&w->draw, r, primitive.draw, w->frame, &w->shaders))
         return false;
      w->has_draw = true;
      w->draw_address = primitive.draw;
      w->job.time += DRAW_TIME;
   }
   if (draw->multisampled || draw->alpha_to_coverage || draw->sample_mask != gir_mask(MALI_SAMPLES))
      separate_samples(&w->tile);
   return worker_draw_primitive(w, &primitive);
}

/* Moves the worker's time to the job's. All workers report the same when it has run out. */
static bool has_time_left(struct task *t)
{
   struct mali_job *job = &t->worker->job;
   struct mali_reader r = { job, "frame", .from_kernel = true };
   uint64_t spent = job->time;
   job->time = atomic_fetch_add(&t->run->time, spent);
   bool left = mali_spend(&r, spent);
   job->time = 0;
   return left;
}

static bool draw_list(struct task *t)
{
   struct worker *w = t->worker;
   struct mali_reader r = t->tile->place;
   r.job = &w->job;
   for (uint32_t address = t->tile->block;;) {
      struct list_chunk chunk;
      if (!mali_fetch(&r, "a list", address, &chunk, sizeof(chunk)) ||
          !mali_require(&r, chunk.seal == LIST_CLOSED && chunk.count <= LIST_CHUNK_ITEMS,
                        "no GP job has left a whole list at 0x%08x", address))
         return false;
      r = (struct mali_reader){ r.job, "list", address };
      for (uint32_t i = 0; i < chunk.count; i++) {
         r.word = offsetof(struct list_chunk, items) / 4 + i;
         if (!draw_item(t, &r, chunk.items[i]) || (w->job.time > UINT16_MAX && !has_time_left(t)))
            return false;
      }
      if (chunk.count < LIST_CHUNK_ITEMS)
         return worker_shade_pending(w);
      address = chunk.next;
   }
}

static void draw_tile(void *data)
{
   struct task *t = data;
   struct worker *w = t->worker;
   int x = t->tile->x * MALI_TILE_SIZE, y = t->tile->y * MALI_TILE_SIZE;
   w->tile.bounds = raster_intersect(
      w->frame->bounds, (struct raster_rect){ x, y, x + MALI_TILE_SIZE, y + MALI_TILE_SIZE });
   clear_tile(&w->tile, w->frame);
   w->job.time += TILE_TIME;
   t->done = draw_list(t) && has_time_left(t);

   for (unsigned i = 0; i < MALI_WRITE_BACK_UNITS && t->done && !raster_is_empty(w->tile.bounds);
        i++) {
      const struct write_back *unit = &w->frame->write_backs[i];
      t->done =
         unit->source == MALI_WB_OFF || write_back_run(unit, &w->tile, w->frame->fp16, &w->job);
   }
}

static void start_worker(struct worker *w, const struct run *run)
{
   memset(w, 0, sizeof(*w));
   w->diag.log.arena = &w->arena;
   w->job = (struct mali_job){ run->job->memory, &w->arena, &w->diag, run->job->is_mali450,
                               run->job->time_limit };
   w->frame = &run->frame;
}

static bool run_task(void *data, unsigned worker, unsigned index)
{
   struct run *run = data;
   struct task task = { run, &run->workers[worker], &run->frame.tiles.items[index] };
   if (!run->started[worker])
      start_worker(task.worker, run);
   run->started[worker] = true;
   return gir_arena_guard(&task.worker->arena, draw_tile, &task) && task.done;
}

bool mali_run_pp(struct mali_job *job, const uint32_t *frame)
{
   struct run run = { job };
   if (!frame_decode(&run.frame, job, frame))
      return false;
   run.workers = GIR_NEW_UNSET(job->arena, struct worker, MODEL_MAX_WORKERS);
   struct model_failure failure = model_run_parallel(run_task, &run, run.frame.tiles.count,
                                                     run.frame.tiles.count >= TILES_WORTH_A_THREAD);

   /* The workers' arenas must be gone before the job's is used again. */
   char cause[512] = "";
   if (failure.failed)
      snprintf(cause, sizeof(cause), "%s", gir_text_string(&run.workers[failure.worker].diag.log));
   for (unsigned i = 0; i < MODEL_MAX_WORKERS; i++) {
      if (run.started[i]) {
         job->executed += run.workers[i].job.executed;
         gir_arena_finish(&run.workers[i].arena);
      }
   }
   job->time = run.time;
   if (!failure.failed)
      return true;
   if (!*cause)
      gir_arena_exhausted(job->arena);
   job->diag->error = GALLITE_ERROR_INVALID;
   gir_text_printf(&job->diag->log, "%s", cause);
   return false;
}
