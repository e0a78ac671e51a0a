#include "pipe/common/vertex/fetch.h"

#include "util/bits.h"
#include "util/half.h"

/* clang-format off */
#define COMPONENTS(ROW) \
   /* name            in memory greatest    lane's value, from `raw` */ \
   ROW(FLOAT32,        float,    0,          raw) \
   ROW(FLOAT16,        uint16_t, 0,          gir_half_to_float(raw)) \
   ROW(FLOAT64,        double,   0,          raw) \
   ROW(UINT8,          uint8_t,  UINT8_MAX,  raw) \
   ROW(INT8,           int8_t,   INT8_MAX,   raw) \
   ROW(UINT16,         uint16_t, UINT16_MAX, raw) \
   ROW(INT16,          int16_t,  INT16_MAX,  raw) \
   ROW(UINT32,         uint32_t, UINT32_MAX, raw) \
   ROW(INT32,          int32_t,  INT32_MAX,  raw) \
   ROW(UINT10_10_10_2, uint32_t, 1023,       raw >> 10 * lane & 1023) \
   ROW(INT10_10_10_2,  int32_t,  511,        signed_field(raw, lane))
/* clang-format on */

static const struct {
   uint8_t size;
   uint32_t greatest;
} components[] = {
#define AS_ROW(name, type, greatest, value) [GALLITE_COMPONENT_##name] = { sizeof(type), greatest },
   COMPONENTS(AS_ROW)
#undef AS_ROW
};

static bool is_packed(enum gallite_component type)
{
   return type == GALLITE_COMPONENT_UINT10_10_10_2 || type == GALLITE_COMPONENT_INT10_10_10_2;
}

unsigned vertex_element_size(const struct gallite_vertex_element *element)
{
   return components[element->type].size * (is_packed(element->type) ? 1 : element->components);
}

static int32_t signed_field(int32_t word, unsigned lane)
{
   return lane < 3 ? (int32_t)((uint32_t)word << (22 - 10 * lane)) >> 22 : word >> 30;
}

static void read_lane(enum gallite_component type, const uint8_t *const *values, unsigned lane,
                      unsigned count, uint32_t *row)
{
   size_t offset = is_packed(type) ? 0 : lane * components[type].size;
   switch (type) {
#define AS_CASE(name, type, greatest, value)            \
   case GALLITE_COMPONENT_##name:                       \
      for (unsigned i = 0; i < count; i++) {            \
         type raw;                                      \
         memcpy(&raw, values[i] + offset, sizeof(raw)); \
         row[i] = gir_float_bits((float)(value));       \
      }                                                 \
      break;
      COMPONENTS(AS_CASE)
#undef AS_CASE
   }
}

/* As in GL 4.2 and GLES 3: zero is exact, and the least value is -1 like the next. */
static void normalize(enum gallite_component type, unsigned lane, unsigned count, uint32_t *row)
{
   float greatest = (float)(components[type].greatest >> (is_packed(type) && lane == 3 ? 8 : 0));
   vertex_for_each (i, count) {
      float value = gir_bits_float(row[i]) / greatest;
      row[i] = gir_float_bits(value < -1 ? -1 : value);
   }
}

void vertex_fetch(const struct vertex_stream *stream, const uint32_t *records, unsigned count,
                  vertex_row lanes[4])
{
   static const uint8_t zeros[4 * sizeof(double)];
   const struct gallite_vertex_element *element = &stream->element;
   uint64_t size = vertex_element_size(element);
   const uint8_t *values[VERTEX_BATCH];
   bool strays = false;
   for (unsigned i = 0; i < count; i++) {
      uint64_t offset = (uint64_t)records[i] * stream->stride;
      bool inside = size && offset + size <= stream->size;
      values[i] = inside ? stream->data + offset : zeros;
      strays |= !inside;
   }

   for (unsigned lane = 0; lane < 4; lane++) {
      uint32_t *row = lanes[element->bgra && lane % 2 == 0 ? 2 - lane : lane];
      if (lane >= element->components) {
         vertex_fill(row, gir_float_bits(lane == 3), count);
         continue;
      }
      read_lane(element->type, values, lane, count, row);
      if (element->normalized && components[element->type].greatest)
         normalize(element->type, lane, count, row);
   }

   for (unsigned i = 0; strays && i < count; i++) {
      if (values[i] == zeros)
         lanes[3][i] = gir_float_bits(1);
   }
}
