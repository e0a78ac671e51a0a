/* Divides the work of sampling between a GPU and its shader, and finds that shader's variant. */
#include "pipe/common/draw.h"
#include "pipe/common/stack.h"

static bool suits(const struct gallite_resource *texture, enum gir_tex_dim dim)
{
   return texture && (texture->info.kind == GALLITE_TEXTURE_3D) == (dim == GIR_DIM_3D) &&
          (texture->info.kind == GALLITE_TEXTURE_CUBE) == (dim == GIR_DIM_CUBE);
}

/* NaN gives the least. */
static float clamp(float value, float least, float greatest)
{
   return value > least ? GIR_MIN(value, greatest) : least;
}

/* As a driver is promised it. */
static struct gallite_sampler_state plain_sampler(const struct pipe_unit *unit,
                                                  enum gir_tex_dim dim)
{
   struct gallite_sampler_state sampler = unit->sampler;
   float last = sampler.mipmaps ? (float)(unit->view.last_level - unit->view.first_level) : 0;
   if (sampler.min_lod > 0)
      sampler.mag_filter = sampler.min_filter;
   sampler.min_lod = clamp(sampler.min_lod, 0, last);
   sampler.max_lod = clamp(sampler.max_lod, sampler.min_lod, last);
   sampler.lod_bias = clamp(sampler.lod_bias, -PIPE_MAX_LOD_BIAS, PIPE_MAX_LOD_BIAS);
   sampler.compares = false;

   bool linear = sampler.min_filter && sampler.mag_filter;
   for (unsigned axis = 0; axis < 3; axis++) {
      if (axis >= gir_dim_components(dim) || dim == GIR_DIM_CUBE ||
          (sampler.wrap[axis] == GALLITE_WRAP_CLAMP && !linear))
         sampler.wrap[axis] = GALLITE_WRAP_CLAMP_TO_EDGE;
   }
   for (unsigned i = 0; i < 4; i++) {
      bool is_depth = unit->format->class == PIPE_DEPTH_STENCIL;
      sampler.border[i] = pipe_saturate(unit->sampler.border[is_depth ? PIPE_DEPTH : i]);
      if (unit->format->class == PIPE_SRGB && i != PIPE_ALPHA)
         sampler.border[i] = pipe_linear_to_srgb(sampler.border[i]);
   }
   return sampler;
}

static bool is_black_or_white(const float color[4])
{
   return (color[0] == 0 || color[0] == 1) && color[1] == color[0] && color[2] == color[0] &&
          color[3] == color[0];
}

static void move_border_to_shader(struct gallite_sampler_state *sampler, struct pipe_unit_key *key)
{
   for (unsigned axis = 0; axis < 3; axis++) {
      enum gallite_wrap *wrap = &sampler->wrap[axis];
      if (*wrap != GALLITE_WRAP_CLAMP && *wrap != GALLITE_WRAP_CLAMP_TO_BORDER)
         continue;
      key->border_axes |= 1u << axis;
      key->clamped_axes |= (unsigned)(*wrap == GALLITE_WRAP_CLAMP) << axis;
      key->mag_linear = sampler->mag_filter;
      *wrap = GALLITE_WRAP_CLAMP_TO_EDGE;
   }
}

static void move_stack_to_shader(struct pipe_texture *texture, struct pipe_unit_key *key)
{
   const struct gallite_sampler_state *sampler = &texture->sampler;
   key->stacked = true;
   key->min_linear = sampler->min_filter;
   key->mag_linear = sampler->mag_filter;
   key->levels = sampler->max_lod > 0 ? 1 + sampler->mip_filter : 0;
   for (unsigned axis = 0; axis < 3; axis++)
      key->wrap[axis] = sampler->wrap[axis];
   texture->first_level = texture->last_level = 0;
   texture->sampler = (struct gallite_sampler_state){ 0 };
}

/* The view's swizzle, as one of what the GPU reads from the image. */
static enum gallite_swizzle stored_channel(const struct pipe_unit *unit, unsigned channel)
{
   enum gallite_swizzle from = unit->view.swizzle[channel];
   if (from >= GALLITE_SWIZZLE_ZERO)
      return from;
   if (unit->format->class == PIPE_DEPTH_STENCIL)
      return GALLITE_SWIZZLE_R;
   bool is_padding =
      !pipe_format_has(unit->format, from) && pipe_format_has(unit->view.texture->storage, from);
   return from == GALLITE_SWIZZLE_A && is_padding ? GALLITE_SWIZZLE_ONE : from;
}

static void place_swizzle(const struct pipe_unit *unit, bool in_gpu, struct pipe_texture *texture,
                          struct pipe_unit_key *key)
{
   for (unsigned i = 0; i < 4; i++) {
      enum gallite_swizzle from = stored_channel(unit, i);
      texture->swizzle[i] = in_gpu ? from : i;
      key->swizzle[i] = in_gpu ? 0 : from;
   }
   key->swizzles = !in_gpu;
}

struct unit_plan {
   const struct pipe_caps *caps;
   const struct pipe_unit *unit;
   enum gir_tex_dim dim;
   bool is_shadow;
   float uniforms[PIPE_UNIT_UNIFORMS][4];
};

static void list_uniforms(struct unit_plan *plan, const struct gallite_sampler_state *sampler)
{
   const struct gallite_view *view = &plan->unit->view;
   const struct pipe_image *image = &view->texture->image;
   struct gallite_box box = pipe_level_box(view->texture, view->first_level);
   struct gallite_box full = pipe_level_box(view->texture, 0);
   const float *border = sampler->border;
   const float uniforms[PIPE_UNIT_UNIFORMS][4] = {
      [PIPE_UNIFORM_SIZE] = { (float)box.width, (float)box.height, (float)box.depth },
      [PIPE_UNIFORM_FULL_SIZE] = { (float)full.width, (float)full.height, (float)full.depth },
      [PIPE_UNIFORM_INVERSE] = { 1 / (float)image->width, 1 / (float)image->height },
      [PIPE_UNIFORM_BORDER] = { border[0], border[1], border[2], border[3] },
      [PIPE_UNIFORM_LOD] = { sampler->min_lod, sampler->max_lod, sampler->lod_bias,
                             (float)view->first_level },
   };
   memcpy(plan->uniforms, uniforms, sizeof(uniforms));
}

static void plan_unit(struct unit_plan *plan, struct pipe_texture *texture,
                      struct pipe_unit_key *key)
{
   const struct pipe_unit *unit = plan->unit;
   const struct pipe_caps *caps = plan->caps;
   *texture =
      (struct pipe_texture){ &unit->view.texture->image, unit->view.first_level,
                             unit->view.last_level, .sampler = plain_sampler(unit, plan->dim) };
   bool stacked = plan->dim == GIR_DIM_3D && !caps->textures_3d;
   list_uniforms(plan, &texture->sampler);

   key->decodes_srgb = unit->format->class == PIPE_SRGB;
   key->compares = plan->is_shadow && unit->sampler.compares;
   key->compare = key->compares ? unit->sampler.compare : 0;
   if (stacked || !(caps->any_border || is_black_or_white(texture->sampler.border)))
      move_border_to_shader(&texture->sampler, key);
   if (stacked)
      move_stack_to_shader(texture, key);

   texture->in_texels = plan->dim == GIR_DIM_RECT && caps->texel_coordinates && !key->border_axes;
   place_swizzle(unit, caps->swizzles && !key->decodes_srgb && !key->compares && !key->border_axes,
                 texture, key);
}

/* No lookup is left to read it, but a driver describes every unit. */
static bool plan_blank(struct gallite_screen *screen, struct pipe_texture *texture)
{
   static const struct gallite_resource_info one_texel = { GALLITE_TEXTURE_2D,
                                                           GALLITE_FORMAT_R8G8B8A8_UNORM, 1 };
   if (!screen->blank)
      screen->blank = gallite_resource_create(screen, &one_texel);
   if (screen->blank)
      *texture = (struct pipe_texture){ &screen->blank->image, .swizzle = { 0, 1, 2, 3 } };
   return screen->blank;
}

static void set_constants(struct pipe_variant *variant, const struct pipe_bindings *bound)
{
   const struct gallite_shader *shader = bound->shader;
   uint32_t given = GIR_MIN(bound->num_constants, shader->facts.num_constants);
   pipe_variant_set(variant, 0, bound->constants, given);
   pipe_variant_set(variant, given, shader->initializers ? shader->initializers + given : NULL,
                    shader->facts.num_constants - given);
}

struct pipe_variant *pipe_prepare_stage(const struct gallite_pipe *pipe, enum gallite_stage which,
                                        struct pipe_key *key, const struct pipe_variant *fragment,
                                        struct pipe_stage *stage)
{
   static const struct pipe_unit_key unbound = { true,
                                                 { GALLITE_SWIZZLE_ZERO, GALLITE_SWIZZLE_ZERO,
                                                   GALLITE_SWIZZLE_ZERO, GALLITE_SWIZZLE_ONE } };
   struct gallite_screen *screen = pipe->screen;
   const struct pipe_bindings *bound = &pipe->stages[which];
   const struct pipe_shader_facts *facts = &bound->shader->facts;
   struct unit_plan plans[PIPE_MAX_UNITS];
   uint32_t planned = 0;

   stage->num_textures = gir_bit_width(facts->units);
   for (uint32_t i = 0; i < stage->num_textures; i++) {
      plans[i] =
         (struct unit_plan){ key->on_cpu ? &pipe_cpu_caps : &screen->device.caps, &bound->units[i],
                             facts->dims[i], facts->shadow_units >> i & 1 };
      if (facts->units >> i & 1 && suits(bound->units[i].view.texture, facts->dims[i])) {
         plan_unit(&plans[i], &stage->textures[i], &key->units[i]);
         planned |= 1u << i;
      } else if (plan_blank(screen, &stage->textures[i])) {
         key->units[i] = unbound;
      } else {
         return NULL;
      }
   }

   struct pipe_variant *variant = pipe_variant(bound->shader, key, fragment);
   if (!variant || variant->diag.error)
      return variant;

   set_constants(variant, bound);
   if (key->tests_alpha) {
      const float reference[4] = { pipe_saturate(pipe->tests.alpha_reference) };
      pipe_variant_set(variant, facts->num_constants, reference, 1);
   }
   gir_for_each_bit (i, planned)
      pipe_variant_set(variant, facts->num_constants + pipe_unit_uniform(i, 0), plans[i].uniforms,
                       PIPE_UNIT_UNIFORMS);
   stage->program = &variant->program;
   stage->uniforms = variant->uniforms;
   return key->on_cpu || pipe_variant_gather(screen, variant) ? variant : NULL;
}
