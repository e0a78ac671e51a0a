/* Two defects of Mesa's driver spoil so many tests that it could vouch for little else. On request
 * the model does there what Mesa means, and not what a board would. */
#include "model/a2xx/gpu/state.h"

/* An ordinary draw gives its last column and row as the scissor's exclusive corner. */
int a2xx_scissor_excuse(struct a2xx_gpu *gpu)
{
   return gpu->submission->excuses_mesa &&
          a2xx_field(gpu, A2XX_PA_SU_SC_MODE_CNTL, A2XX_SU_WINDOW_OFFSET);
}

static void replace_no_format(uint32_t *words, struct gir_field field, uint32_t format)
{
   if (gir_field_get(words, field) == gir_field_max(field))
      words[field.first / 32] ^= (gir_field_max(field) ^ format) << field.first % 32;
}

/* Mesa 22.3 saves and restores 24-bit depth with "no such format", all ones, for 8_8_8_8. */
void a2xx_excuse_formats(struct a2xx_gpu *gpu)
{
   if (!gpu->submission->excuses_mesa)
      return;
   replace_no_format(&gpu->registers[A2XX_RB_COLOR_INFO], A2XX_COLOR_FORMAT, A2XX_COLOR_8_8_8_8);
   replace_no_format(&gpu->registers[A2XX_RB_COPY_DEST_INFO], A2XX_COPY_FORMAT, A2XX_COLOR_8_8_8_8);
   replace_no_format(gpu->fetch[0], A2XX_TEX_FORMAT, A2XX_TEXEL_8_8_8_8);
}
