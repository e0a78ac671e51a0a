/* Shades the queued primitives. Bands of rows share no pixel, so they run on all cores; each
 * gathers its quads into waves in the primitives' order, so nothing depends on the timing. */
#include "model/a2xx/gpu/draw.h"

#include <stdio.h>

#define BAND_ROWS 16
#define PIXELS_WORTH_A_THREAD 16384
#define NO_REGISTER UINT32_MAX

struct worker {
   struct a2xx_wave *wave;
   struct raster_quad quads[A2XX_WAVE_QUADS];
   bool back[A2XX_WAVE_QUADS];
   unsigned quad_count;
   uint64_t instructions, work;

   struct gir_arena arena; /* for the text of a fault */
   struct gir_diag diag;
};

struct pass {
   const struct a2xx_gpu *gpu;
   const struct a2xx_scratch *scratch;
   struct a2xx_backend backend;
   struct raster_rect bounds; /* before the window offset */
   uint32_t generated;        /* the register of the generated parameter */
   struct worker workers[MODEL_MAX_WORKERS];
};

static void generate_parameter(const struct pass *pass, const struct a2xx_queued_primitive *p,
                               const struct raster_quad *quad, unsigned q, struct a2xx_vector *reg)
{
   const int *offset = pass->scratch->offset;
   bool from_tile = pass->gpu->is_a20x, is_point = p->corners == 1;
   float4 x = (float)(quad->x - (from_tile ? 0 : offset[0])) + (float4){ 0, 1, 0, 1 };
   float4 y = (float)(quad->y - (from_tile ? 0 : offset[1])) + (float4){ 0, 0, 1, 1 };
   reg->lanes[0].quads[q] = p->back ? -x : x;
   reg->lanes[1].quads[q] = is_point ? -y : y;
   reg->lanes[2].quads[q] =
      is_point ? float4_abs(quad->weights[0]) : float4_all(p->corners == 2 ? -0.0f : 0);
   reg->lanes[3].quads[q] = is_point ? float4_abs(quad->weights[1]) : float4_all(0);
}

static void add_to_wave(const struct pass *pass, struct worker *w,
                        const struct a2xx_queued_primitive *p)
{
   unsigned q = w->quad_count++;
   const struct raster_quad quad = w->quads[q];
   const float *v0 = p->vertices[0] + A2XX_VERTEX_PARAMETERS,
               *v1 = p->vertices[1] + A2XX_VERTEX_PARAMETERS,
               *v2 = p->vertices[2] + A2XX_VERTEX_PARAMETERS;
   struct a2xx_vector *regs = w->wave->regs;
   for (unsigned i = 0, lanes = 4 * pass->scratch->vertices.parameter_count; i < lanes; i++)
      regs[i / 4].lanes[i % 4].quads[q] = raster_interpolate(&quad, v0[i], v1[i], v2[i]);
   if (pass->generated != NO_REGISTER)
      generate_parameter(pass, p, &quad, q, &regs[pass->generated]);
   w->back[q] = p->back;
}

static void finish_quad(const struct a2xx_backend *b, struct worker *w, unsigned q)
{
   struct raster_quad *quad = &w->quads[q];
   float4 colour[4];
   for (unsigned i = 0; i < 4; i++)
      colour[i] = a2xx_defined(&w->wave->outputs[A2XX_EXPORT_COLOR].lanes[i], q);

   w->instructions += (uint64_t)w->wave->executed * gir_count_bits(quad->covered);
   quad->covered &= ~(w->wave->killed >> A2XX_THREADS * q);
   if (b->alpha_function != MODEL_ALWAYS)
      a2xx_test_alpha(b, colour[3], quad);
   if (b->depth.data && !b->tests_early)
      a2xx_test_depth(b, w->back[q], quad);
   a2xx_store_colour(b, quad, colour);
}

static bool run_wave(const struct pass *pass, struct worker *w)
{
   const struct a2xx_shader_stage *stage = &pass->scratch->stages[A2XX_STAGE_PIXEL];
   for (unsigned reg = 0; reg < stage->program->shader.input_count; reg++) {
      bool filled = reg < pass->scratch->vertices.parameter_count || reg == pass->generated;
      for (unsigned i = 0; i < 4; i++) {
         if (filled)
            w->wave->regs[reg].lanes[i].poison = 0;
         else
            w->wave->regs[reg].lanes[i] = (struct a2xx_lane){ .poison = A2XX_ALL_THREADS };
      }
   }
   w->wave->thread_count = w->quad_count * A2XX_THREADS;
   if (!a2xx_model_run_wave(stage->program->model, &stage->draw, w->wave, &w->diag))
      return false;

   for (unsigned q = 0; q < w->quad_count; q++)
      finish_quad(&pass->backend, w, q);
   w->work += w->wave->executed;
   w->quad_count = 0;
   return w->work <= A2XX_WORK_LIMIT;
}

static bool draw_primitive(const struct pass *pass, struct worker *w,
                           const struct a2xx_queued_primitive *p, struct raster_rect band)
{
   const struct a2xx_backend *b = &pass->backend;
   struct raster_walk walk = raster_begin(&p->raster, band);
   for (struct raster_quad *quad; raster_next(&walk, quad = &w->quads[w->quad_count]); w->work++) {
      quad->x += pass->scratch->offset[0];
      quad->y += pass->scratch->offset[1];
      quad->covered &= b->pixel_mask;
      if (b->shortcut) {
         a2xx_take_shortcut(b, quad);
         continue;
      }
      if (b->tests_early)
         a2xx_test_depth(b, p->back, quad);
      if (quad->covered)
         add_to_wave(pass, w, p);
      if (w->quad_count == A2XX_WAVE_QUADS && !run_wave(pass, w))
         return false;
   }
   return w->work <= A2XX_WORK_LIMIT;
}

struct band {
   const struct pass *pass;
   struct worker *worker;
   struct raster_rect bounds;
   bool drawn;
};

static void draw_band(void *data)
{
   struct band *band = data;
   const struct a2xx_scratch *scratch = band->pass->scratch;
   for (const struct a2xx_queued_primitive *p = scratch->queue;
        p < scratch->queue + scratch->queued; p++) {
      if (p->raster.bounds.y0 < band->bounds.y1 && p->raster.bounds.y1 > band->bounds.y0 &&
          !draw_primitive(band->pass, band->worker, p, band->bounds))
         return;
   }
   band->drawn = !band->worker->quad_count || run_wave(band->pass, band->worker);
}

static int first_row(const struct pass *pass)
{
   return pass->bounds.y0 & -BAND_ROWS;
}

static bool run_band(void *data, unsigned worker, unsigned index)
{
   struct pass *pass = data;
   int y = first_row(pass) + (int)index * BAND_ROWS;
   struct raster_rect rows = { pass->bounds.x0, y, pass->bounds.x1, y + BAND_ROWS };
   struct band band = { pass, &pass->workers[worker], raster_intersect(rows, pass->bounds) };
   return gir_arena_guard(&band.worker->arena, draw_band, &band) && band.drawn;
}

/* Sets the bounds of what the queue covers, and gives about how many pixels that is. */
static uint64_t measure_queue(struct pass *pass)
{
   const struct a2xx_scratch *scratch = pass->scratch;
   uint64_t pixels = 0;
   for (unsigned i = 0; i < scratch->queued; i++) {
      struct raster_rect r = raster_intersect(scratch->queue[i].raster.bounds, scratch->scissor);
      pass->bounds = i ? raster_union(pass->bounds, r) : r;
      pixels += (uint64_t)(r.x1 - r.x0) * (r.y1 - r.y0);
   }
   return pixels;
}

static bool prepare(struct a2xx_gpu *gpu, struct pass *pass)
{
   struct a2xx_scratch *scratch = gpu->scratch;
   if (!a2xx_prepare_backend(gpu, raster_move(pass->bounds, scratch->offset[0], scratch->offset[1]),
                             &pass->backend))
      return false;
   pass->generated = a2xx_field(gpu, A2XX_SQ_PROGRAM_CNTL, A2XX_SQ_PARAM_GEN)
                        ? a2xx_field(gpu, A2XX_SQ_CONTEXT_MISC, A2XX_SQ_PARAM_GEN_POS)
                        : NO_REGISTER;
   for (unsigned i = 0; i < MODEL_MAX_WORKERS; i++) {
      pass->workers[i].wave = &scratch->waves[i];
      pass->workers[i].diag.log.arena = &pass->workers[i].arena;
   }
   return pass->backend.shortcut ||
          a2xx_prepare_stage(gpu, A2XX_STAGE_PIXEL, &scratch->stages[A2XX_STAGE_PIXEL]);
}

/* A worker's arena must be freed before anything else can run out of memory. */
static bool collect(struct a2xx_gpu *gpu, struct pass *pass, struct model_failure failure)
{
   char fault[256] = "";
   uint64_t work = 0;
   if (failure.failed)
      snprintf(fault, sizeof(fault), "%s",
               gir_text_string(&pass->workers[failure.worker].diag.log));
   for (struct worker *w = pass->workers; w < pass->workers + MODEL_MAX_WORKERS; w++) {
      gpu->submission->pixel_instructions += w->instructions;
      work += w->work;
      gir_arena_finish(&w->arena);
   }
   if (*fault) {
      gpu->diag->error = GALLITE_ERROR_INVALID;
      gir_text_append(&gpu->diag->log, fault, strlen(fault));
      return false;
   }
   if (!a2xx_charge(gpu, work))
      return false;
   if (failure.failed)
      gir_arena_exhausted(gpu->arena);
   return true;
}

bool a2xx_draw_pixels(struct a2xx_gpu *gpu)
{
   if (!gpu->scratch->queued)
      return true;
   struct pass pass = { gpu, gpu->scratch };
   uint64_t pixels = measure_queue(&pass);
   unsigned bands = (pass.bounds.y1 - first_row(&pass) + BAND_ROWS - 1) / BAND_ROWS;
   bool drawn =
      a2xx_gpu_runs(gpu) && prepare(gpu, &pass) &&
      collect(gpu, &pass,
              model_run_parallel(run_band, &pass, bands, pixels >= PIXELS_WORTH_A_THREAD));
   gpu->scratch->queued = 0;
   return drawn;
}
