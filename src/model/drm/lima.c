/* Linux's lima driver, with its checks. Like it, this never looks inside a job. */
#include "lima_pp/regs/gp_job.h"
#include "lima_pp/regs/kernel.h"
#include "lima_pp/regs/pp_job.h"
#include "model/drm/file.h"
#include "model/utgard/job.h"

#include <errno.h>
#include <stdlib.h>

struct lima_state {
   struct drm_handles contexts;
   uint64_t vertex_instructions; /* since the last PP job */
};

static bool is_mali450(const struct drm_file *file)
{
   return file->kernel->gpu_id == LIMA_GPU_MALI450;
}

static unsigned core_count(const struct drm_file *file)
{
   return is_mali450(file) ? 6 : 2;
}

static int get_param(const struct drm_file *file, struct lima_get_param *request)
{
   const uint32_t values[] = {
      [LIMA_PARAM_GPU] = file->kernel->gpu_id,
      [LIMA_PARAM_PP_CORES] = core_count(file),
      [LIMA_PARAM_GP_VERSION] = is_mali450(file) ? 0x0d070000 : 0x0b070101,
      [LIMA_PARAM_PP_VERSION] = is_mali450(file) ? 0xcf070000 : 0xcd070101,
   };
   if (request->pad || request->param > LIMA_PARAM_PP_VERSION)
      return EINVAL;
   request->value = values[request->param];
   return 0;
}

static int create_buffer(struct drm_file *file, struct lima_gem_create *request)
{
   if (request->pad || request->flags & ~LIMA_CREATE_HEAP)
      return EINVAL;
   return drm_buffer_create(file, request->size, request->flags, &request->handle);
}

static int describe_buffer(const struct drm_file *file, struct lima_gem_info *request)
{
   const struct drm_buffer *buffer = drm_buffer_find(file, request->handle);
   if (!buffer)
      return ENOENT;
   request->address = buffer->region.address;
   /* Mapping a heap fails with EINVAL, as mapping a misaligned offset does. */
   request->mmap_offset = buffer->offset + (buffer->flags & LIMA_CREATE_HEAP);
   return 0;
}

static int wait_for_buffer(const struct drm_file *file, const struct lima_gem_wait *request)
{
   if (request->access & ~(LIMA_ACCESS_READ | LIMA_ACCESS_WRITE))
      return EINVAL;
   return !request->access || drm_buffer_find(file, request->handle) ? 0 : ENOENT;
}

/* Linux numbers contexts from 0. */
static int create_context(struct lima_state *state, struct lima_context_id *request)
{
   if (request->pad)
      return EINVAL;
   uint32_t handle = drm_handle_add(&state->contexts, state);
   request->id = handle - 1;
   return handle ? 0 : ENOMEM;
}

static int free_context(struct lima_state *state, const struct lima_context_id *request)
{
   return !request->pad && drm_handle_remove(&state->contexts, request->id + 1) ? 0 : EINVAL;
}

struct submission {
   struct drm_file *file;
   enum lima_pipe pipe;
   uint32_t frame[MALI_450_PP_FRAME_WORDS];
};

static bool run_job(void *data, struct gir_arena *arena, struct gir_diag *diag)
{
   struct submission *s = data;
   struct lima_state *state = s->file->state;
   struct mali_job job = { &s->file->memory,    arena,           diag,
                           is_mali450(s->file), MALI_TIME_LIMIT, s->file->defect };
   if (s->pipe == LIMA_PIPE_GP) {
      bool done = mali_run_gp(&job, s->frame);
      state->vertex_instructions += job.executed;
      return done;
   }
   bool done = mali_run_pp(&job, s->frame);
   if (done)
      drm_report_frame(s->file, state->vertex_instructions, job.executed);
   state->vertex_instructions = 0;
   return done;
}

static bool frame_is_valid(const struct submission *s)
{
   const uint32_t *frame = s->frame;
   if (s->pipe == LIMA_PIPE_PP)
      return frame[MALI_PP_CORES] - 1 < core_count(s->file) &&
             !(is_mali450(s->file) && frame[MALI_450_PAD]);
   for (unsigned start = 0; start < MALI_GP_FRAME_WORDS; start += 2) {
      if (frame[start] > frame[start + 1])
         return false;
   }
   return frame[MALI_GP_VS_START] != frame[MALI_GP_VS_END] ||
          frame[MALI_GP_PLBU_START] != frame[MALI_GP_PLBU_END];
}

/* A listed heap grows to its whole size, whatever the frame says. */
static int look_up_buffers(struct submission *s, const struct lima_gem_submit *request)
{
   const struct lima_submit_buffer *list = drm_pointer(request->buffers);
   for (uint32_t i = 0; i < request->buffer_count; i++) {
      const struct drm_buffer *buffer = drm_buffer_find(s->file, list[i].handle);
      if (!buffer)
         return ENOENT;
      if (s->pipe == LIMA_PIPE_GP && buffer->flags & LIMA_CREATE_HEAP &&
          buffer->region.address == s->frame[MALI_GP_HEAP_START])
         s->frame[MALI_GP_HEAP_END] = buffer->region.address + buffer->region.size;
   }
   return 0;
}

static int check_syncobjs(const struct drm_file *file, const struct lima_gem_submit *request)
{
   for (unsigned i = 0; i < 2; i++) {
      const struct drm_syncobj *in = drm_handle_find(&file->syncobjs, request->in_syncobjs[i]);
      if (request->in_syncobjs[i] && !(in && in->signalled))
         return in ? EINVAL : ENOENT;
   }
   return !request->out_syncobj || drm_handle_find(&file->syncobjs, request->out_syncobj) ? 0
                                                                                          : ENOENT;
}

static int submit(struct drm_file *file, const struct lima_gem_submit *request)
{
   const struct lima_state *state = file->state;
   struct submission s = { file, request->pipe };
   size_t words = s.pipe == LIMA_PIPE_GP ? MALI_GP_FRAME_WORDS
                  : is_mali450(file)     ? MALI_450_PP_FRAME_WORDS
                                         : MALI_400_PP_FRAME_WORDS;
   if (request->pipe > LIMA_PIPE_PP || !request->buffer_count ||
       request->flags & ~LIMA_SUBMIT_EXPLICIT_FENCE || request->frame_size != 4 * words)
      return EINVAL;
   if (!request->buffers || !request->frame)
      return EFAULT;
   memcpy(s.frame, drm_pointer(request->frame), request->frame_size);
   if (!frame_is_valid(&s))
      return EINVAL;
   if (!drm_handle_find(&state->contexts, request->context + 1))
      return ENOENT;
   int error = look_up_buffers(&s, request);
   if (error || (error = check_syncobjs(file, request)))
      return error;

   drm_run_job(file, s.pipe == LIMA_PIPE_GP ? "GP" : "PP", run_job, &s);
   struct drm_syncobj *out = drm_handle_find(&file->syncobjs, request->out_syncobj);
   if (out)
      out->signalled = true;
   return 0;
}

static int lima_ioctl(struct drm_file *file, unsigned number, void *argument)
{
   switch (number) {
   case _IOC_NR(LIMA_IOCTL_GET_PARAM): return get_param(file, argument);
   case _IOC_NR(LIMA_IOCTL_GEM_CREATE): return create_buffer(file, argument);
   case _IOC_NR(LIMA_IOCTL_GEM_INFO): return describe_buffer(file, argument);
   case _IOC_NR(LIMA_IOCTL_GEM_SUBMIT): return submit(file, argument);
   case _IOC_NR(LIMA_IOCTL_GEM_WAIT): return wait_for_buffer(file, argument);
   case _IOC_NR(LIMA_IOCTL_CTX_CREATE): return create_context(file->state, argument);
   case _IOC_NR(LIMA_IOCTL_CTX_FREE): return free_context(file->state, argument);
   default: return EINVAL;
   }
}

static void lima_close(struct drm_file *file)
{
   struct lima_state *state = file->state;
   free(state->contexts.items);
}

const struct drm_kernel lima_kernels[] = {
   { "mali400", "lima", 1, "arm,mali-400", 0, 0xfffff000, LIMA_GPU_MALI400,
     sizeof(struct lima_state), lima_ioctl, lima_close },
   { "mali450", "lima", 1, "arm,mali-450", 0, 0xfff00000, LIMA_GPU_MALI450,
     sizeof(struct lima_state), lima_ioctl, lima_close },
   { NULL },
};
