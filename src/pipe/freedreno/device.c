/* Opens the GPU, and tells the common layer what it can do. */
#include "freedreno_a2xx/regs/chips.h"
#include "pipe/freedreno/freedreno.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_known(uint32_t gpu_id)
{
#define AS_TEST(id, chip_id, gmem_size) gpu_id == (id) ||
   return A2XX_CHIPS(AS_TEST) false;
#undef AS_TEST
}

/* 1D and 3D textures are only documented, so the common layer makes them of 2D ones. */
static void describe(const struct fd_device *own, uint32_t gpu_id, struct pipe_caps *caps)
{
   *caps = (struct pipe_caps){
      .max_texture_size = FD_MAX_SIZE,
      .max_varyings = A2XX_PARAMETER_COUNT,
      .max_indices = A2XX_MAX_DRAW_INDICES,
      .max_draws = 2048,
      .max_batch_indices = 1 << 20,
      .texel_coordinates = true,
      .swizzles = true,
      .primitives = 1 << GALLITE_POINTS | 1 << GALLITE_LINES | 1 << GALLITE_LINE_STRIP |
                    1 << GALLITE_TRIANGLES | 1 << GALLITE_TRIANGLE_STRIP |
                    1 << GALLITE_TRIANGLE_FAN | (own->is_a20x ? 0 : 1 << GALLITE_LINE_LOOP),
   };
   snprintf(caps->name, sizeof(caps->name), "Adreno %u", (unsigned)gpu_id);
   fd_list_formats(caps);
}

static bool open_device(struct pipe_device *device)
{
   uint32_t gpu_id, gmem_size;
   if (!fd_ask_kernel(device, &gpu_id, &gmem_size))
      return false;
   if (!is_known(gpu_id))
      return pipe_fail(device->screen, GALLITE_ERROR_UNSUPPORTED,
                       "the GPU is an Adreno %u, not a 200, 201 or 220", (unsigned)gpu_id);

   struct fd_device *own = device->driver = calloc(1, sizeof(*own));
   if (!own || !fd_build_own_programs(own))
      return pipe_fail(device->screen, GALLITE_ERROR_OUT_OF_MEMORY, "out of memory");
   own->is_a20x = a2xx_is_a20x(gpu_id);
   own->gmem_size = gmem_size;
   describe(own, gpu_id, &device->caps);
   return true;
}

static void close_device(struct pipe_device *device)
{
   struct fd_device *own = device->driver;
   if (own)
      gir_arena_finish(&own->arena);
   free(own);
}

const struct pipe_driver freedreno_driver = {
   .target = "a2xx",
   .kernel_name = "msm",
   .open = open_device,
   .close = close_device,
   .create_bo = fd_create_bo,
   .wait_bo = fd_wait_bo,
   .lay_out = fd_lay_out,
   .transfer = fd_transfer,
   .compile = fd_compile,
   .fetches = fd_fetches,
   .draw = fd_draw,
   .submit = fd_submit,
};
