/* Tiles never load from memory by themselves. A buffer keeps its contents by being drawn into them
 * as a texture, before anything else, on a rectangle that needs no vertex shading. */
#include "pipe/lima/lima.h"

enum { CORNERS = 3 };

static void put_buffers(uint32_t *words, unsigned buffers)
{
   bool color = buffers & GALLITE_CLEAR_COLOR, depth = buffers & GALLITE_CLEAR_DEPTH,
        stencil = buffers & GALLITE_CLEAR_STENCIL;
   gir_field_put(words, MALI_RS_COLOR_MASK, color ? GALLITE_CHANNEL_RGBA : 0);
   gir_field_put(words, MALI_RS_DEPTH_PACKED, !color);
   gir_field_put(words, MALI_RS_DEPTH_WRITE, depth);
   gir_field_put(words, MALI_RS_SHADER_DEPTH, depth);
   gir_field_put(words, MALI_RS_SHADER_STENCIL, stencil);
   gir_field_put(words, MALI_RS_FRONT_WRITE_MASK, stencil ? UINT8_MAX : 0);
   gir_field_put(words, MALI_RS_BACK_WRITE_MASK, stencil ? UINT8_MAX : 0);

   uint32_t face = 0, op = stencil ? MALI_STENCIL_REPLACE : MALI_STENCIL_KEEP;
   gir_field_put(&face, MALI_STENCIL_FUNC, MALI_ALWAYS);
   gir_field_put(&face, MALI_STENCIL_FAIL, op);
   gir_field_put(&face, MALI_STENCIL_DEPTH_FAIL, op);
   gir_field_put(&face, MALI_STENCIL_PASS, op);
   words[MALI_RS_STENCIL_FRONT] = words[MALI_RS_STENCIL_BACK] = face;
}

static void put_plain_drawing(uint32_t *words)
{
   gir_field_put(words, MALI_RS_RGB_EQUATION, MALI_BLEND_ADD);
   gir_field_put(words, MALI_RS_RGB_SOURCE, MALI_FACTOR_ONE);
   gir_field_put(words, MALI_RS_RGB_DEST, MALI_FACTOR_ZERO);
   gir_field_put(words, MALI_RS_ALPHA_EQUATION, MALI_BLEND_ADD);
   gir_field_put(words, MALI_RS_ALPHA_SOURCE, MALI_FACTOR_ONE);
   gir_field_put(words, MALI_RS_ALPHA_DEST, MALI_FACTOR_ZERO);
   gir_field_put(words, MALI_RS_DEPTH_FUNC, MALI_ALWAYS);
   gir_field_put(words, MALI_RS_FAR, gir_field_max(MALI_RS_FAR));
   gir_field_put(words, MALI_RS_ALPHA_FUNC, MALI_ALWAYS);
   gir_field_put(words, MALI_RS_SAMPLE_MASK, gir_mask(MALI_SAMPLES));
}

static void reload(const struct lima_device *lima, struct lima_job *job, struct lima_stream *plbu,
                   const struct pipe_surface *surface, unsigned buffers)
{
   const struct pipe_framebuffer *framebuffer = &job->batch->framebuffer;
   float width = (float)framebuffer->width, height = (float)framebuffer->height;
   const float corners[CORNERS][4] = { { width, 0, 0, 1 }, { 0, 0, 0, 1 }, { 0, height, 0, 1 } };
   const float texels[CORNERS][2] = { { width, 0 }, { 0, 0 }, { 0, height } };
   static const uint8_t order[CORNERS] = { 0, 1, 2 };

   uint32_t state[MALI_RENDER_STATE_WORDS] = { 0 };
   put_plain_drawing(state);
   put_buffers(state, buffers);
   mali_put_address(state, MALI_RS_SHADER, lima->builtins.reload_shader);
   gir_field_put(state, MALI_RS_FIRST_LENGTH, LIMA_RELOAD_SHADER_WORDS);
   mali_put_address(state, MALI_RS_TEXTURE_LIST, lima_upload_surface_texture(job, surface));
   gir_field_put(state, MALI_RS_HAS_TEXTURES, true);
   gir_field_put(state, MALI_RS_SAMPLER_COUNT, 1);
   mali_put_address(state, MALI_RS_VARYINGS, lima_upload(job, texels, sizeof(texels)));
   gir_field_put(state, MALI_RS_VARYING_TYPES, MALI_VARYING_2_F32);
   gir_field_put(state, MALI_RS_VARYING_STRIDE, sizeof(*texels) / 8);

   uint32_t positions = lima_upload(job, corners, sizeof(corners)), setup = 0;
   gir_field_put(&setup, MALI_SETUP_BLOCK_SIZE, MALI_BLOCK_SIZE_CODE);
   lima_emit_viewport(plbu, framebuffer);
   lima_emit_state(plbu, lima_upload(job, state, sizeof(state)), positions);
   lima_set(plbu, MALI_PLBU_SETUP, setup);
   lima_set(plbu, MALI_PLBU_MAGIC, 0);
   lima_set(plbu, MALI_PLBU_INDICES, lima_upload(job, order, sizeof(order)));
   lima_set(plbu, MALI_PLBU_POSITIONS, positions);
   lima_emit_indexed_draw(plbu, MALI_RECTANGLE, CORNERS);
}

void lima_emit_reloads(const struct lima_device *lima, struct lima_job *job,
                       struct lima_stream *plbu)
{
   const struct pipe_batch *batch = job->batch;
   if (batch->loads & GALLITE_CLEAR_COLOR)
      reload(lima, job, plbu, &batch->framebuffer.color, GALLITE_CLEAR_COLOR);
   if (batch->loads & ~GALLITE_CLEAR_COLOR)
      reload(lima, job, plbu, &batch->framebuffer.depth_stencil,
             batch->loads & ~GALLITE_CLEAR_COLOR);
}
