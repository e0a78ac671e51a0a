/* The VS: fetches attributes, runs the program, and writes its outputs to memory. */
#include "model/common/texel.h"
#include "model/utgard/gp/gp.h"
#include "model/utgard/gp/program.h"

#define INSTRUCTION_TIME 8
#define FIXED_POINT_BITS 16

struct stream_table {
   uint32_t address, count;
};

struct stream {
   struct mali_reader place; /* of its descriptor */
   struct model_region records;
   uint32_t stride;
   struct texel_format format;
   uint32_t size; /* of what is read or written */
   float scale;
};

struct vs {
   struct gp_job *gp;
   struct gp_program program;
   float uniforms[GP_UNIFORMS][4];
   struct stream_table attributes, outputs;
   uint32_t program_info, stream_counts;
   struct gp_handover shaded;
};

static struct stream read_descriptor(const struct mali_reader *r, const char *what,
                                     struct stream_table table, unsigned index, uint32_t *words)
{
   struct stream stream = { { r->job, what, table.address, index * MALI_STREAM_WORDS } };
   size_t size = MALI_STREAM_WORDS * sizeof(*words);
   memset(words, 0, size);
   if (mali_require(r, index < table.count, "the %s have no item %u", what, index))
      mali_fetch(r, what, table.address + index * size, words, size);
   stream.records = model_rest_of_buffer(r->job->memory, gir_field_get(words, MALI_STREAM_ADDRESS));
   stream.stride = gir_field_get(words, MALI_STREAM_STRIDE);
   return stream;
}

static struct stream read_attribute(const struct vs *vs, const struct mali_reader *r,
                                    unsigned index)
{
   static const struct {
      enum texel_type type;
      uint8_t bits;
   } types[] = {
      [MALI_STREAM_F32] = { TEXEL_FLOAT, 32 },     [MALI_STREAM_F16] = { TEXEL_FLOAT, 16 },
      [MALI_STREAM_S32] = { TEXEL_SINT, 32 },      [MALI_STREAM_U32] = { TEXEL_UINT, 32 },
      [MALI_STREAM_S16] = { TEXEL_SINT, 16 },      [MALI_STREAM_U16] = { TEXEL_UINT, 16 },
      [MALI_STREAM_S8] = { TEXEL_SINT, 8 },        [MALI_STREAM_U8] = { TEXEL_UINT, 8 },
      [MALI_STREAM_SNORM8] = { TEXEL_SNORM, 8 },   [MALI_STREAM_UNORM8] = { TEXEL_UNORM, 8 },
      [MALI_STREAM_SNORM16] = { TEXEL_SNORM, 16 }, [MALI_STREAM_UNORM16] = { TEXEL_UNORM, 16 },
      [MALI_STREAM_SNORM32] = { TEXEL_SNORM, 32 }, [MALI_STREAM_UNORM32] = { TEXEL_UNORM, 32 },
   };
   uint32_t words[MALI_STREAM_WORDS];
   struct stream stream = read_descriptor(r, "attribute descriptors", vs->attributes, index, words);
   uint32_t proven =
      MALI_CODES_UP_TO(MALI_STREAM_UNORM16) | 1 << MALI_STREAM_SNORM32 | 1 << MALI_STREAM_UNORM32;
   unsigned type = mali_get_code(&stream.place, words, MALI_STREAM_TYPE, proven, "attribute type");
   unsigned fraction =
      mali_get_code(&stream.place, words, MALI_STREAM_FRACTION_BITS,
                    1 | (type == MALI_STREAM_S32) << FIXED_POINT_BITS, "a fraction of bits:");

   stream.format.type = types[type].type;
   memset(stream.format.bits, types[type].bits, gir_field_get(words, MALI_STREAM_LAST_LANE) + 1);
   stream.size = texel_bytes(stream.format);
   stream.scale = 1.0f / (float)(1u << fraction);
   return stream;
}

static struct stream read_output(struct vs *vs, const struct mali_reader *r, unsigned index)
{
   uint32_t words[MALI_STREAM_WORDS];
   struct stream stream = read_descriptor(r, "output descriptors", vs->outputs, index, words);
   if (words[1] == MALI_OUTPUT_POSITION || words[1] == MALI_OUTPUT_POINT_SIZE) {
      stream.size = stream.stride;
   } else {
      MALI_ONLY(&stream.place, words, MALI_STREAM_WORDS, MALI_STREAM_ADDRESS, MALI_STREAM_LAST_LANE,
                MALI_STREAM_STRIDE);
      stream.size = (gir_field_get(words, MALI_STREAM_LAST_LANE) + 1) * sizeof(float);
   }
   if (words[1] == MALI_OUTPUT_POINT_SIZE) {
      vs->shaded.has_point_sizes = true;
      vs->shaded.point_sizes = stream.records.address;
   }
   return stream;
}

static uint8_t *record_of(const struct stream *stream, uint32_t vertex)
{
   return mali_item(&stream->place, "vertex", stream->records, vertex, stream->stride,
                    stream->size);
}

static bool shade_vertex(const struct vs *vs, const struct stream *attributes,
                         const struct stream *outputs, uint32_t index, struct gp_vertex *vertex)
{
   gir_for_each_bit (i, vs->program.attributes) {
      const uint8_t *record = record_of(&attributes[i], index);
      if (!record)
         return false;
      float4 value = texel_unpack(attributes[i].format, record);
      for (unsigned lane = 0; lane < 4; lane++)
         vertex->attributes[i][lane] =
            attributes[i].format.bits[lane] ? value[lane] * attributes[i].scale : value[lane];
   }

   uint32_t executed = gp_run_program(&vs->program, (const float(*)[4])vs->uniforms, vertex);
   vs->gp->job->executed += executed;
   for (unsigned i = 0; i < vs->outputs.count && executed; i++) {
      uint8_t *record = record_of(&outputs[i], index);
      if (!record)
         return false;
      memcpy(record, vertex->outputs[i], outputs[i].size);
   }
   return executed && mali_spend(&vs->program.place,
                                 (uint64_t)(executed + vs->outputs.count) * INSTRUCTION_TIME);
}

static void check_announcements(const struct vs *vs, const struct mali_reader *r)
{
   const struct gp_program *program = &vs->program;
   mali_require(r, program->count, "no program has been loaded");
   mali_require(r, gir_field_get(&vs->program_info, MALI_VS_LAST_INSTRUCTION) + 1 == program->count,
                "the program's length was announced wrongly");
   mali_require(
      r,
      gir_field_get(&vs->program_info, MALI_VS_LAST_ATTRIBUTE_READ) >= program->last_attribute_read,
      "instruction %u reads an attribute later than was announced", program->last_attribute_read);
   mali_require(r,
                gir_field_get(&vs->stream_counts, MALI_VS_LAST_OUTPUT) + 1 == vs->outputs.count &&
                   gir_field_get(&vs->stream_counts, MALI_VS_LAST_ATTRIBUTE) + 1 ==
                      vs->attributes.count,
                "the numbers of attributes and outputs were announced wrongly");
}

static void shade(struct vs *vs, const struct mali_reader *r, const uint32_t *words)
{
   GP_ONLY(r, words, MALI_VS_SHADE_INDEXED, MALI_VS_SHADE_COUNT);
   check_announcements(vs, r);
   if (!mali_ok(r->job))
      return;

   struct stream attributes[GP_ATTRIBUTES], outputs[GP_OUTPUTS];
   vs->shaded = (struct gp_handover){ gir_field_get(words, MALI_VS_SHADE_INDEXED) };
   gir_for_each_bit (i, vs->program.attributes)
      attributes[i] = read_attribute(vs, r, i);
   for (unsigned i = 0; i < vs->outputs.count; i++)
      outputs[i] = read_output(vs, r, i);

   struct gp_vertex vertex = { 0 };
   uint32_t count = mali_ok(r->job) ? gir_field_get(words, MALI_VS_SHADE_COUNT) : 0;
   for (uint32_t i = 0; i < count && shade_vertex(vs, attributes, outputs, i, &vertex); i++)
      continue;
}

static void set(struct vs *vs, const struct mali_reader *r, const uint32_t *words)
{
   switch (gir_field_get(words, MALI_COMMAND_REGISTER)) {
   case MALI_VS_PROGRAM_INFO:
      MALI_ONLY(r, words, 1, MALI_VS_LAST_INSTRUCTION, MALI_VS_LAST_ATTRIBUTE_READ);
      vs->program_info = words[0];
      break;
   case MALI_VS_STREAM_COUNTS:
      MALI_ONLY(r, words, 1, MALI_VS_LAST_OUTPUT, MALI_VS_LAST_ATTRIBUTE);
      vs->stream_counts = words[0];
      break;
   case MALI_VS_MAGIC: mali_expect(r, words, GP_VALUE, MALI_VS_MAGIC_VALUE, "the value"); break;
   default: mali_fault(r, "the command 0x%08x is unproven", words[1]);
   }
}

static void pass_semaphore(struct vs *vs, const struct mali_reader *r, const uint32_t *words)
{
   GP_ONLY(r, words, GP_VALUE);
   if (words[0] == (vs->shaded.indexed ? MALI_VS_AFTER_INDEXED : MALI_VS_AFTER_ARRAYS))
      *GIR_PUSH(r->job->arena, vs->gp->handovers) = vs->shaded;
   else if (words[0] != MALI_VS_BEFORE_ARRAYS_1 && words[0] != MALI_VS_BEFORE_ARRAYS_2)
      mali_fault(r, "the semaphore 0x%x is unproven here", words[0]);
}

static void run_command(void *state, const struct mali_reader *r, const uint32_t *words)
{
   struct vs *vs = state;
   unsigned count = gir_field_get(words, MALI_VS_LOAD_COUNT);
   switch (gir_field_get(words, MALI_COMMAND_KIND)) {
   case MALI_VS_SHADE: shade(vs, r, words); break;
   case MALI_VS_SET: set(vs, r, words); break;
   case MALI_VS_SEMAPHORE: pass_semaphore(vs, r, words); break;
   case MALI_VS_FLUSH: GP_ONLY(r, words, MALI_COMMAND_KIND); break;
   case MALI_VS_STREAMS:
      GP_ONLY(r, words, GP_VALUE, MALI_VS_STREAMS_ARE_OUTPUTS, MALI_VS_STREAM_COUNT);
      *(gir_field_get(words, MALI_VS_STREAMS_ARE_OUTPUTS) ? &vs->outputs : &vs->attributes) =
         (struct stream_table){ words[0], gir_field_get(words, MALI_VS_STREAM_COUNT) };
      break;
   case MALI_VS_UNIFORMS:
      GP_ONLY(r, words, GP_VALUE, MALI_VS_LOAD_COUNT);
      if (mali_require(r, count <= GP_UNIFORMS, "%u uniforms; the limit is %u", count, GP_UNIFORMS))
         mali_fetch(r, "uniforms", words[0], vs->uniforms, count * sizeof(*vs->uniforms));
      break;
   case MALI_VS_PROGRAM:
      GP_ONLY(r, words, GP_VALUE, MALI_VS_LOAD_COUNT);
      if (gp_load_program(&vs->program, r, words[0], count))
         mali_spend(r, (uint64_t)GP_MAX_INSTRS * INSTRUCTION_TIME);
      break;
   default: mali_fault(r, "the command 0x%08x is unproven", words[1]);
   }
}

bool gp_run_vs(struct gp_job *gp)
{
   struct vs *vs = GIR_NEW(gp->job->arena, struct vs, 1);
   vs->gp = gp;
   return gp_run_stream(gp, MALI_GP_VS_START, "VS stream", run_command, vs);
}
