/* Registers, memory and faults. */
#include "model/a2xx/gpu/state.h"

const char *a2xx_stream_name(struct a2xx_gpu *gpu, uint32_t stream)
{
   struct gir_text name = { .arena = gpu->arena };
   gir_text_printf(&name, "commands at 0x%08x", stream);
   return gir_text_string(&name);
}

bool a2xx_gpu_fault(struct a2xx_gpu *gpu, const char *format, ...)
{
   if (!a2xx_gpu_runs(gpu))
      return false;
   struct gir_place place = { a2xx_stream_name(gpu, gpu->stream), .word = gpu->packet,
                              .in_binary = true };
   va_list args;
   va_start(args, format);
   gir_vfail(gpu->diag, place, GALLITE_ERROR_INVALID, format, args);
   va_end(args);
   return false;
}

bool a2xx_charge(struct a2xx_gpu *gpu, uint64_t work)
{
   gpu->work += work;
   return gpu->work <= A2XX_WORK_LIMIT || a2xx_gpu_fault(gpu, "the submission runs for too long");
}

static uint8_t *reach(struct a2xx_gpu *gpu, const struct model_memory *memory, const char *access,
                      const char *what, uint32_t address, uint64_t size)
{
   uint8_t *data = model_reach(memory, address, size);
   if (!data)
      a2xx_gpu_fault(gpu, "%s: %llu bytes at 0x%08x are in no buffer that is listed as %s", what,
                     (unsigned long long)size, address, access);
   return data;
}

const uint8_t *a2xx_readable(struct a2xx_gpu *gpu, const char *what, uint32_t address,
                             uint64_t size)
{
   return reach(gpu, &gpu->submission->readable, "used", what, address, size);
}

uint8_t *a2xx_writable(struct a2xx_gpu *gpu, const char *what, uint32_t address, uint64_t size)
{
   return reach(gpu, &gpu->submission->writable, "written", what, address, size);
}

static const char *register_name(uint32_t number)
{
#define AS_CASE(NAME, number) \
   case number: return #NAME;
   switch (number) {
      A2XX_REGISTERS(AS_CASE, A2XX_SKIP_ROW)
   default: return NULL;
   }
}

/* Gives false unless the register is one of this store's. */
static bool write_store(void *store, size_t size, uint32_t first, uint32_t number, uint32_t value)
{
   if (number - first >= size / sizeof(value))
      return false;
   memcpy((char *)store + (number - first) * sizeof(value), &value, sizeof(value));
   return true;
}

bool a2xx_write_register(struct a2xx_gpu *gpu, uint32_t number, uint32_t value)
{
   if (write_store(gpu->floats, sizeof(gpu->floats), A2XX_FIRST_OF_FLOATS, number, value) ||
       write_store(gpu->fetch, sizeof(gpu->fetch), A2XX_FIRST_OF_FETCH, number, value) ||
       write_store(gpu->bools, sizeof(gpu->bools), A2XX_FIRST_OF_BOOLS, number, value) ||
       write_store(gpu->loops, sizeof(gpu->loops), A2XX_FIRST_OF_LOOPS, number, value))
      return true;
   if (!register_name(number))
      return a2xx_gpu_fault(gpu, "the effect of register 0x%04x is not known", number);

   gpu->registers[number] = value;
   gpu->is_set[number] = true;
   gpu->precautions[A2XX_WROTE_2010] += number == A2XX_A22X_AFTER_DRAW;
   gpu->precautions[A2XX_INVALIDATED_CACHE] +=
      number == A2XX_TC_CNTL_STATUS && a2xx_get(value, A2XX_TC_INVALIDATE);
   return true;
}

uint32_t a2xx_register(struct a2xx_gpu *gpu, enum a2xx_register number)
{
   if (!gpu->is_set[number])
      a2xx_gpu_fault(gpu, "this needs %s, which the submission has not set", register_name(number));
   return gpu->registers[number];
}

bool a2xx_known(struct a2xx_gpu *gpu, bool known, const char *what)
{
   return known || a2xx_gpu_fault(gpu, "the effect of %s is not known", what);
}

bool a2xx_check_fixed_state(struct a2xx_gpu *gpu)
{
   enum { ONE = 0x3f800000 };
   static const struct {
      enum a2xx_register number;
      uint32_t mask, value;
      bool optional; /* Mesa leaves it alone until its first ordinary draw */
   } fixed[] = {
      { A2XX_TP0_CHICKEN, 0x2, 0x2 },
      { A2XX_SQ_PROGRAM_CNTL, 0x78080000, 0x10000000 },
      { A2XX_SQ_INTERPOLATOR_CNTL, 0xffff, 0xffff },
      { A2XX_SQ_WRAPPING_0, ~0u, 0 },
      { A2XX_SQ_WRAPPING_1, ~0u, 0 },
      { A2XX_RB_COLOR_DEST_MASK, ~0u, ~0u },
      { A2XX_PA_CL_CLIP_CNTL, ~0u, 0, true },
      { A2XX_PA_SU_SC_MODE_CNTL, 0x80340010, 0 },
      { A2XX_PA_SC_LINE_CNTL, ~0u, 0 },
      { A2XX_PA_SU_VTX_CNTL, ~1u, 0, true },
      { A2XX_PA_CL_GB_VERT_CLIP_ADJ, ~0u, ONE, true },
      { A2XX_PA_CL_GB_VERT_DISC_ADJ, ~0u, ONE, true },
      { A2XX_PA_CL_GB_HORZ_CLIP_ADJ, ~0u, ONE, true },
      { A2XX_PA_CL_GB_HORZ_DISC_ADJ, ~0u, ONE, true },
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(fixed); i++) {
      if (fixed[i].optional && !gpu->is_set[fixed[i].number])
         continue;
      uint32_t value = a2xx_register(gpu, fixed[i].number);
      if ((value & fixed[i].mask) != fixed[i].value)
         return a2xx_gpu_fault(gpu, "the effect of %s = 0x%x is not known",
                               register_name(fixed[i].number), value);
   }
   return a2xx_gpu_runs(gpu);
}
