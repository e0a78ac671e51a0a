/* A draw's render state, and the uniforms and varyings that it points to. */
#include "lima_pp/compiler/compile.h"
#include "pipe/lima/lima.h"
#include "util/half.h"

static_assert((int)GALLITE_COMPARE_LESS_EQUAL == (int)MALI_LESS_EQUAL &&
                 (int)GALLITE_COMPARE_ALWAYS == (int)MALI_ALWAYS,
              "both are masks of less, equal and greater");

static unsigned blend_factor(enum gallite_blend_factor factor)
{
   enum { INVERTED = GALLITE_FACTOR_ZERO - GALLITE_FACTOR_ONE };
   static const uint8_t factors[] = {
      [GALLITE_FACTOR_ONE] = MALI_FACTOR_ONE,
      [GALLITE_FACTOR_SRC_COLOR] = MALI_FACTOR_SOURCE,
      [GALLITE_FACTOR_SRC_ALPHA] = MALI_FACTOR_SOURCE | MALI_FACTOR_ALPHA,
      [GALLITE_FACTOR_DST_COLOR] = MALI_FACTOR_DEST,
      [GALLITE_FACTOR_DST_ALPHA] = MALI_FACTOR_DEST | MALI_FACTOR_ALPHA,
      [GALLITE_FACTOR_CONST_COLOR] = MALI_FACTOR_CONSTANT,
      [GALLITE_FACTOR_CONST_ALPHA] = MALI_FACTOR_CONSTANT | MALI_FACTOR_ALPHA,
      [GALLITE_FACTOR_SRC_ALPHA_SATURATE] = MALI_FACTOR_SATURATE,
   };
   return factors[factor % INVERTED] ^ (factor / INVERTED ? MALI_FACTOR_INVERT : 0);
}

struct equation {
   unsigned op, source, dest;
};

static struct equation equation_of(const struct gallite_blend_state *blend,
                                   const struct gallite_blend_equation *equation)
{
   static const uint8_t ops[] = {
      [GALLITE_BLEND_ADD] = MALI_BLEND_ADD,
      [GALLITE_BLEND_SUBTRACT] = MALI_BLEND_SUBTRACT,
      [GALLITE_BLEND_REVERSE_SUBTRACT] = MALI_BLEND_REVERSE_SUBTRACT,
      [GALLITE_BLEND_MIN] = MALI_BLEND_MIN,
      [GALLITE_BLEND_MAX] = MALI_BLEND_MAX,
   };
   if (blend->has_logic_op)
      return (struct equation){ MALI_BLEND_LOGIC, blend->logic_op };
   if (equation->op == GALLITE_BLEND_MIN || equation->op == GALLITE_BLEND_MAX)
      return (struct equation){ ops[equation->op], MALI_FACTOR_ONE, MALI_FACTOR_ZERO };
   return (struct equation){ ops[equation->op], blend_factor(equation->src),
                             blend_factor(equation->dst) };
}

static enum gallite_blend_factor for_alpha(enum gallite_blend_factor factor)
{
   return factor == GALLITE_FACTOR_SRC_ALPHA_SATURATE ? GALLITE_FACTOR_ONE : factor;
}

static void put_blending(uint32_t *words, const struct pipe_draw *draw, unsigned channels)
{
   const struct gallite_blend_state *blend = &draw->blend;
   struct equation rgb = equation_of(blend, &blend->rgb);
   gir_field_put(words, MALI_RS_RGB_EQUATION, rgb.op);
   gir_field_put(words, MALI_RS_RGB_SOURCE, rgb.source);
   gir_field_put(words, MALI_RS_RGB_DEST, rgb.dest);

   struct equation alpha = equation_of(
      blend, &(struct gallite_blend_equation){ blend->alpha.op, for_alpha(blend->alpha.src),
                                               for_alpha(blend->alpha.dst) });
   gir_field_put(words, MALI_RS_ALPHA_EQUATION, alpha.op);
   gir_field_put(words, MALI_RS_ALPHA_SOURCE, alpha.source & ~MALI_FACTOR_ALPHA);
   gir_field_put(words, MALI_RS_ALPHA_DEST, alpha.dest & ~MALI_FACTOR_ALPHA);

   gir_field_put(words, MALI_RS_BLEND_RED, lima_unorm(draw->blend_color[0], 8));
   gir_field_put(words, MALI_RS_BLEND_GREEN, lima_unorm(draw->blend_color[1], 8));
   gir_field_put(words, MALI_RS_BLEND_BLUE, lima_unorm(draw->blend_color[2], 8));
   gir_field_put(words, MALI_RS_BLEND_ALPHA, lima_unorm(draw->blend_color[3], 8));
   gir_field_put(words, MALI_RS_BLEND_MAGIC, MALI_RS_BLEND_MAGIC_VALUE);
   gir_field_put(words, MALI_RS_COLOR_MASK, channels);
   gir_field_put(words, MALI_RS_DITHER, blend->dither);
}

static void put_stencil(uint32_t *words, const struct pipe_draw *draw, unsigned is_back)
{
   static const struct gallite_stencil_face off = { .compare = GALLITE_COMPARE_ALWAYS,
                                                    .compare_mask = UINT8_MAX,
                                                    .write_mask = UINT8_MAX };
   static const uint8_t ops[] = {
      [GALLITE_STENCIL_KEEP] = MALI_STENCIL_KEEP,
      [GALLITE_STENCIL_ZERO] = MALI_STENCIL_ZERO,
      [GALLITE_STENCIL_REPLACE] = MALI_STENCIL_REPLACE,
      [GALLITE_STENCIL_INCREMENT] = MALI_STENCIL_INCREMENT,
      [GALLITE_STENCIL_DECREMENT] = MALI_STENCIL_DECREMENT,
      [GALLITE_STENCIL_INCREMENT_WRAP] = MALI_STENCIL_INCREMENT_WRAP,
      [GALLITE_STENCIL_DECREMENT_WRAP] = MALI_STENCIL_DECREMENT_WRAP,
      [GALLITE_STENCIL_INVERT] = MALI_STENCIL_INVERT,
   };
   const struct gallite_depth_stencil_alpha_state *tests = &draw->depth_stencil;
   const struct gallite_stencil_face *face = is_back ? &tests->back : &tests->front;
   face = face->enabled ? face : &off;

   uint32_t *word = &words[MALI_RS_STENCIL_FRONT + is_back];
   gir_field_put(word, MALI_STENCIL_FUNC, face->compare);
   gir_field_put(word, MALI_STENCIL_FAIL, ops[face->fail]);
   gir_field_put(word, MALI_STENCIL_DEPTH_FAIL, ops[face->depth_fail]);
   gir_field_put(word, MALI_STENCIL_PASS, ops[face->pass]);
   gir_field_put(word, MALI_STENCIL_REF, face->enabled ? draw->stencil_reference[is_back] : 0);
   gir_field_put(word, MALI_STENCIL_MASK, face->compare_mask);
   gir_field_put(words, mali_nth(MALI_RS_FRONT_WRITE_MASK, is_back), face->write_mask);
}

/* The CPU has clipped to the depth range, so the GPU's is always 0 to 1. */
static void put_tests(uint32_t *words, const struct pipe_draw *draw)
{
   const struct gallite_depth_stencil_alpha_state *tests = &draw->depth_stencil;
   gir_field_put(words, MALI_RS_DEPTH_WRITE, tests->depth_write);
   gir_field_put(words, MALI_RS_DEPTH_FUNC, tests->depth_compare);
   gir_field_put(words, MALI_RS_IGNORE_NEAR, true);
   gir_field_put(words, MALI_RS_IGNORE_FAR, true);
   gir_field_put(words, MALI_RS_FAR, gir_field_max(MALI_RS_FAR));

   put_stencil(words, draw, false);
   put_stencil(words, draw, true);
   gir_field_put(words, MALI_RS_ALPHA_FUNC, MALI_ALWAYS);
}

static void put_shader(uint32_t *words, const struct pipe_draw *draw, unsigned channels)
{
   const struct pipe_program *program = draw->fragment.program;
   const struct pp_binary *binary = program->binary;
   mali_put_address(words, MALI_RS_SHADER, program->bo->address);
   gir_field_put(words, MALI_RS_FIRST_LENGTH,
                 binary->words[0] & gir_field_max(MALI_RS_FIRST_LENGTH));
   gir_field_put(words, MALI_RS_COLOR_REGISTERS, binary->color_register * 0x1111);

   bool gives_depth = binary->writes_depth && draw->depth_stencil.depth_test;
   gir_field_put(words, MALI_RS_SHADER_DEPTH, gives_depth);
   gir_field_put(words, MALI_RS_DEPTH_REGISTER, gives_depth ? binary->depth_register : 0);

   bool tests_early = !binary->discards && !binary->writes_depth;
   bool is_opaque =
      !draw->blend.blends && !draw->blend.has_logic_op && channels == GALLITE_CHANNEL_RGBA;
   gir_field_put(words, MALI_RS_EARLY_DEPTH, tests_early);
   gir_field_put(words, MALI_RS_EARLY_DEPTH_TOO, tests_early);
   gir_field_put(words, MALI_RS_PIXEL_KILL, tests_early && is_opaque);
}

static void put_uniforms(uint32_t *words, struct lima_job *job, const struct pipe_stage *stage)
{
   const struct pipe_program *program = stage->program;
   const float driver_slots[PP_DRIVER_SLOTS][4] = {
      [PP_DRIVER_FRAME] = { (float)job->batch->framebuffer.height },
   };
   uint16_t halves[4];
   struct pipe_upload table = lima_allocate(job, program->num_uniforms * sizeof(halves));
   for (uint32_t slot = 0; slot < program->num_uniforms; slot++) {
      for (unsigned lane = 0; lane < 4; lane++) {
         struct v4_origin from = program->uniforms[slot].lanes[lane];
         halves[lane] =
            gir_float_to_half(from.kind == V4_DRIVER ? driver_slots[from.value / 4][from.value % 4]
                                                     : stage->uniforms[slot][lane]);
      }
      memcpy((uint8_t *)table.map + slot * sizeof(halves), halves, sizeof(halves));
   }

   mali_put_address(words, MALI_RS_UNIFORM_POINTER,
                    lima_upload(job, &table.address, sizeof(table.address)));
   uint32_t padded = lima_round_up(program->num_uniforms, LIMA_ALIGNMENT / sizeof(halves));
   gir_field_put(words, MALI_RS_UNIFORM_COUNT_LOG2, gir_bit_width(padded - 1));
   gir_field_put(words, MALI_RS_HAS_UNIFORMS, true);
   gir_field_put(words, MALI_RS_HAS_UNIFORMS_TOO, true);
}

/* Every slot is MALI_VARYING_4_F32, which is 0. */
static void put_varyings(uint32_t *words, struct lima_job *job, const struct pipe_draw *draw)
{
   uint32_t stride = draw->fragment.program->num_varyings * sizeof(*draw->vertices.varyings);
   gir_field_put(words, MALI_RS_VARYING_STRIDE, stride / 8);
   mali_put_address(words, MALI_RS_VARYINGS,
                    lima_upload(job, draw->vertices.varyings, draw->vertices.count * stride));
}

uint32_t lima_upload_render_state(struct lima_job *job, const struct pipe_draw *draw)
{
   const struct pipe_stage *stage = &draw->fragment;
   const struct pp_binary *binary = stage->program->binary;
   unsigned channels = binary->writes_color ? draw->blend.channels : 0;
   job->stack_slots = GIR_MAX(job->stack_slots, binary->num_stack_slots);

   uint32_t words[MALI_RENDER_STATE_WORDS] = { 0 };
   put_blending(words, draw, channels);
   put_tests(words, draw);
   put_shader(words, draw, channels);
   if (binary->num_uniforms)
      put_uniforms(words, job, stage);
   if (binary->num_varyings)
      put_varyings(words, job, draw);
   if (stage->num_textures) {
      mali_put_address(words, MALI_RS_TEXTURE_LIST, lima_upload_textures(job, stage));
      gir_field_put(words, MALI_RS_HAS_TEXTURES, true);
      gir_field_put(words, MALI_RS_SAMPLER_COUNT, stage->num_textures);
   }

   gir_field_put(words, MALI_RS_PRIMITIVE,
                 draw->primitive == GALLITE_TRIANGLES ? MALI_PRIMITIVE_TRIANGLES
                 : draw->primitive == GALLITE_LINES   ? MALI_PRIMITIVE_LINES
                                                      : MALI_PRIMITIVE_POINTS);
   gir_field_put(words, MALI_RS_SAMPLE_MASK, gir_mask(MALI_SAMPLES));
   gir_field_put(words, MALI_RS_FRONT_IS_NEGATIVE, draw->front_is_ccw);
   return lima_upload(job, words, sizeof(words));
}
