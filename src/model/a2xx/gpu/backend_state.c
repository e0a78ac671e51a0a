/* Reads the back end's registers, and only those that the draw depends on. */
#include "model/a2xx/gpu/backend.h"

/* `pitch` is in pixels. */
static struct a2xx_surface shape(uint32_t pitch, unsigned bytes, unsigned samples)
{
   return (struct a2xx_surface){ NULL, (size_t)pitch * bytes * samples, bytes, bytes * samples };
}

/* The bytes from its first pixel to the last one in `bounds`. */
static uint64_t extent(struct a2xx_gpu *gpu, const struct a2xx_surface *surface,
                       struct raster_rect bounds)
{
   uint64_t row = (uint64_t)bounds.x1 * surface->step;
   if (row > surface->pitch)
      a2xx_gpu_fault(gpu, "column %d lies beyond the surface's pitch", bounds.x1 - 1);
   return (uint64_t)(bounds.y1 - 1) * surface->pitch + row;
}

static void place_in_gmem(struct a2xx_gpu *gpu, const char *what, uint32_t page,
                          struct raster_rect bounds, struct a2xx_surface *surface)
{
   uint64_t base = (uint64_t)page * A2XX_PAGE_SIZE, end = base + extent(gpu, surface, bounds);
   if (end > gpu->gmem.size)
      a2xx_gpu_fault(gpu, "bytes of GMEM for the %s surface: needs %llu, the limit is %u", what,
                     (unsigned long long)end, gpu->gmem.size);
   else
      surface->data = gpu->gmem.data + base;
}

static uint32_t surface_pitch(struct a2xx_gpu *gpu)
{
   uint32_t pitch = a2xx_field(gpu, A2XX_RB_SURFACE_INFO, A2XX_SURFACE_PITCH);
   a2xx_known(gpu, pitch % A2XX_SURFACE_ALIGNMENT == 0, "a pitch that is no multiple of 32");
   return pitch;
}

static bool colour_is_in_memory(struct a2xx_gpu *gpu)
{
   return a2xx_field(gpu, A2XX_RB_COLOR_INFO, A2XX_COLOR_PAGE) >=
          A2XX_FIRST_ADDRESS / A2XX_PAGE_SIZE;
}

static void find_colour(struct a2xx_gpu *gpu, struct raster_rect bounds, struct a2xx_backend *b)
{
   uint32_t info = a2xx_register(gpu, A2XX_RB_COLOR_INFO), page = a2xx_get(info, A2XX_COLOR_PAGE);
   bool in_memory = colour_is_in_memory(gpu);
   b->format = a2xx_color_format(a2xx_get(info, A2XX_COLOR_FORMAT));
   b->exchanges = a2xx_get(info, A2XX_COLOR_EXCHANGE);
   b->colour = shape(surface_pitch(gpu), texel_bytes(b->format), b->samples);
   if (!b->colour.bytes || a2xx_get(info, A2XX_COLOR_EXCHANGE) > 1 ||
       a2xx_get(info, A2XX_COLOR_BYTE_SWAP) || (in_memory && !a2xx_get(info, A2XX_COLOR_LINEAR)))
      a2xx_gpu_fault(gpu, "the effect of RB_COLOR_INFO = 0x%x is not known", info);
   else if (in_memory)
      b->colour.data = a2xx_writable(gpu, "the colour surface", page * A2XX_PAGE_SIZE,
                                     extent(gpu, &b->colour, bounds));
   else
      place_in_gmem(gpu, "colour", page, bounds, &b->colour);
}

static void find_depth(struct a2xx_gpu *gpu, struct raster_rect bounds, struct a2xx_backend *b)
{
   uint32_t info = a2xx_register(gpu, A2XX_RB_DEPTH_INFO);
   b->depth = shape(surface_pitch(gpu), a2xx_get(info, A2XX_DEPTH_24_8) ? 4 : 2, b->samples);
   place_in_gmem(gpu, "depth", a2xx_get(info, A2XX_DEPTH_PAGE), bounds, &b->depth);
}

static void prepare_copy(struct a2xx_gpu *gpu, struct raster_rect bounds, struct a2xx_backend *b)
{
   uint32_t info = a2xx_register(gpu, A2XX_RB_COPY_DEST_INFO);
   uint32_t offset = a2xx_register(gpu, A2XX_RB_COPY_DEST_OFFSET);
   uint32_t plain =
      a2xx_put(A2XX_COPY_LINEAR, 1) | a2xx_put(A2XX_COPY_MASK, 0xf) |
      a2xx_put(A2XX_COPY_FORMAT, a2xx_field(gpu, A2XX_RB_COLOR_INFO, A2XX_COLOR_FORMAT));
   find_colour(gpu, bounds, b);
   a2xx_known(gpu,
              info == plain && !b->exchanges && b->samples == 1 && !colour_is_in_memory(gpu) &&
                 !a2xx_register(gpu, A2XX_RB_COPY_CONTROL),
              "a copy that is not byte for byte, from GMEM to rows in memory");

   int x = (int)a2xx_get(offset, A2XX_COPY_X), y = (int)a2xx_get(offset, A2XX_COPY_Y);
   uint32_t pitch = a2xx_field(gpu, A2XX_RB_COPY_DEST_PITCH, A2XX_COPY_PITCH_32);
   uint32_t page = a2xx_field(gpu, A2XX_RB_COPY_DEST_BASE, A2XX_COPY_PAGE);
   b->shortcut = A2XX_COPIES;
   b->copy = shape(pitch * A2XX_SURFACE_ALIGNMENT, b->colour.bytes, 1);
   uint8_t *base = a2xx_writable(
      gpu, "a copy's destination", page * A2XX_PAGE_SIZE,
      extent(gpu, &b->copy, (struct raster_rect){ .x1 = bounds.x1 + x, .y1 = bounds.y1 + y }));
   if (base)
      b->copy.data = base + y * b->copy.pitch + x * b->copy.step;
}

static unsigned decode_factor(struct a2xx_gpu *gpu, uint32_t code, bool for_alpha)
{
   static const uint8_t pairs[] = {
      [A2XX_FACTOR_ZERO / 2] = MODEL_FACTOR_ZERO,
      [A2XX_FACTOR_SOURCE_COLOR / 2] = MODEL_FACTOR_SOURCE,
      [A2XX_FACTOR_SOURCE_ALPHA / 2] = MODEL_FACTOR_SOURCE | MODEL_FACTOR_ALPHA,
      [A2XX_FACTOR_DEST_COLOR / 2] = MODEL_FACTOR_DEST,
      [A2XX_FACTOR_DEST_ALPHA / 2] = MODEL_FACTOR_DEST | MODEL_FACTOR_ALPHA,
      [A2XX_FACTOR_CONSTANT_COLOR / 2] = MODEL_FACTOR_CONSTANT,
      [A2XX_FACTOR_CONSTANT_ALPHA / 2] = MODEL_FACTOR_CONSTANT | MODEL_FACTOR_ALPHA,
      [A2XX_FACTOR_SATURATE / 2] = MODEL_FACTOR_SATURATE,
   };
   bool known = code / 2 != 1 && code + for_alpha <= A2XX_FACTOR_SATURATE;
   return a2xx_known(gpu, known, "this blend factor")
             ? pairs[code / 2] + code % 2 * MODEL_FACTOR_INVERT
             : MODEL_FACTOR_ZERO;
}

static struct model_blend_function decode_function(struct a2xx_gpu *gpu, bool for_alpha)
{
   static const uint8_t equations[8] = {
      [A2XX_BLEND_ADD] = MODEL_BLEND_ADD,
      [A2XX_BLEND_SUBTRACT] = MODEL_BLEND_SUBTRACT,
      [A2XX_BLEND_MIN] = MODEL_BLEND_MIN,
      [A2XX_BLEND_REVERSE_SUBTRACT] = MODEL_BLEND_REVERSE_SUBTRACT,
      [A2XX_BLEND_MAX] = MODEL_BLEND_MAX,
   };
   uint32_t bits =
      a2xx_field(gpu, A2XX_RB_BLEND_CONTROL, for_alpha ? A2XX_BLEND_ALPHA : A2XX_BLEND_COLOR);
   uint32_t equation = a2xx_get(bits, A2XX_BLEND_EQUATION);
   a2xx_known(gpu, equation <= A2XX_BLEND_REVERSE_SUBTRACT, "this blend equation");
   return (struct model_blend_function){
      equations[equation], decode_factor(gpu, a2xx_get(bits, A2XX_BLEND_SOURCE), for_alpha),
      decode_factor(gpu, a2xx_get(bits, A2XX_BLEND_DEST), for_alpha)
   };
}

static void prepare_blending(struct a2xx_gpu *gpu, struct a2xx_backend *b)
{
   uint32_t control = a2xx_register(gpu, A2XX_RB_COLORCONTROL);
   b->blends = !a2xx_get(control, A2XX_BLEND_DISABLE);
   if (b->format.type != TEXEL_FLOAT)
      b->logic_op = a2xx_get(control, A2XX_LOGIC_OP);
   a2xx_known(gpu, !colour_is_in_memory(gpu) || (!b->blends && b->logic_op == A2XX_LOGIC_COPY),
              "blending or a logic operation outside GMEM");
   if (!b->blends)
      return;

   b->blend.colour = decode_function(gpu, false);
   b->blend.alpha = decode_function(gpu, true);
   for (unsigned i = 0; i < 4; i++)
      b->blend.constant[i] =
         (float)a2xx_field(gpu, A2XX_RB_BLEND_RED + i, A2XX_BLEND_CONSTANT) / 255;
}

static void prepare_colour(struct a2xx_gpu *gpu, struct raster_rect bounds, unsigned channels,
                           struct a2xx_backend *b)
{
   find_colour(gpu, bounds, b);
   b->logic_op = A2XX_LOGIC_COPY;
   if (b->shortcut == A2XX_SHADES)
      prepare_blending(gpu, b);
   for (unsigned i = 0, first = 0; i < 4 && b->format.bits[i]; first += b->format.bits[i++]) {
      if (channels >> (b->exchanges && i % 2 == 0 ? 2 - i : i) & 1)
         b->write_mask[first / 32] |= UINT32_MAX >> (32 - b->format.bits[i]) << first % 32;
   }
   b->stores_plainly =
      texel_is_rgba8(b->format) && channels == 0xf && !b->blends && b->logic_op == A2XX_LOGIC_COPY;
}

static void decode_stencil(struct a2xx_gpu *gpu, bool back, struct model_depth_stencil *face)
{
   uint32_t ops =
      a2xx_field(gpu, A2XX_RB_DEPTHCONTROL, back ? A2XX_STENCIL_BACK : A2XX_STENCIL_FRONT);
   uint32_t masks = a2xx_register(gpu, back ? A2XX_RB_STENCILREFMASK_BF : A2XX_RB_STENCILREFMASK);
   face->stencil_function = a2xx_get(ops, A2XX_STENCIL_FUNCTION);
   face->on_stencil_fail = a2xx_get(ops, A2XX_STENCIL_ON_FAIL);
   face->on_depth_fail = a2xx_get(ops, A2XX_STENCIL_ON_DEPTH_FAIL);
   face->on_pass = a2xx_get(ops, A2XX_STENCIL_ON_PASS);
   face->reference = a2xx_get(masks, A2XX_STENCIL_REFERENCE);
   face->compare_mask = a2xx_get(masks, A2XX_STENCIL_COMPARE_MASK);
   face->write_mask = a2xx_get(masks, A2XX_STENCIL_WRITE_MASK);
}

static void prepare_tests(struct a2xx_gpu *gpu, struct raster_rect bounds, struct a2xx_backend *b)
{
   uint32_t colour_control = a2xx_register(gpu, A2XX_RB_COLORCONTROL);
   if (a2xx_get(colour_control, A2XX_ALPHA_TEST)) {
      b->alpha_function = a2xx_get(colour_control, A2XX_ALPHA_FUNCTION);
      b->alpha_reference = a2xx_float_register(gpu, A2XX_RB_ALPHA_REF);
   }

   uint32_t control = a2xx_register(gpu, A2XX_RB_DEPTHCONTROL);
   bool depth = a2xx_get(control, A2XX_DEPTH_TEST), stencil = a2xx_get(control, A2XX_STENCIL_TEST);
   if (!depth && !stencil)
      return;
   a2xx_known(gpu, !colour_is_in_memory(gpu), "a depth or stencil test outside GMEM");
   find_depth(gpu, bounds, b);
   b->tests_early = a2xx_get(control, A2XX_DEPTH_EARLY);
   for (unsigned back = 0; back < 2; back++) {
      b->faces[back] =
         (struct model_depth_stencil){ depth ? a2xx_get(control, A2XX_DEPTH_FUNCTION)
                                             : MODEL_ALWAYS,
                                       MODEL_ALWAYS, depth && a2xx_get(control, A2XX_DEPTH_WRITE) };
      if (stencil && b->depth.bytes == 4)
         decode_stencil(gpu, back && a2xx_get(control, A2XX_STENCIL_TWO_SIDED), &b->faces[back]);
   }
}

static void prepare_a22x_clear(struct a2xx_gpu *gpu, struct raster_rect bounds,
                               struct a2xx_backend *b)
{
   /* Mesa sets each of the first two only if it clears that surface. */
   uint32_t control = gpu->registers[A2XX_RB_COPY_CONTROL];
   b->shortcut = A2XX_CLEARS;
   b->clear_colour = texel_unpack_rgba8(gpu->registers[A2XX_CLEAR_COLOR]);
   if (!a2xx_get(control, A2XX_COPY_CLEARS_DEPTH))
      return;

   find_depth(gpu, bounds, b);
   gir_for_each_bit (byte, a2xx_get(control, A2XX_COPY_CLEAR_BYTES))
      b->clear_mask |= 0xffu << 8 * byte;
   b->clear_mask >>= 32 - 8 * b->depth.bytes;
   b->clear_depth = a2xx_register(gpu, A2XX_RB_DEPTH_CLEAR) >> (32 - 8 * b->depth.bytes);
}

bool a2xx_prepare_backend(struct a2xx_gpu *gpu, struct raster_rect bounds, struct a2xx_backend *b)
{
   uint32_t mode = a2xx_field(gpu, A2XX_RB_MODECONTROL, A2XX_RB_MODE);
   uint32_t sample_mask = a2xx_field(gpu, A2XX_PA_SC_AA_MASK, A2XX_AA_MASK);
   *b = (struct a2xx_backend){
      .samples = 1u << a2xx_field(gpu, A2XX_RB_SURFACE_INFO, A2XX_SURFACE_LOG2_SAMPLES),
      .alpha_function = MODEL_ALWAYS,
   };
   for (unsigned t = 0; t < A2XX_THREADS; t++)
      b->pixel_mask |= (sample_mask >> 4 * t & 1) << t;
   a2xx_known(gpu, b->samples == 1 || (b->samples == 4 && sample_mask == 0xffff),
              "multisampling, other than in a fast clear");

   if (mode == A2XX_RB_COPY) {
      prepare_copy(gpu, bounds, b);
      return a2xx_gpu_runs(gpu);
   }
   a2xx_known(gpu, mode == A2XX_RB_COLOR_AND_DEPTH, "this RB_MODECONTROL");
   if (a2xx_is_clearing(gpu))
      prepare_a22x_clear(gpu, bounds, b);
   else
      prepare_tests(gpu, bounds, b);

   unsigned channels = a2xx_field(gpu, A2XX_RB_COLOR_MASK, A2XX_COLOR_MASK);
   if (channels)
      prepare_colour(gpu, bounds, channels, b);
   return a2xx_gpu_runs(gpu);
}
