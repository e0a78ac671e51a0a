/* Decodes render states. */
#include "model/utgard/frame/draw.h"

#include <math.h>

/* Neither is published. The first is what the frame's "subpixel specifier" suggests. */
#define SUBPIXEL_BITS 7
#define DEPTH_OFFSET_UNIT 0x1p-23

#define GENERAL_REGISTERS MALI_CODES_UP_TO(PP_REG_COUNT - 1)

struct decoder {
   struct draw *draw;
   const struct mali_reader *r;
   uint32_t words[MALI_RENDER_STATE_WORDS];
};

static uint32_t get(const struct decoder *d, struct gir_field field)
{
   return gir_field_get(d->words, field);
}

static unsigned get_code(const struct decoder *d, struct gir_field field, uint32_t proven,
                         const char *name)
{
   return mali_get_code(d->r, d->words, field, proven, name);
}

static struct gir_field in_word(unsigned word, struct gir_field field)
{
   return (struct gir_field){ 32 * word + field.first, field.width };
}

static void check_bits(const struct decoder *d)
{
#define AS_STENCIL_ITEMS(NAME, word, first, width) \
   in_word(MALI_RS_STENCIL_FRONT, MALI_##NAME), in_word(MALI_RS_STENCIL_BACK, MALI_##NAME),
   const struct gir_field known[] = { MALI_RENDER_STATE_FIELDS(MALI_AS_ITEM)
                                         MALI_STENCIL_FIELDS(AS_STENCIL_ITEMS) };
   mali_check_bits(d->r, d->words, MALI_RENDER_STATE_WORDS, known, GIR_COUNT_OF(known));
}

static void decode_rasterizer(const struct decoder *d)
{
   struct draw *draw = d->draw;
   bool rectangle = draw->record.shape == LIST_RECTANGLE;
   mali_expect(d->r, d->words, MALI_RS_PRIMITIVE, rectangle ? 0 : draw->record.shape,
               "for this draw mode, primitive code");

   /* The state's range has only 16 bits, so it is given the benefit of the last. */
   float near =
      get(d, MALI_RS_IGNORE_NEAR) ? -INFINITY : ((float)get(d, MALI_RS_NEAR) - 1) / UINT16_MAX;
   float far =
      get(d, MALI_RS_IGNORE_FAR) ? INFINITY : ((float)get(d, MALI_RS_FAR) + 1) / UINT16_MAX;
   if (!rectangle) {
      near = fmaxf(near, draw->record.depth_range[0]);
      far = fminf(far, draw->record.depth_range[1]);
   }
   draw->raster = (struct raster_state){ { -INFINITY, -INFINITY, near },
                                         { INFINITY, INFINITY, far },
                                         { 1, 1, 1 },
                                         .subpixel_bits = SUBPIXEL_BITS };
   draw->offset_factor = mali_get_signed(d->words, MALI_RS_OFFSET_FACTOR) / 4.0;
   draw->offset_bias = mali_get_signed(d->words, MALI_RS_OFFSET_UNITS) / 2.0 * DEPTH_OFFSET_UNIT;
   draw->front_is_negative = get(d, MALI_RS_FRONT_IS_NEGATIVE);
   draw->multisampled =
      get_code(d, MALI_RS_MULTISAMPLE, 1 | 1 << MALI_RS_MULTISAMPLE_VALUE, "multisampling code");
   draw->sample_mask = get(d, MALI_RS_SAMPLE_MASK);
}

/* The record has no offsets, and whether two narrow slots would share 16 bytes is not known. */
static void decode_varyings(const struct decoder *d)
{
   struct draw *draw = d->draw;
   draw->varyings =
      model_rest_of_buffer(d->r->job->memory, mali_get_address(d->words, MALI_RS_VARYINGS));
   draw->varying_stride = 8 * get(d, MALI_RS_VARYING_STRIDE);
   uint32_t types[] = { get(d, MALI_RS_VARYING_TYPES), get(d, MALI_RS_VARYING_TYPES_HIGH) };
   unsigned *count = &draw->inputs.varying_slots;
   for (; *count < PP_VARYING_SLOTS; ++*count) {
      unsigned type =
         gir_field_get(types, mali_nth((struct gir_field){ 0, MALI_VARYING_TYPE_BITS }, *count));
      struct varying_slot slot = { *count * sizeof(float[4]), type == MALI_VARYING_2_F32 ? 2 : 4 };
      mali_require(MALI_AT(d->r, MALI_RS_VARYING_TYPES), type <= MALI_VARYING_2_F32,
                   "varying type %u is unproven", type);
      if (slot.offset + slot.lanes * sizeof(float) > draw->varying_stride)
         break;
      mali_require(MALI_AT(d->r, MALI_RS_VARYING_TYPES),
                   !*count || slot.lanes + draw->slots[*count - 1].lanes > 4,
                   "two varyings of two lanes side by side are unproven");
      draw->slots[*count] = slot;
   }
}

static void decode_uniforms(const struct decoder *d)
{
   const struct mali_reader *r = MALI_AT(d->r, MALI_RS_UNIFORM_POINTER);
   struct pp_draw *inputs = &d->draw->inputs;
   uint32_t address, size = sizeof(*inputs->half_uniforms);
   mali_expect(d->r, d->words, MALI_RS_HAS_UNIFORMS_TOO, get(d, MALI_RS_HAS_UNIFORMS),
               "second uniform flag");
   if (!get(d, MALI_RS_HAS_UNIFORMS) ||
       !mali_fetch(r, "the pointer to the uniforms",
                   mali_get_address(d->words, MALI_RS_UNIFORM_POINTER), &address,
                   sizeof(address)) ||
       !mali_require(r, address % size == 0, "the uniforms are misaligned"))
      return;
   inputs->half_uniforms = (const void *)mali_reach(r, "uniforms", address, size);
   inputs->uniform_count = GIR_MIN(1u << get(d, MALI_RS_UNIFORM_COUNT_LOG2),
                                   model_rest_of_buffer(r->job->memory, address).size / size);
}

static void decode_textures(const struct decoder *d)
{
   struct texture_list *list = &d->draw->textures;
   list->place = *MALI_AT(d->r, MALI_RS_TEXTURE_LIST);
   list->address = mali_get_address(d->words, MALI_RS_TEXTURE_LIST);
   list->count =
      !get(d, MALI_RS_HAS_TEXTURES)
         ? 0
         : get_code(d, MALI_RS_SAMPLER_COUNT, MALI_CODES_UP_TO(MALI_MAX_SAMPLERS), "sampler count");
   list->decoded = 0;
   d->draw->inputs.sample = texture_sample;
   d->draw->inputs.sample_data = list;
}

static void decode_outputs(const struct decoder *d)
{
   struct draw *draw = d->draw;
   struct gir_field first = { MALI_RS_COLOR_REGISTERS.first, 4 };
   draw->colour_register = get_code(d, first, GENERAL_REGISTERS, "colour register");
   mali_expect(d->r, d->words, MALI_RS_COLOR_REGISTERS, draw->colour_register * 0x1111,
               "colour registers");
   draw->second_colour_register =
      get_code(d, MALI_RS_SECOND_COLOR_REGISTER, GENERAL_REGISTERS, "second colour register");
   draw->depth_register = get_code(d, MALI_RS_DEPTH_REGISTER, GENERAL_REGISTERS, "depth register");
   draw->shader_depth = get(d, MALI_RS_SHADER_DEPTH);
   draw->shader_stencil = get(d, MALI_RS_SHADER_STENCIL);
   draw->depth_packed = get(d, MALI_RS_DEPTH_PACKED);
   mali_require(MALI_AT(d->r, MALI_RS_SHADER_STENCIL), draw->depth_packed || !draw->shader_stencil,
                "a shader's stencil is unproven unless it is packed");

   draw->alpha_function = get(d, MALI_RS_ALPHA_FUNC);
   draw->alpha_reference = get(d, MALI_RS_ALPHA_REF);
   draw->alpha_to_coverage = get(d, MALI_RS_ALPHA_TO_COVERAGE);
   draw->alpha_to_one = get(d, MALI_RS_ALPHA_TO_ONE);
}

static void decode_depth_stencil(const struct decoder *d, bool front)
{
   static const uint8_t ops[] = {
      [MALI_STENCIL_KEEP] = MODEL_STENCIL_KEEP,
      [MALI_STENCIL_REPLACE] = MODEL_STENCIL_REPLACE,
      [MALI_STENCIL_ZERO] = MODEL_STENCIL_ZERO,
      [MALI_STENCIL_INVERT] = MODEL_STENCIL_INVERT,
      [MALI_STENCIL_INCREMENT_WRAP] = MODEL_STENCIL_INCREMENT_WRAP,
      [MALI_STENCIL_DECREMENT_WRAP] = MODEL_STENCIL_DECREMENT_WRAP,
      [MALI_STENCIL_INCREMENT] = MODEL_STENCIL_INCREMENT,
      [MALI_STENCIL_DECREMENT] = MODEL_STENCIL_DECREMENT,
   };
   const uint32_t *stencil = &d->words[front ? MALI_RS_STENCIL_FRONT : MALI_RS_STENCIL_BACK];
   struct model_depth_stencil state = {
      .depth_function = get(d, MALI_RS_DEPTH_FUNC),
      .depth_write = get(d, MALI_RS_DEPTH_WRITE),
      .stencil_function = gir_field_get(stencil, MALI_STENCIL_FUNC),
      .on_stencil_fail = ops[gir_field_get(stencil, MALI_STENCIL_FAIL)],
      .on_depth_fail = ops[gir_field_get(stencil, MALI_STENCIL_DEPTH_FAIL)],
      .on_pass = ops[gir_field_get(stencil, MALI_STENCIL_PASS)],
      .reference = gir_field_get(stencil, MALI_STENCIL_REF),
      .compare_mask = gir_field_get(stencil, MALI_STENCIL_MASK),
      .write_mask = get(d, front ? MALI_RS_FRONT_WRITE_MASK : MALI_RS_BACK_WRITE_MASK),
   };
   d->draw->depth_stencil[front] = state;
   d->draw->tests_depth_stencil |= state.depth_write || state.on_pass != MODEL_STENCIL_KEEP ||
                                   (state.depth_function & state.stencil_function) != MODEL_ALWAYS;
}

static struct model_blend_function decode_function(const struct decoder *d,
                                                   struct gir_field equation,
                                                   struct gir_field source, struct gir_field dest)
{
   static const uint8_t equations[] = {
      [MALI_BLEND_SUBTRACT] = MODEL_BLEND_SUBTRACT,
      [MALI_BLEND_REVERSE_SUBTRACT] = MODEL_BLEND_REVERSE_SUBTRACT,
      [MALI_BLEND_ADD] = MODEL_BLEND_ADD,
      [MALI_BLEND_MIN] = MODEL_BLEND_MIN_OF_SUM,
      [MALI_BLEND_MAX] = MODEL_BLEND_MAX_OF_SUM,
   };
   uint32_t factors = MALI_CODES_UP_TO(MALI_FACTOR_SECOND_SOURCE);
   factors |= factors << MALI_FACTOR_INVERT;
   factors |= factors << MALI_FACTOR_ALPHA;
   struct model_blend_function function;
   function.equation = equations[get_code(
      d, equation, MALI_CODES_UP_TO(MALI_BLEND_MAX) & ~(1 << MALI_BLEND_LOGIC), "blend equation")];
   function.source = get_code(d, source, factors, "blend factor");
   function.dest = get_code(d, dest, factors, "blend factor");
   return function;
}

static bool replaces(struct model_blend_function function)
{
   return function.equation == MODEL_BLEND_ADD &&
          (function.source & ~MODEL_FACTOR_ALPHA) == MODEL_FACTOR_ONE &&
          (function.dest & ~MODEL_FACTOR_ALPHA) == MODEL_FACTOR_ZERO;
}

static void decode_blending(const struct decoder *d, bool fp16)
{
   struct draw *draw = d->draw;
   draw->colour_mask = get(d, MALI_RS_COLOR_MASK);
   struct gir_field red = { 0, fp16 ? 16 : 8 };
   gir_for_each_bit (lane, draw->colour_mask)
      gir_field_put(draw->written_bits, mali_nth(red, lane), gir_field_max(red));
   get_code(d, MALI_RS_BLEND_MAGIC, 1 | 1 << MALI_RS_BLEND_MAGIC_VALUE, "blend magic");
   if (get(d, MALI_RS_RGB_EQUATION) == MALI_BLEND_LOGIC) {
      draw->colour_op = COLOUR_LOGIC;
      draw->logic_table = get(d, MALI_RS_ALPHA_SOURCE);
      mali_expect(d->r, d->words, MALI_RS_ALPHA_EQUATION, MALI_BLEND_LOGIC, "alpha equation");
      mali_expect(d->r, d->words, MALI_RS_RGB_SOURCE, draw->logic_table, "truth table");
      return;
   }
   draw->blend.colour =
      decode_function(d, MALI_RS_RGB_EQUATION, MALI_RS_RGB_SOURCE, MALI_RS_RGB_DEST);
   draw->blend.alpha =
      decode_function(d, MALI_RS_ALPHA_EQUATION, MALI_RS_ALPHA_SOURCE, MALI_RS_ALPHA_DEST);
   draw->blend.constant =
      texel_unpack_rgba8(get(d, MALI_RS_BLEND_RED) | get(d, MALI_RS_BLEND_GREEN) << 8 |
                         get(d, MALI_RS_BLEND_BLUE) << 16 | get(d, MALI_RS_BLEND_ALPHA) << 24);
   draw->colour_op =
      replaces(draw->blend.colour) && replaces(draw->blend.alpha) ? COLOUR_REPLACE : COLOUR_BLEND;
}

/* The GPU believes these two flags, and draws wrongly if they lie. */
static void check_shortcuts(const struct decoder *d)
{
   struct draw *draw = d->draw;
   const struct mali_reader *r = MALI_AT(d->r, MALI_RS_EARLY_DEPTH);
   bool late = pp_model_discards(draw->shader) || draw->shader_depth || draw->shader_stencil ||
               draw->alpha_function != MODEL_ALWAYS || draw->alpha_to_coverage;
   draw->tests_early = get(d, MALI_RS_EARLY_DEPTH);
   mali_require(r, !late || !draw->tests_early,
                "the depth test is early, but the shader's results decide it");
   mali_require(r,
                !get(d, MALI_RS_PIXEL_KILL) ||
                   (!late && draw->colour_op == COLOUR_REPLACE && draw->colour_mask == 0xf),
                "pixel kill is on, but this draw may not hide what lies below it");
}

bool draw_decode(struct draw *draw, const struct mali_reader *r, uint32_t address,
                 const struct frame *frame, struct shader_cache *shaders)
{
   memset(draw, 0, offsetof(struct draw, textures));
   struct decoder d = { draw, &draw->place };
   const struct list_draw *record = &draw->record;
   if (!mali_fetch(r, "a draw", address, &draw->record, sizeof(*record)) ||
       !mali_require(r, record->shape <= LIST_RECTANGLE, "the list has been overwritten"))
      return false;
   draw->place = (struct mali_reader){ r->job, "render state", record->state };
   if (!mali_require(d.r, record->state % sizeof(d.words) == 0, "it is misaligned") ||
       !mali_fetch(d.r, "a render state", record->state, d.words, sizeof(d.words)))
      return false;

   draw->positions = model_rest_of_buffer(r->job->memory, record->positions);
   draw->point_sizes = model_rest_of_buffer(r->job->memory, record->point_sizes);
   draw->inputs = (struct pp_draw){ .lenient = true, .defects = frame->defects };
   check_bits(&d);
   decode_rasterizer(&d);
   decode_varyings(&d);
   decode_uniforms(&d);
   decode_textures(&d);
   decode_outputs(&d);
   decode_depth_stencil(&d, false);
   decode_depth_stencil(&d, true);
   decode_blending(&d, frame->fp16);
   draw->shader =
      mali_ok(r->job) ? shader_cache_load(shaders, d.r, d.words, frame->stack_slots) : NULL;
   if (draw->shader)
      check_shortcuts(&d);
   return mali_ok(r->job);
}
