/* Puts the parts together, and signs them. */
#include "dxil_tess/container/parts.h"

enum { MAX_PARTS = 6 };

struct container {
   struct gir_text bytes;
   uint32_t offsets[MAX_PARTS], num_parts;
};

/* Its size is filled in at the end. */
static struct gir_text *open_part(struct container *c, const char *tag)
{
   c->offsets[c->num_parts++] = c->bytes.chars.count;
   gir_text_append(&c->bytes, tag, DXIL_TAG_SIZE);
   dxil_append_word(&c->bytes, 0);
   return &c->bytes;
}

static void write_features(struct gir_text *out, unsigned needs)
{
   uint64_t features = 0;
#define ADD_FEATURE(name, flag, feature) features |= needs & DXIL_NEEDS_##name ? feature : 0;
   DXIL_NEEDS(ADD_FEATURE)
#undef ADD_FEATURE
   DXIL_APPEND(out, features);
}

static void write_code(struct gir_text *out, const struct dxil_program *program)
{
   uint32_t num_words;
   const uint32_t *bitcode = bc_write(program->module, &num_words);
   struct dxil_code_header header = {
      .model = DXIL_MODEL_MAJOR << 4 | DXIL_MODEL_MINOR,
      .kind = dxil_kind_of(program->shader->stage),
      .num_words = sizeof(header) / sizeof(uint32_t) + num_words,
      .tag = { 'D', 'X', 'I', 'L' },
      .version = DXIL_MAJOR << 8 | DXIL_MINOR,
      .offset = sizeof(header) - offsetof(struct dxil_code_header, tag),
      .size = num_words * sizeof(*bitcode),
   };
   DXIL_APPEND(out, header);
   gir_text_append(out, (const char *)bitcode, header.size);
}

void dxil_write_container(struct dxil_program *program)
{
   struct gir_arena *arena = program->shader->arena;
   struct container c = { { arena } };
   enum dxil_domain domain = program->patch.domain;
   write_features(open_part(&c, "SFI0"), program->needs);
   dxil_write_signature(open_part(&c, "ISG1"), &program->inputs, true, domain);
   dxil_write_signature(open_part(&c, "OSG1"), &program->outputs, false, domain);
   if (domain) {
      dxil_write_signature(open_part(&c, "PSG1"), &program->patch_constants,
                           !program->patch_function, domain);
   }
   dxil_write_summary(open_part(&c, "PSV0"), program);
   write_code(open_part(&c, "DXIL"), program);

   uint32_t first_part = sizeof(struct dxil_header) + c.num_parts * sizeof(uint32_t);
   program->num_words = (first_part + c.bytes.chars.count) / sizeof(uint32_t);
   uint32_t *words = GIR_NEW_UNSET(arena, uint32_t, program->num_words);
   struct dxil_header *header = (struct dxil_header *)words;
   uint32_t *offsets = (uint32_t *)(header + 1);
   *header = (struct dxil_header){ { 'D', 'X', 'B', 'C' },
                                   .major = 1,
                                   .size = program->num_words * sizeof(*words),
                                   .num_parts = c.num_parts };
   memcpy(offsets + c.num_parts, c.bytes.chars.items, c.bytes.chars.count);

   for (uint32_t i = c.num_parts, end = header->size; i-- > 0; end = offsets[i]) {
      offsets[i] = first_part + c.offsets[i];
      struct dxil_part *part = (struct dxil_part *)&words[offsets[i] / sizeof(*words)];
      part->size = end - offsets[i] - sizeof(*part);
   }

   const uint32_t unsigned_words = offsetof(struct dxil_header, major) / sizeof(*words);
   dxil_digest(words + unsigned_words, program->num_words - unsigned_words, header->digest);
   program->container = words;
}
