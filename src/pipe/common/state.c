/* State objects. They are checked once, here. */
#include "pipe/common/pipe.h"

#include <stdlib.h>

static bool check(struct gallite_screen *screen, const char *what, unsigned value, unsigned last)
{
   return value <= last || pipe_fail_argument(screen, "there is no %s %u", what, value);
}

static bool check_compare(struct gallite_screen *screen, enum gallite_compare compare)
{
   return check(screen, "comparison", compare, GALLITE_COMPARE_ALWAYS);
}

static struct gallite_state *create(struct gallite_screen *screen, bool valid,
                                    const struct gallite_state *state)
{
   struct gallite_state *copy = valid ? pipe_calloc(screen, 1, sizeof(*copy)) : NULL;
   if (copy)
      *copy = *state;
   return copy;
}

void gallite_state_destroy(struct gallite_state *state)
{
   free(state);
}

static bool check_factor(struct gallite_screen *screen, enum gallite_blend_factor factor)
{
   const unsigned inverse = GALLITE_FACTOR_ZERO - GALLITE_FACTOR_ONE, plain = factor & ~inverse;
   return (plain >= GALLITE_FACTOR_ONE && plain <= GALLITE_FACTOR_CONST_ALPHA &&
           factor != inverse + GALLITE_FACTOR_SRC_ALPHA_SATURATE) ||
          pipe_fail_argument(screen, "there is no blend factor %u", factor);
}

static bool check_equation(struct gallite_screen *screen, struct gallite_blend_equation equation)
{
   return check(screen, "blend operation", equation.op, GALLITE_BLEND_MAX) &&
          (equation.op >= GALLITE_BLEND_MIN ||
           (check_factor(screen, equation.src) && check_factor(screen, equation.dst)));
}

struct gallite_state *gallite_blend_create(struct gallite_screen *screen,
                                           const struct gallite_blend_state *state)
{
   bool valid = pipe_check_reserved(screen, state) &&
                check(screen, "logic operation", state->logic_op, 15) &&
                check(screen, "mask of channels", state->channels, GALLITE_CHANNEL_RGBA) &&
                (!state->blends ||
                 (check_equation(screen, state->rgb) && check_equation(screen, state->alpha)));
   return create(screen, valid, &(struct gallite_state){ PIPE_STATE_BLEND, .blend = *state });
}

static bool check_face(struct gallite_screen *screen, const struct gallite_stencil_face *face)
{
   return check_compare(screen, face->compare) &&
          check(screen, "stencil operation", face->fail, GALLITE_STENCIL_INVERT) &&
          check(screen, "stencil operation", face->depth_fail, GALLITE_STENCIL_INVERT) &&
          check(screen, "stencil operation", face->pass, GALLITE_STENCIL_INVERT);
}

struct gallite_state *
gallite_depth_stencil_alpha_create(struct gallite_screen *screen,
                                   const struct gallite_depth_stencil_alpha_state *state)
{
   bool valid = pipe_check_reserved(screen, state) && check_compare(screen, state->depth_compare) &&
                check_compare(screen, state->alpha_compare) && check_face(screen, &state->front) &&
                check_face(screen, &state->back);
   return create(screen, valid,
                 &(struct gallite_state){ PIPE_STATE_DEPTH_STENCIL_ALPHA, .tests = *state });
}

struct gallite_state *gallite_rasterizer_create(struct gallite_screen *screen,
                                                const struct gallite_rasterizer_state *state)
{
   bool valid =
      pipe_check_reserved(screen, state) &&
      check(screen, "mask of faces", state->cull, GALLITE_FACE_FRONT | GALLITE_FACE_BACK) &&
      check(screen, "polygon mode", state->front_mode, GALLITE_POLYGON_POINT) &&
      check(screen, "polygon mode", state->back_mode, GALLITE_POLYGON_POINT);
   return create(screen, valid,
                 &(struct gallite_state){ PIPE_STATE_RASTERIZER, .rasterizer = *state });
}

struct gallite_state *gallite_sampler_create(struct gallite_screen *screen,
                                             const struct gallite_sampler_state *state)
{
   const enum gallite_filter filters[] = { state->min_filter, state->mag_filter,
                                           state->mip_filter };
   bool valid = pipe_check_reserved(screen, state) && check_compare(screen, state->compare);
   for (unsigned i = 0; valid && i < 3; i++)
      valid = check(screen, "wrap mode", state->wrap[i], GALLITE_WRAP_MIRRORED_REPEAT) &&
              check(screen, "filter", filters[i], GALLITE_FILTER_LINEAR);
   return create(screen, valid, &(struct gallite_state){ PIPE_STATE_SAMPLER, .sampler = *state });
}

static bool check_element(struct gallite_screen *screen,
                          const struct gallite_vertex_element *element)
{
   unsigned least = element->type >= GALLITE_COMPONENT_UINT10_10_10_2 ? 4 : element->bgra ? 3 : 1;
   return pipe_check_reserved(screen, element) &&
          check(screen, "vertex buffer", element->buffer, PIPE_MAX_ELEMENTS - 1) &&
          check(screen, "type of component", element->type, GALLITE_COMPONENT_INT10_10_10_2) &&
          ((element->components >= least && element->components <= 4) ||
           pipe_fail_argument(screen, "this vertex element cannot have %u components",
                              element->components));
}

struct gallite_state *gallite_vertex_elements_create(struct gallite_screen *screen,
                                                     const struct gallite_vertex_element *elements,
                                                     size_t count)
{
   struct gallite_state state = { PIPE_STATE_ELEMENTS, .elements.count = (uint32_t)count };
   bool valid = count <= PIPE_MAX_ELEMENTS ||
                pipe_fail_limit(screen, "vertex elements", count, PIPE_MAX_ELEMENTS);
   for (size_t i = 0; valid && i < count; i++) {
      state.elements.items[i] = elements[i];
      valid = check_element(screen, &elements[i]);
   }
   return create(screen, valid, &state);
}
