/* Gives the tests and the blending the one plain form that drivers are promised. */
#include "pipe/common/draw.h"

static const struct gallite_blend_equation replace = { GALLITE_BLEND_ADD, GALLITE_FACTOR_ONE,
                                                       GALLITE_FACTOR_ZERO };

static enum gallite_blend_factor over_opaque(enum gallite_blend_factor factor)
{
   switch (factor) {
   case GALLITE_FACTOR_DST_ALPHA: return GALLITE_FACTOR_ONE;
   case GALLITE_FACTOR_INV_DST_ALPHA:
   case GALLITE_FACTOR_SRC_ALPHA_SATURATE: return GALLITE_FACTOR_ZERO;
   default: return factor;
   }
}

static struct gallite_blend_equation plain_equation(struct gallite_blend_equation equation,
                                                    bool has_alpha)
{
   if (equation.op >= GALLITE_BLEND_MIN)
      return (struct gallite_blend_equation){ equation.op, GALLITE_FACTOR_ONE, GALLITE_FACTOR_ONE };
   if (has_alpha)
      return equation;
   return (struct gallite_blend_equation){ equation.op, over_opaque(equation.src),
                                           over_opaque(equation.dst) };
}

static struct gallite_blend_state plain_blend(struct gallite_blend_state blend,
                                              const struct pipe_attachment *color)
{
   if (!color->texture)
      return (struct gallite_blend_state){ .rgb = replace, .alpha = replace };

   bool has_alpha = pipe_format_has(color->format, PIPE_ALPHA);
   blend.blends &= !blend.has_logic_op;
   blend.rgb = blend.blends ? plain_equation(blend.rgb, has_alpha) : replace;
   blend.alpha = blend.blends && has_alpha ? plain_equation(blend.alpha, true) : replace;
   return blend;
}

static struct gallite_depth_stencil_alpha_state
plain_tests(const struct gallite_depth_stencil_alpha_state *tests, unsigned buffers)
{
   static const struct gallite_stencil_face off = { .compare = GALLITE_COMPARE_ALWAYS };
   bool depth = tests->depth_test && buffers & GALLITE_CLEAR_DEPTH;
   bool stencil = tests->front.enabled && buffers & GALLITE_CLEAR_STENCIL;
   const struct gallite_stencil_face *back = tests->back.enabled ? &tests->back : &tests->front;
   return (struct gallite_depth_stencil_alpha_state){
      .depth_test = depth,
      .depth_write = depth && tests->depth_write,
      .depth_compare = depth ? tests->depth_compare : GALLITE_COMPARE_ALWAYS,
      .front = stencil ? tests->front : off,
      .back = stencil ? *back : off,
      .alpha_compare = GALLITE_COMPARE_ALWAYS,
   };
}

void pipe_choose_output(struct pipe_pass *pass)
{
   const struct gallite_pipe *pipe = pass->pipe;
   struct pipe_draw *draw = &pass->draw;
   draw->scissor = pipe_attached_area(&pass->attachments);
   if (pipe->rasterizer.scissor)
      draw->scissor = pipe_rect_overlap(draw->scissor, pipe->scissor);
   draw->front_is_ccw = pipe->rasterizer.front_is_ccw;

   draw->depth_stencil = plain_tests(&pipe->tests, pipe_attached_buffers(&pass->attachments));
   draw->stencil_reference[0] = pipe->stencil_reference[0];
   draw->stencil_reference[1] = pipe->stencil_reference[pipe->tests.back.enabled];
   draw->blend = plain_blend(pipe->blend, &pass->attachments.color);
   memcpy(draw->blend_color, pipe->blend_color, sizeof(draw->blend_color));
}
