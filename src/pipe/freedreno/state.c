/* The fixed functions: what every submission starts with, and what each draw sets. */
#include "pipe/freedreno/freedreno.h"

#define ONE_PIXEL 8 /* half of it, in sixteenths */

void fd_emit_vertex_reuse(struct fd_stream *stream, const struct fd_device *device)
{
   FD_SET(stream, VGT_VERTEX_REUSE_BLOCK_CNTL, device->is_a20x ? 2 : 0x3b);
}

/* Mesa's values, in its order. The kernel keeps no state from one submission to the next. */
static void emit_proven_start(struct fd_stream *stream, const struct fd_device *device)
{
   if (device->is_a20x) {
      FD_SET(stream, RB_BC_CONTROL, 0x1c004046);
      FD_SET(stream, PA_SC_VIZ_QUERY, 0x20);
   }
   fd_emit_vertex_reuse(stream, device);
   if (device->is_a20x)
      FD_SET(stream, VGT_OUT_DEALLOC_CNTL, 2);

   FD_SET(stream, CP_PERFMON_CNTL, 0);
   FD_SET(stream, RBBM_PM_OVERRIDE1, 0xffffffff, 0xfff);
   FD_SET(stream, TP0_CHICKEN, FD_FIELD(TP_STRIDES_IN_BYTES, 1));
   FD_PACKET(stream, INVALIDATE_STATE, A2XX_INVALIDATE_ALL);

   FD_SET(stream, SQ_VS_CONST,
          FD_FIELD(WINDOW_BASE, FD_VERTEX_CONSTANTS) | FD_FIELD(WINDOW_SIZE, A2XX_CONSTANT_COUNT),
          FD_FIELD(WINDOW_BASE, FD_PIXEL_CONSTANTS) |
             FD_FIELD(WINDOW_SIZE, A2XX_CONSTANT_STORE - FD_PIXEL_CONSTANTS));
   FD_SET(stream, VGT_MAX_VTX_INDX, 0xffffffff, 0, 0);
   FD_SET(stream, SQ_CONTEXT_MISC, FD_FIELD(SQ_SAMPLE_AT, 1));
   FD_SET(stream, SQ_INTERPOLATOR_CNTL,
          FD_FIELD(SQ_SMOOTH, 0xffff) | FD_FIELD(SQ_AT_CENTRE, 0xffff));
   FD_SET(stream, PA_SC_AA_CONFIG, 0);
   FD_SET(stream, PA_SC_LINE_CNTL, 0);
   FD_SET(stream, PA_SC_WINDOW_OFFSET, 0);
   FD_SET(stream, RB_MODECONTROL, A2XX_RB_COLOR_AND_DEPTH);
   FD_SET(stream, RB_SAMPLE_POS, 0x88888888);
   FD_SET(stream, RB_COLOR_DEST_MASK, 0xffffffff);
   FD_SET(stream, RB_COPY_DEST_INFO, FD_FIELD(COPY_MASK, 15));
   FD_SET(stream, SQ_WRAPPING_0, 0, 0);
   FD_PACKET(stream, SET_BIN_BASE_OFFSET, 0);
   fd_emit_store_split(stream, a2xx_usual_slots(A2XX_STAGE_VERTEX));

   static const float fixed[][4] = { { 0 }, { 20000, 1, 0.5f, 0 }, { 2, 0.75f, 0.375f, 0.25f } };
   fd_emit_floats(stream, 0, fixed, GIR_COUNT_OF(fixed));
   FD_SET(stream, RB_COLOR_MASK, 15);
   FD_SET(stream, RB_BLEND_RED, 0, 0, 0, 0xff);
   FD_SET(stream, PA_CL_VTE_CNTL, FD_DIVIDE_AND_SCALE);
}

void fd_emit_start(struct fd_stream *stream, const struct fd_device *device)
{
   emit_proven_start(stream, device);

   /* No draw changes these. The size that a vertex program exports is clamped to one pixel. */
   uint32_t one = gir_float_bits(1);
   FD_SET(stream, PA_CL_CLIP_CNTL, 0);
   FD_SET(stream, PA_SU_POINT_SIZE,
          FD_FIELD(POINT_HALF_WIDTH, ONE_PIXEL) | FD_FIELD(POINT_HALF_HEIGHT, ONE_PIXEL),
          FD_FIELD(POINT_HALF_MIN, ONE_PIXEL) | FD_FIELD(POINT_HALF_MAX, ONE_PIXEL),
          FD_FIELD(LINE_HALF_WIDTH, ONE_PIXEL), 0);
   FD_SET(stream, PA_SU_VTX_CNTL, FD_FIELD(VTX_HALF_CENTRES, 1), one, one, one, one);
   FD_SET(stream, PA_SC_AA_MASK, FD_FIELD(AA_MASK, 0xffff));
   FD_SET(stream, RB_COPY_CONTROL, 0);
   if (!device->is_a20x)
      FD_SET(stream, A220_RB_LRZ_VSC_CONTROL, 0);
}

void fd_emit_viewport(struct fd_stream *stream, const struct gallite_viewport *viewport)
{
   uint32_t values[3][2];
   for (unsigned axis = 0; axis < 3; axis++) {
      values[axis][0] = gir_float_bits(viewport->scale[axis]);
      values[axis][1] = gir_float_bits(viewport->translate[axis]);
   }
   fd_put_registers(stream, A2XX_PA_CL_VPORT_XSCALE, (const uint32_t *)values, 6);
}

/* ---- Depth and stencil ---- */

static uint32_t stencil_face(const struct gallite_stencil_face *face)
{
   static const uint8_t codes[] = {
      [GALLITE_STENCIL_KEEP] = 0,           [GALLITE_STENCIL_ZERO] = 1,
      [GALLITE_STENCIL_REPLACE] = 2,        [GALLITE_STENCIL_INCREMENT] = 3,
      [GALLITE_STENCIL_DECREMENT] = 4,      [GALLITE_STENCIL_INVERT] = 5,
      [GALLITE_STENCIL_INCREMENT_WRAP] = 6, [GALLITE_STENCIL_DECREMENT_WRAP] = 7,
   };
   return FD_FIELD(STENCIL_FUNCTION, face->compare) | FD_FIELD(STENCIL_ON_FAIL, codes[face->fail]) |
          FD_FIELD(STENCIL_ON_PASS, codes[face->pass]) |
          FD_FIELD(STENCIL_ON_DEPTH_FAIL, codes[face->depth_fail]);
}

static uint32_t stencil_masks(const struct gallite_stencil_face *face, uint8_t reference)
{
   return FD_FIELD(STENCIL_REFERENCE, reference) | FD_FIELD(STENCIL_IN_USE, 0xff) |
          FD_FIELD(STENCIL_COMPARE_MASK, face->compare_mask) |
          FD_FIELD(STENCIL_WRITE_MASK, face->write_mask);
}

void fd_emit_depth_stencil(struct fd_stream *stream,
                           const struct gallite_depth_stencil_alpha_state *state,
                           const uint8_t references[2], bool discards)
{
   uint32_t control = FD_FIELD(DEPTH_EARLY, !discards), front = 0, back = 0;
   if (state->depth_test)
      control |= FD_FIELD(DEPTH_TEST, 1) | FD_FIELD(DEPTH_WRITE, state->depth_write) |
                 FD_FIELD(DEPTH_FUNCTION, state->depth_compare);
   if (state->front.enabled) {
      control |= FD_FIELD(STENCIL_TEST, 1) | FD_FIELD(STENCIL_FRONT, stencil_face(&state->front));
      front = back = stencil_masks(&state->front, references[0]);
   }
   if (state->front.enabled && state->back.enabled) {
      control |=
         FD_FIELD(STENCIL_TWO_SIDED, 1) | FD_FIELD(STENCIL_BACK, stencil_face(&state->back));
      back = stencil_masks(&state->back, references[1]);
   }
   FD_SET(stream, RB_DEPTHCONTROL, control);
   FD_SET(stream, RB_STENCILREFMASK_BF, back, front, 0);
}

/* ---- Blending ---- */

static uint32_t blend_factor(enum gallite_blend_factor factor, bool for_alpha)
{
   static const uint8_t codes[] = {
      [GALLITE_FACTOR_ZERO] = A2XX_FACTOR_ZERO,
      [GALLITE_FACTOR_ONE] = A2XX_FACTOR_ONE,
      [GALLITE_FACTOR_SRC_ALPHA_SATURATE] = A2XX_FACTOR_SATURATE,
#define AND_INVERSE(NAME, code) \
   [GALLITE_FACTOR_##NAME] = (code), [GALLITE_FACTOR_INV_##NAME] = (code) + 1
      AND_INVERSE(SRC_COLOR, A2XX_FACTOR_SOURCE_COLOR),
      AND_INVERSE(SRC_ALPHA, A2XX_FACTOR_SOURCE_ALPHA),
      AND_INVERSE(DST_COLOR, A2XX_FACTOR_DEST_COLOR),
      AND_INVERSE(DST_ALPHA, A2XX_FACTOR_DEST_ALPHA),
      AND_INVERSE(CONST_COLOR, A2XX_FACTOR_CONSTANT_COLOR),
      AND_INVERSE(CONST_ALPHA, A2XX_FACTOR_CONSTANT_ALPHA),
#undef AND_INVERSE
   };
   return for_alpha && factor == GALLITE_FACTOR_SRC_ALPHA_SATURATE ? A2XX_FACTOR_ONE
                                                                   : codes[factor];
}

static uint32_t blend_equation(const struct gallite_blend_equation *equation, bool for_alpha)
{
   static const uint8_t codes[] = {
      [GALLITE_BLEND_ADD] = A2XX_BLEND_ADD,
      [GALLITE_BLEND_SUBTRACT] = A2XX_BLEND_SUBTRACT,
      [GALLITE_BLEND_REVERSE_SUBTRACT] = A2XX_BLEND_REVERSE_SUBTRACT,
      [GALLITE_BLEND_MIN] = A2XX_BLEND_MIN,
      [GALLITE_BLEND_MAX] = A2XX_BLEND_MAX,
   };
   return FD_FIELD(BLEND_SOURCE, blend_factor(equation->src, for_alpha)) |
          FD_FIELD(BLEND_EQUATION, codes[equation->op]) |
          FD_FIELD(BLEND_DEST, blend_factor(equation->dst, for_alpha));
}

void fd_emit_blend(struct fd_stream *stream, const struct gallite_blend_state *state)
{
   static const struct gallite_blend_equation copy = { GALLITE_BLEND_ADD, GALLITE_FACTOR_ONE,
                                                       GALLITE_FACTOR_ZERO };
   FD_SET(stream, RB_BLEND_CONTROL,
          FD_FIELD(BLEND_COLOR, blend_equation(state->blends ? &state->rgb : &copy, false)) |
             FD_FIELD(BLEND_ALPHA, blend_equation(state->blends ? &state->alpha : &copy, true)),
          FD_FIELD(ALPHA_FUNCTION, GALLITE_COMPARE_ALWAYS) |
             FD_FIELD(BLEND_DISABLE, !state->blends) |
             FD_FIELD(LOGIC_OP, state->has_logic_op ? state->logic_op : A2XX_LOGIC_COPY));
   FD_SET(stream, RB_COLOR_MASK, FD_FIELD(COLOR_MASK, state->channels & GALLITE_CHANNEL_RGBA));
}

void fd_emit_fixed_functions(struct fd_stream *stream, const struct pipe_draw *draw, bool discards)
{
   const struct gallite_rect *scissor = &draw->scissor;
   FD_SET(stream, PA_SC_WINDOW_SCISSOR_TL,
          FD_FIELD(WINDOW_X, scissor->min_x) | FD_FIELD(WINDOW_Y, scissor->min_y),
          FD_FIELD(WINDOW_X, scissor->max_x) | FD_FIELD(WINDOW_Y, scissor->max_y));
   FD_SET(stream, PA_SU_SC_MODE_CNTL,
          FD_FILLED_POLYGONS | FD_FIELD(SU_WINDOW_OFFSET, 1) |
             FD_FIELD(SU_POSITIVE_IS_FRONT, !draw->front_is_ccw) |
             FD_FIELD(SU_CULL_FRONT, draw->cull == GALLITE_FACE_FRONT) |
             FD_FIELD(SU_CULL_BACK, draw->cull == GALLITE_FACE_BACK));
   fd_emit_depth_stencil(stream, &draw->depth_stencil, draw->stencil_reference, discards);
   fd_emit_blend(stream, &draw->blend);

   const float *color = draw->blend_color;
   FD_SET(stream, RB_BLEND_RED, fd_unorm8(color[0]), fd_unorm8(color[1]), fd_unorm8(color[2]),
          fd_unorm8(color[3]));
}
