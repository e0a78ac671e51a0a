/* Compiles shaders, and loads programs with what they read. */
#include "ir/clone.h"
#include "pipe/freedreno/freedreno.h"

enum {
   USUAL_PIXEL_BASE = A2XX_STORE_SLOTS - A2XX_PIXEL_SLOTS,
   MAX_STRIDE = 255,
};

/* ---- Compiling ---- */

/* The stages share one store. A pixel program must leave room for the CPU's way of drawing. */
static bool fits_store(const struct fd_device *device, const struct pipe_program *program,
                       const struct pipe_program *fragment)
{
   const struct a2xx_binary *code = fd_code_of(program);
   const struct a2xx_binary *other =
      fragment ? fd_code_of(fragment) : &device->pass_through[code->num_parameters];
   return code->num_slots + other->num_slots <= A2XX_STORE_SLOTS ||
          gir_fail_limit(program->shader->diag, gir_place_of(program->shader, 0),
                         "instruction slots", code->num_slots, A2XX_STORE_SLOTS - other->num_slots);
}

/* Binning only saves time, so a variant that does not fit is no error. It has no preamble, since a
 * program has only one. */
static void add_binning(struct pipe_program *program, struct gir_shader *source,
                        struct a2xx_binary *binning)
{
   if (!a2xx_compile(source, &(struct a2xx_options){ .binning = true }, binning) ||
       binning->num_slots > USUAL_PIXEL_BASE) {
      *binning = (struct a2xx_binary){ 0 };
      return;
   }

   uint32_t own = program->num_uniforms;
   struct v4_slot *both =
      GIR_NEW_UNSET(source->arena, struct v4_slot, own + binning->num_constants);
   for (uint32_t i = 0; i < own + binning->num_constants; i++)
      both[i] = i < own ? program->uniforms[i] : binning->constants[i - own];
   program->uniforms = both;
   program->num_uniforms += binning->num_constants;
}

bool fd_compile(struct pipe_device *device, struct pipe_program *program,
                const struct pipe_compile_options *options)
{
   const struct fd_device *own = device->driver;
   struct gir_shader *shader = program->shader, *for_binning = NULL;
   const struct pipe_program *fragment = options->fragment;
   if (fragment && own->is_a20x) {
      struct gir_diag *unheard = GIR_NEW(shader->arena, struct gir_diag, 1);
      unheard->log.arena = shader->arena;
      for_binning = gir_clone_shader(shader->arena, unheard, shader);
   }

   struct fd_program *compiled = GIR_NEW(shader->arena, struct fd_program, 1);
   program->binary = compiled;
   if (!fd_lower_depth_output(shader, compiled))
      return false;

   const struct a2xx_options choices = {
      .preamble = options->preamble,
      .y_follows_rows = true,
      .fragment_shader = fragment ? fragment->shader : NULL,
      .fragment_binary = fragment ? fd_code_of(fragment) : NULL,
   };
   if (!a2xx_compile(shader, &choices, &compiled->code) || !fits_store(own, program, fragment))
      return false;

   program->uniforms = compiled->code.constants;
   program->num_uniforms = compiled->code.num_constants;
   if (!fragment) {
      program->varyings = compiled->code.parameters;
      program->num_varyings = compiled->code.num_parameters;
   }
   if (for_binning)
      add_binning(program, for_binning, &compiled->binning);
   return true;
}

/* ---- Vertex fetch ---- */

/* The format is part of the instruction. Three components are read as four, unless of floats. */
static const struct component {
   uint8_t formats[4]; /* by the number of components; 0 for none */
   bool is_signed;
} components[] = {
#define SIZES(BITS)                                                                              \
   {                                                                                             \
      A2XX_FORMAT_##BITS, A2XX_FORMAT_##BITS##X2, A2XX_FORMAT_##BITS##X4, A2XX_FORMAT_##BITS##X4 \
   }
   [GALLITE_COMPONENT_FLOAT32] = { { A2XX_FORMAT_F32, A2XX_FORMAT_F32X2, A2XX_FORMAT_F32X3,
                                     A2XX_FORMAT_F32X4 } },
   [GALLITE_COMPONENT_FLOAT16] = { SIZES(F16) },
   [GALLITE_COMPONENT_UINT8] = { SIZES(8) },
   [GALLITE_COMPONENT_INT8] = { SIZES(8), true },
   [GALLITE_COMPONENT_UINT16] = { SIZES(16) },
   [GALLITE_COMPONENT_INT16] = { SIZES(16), true },
   [GALLITE_COMPONENT_UINT32] = { SIZES(32) },
   [GALLITE_COMPONENT_INT32] = { SIZES(32), true },
   [GALLITE_COMPONENT_UINT10_10_10_2] = { { [3] = A2XX_FORMAT_10_10_10_2 } },
   [GALLITE_COMPONENT_INT10_10_10_2] = { { [3] = A2XX_FORMAT_10_10_10_2 }, true },
#undef SIZES
};

bool fd_fetches(const struct pipe_attribute *attribute)
{
   const struct gallite_vertex_element *element = &attribute->element;
   return components[element->type].formats[element->components - 1] &&
          attribute->stride <= MAX_STRIDE && (attribute->offset | attribute->stride) % 4 == 0;
}

/* An attribute that the draw lacks is one with no components. */
static void patch_fetch(uint32_t *slot, const struct pipe_attribute *attribute)
{
   const struct gallite_vertex_element *element = &attribute->element;
   const struct component *component = &components[element->type];
   struct a2xx_fetch fetch = a2xx_decode_fetch(slot);
   fetch.vertex.format = component->formats[GIR_MAX(element->components, 1) - 1];
   fetch.vertex.is_signed = component->is_signed;
   fetch.vertex.integer = !element->normalized;
   fetch.vertex.stride = attribute->stride;
   for (uint8_t *select = fetch.select; select < fetch.select + 4; select++) {
      if (*select >= A2XX_SELECT_0)
         continue;
      if (*select >= element->components)
         *select = *select == 3 ? A2XX_SELECT_1 : A2XX_SELECT_0;
      else if (element->bgra && *select % 2 == 0)
         *select ^= 2;
   }
   a2xx_encode_fetch(&fetch, slot);
}

void fd_emit_vertex_buffer(struct fd_stream *stream, unsigned attribute, uint32_t address,
                           uint32_t size)
{
   uint32_t *words = fd_constants(stream, A2XX_SPACE_FETCH,
                                  A2XX_FIRST_BUFFER_SLOT * A2XX_FETCH_WORDS + 2 * attribute, 2);
   words[0] = address + A2XX_VERTEX_BUFFER_TYPE;
   words[1] = size;
}

/* ---- Loading ---- */

void fd_emit_floats(struct fd_stream *stream, uint32_t entry, const void *vectors, uint32_t count)
{
   if (count)
      memcpy(fd_constants(stream, A2XX_SPACE_FLOATS, 4 * entry, 4 * count), vectors,
             count * sizeof(float[4]));
}

void fd_emit_store_split(struct fd_stream *stream, uint32_t pixel_base)
{
   enum { STORE_OF_512 = 4 };
   FD_PACKET(stream, WAIT_REG_EQ, A2XX_RBBM_STATUS, 0, A2XX_SHADER_UNITS_BUSY, 1);
   FD_SET(stream, SQ_INST_STORE_MANAGMENT, FD_FIELD(STORE_PIXEL_BASE, pixel_base));
   FD_PACKET(stream, INVALIDATE_STATE, A2XX_INVALIDATE_PROGRAMS);
   FD_PACKET(stream, SET_SHADER_BASES,
             FD_FIELD(BASES_STORE_SIZE, STORE_OF_512) | FD_FIELD(BASES_PIXEL, pixel_base));
   stream->pixel_base = pixel_base == USUAL_PIXEL_BASE ? 0 : pixel_base;
   fd_forget_group(stream, FD_GROUP_PROGRAMS);
}

void fd_emit_usual_split(struct fd_stream *stream)
{
   if (stream->pixel_base)
      fd_emit_store_split(stream, USUAL_PIXEL_BASE);
}

/* No open driver has moved the split, so it moves only for a program that cannot run otherwise. */
static void make_room(struct fd_stream *stream, uint32_t vertex_slots, uint32_t pixel_slots)
{
   uint32_t base = GIR_MIN(GIR_MAX(vertex_slots, USUAL_PIXEL_BASE), A2XX_STORE_SLOTS - pixel_slots);
   if (base == USUAL_PIXEL_BASE)
      fd_emit_usual_split(stream);
   else if (base != stream->pixel_base)
      fd_emit_store_split(stream, base);
}

/* Gives the stream's copy of the code. */
static uint32_t *load(struct fd_stream *stream, enum a2xx_stage stage,
                      const struct a2xx_binary *code)
{
   uint32_t count = code->num_slots * A2XX_SLOT_WORDS;
   uint32_t *payload = fd_packet(stream, A2XX_CP_IM_LOAD_IMMEDIATE, 2 + count);
   payload[0] = stage;
   payload[1] = FD_FIELD(PROGRAM_WORDS, count);
   return memcpy(payload + 2, code->words, count * sizeof(*payload));
}

/* Each block's export is the clause after an allocation of memory. */
static void end_after_blocks(uint32_t *words, uint32_t num_blocks)
{
   uint32_t index = 0;
   for (; num_blocks; index++) {
      struct a2xx_cf cf = a2xx_decode_cf(words, index);
      num_blocks -= cf.op == A2XX_CF_ALLOC && cf.buffer == A2XX_BUFFER_MEMORY;
   }

   uint32_t *slot = words + (size_t)index / 2 * A2XX_SLOT_WORDS;
   struct a2xx_cf pair[] = { a2xx_decode_cf(slot, 0), a2xx_decode_cf(slot, 1) };
   pair[index % 2].op = A2XX_CF_EXEC_END;
   memset(slot, 0, sizeof(struct a2xx_slot));
   a2xx_encode_cf(&pair[0], slot, 0);
   a2xx_encode_cf(&pair[1], slot, 1);
}

static void emit_control(struct fd_stream *stream, const struct a2xx_binary *vertex,
                         const struct a2xx_binary *pixel)
{
   uint32_t parameters = pixel ? pixel->num_parameters : 0;
   uint32_t control =
      FD_FIELD(SQ_LAST_VERTEX_REG, vertex->num_registers - 1) | FD_FIELD(SQ_RESOURCES, 3) |
      FD_FIELD(SQ_LAST_PARAMETER, GIR_MAX(parameters, 1) - 1) |
      FD_FIELD(SQ_VERTEX_EXPORTS,
               vertex->writes_point_size ? A2XX_EXPORTS_POINT_SIZE : A2XX_EXPORTS_POSITION) |
      FD_FIELD(SQ_PIXEL_EXPORTS, A2XX_EXPORTS_COLOR);
   if (pixel)
      control |= FD_FIELD(SQ_LAST_PIXEL_REG, pixel->num_registers - 1) |
                 FD_FIELD(SQ_PARAM_GEN, pixel->reads_generated_parameter);
   else
      control |= FD_FIELD(SQ_NO_PIXEL_REGS, 1) | FD_FIELD(SQ_COUNT_VERTICES, 1);

   FD_SET(stream, SQ_CONTEXT_MISC,
          FD_FIELD(SQ_SCREEN_XY, 1) | FD_FIELD(SQ_SAMPLE_AT, 1) |
             FD_FIELD(SQ_PARAM_GEN_POS, parameters));
   FD_SET(stream, SQ_PROGRAM_CNTL, control);
}

void fd_emit_programs(struct fd_stream *stream, const struct fd_programs *programs)
{
   const struct a2xx_binary *vertex = programs->vertex, *pixel = programs->pixel;
   make_room(stream, vertex->num_slots, pixel ? pixel->num_slots : 0);

   uint32_t start = stream->words.count, *words = load(stream, A2XX_STAGE_VERTEX, vertex);
   for (uint32_t i = 0; i < vertex->num_attribute_fetches; i++) {
      const struct a2xx_attribute_fetch *fetch = &vertex->attribute_fetches[i];
      patch_fetch(words + (size_t)fetch->slot * A2XX_SLOT_WORDS,
                  fetch->attribute < programs->num_attributes
                     ? &programs->attributes[fetch->attribute]
                     : &(struct pipe_attribute){ 0 });
   }
   if (pixel)
      load(stream, A2XX_STAGE_PIXEL, pixel);
   else
      end_after_blocks(words, programs->num_blocks);
   emit_control(stream, vertex, pixel);
   fd_end_group(stream, FD_GROUP_PROGRAMS, start);
}
