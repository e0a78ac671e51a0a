/* Holds a stream to Mesa's tuning, waits, flushes and dummy draw, which change no pixel here. Some
 * avoid hangs of unknown cause, and which of them are needed only a board can tell. */
#include "model/a2xx/gpu/state.h"

#define FLUSHES_AFTER_A_DRAW 12

static bool require(struct a2xx_gpu *gpu, enum a2xx_precaution precaution, unsigned times,
                    const char *when)
{
   static const char *const names[A2XX_PRECAUTION_COUNT] = {
      [A2XX_INVALIDATED_CACHE] = "an invalidation in TC_CNTL_STATUS",
      [A2XX_WAITED_FOR_GROUPER] = "a WAIT_REG_EQ on the vertex grouper",
      [A2XX_DREW_DUMMY] = "the dummy draw",
      [A2XX_WAITED_FOR_IDLE] = "a WAIT_FOR_IDLE",
      [A2XX_WROTE_2010] = "a write of register 0x2010",
      [A2XX_FLUSHED] = "twelve cache flushes",
      [A2XX_WAITED_FOR_SHADERS] = "a WAIT_REG_EQ on the shader units",
      [A2XX_INVALIDATED_PROGRAMS] = "an INVALIDATE_STATE of the programs",
   };
   return gpu->precautions[precaution] >= times ||
          a2xx_gpu_fault(gpu, "a board is only known to work with %s %s", names[precaution], when);
}

bool a2xx_check_last_precautions(struct a2xx_gpu *gpu)
{
   const char *when = "after the previous draw";
   return !gpu->owes_precautions ||
          (require(gpu, gpu->is_a20x ? A2XX_WAITED_FOR_IDLE : A2XX_WROTE_2010, 1, when) &&
           require(gpu, A2XX_FLUSHED, FLUSHES_AFTER_A_DRAW, when));
}

bool a2xx_check_split_precautions(struct a2xx_gpu *gpu)
{
   const char *when = "before the store is split";
   return require(gpu, A2XX_WAITED_FOR_SHADERS, 1, when) &&
          require(gpu, A2XX_INVALIDATED_PROGRAMS, 1, when);
}

/* Reading a register faults unless the submission has set it. */
static bool check_tuning(struct a2xx_gpu *gpu)
{
   a2xx_register(gpu, A2XX_RBBM_PM_OVERRIDE1);
   a2xx_register(gpu, A2XX_RBBM_PM_OVERRIDE2);
   if (gpu->is_a20x) {
      a2xx_register(gpu, A2XX_RB_BC_CONTROL);
      a2xx_register(gpu, A2XX_PA_SC_VIZ_QUERY);
      a2xx_register(gpu, A2XX_VGT_OUT_DEALLOC_CNTL);
   }
   return a2xx_gpu_runs(gpu);
}

static bool check_rectangle(struct a2xx_gpu *gpu)
{
   return gpu->is_a20x || a2xx_field(gpu, A2XX_RB_MODECONTROL, A2XX_RB_MODE) != A2XX_RB_COPY ||
          require(gpu, A2XX_WAITED_FOR_IDLE, 1, "before each copy");
}

static bool check_preparations(struct a2xx_gpu *gpu)
{
   const char *when = "before each draw";
   if (!require(gpu, A2XX_INVALIDATED_CACHE, 1, when))
      return false;
   if (!gpu->is_a20x)
      return require(gpu, A2XX_WAITED_FOR_IDLE, 1, when);
   return require(gpu, A2XX_WAITED_FOR_GROUPER, 1, when) && require(gpu, A2XX_DREW_DUMMY, 1, when);
}

bool a2xx_check_precautions(struct a2xx_gpu *gpu, bool is_rectangle)
{
   bool taken = a2xx_check_last_precautions(gpu) && check_tuning(gpu) &&
                (is_rectangle ? check_rectangle(gpu) : check_preparations(gpu));
   memset(gpu->precautions, 0, sizeof(gpu->precautions));
   gpu->owes_precautions = !is_rectangle;
   return taken;
}
