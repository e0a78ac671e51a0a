/* Checks a submission as Linux does, applies its relocations and runs it. The GPU reaches only the
 * buffers that it lists: on a board any other may have been unmapped, or be in use by the CPU. */
#include "model/a2xx/gpu/gpu.h"
#include "model/drm/environment.h"
#include "model/drm/msm.h"

#include <errno.h>
#include <stdlib.h>

#define SUBMIT_FLAGS                                                                 \
   (MSM_SUBMIT_OWN_FENCE_NUMBER | MSM_SUBMIT_FENCE_FD_OUT | MSM_SUBMIT_FENCE_FD_IN | \
    MSM_SUBMIT_NO_IMPLICIT_SYNC)
#define ACCESS (MSM_ACCESS_READ | MSM_ACCESS_WRITE)

struct job {
   struct drm_file *file;
   const struct msm_gem_submit *request;
   const struct msm_submit_buffer *buffers;
   const struct msm_submit_commands *commands;
};

static const struct model_region *listed_region(const struct job *job, uint32_t index)
{
   return &drm_buffer_find(job->file, job->buffers[index].handle)->region;
}

static int check_buffers(const struct job *job)
{
   for (uint32_t i = 0; i < job->request->buffer_count; i++) {
      uint32_t flags = job->buffers[i].flags;
      if (!(flags & ACCESS) ||
          flags & ~(ACCESS | MSM_LISTED_FOR_DUMPS | MSM_LISTED_NO_IMPLICIT_SYNC) ||
          !drm_buffer_find(job->file, job->buffers[i].handle))
         return EINVAL;
      for (uint32_t earlier = 0; earlier < i; earlier++) {
         if (job->buffers[earlier].handle == job->buffers[i].handle)
            return EALREADY;
      }
   }
   return 0;
}

static int relocate(const struct job *job, const struct msm_submit_commands *commands)
{
   const struct model_region *region = listed_region(job, commands->buffer);
   const struct msm_relocation *r = drm_pointer(commands->relocations);
   if (commands->relocation_count && !r)
      return EFAULT;
   for (uint32_t i = 0; i < commands->relocation_count; i++) {
      if (r[i].offset % 4 || r[i].offset >= region->size || (i && r[i].offset < r[i - 1].offset) ||
          r[i].target >= job->request->buffer_count || r[i].shift <= -64 || r[i].shift >= 64)
         return EINVAL;
      uint64_t address = listed_region(job, r[i].target)->address + r[i].target_offset;
      uint32_t word = (r[i].shift < 0 ? address >> -r[i].shift : address << r[i].shift) | r[i].bits;
      memcpy(region->data + r[i].offset, &word, sizeof(word));
   }
   return 0;
}

static int check_commands(const struct job *job, const struct msm_submit_commands *commands)
{
   if (commands->type < MSM_COMMANDS_RUN || commands->type > MSM_COMMANDS_RESTORE ||
       commands->buffer >= job->request->buffer_count || !commands->size || commands->size % 4 ||
       (uint64_t)commands->offset + commands->size > listed_region(job, commands->buffer)->size)
      return EINVAL;
   return relocate(job, commands);
}

static int by_address(const void *a, const void *b)
{
   const struct model_region *first = a, *second = b;
   return (first->address > second->address) - (first->address < second->address);
}

static struct model_memory listed_memory(const struct job *job, struct gir_arena *arena,
                                         bool for_writing)
{
   struct model_memory memory = { GIR_NEW(arena, struct model_region, job->request->buffer_count) };
   for (uint32_t i = 0; i < job->request->buffer_count; i++) {
      const struct drm_buffer *buffer = drm_buffer_find(job->file, job->buffers[i].handle);
      if (!for_writing ||
          (job->buffers[i].flags & MSM_ACCESS_WRITE && !(buffer->flags & MSM_BUFFER_GPU_READ_ONLY)))
         memory.regions[memory.count++] = buffer->region;
   }
   qsort(memory.regions, memory.count, sizeof(*memory.regions), by_address);
   return memory;
}

/* Another context is always taken to have run, so the buffers that restore state run too. */
static bool run(void *data, struct gir_arena *arena, struct gir_diag *diag)
{
   const struct job *job = data;
   struct a2xx_stream *streams = GIR_NEW(arena, struct a2xx_stream, job->request->commands_count);
   struct a2xx_submission submission = {
      job->file->kernel->gpu_id,       listed_memory(job, arena, false),
      listed_memory(job, arena, true), streams,
      .defect = job->file->defect,     .excuses_mesa = getenv(MODEL_ENV_EXCUSE_MESA)
   };
   for (uint32_t i = 0; i < job->request->commands_count; i++) {
      const struct msm_submit_commands *c = &job->commands[i];
      if (c->type != MSM_COMMANDS_CALLED)
         streams[submission.stream_count++] =
            (struct a2xx_stream){ listed_region(job, c->buffer)->address + c->offset, c->size / 4 };
   }

   bool ran = a2xx_run_submission(&submission, arena, diag);
   if (submission.vertex_instructions)
      drm_report_frame(job->file, submission.vertex_instructions, submission.pixel_instructions);
   return ran;
}

int msm_submit(struct drm_file *file, struct msm_gem_submit *request)
{
   struct job job = { file, request, drm_pointer(request->buffers),
                      drm_pointer(request->commands) };
   struct msm_queue *queue = msm_find_queue(file, request->queue);
   if ((request->flags & ~SUBMIT_FLAGS) != MSM_PIPE_3D)
      return EINVAL;
   if (!queue)
      return ENOENT;
   if ((request->buffer_count && !job.buffers) || (request->commands_count && !job.commands))
      return EFAULT;
   int error = check_buffers(&job);
   for (uint32_t i = 0; !error && i < request->commands_count; i++)
      error = check_commands(&job, &job.commands[i]);
   if (error)
      return error;

   if (request->flags & MSM_SUBMIT_FENCE_FD_OUT) {
      request->fence_fd = drm_signalled_fence();
      if (request->fence_fd < 0)
         return EMFILE;
   }
   if (!(request->flags & MSM_SUBMIT_OWN_FENCE_NUMBER))
      request->fence = queue->last_fence + 1;
   queue->last_fence = request->fence;
   queue->faults += !drm_run_job(file, "submission", run, &job);
   return 0;
}
