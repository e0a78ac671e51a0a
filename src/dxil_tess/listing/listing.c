#include "dxil_tess/listing/listing.h"

#include "dxil_tess/container/format.h"
#include "dxil_tess/listing/records.h"
#include "dxil_tess/operations.h"
#include "util/bits.h"

#include <ctype.h>

struct listing {
   struct gir_text *out;
   struct gir_diag *diag;
   const char *file;
   const uint8_t *bytes;
   uint64_t start, end; /* of the part under way, or of the file */
};

static struct gir_place place_at(const struct listing *l, uint64_t offset)
{
   return (struct gir_place){ l->file, .word = (l->start + offset) / 4, .in_binary = true };
}

static bool holds(const struct listing *l, uint64_t offset, uint64_t size)
{
   return l->start + offset + size <= l->end ||
          gir_fail(l->diag, place_at(l, 0), GALLITE_ERROR_SYNTAX, "the %s ends early",
                   l->start ? "part" : "container");
}

static bool get(const struct listing *l, uint64_t offset, void *item, size_t size)
{
   return holds(l, offset, size) && memcpy(item, l->bytes + l->start + offset, size);
}

#define GET(l, offset, item) get(l, offset, &(item), sizeof(item))

static void print_lanes(struct gir_text *out, unsigned mask)
{
   for (unsigned lane = 0; lane < 4; lane++)
      gir_text_append(out, mask >> lane & 1 ? &"xyzw"[lane] : "-", 1);
}

static bool list_signature(const struct listing *l, const char *title)
{
   static const char *const types[] = {
      "?", [DXIL_ROW_UINT] = "uint", [DXIL_ROW_INT] = "int", [DXIL_ROW_FLOAT] = "float"
   };
   uint32_t count_and_offset[2];
   if (!GET(l, 0, count_and_offset))
      return false;

   for (uint64_t i = 0; i < count_and_offset[0]; i++) {
      struct dxil_row row;
      if (!GET(l, count_and_offset[1] + i * sizeof(row), row) || !holds(l, row.name, 1))
         return false;

      const uint8_t *name = l->bytes + l->start + row.name;
      int length = 0;
      while (length < UINT8_MAX && name + length < l->bytes + l->end && isgraph(name[length]))
         length++;
      gir_text_printf(l->out, row.row == UINT32_MAX ? "; %-6s   -." : "; %-6s %3u.", title,
                      row.row);
      print_lanes(l->out, row.columns);
      gir_text_printf(l->out, " %-5s %.*s %u\n",
                      types[row.type < GIR_COUNT_OF(types) ? row.type : 0], length, name,
                      row.index);
   }
   return true;
}

static void list_patch(const struct listing *l, const struct dxil_summary *summary)
{
   static const char *const domains[] = { "?", "isolines", "triangles", "quads" };
   static const char *const topologies[] = { "?", "points", "lines", "clockwise triangles",
                                             "counter-clockwise triangles" };
   const uint32_t *words = summary->of_stage;
   const char *domain = domains[words[2] < GIR_COUNT_OF(domains) ? words[2] : 0];
   if (summary->kind == DXIL_HULL)
      gir_text_printf(l->out, "; %u points in, %u out; %s, as %s\n", words[0], words[1], domain,
                      topologies[words[3] < GIR_COUNT_OF(topologies) ? words[3] : 0]);
   else if (summary->kind == DXIL_DOMAIN)
      gir_text_printf(l->out, "; %u points in; %s\n", words[0], domain);
}

/* Older validators have shorter records, so only their first members are read. */
static bool list_summary(const struct listing *l)
{
   static const char letters[] = "?sbtttuuu";
   struct dxil_summary summary;
   uint32_t size, count, stride;
   if (!GET(l, 0, size) || !get(l, sizeof(size), &summary, offsetof(struct dxil_summary, zero)) ||
       !GET(l, sizeof(size) + (uint64_t)size, count))
      return false;
   list_patch(l, &summary);

   uint64_t at = sizeof(size) + (uint64_t)size + sizeof(count);
   if (count && !GET(l, at, stride))
      return false;
   for (at += sizeof(stride); count > 0; count--, at += GIR_MAX(stride, 1)) {
      struct dxil_binding binding;
      if (!get(l, at, &binding, offsetof(struct dxil_binding, shape)))
         return false;
      char letter = letters[binding.type < strlen(letters) ? binding.type : 0];
      gir_text_printf(l->out, "; binds %c%u", letter, binding.first);
      if (binding.last != binding.first)
         gir_text_printf(l->out, " to %c%u", letter, binding.last);
      gir_text_printf(l->out, " in space %u\n", binding.space);
   }
   return true;
}

static bool list_code(const struct listing *l)
{
   static const char *const names[DXIL_OP_END] = {
#define AS_NAME(name, opcode, class) [opcode] = #name,
      DXIL_OPERATIONS(AS_NAME)
#undef AS_NAME
   };
   struct dxil_code_header header;
   if (!GET(l, 0, header))
      return false;

   bc_items items = { 0 };
   uint64_t first = offsetof(struct dxil_code_header, tag) + (uint64_t)header.offset;
   gir_text_printf(l->out, "; %s_%u_%u\n\n",
                   header.kind < DXIL_KIND_COUNT ? dxil_kind_names[header.kind] : "?",
                   header.model >> 4, header.model & 15);
   return holds(l, first, header.size) &&
          bc_read(l->out->arena, l->diag, place_at(l, first), l->bytes + l->start + first,
                  header.size, &items) &&
          bc_print(l->out, l->diag, place_at(l, first), &items, names, DXIL_OP_END);
}

/* Leaves `part` empty if there is none. */
static bool find_part(const struct listing *file, uint32_t num_parts, const char *tag,
                      struct listing *part)
{
   *part = *file;
   part->end = 0;
   for (uint64_t i = 0; i < num_parts && !part->end; i++) {
      uint32_t offset;
      struct dxil_part header;
      if (!GET(file, sizeof(struct dxil_header) + i * sizeof(offset), offset) ||
          !GET(file, offset, header) ||
          !holds(file, offset + (uint64_t)sizeof(header), header.size))
         return false;
      if (memcmp(header.tag, tag, DXIL_TAG_SIZE) == 0) {
         part->start = offset + sizeof(header);
         part->end = part->start + header.size;
      }
   }
   return true;
}

bool dxil_list(struct gir_text *out, struct gir_diag *diag, const char *file, const void *bytes,
               size_t size)
{
   static const char *const signatures[][2] = { { "ISG1", "input" },
                                                { "OSG1", "output" },
                                                { "PSG1", "patch" } };
   struct listing whole = { out, diag, file, bytes, 0, size }, part;
   struct dxil_header header;
   if (size < DXIL_TAG_SIZE || memcmp(bytes, "DXBC", DXIL_TAG_SIZE) != 0)
      return gir_fail(diag, place_at(&whole, 0), GALLITE_ERROR_SYNTAX, "this is no DXIL container");
   if (!GET(&whole, 0, header))
      return false;

   for (unsigned i = 0; i < GIR_COUNT_OF(signatures); i++) {
      if (!find_part(&whole, header.num_parts, signatures[i][0], &part) ||
          (part.end && !list_signature(&part, signatures[i][1])))
         return false;
   }
   if (!find_part(&whole, header.num_parts, "PSV0", &part) || (part.end && !list_summary(&part)) ||
       !find_part(&whole, header.num_parts, "DXIL", &part))
      return false;
   return part.end ? list_code(&part)
                   : gir_fail(diag, place_at(&whole, 0), GALLITE_ERROR_SYNTAX,
                              "the container has no DXIL part");
}
